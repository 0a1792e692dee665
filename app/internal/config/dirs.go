// Package config keeps the user's settings and keys, and knows where Fanout's folders are.
package config

import (
	"os"
	"os/user"
	"path/filepath"
	"runtime"
)

// Dirs are Fanout's own folders. They need not exist yet.
type Dirs struct{ Config, Data, Cache string }

// FindDirs returns folders under FANOUT_HOME if it is set, else the platform's usual ones.
func FindDirs(getenv func(string) string) Dirs { return findDirs(runtime.GOOS, getenv) }

func findDirs(goos string, getenv func(string) string) Dirs {
	if root := getenv("FANOUT_HOME"); root != "" {
		if abs, err := filepath.Abs(root); err == nil {
			root = abs
		}
		return Dirs{Config: root, Data: filepath.Join(root, "data"), Cache: filepath.Join(root, "cache")}
	}
	// A relative value is ignored: it would put keys in whatever project is open.
	base := func(variable string, underHome ...string) string {
		if dir := getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
		return filepath.Join(home(getenv), filepath.Join(underHome...))
	}
	switch goos {
	case "windows":
		local := filepath.Join(base("LOCALAPPDATA", "AppData", "Local"), "Fanout")
		return Dirs{
			Config: filepath.Join(base("APPDATA", "AppData", "Roaming"), "Fanout"),
			Data:   filepath.Join(local, "data"),
			Cache:  filepath.Join(local, "cache"),
		}
	case "darwin":
		library := filepath.Join(home(getenv), "Library")
		support := filepath.Join(library, "Application Support", "Fanout")
		return Dirs{Config: support, Data: filepath.Join(support, "data"), Cache: filepath.Join(library, "Caches", "Fanout")}
	}
	return Dirs{
		Config: filepath.Join(base("XDG_CONFIG_HOME", ".config"), "fanout"),
		Data:   filepath.Join(base("XDG_DATA_HOME", ".local", "share"), "fanout"),
		Cache:  filepath.Join(base("XDG_CACHE_HOME", ".cache"), "fanout"),
	}
}

func home(getenv func(string) string) string {
	for _, variable := range []string{"HOME", "USERPROFILE"} {
		if dir := getenv(variable); filepath.IsAbs(dir) {
			return dir
		}
	}
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		return account.HomeDir
	}
	return os.TempDir()
}
