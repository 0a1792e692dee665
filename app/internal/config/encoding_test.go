//go:build unix

package config

import (
	"os"
	"strings"
	"testing"

	"fanout/helpers/text"
)

func TestTheSystemsEncodingComesFromItsLanguageOrCodePage(t *testing.T) {
	for want, env := range map[string][]string{
		"Shift-JIS":    {"LC_ALL", "C", "LC_CTYPE", "UTF-8", "LANG", "ja_JP.UTF-8"},
		"Big5":         {"LC_ALL", "zh_TW.UTF-8", "LANG", "ja_JP.UTF-8"},
		"Windows-1252": {"LANG", "de_DE@euro"},
	} {
		if got := openIn(t.TempDir(), env...).Encoding(); got != (text.Encoding{Name: want}) {
			t.Errorf("%v: got %v, want %s", env, got, want)
		}
	}
	for page, want := range map[uint32]string{932: "Shift-JIS", 936: "GBK", 949: "EUC-KR", 950: "Big5", 874: "Windows-874", 1251: "Windows-1251", 65001: "", 0: ""} {
		if named, _ := text.Named(want); codePageName(page) != want || named.Name != want {
			t.Errorf("code page %d is %q, want %q", page, codePageName(page), want)
		}
	}
	for list, want := range map[string]string{"(\n    \"zh-Hant-TW\",\n    \"en-US\"\n)\n": "Big5", "(\n    ja,\n    en\n)\n": "Shift-JIS", "": "Windows-1252"} {
		if got := text.ForLanguage(firstLanguage(list)).Name; got != want {
			t.Errorf("%q gives %s, want %s", list, got, want)
		}
	}
}

func TestSettingsAreReadAsAnEditorSavedThem(t *testing.T) {
	store := openIn(t.TempDir(), "LANG", "ja_JP.UTF-8")
	// In Shift-JIS, the second byte of 表 is a backslash.
	for _, content := range []string{"{\"model\":\"\x95\x5c\"}", "\xff\xfe{\x00\"\x00m\x00o\x00d\x00e\x00l\x00\"\x00:\x00\"\x00\x68\x88\"\x00}\x00"} {
		must(t, os.WriteFile(store.settingsPath(), []byte(content), 0o600))
		if saved, err := store.Settings(); err != nil || saved.Model != "表" {
			t.Errorf("%q gives %q, %v", content, saved.Model, err)
		}
	}
	must(t, os.WriteFile(store.settingsPath(), []byte("{\"model\":\"\xff\"}"), 0o600))
	if err := store.Update(func(*Settings) {}); err == nil || !strings.Contains(err.Error(), "save it as UTF-8") {
		t.Errorf("bytes that fit nothing gave %v", err)
	}
}
