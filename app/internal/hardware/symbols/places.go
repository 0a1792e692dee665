package symbols

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fanout/app/internal/variables"
)

const (
	symbolFile = ".kicad_sym"
	// symbolFolder is KiCad 10's library, with a file for each symbol.
	symbolFolder    = ".kicad_symdir"
	footprintFolder = ".pretty"
	// maxWalk bounds the look through a project that is, say, a home folder.
	maxWalk = 200_000
)

// Dirs returns the folders of installed symbol libraries, without reading them.
func (l *Library) Dirs() []string { return l.dirs("SYMBOL", "symbols") }

// dirs returns the folder of the newest KICAD<n>_<kind>_DIR that exists, or else
// the first usual place. Several versions of KiCad would list everything twice.
func (l *Library) dirs(kind, folder string) []string {
	var chosen []string
	for _, entry := range l.environ {
		if key, _, _ := strings.Cut(entry, "="); strings.HasPrefix(key, "KICAD") && strings.HasSuffix(key, "_"+kind+"_DIR") {
			chosen = append(chosen, key)
		}
	}
	slices.SortFunc(chosen, newestFirst)
	var candidates []string
	for _, key := range chosen {
		candidates = append(candidates, l.getenv(key))
	}
	for _, share := range l.shares() {
		candidates = append(candidates, filepath.Join(share, folder))
	}
	home := l.getenv("HOME")
	for _, flatpak := range []string{filepath.Join(home, ".local/share/flatpak"), "/var/lib/flatpak"} {
		extension := "org.kicad.KiCad.Library." + strings.ToUpper(folder[:1]) + folder[1:]
		found, _ := filepath.Glob(filepath.Join(flatpak, "runtime", extension, "*", "*", "active", "files"))
		for _, dir := range found {
			candidates = append(candidates, filepath.Join(dir, folder), dir)
		}
	}
	for _, dir := range candidates {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
			return []string{dir}
		}
	}
	return nil
}

// newestFirst puts 10.0 before 9.0.
func newestFirst(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(b, a)) }

func (l *Library) getenv(name string) string { return variables.Get(l.environ, name) }

// shares returns the places where KiCad's installers put its data.
func (l *Library) shares() []string {
	switch runtime.GOOS {
	case "darwin":
		const app = "Applications/KiCad/KiCad.app/Contents/SharedSupport"
		return []string{"/" + app, filepath.Join(l.getenv("HOME"), app)}
	case "windows":
		var shares []string
		for _, programs := range []string{cmp.Or(l.getenv("ProgramFiles"), `C:\Program Files`), filepath.Join(l.getenv("LOCALAPPDATA"), "Programs")} {
			found, _ := filepath.Glob(filepath.Join(programs, "KiCad", "*", "share", "kicad"))
			slices.SortFunc(found, newestFirst)
			shares = append(shares, found...)
		}
		return shares
	}
	return []string{"/usr/share/kicad", "/usr/local/share/kicad"}
}

// location is a library on disk.
type location struct {
	path string
	// own is its name in the project, or "" if it is installed.
	own string
}

func isLibrary(name string) bool {
	return slices.Contains([]string{symbolFile, symbolFolder, footprintFolder}, filepath.Ext(name))
}

func (l *Library) installed() []location {
	var found []location
	for _, dir := range slices.Compact(append(l.Dirs(), l.dirs("FOOTPRINT", "footprints")...)) {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if isLibrary(entry.Name()) {
				found = append(found, location{path: filepath.Join(dir, entry.Name())})
			}
		}
	}
	return found
}

// inProject follows no links. complete is false if the project was too large to look through.
func inProject(ctx context.Context, project string) (found []location, complete bool) {
	seen := 0
	err := filepath.WalkDir(project, func(path string, entry fs.DirEntry, err error) error {
		if seen++; seen > maxWalk || ctx.Err() != nil {
			return fs.ErrClosed
		}
		if err != nil || path == project {
			return nil
		}
		name := entry.Name()
		skip := strings.HasPrefix(name, ".") || name == "node_modules" || strings.HasSuffix(name, "-backups")
		if !skip && isLibrary(name) && (entry.IsDir() || entry.Type().IsRegular()) {
			rel, _ := filepath.Rel(project, path)
			found, skip = append(found, location{path: path, own: filepath.ToSlash(rel)}), true
		}
		if skip && entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	})
	return found, err == nil
}

// stamp changes when the library does. A folder's own time shows files that
// come and go, which is how installers work; the project's symbols are also
// edited in place.
func (at location) stamp() string {
	info, err := os.Stat(at.path)
	if err != nil {
		return ""
	}
	size, changed := info.Size(), info.ModTime().UnixNano()
	if at.own != "" && filepath.Ext(at.path) == symbolFolder {
		entries, _ := os.ReadDir(at.path)
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				size, changed = size+info.Size(), changed+info.ModTime().UnixNano()
			}
		}
	}
	return fmt.Sprint(size, changed)
}
