// Package variables reads an environment that is held as a list, as os.Environ gives it.
package variables

import (
	"runtime"
	"slices"
	"strings"
)

// Get returns the value that a program started with env would see, or "".
func Get(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if key, value, _ := strings.Cut(entry, "="); Same(key, name) {
			return value
		}
	}
	return ""
}

// Same says whether two names are those of one variable. Windows ignores case.
func Same(a, b string) bool { return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b) }
