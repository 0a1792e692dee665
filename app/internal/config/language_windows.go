package config

import (
	"cmp"

	"golang.org/x/sys/windows"
)

func codePage() uint32 { return windows.GetACP() }

func systemLanguage() string {
	languages, _ := windows.GetUserPreferredUILanguages(windows.MUI_LANGUAGE_NAME)
	return cmp.Or(languages...)
}
