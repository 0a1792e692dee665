//go:build unix

package config

import (
	"os/exec"
	"regexp"
	"runtime"
	"sync"
)

func codePage() uint32 { return 0 }

// systemLanguage is for macOS, where an app that the Finder starts has no LANG.
var systemLanguage = sync.OnceValue(func() string {
	if runtime.GOOS != "darwin" {
		return ""
	}
	list, _ := exec.Command("/usr/bin/defaults", "read", "-g", "AppleLanguages").Output()
	return firstLanguage(string(list))
})

// firstLanguage reads an old-style property list, such as ("ja-JP", en).
func firstLanguage(list string) string { return regexp.MustCompile(`\w[\w-]*`).FindString(list) }
