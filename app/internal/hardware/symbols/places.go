package symbols

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/text"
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
		candidates = append(candidates, l.environ.Get(key))
	}
	for _, share := range l.shares() {
		candidates = append(candidates, filepath.Join(share, folder))
	}
	home := l.environ.Get("HOME")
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

func newestFirst(a, b string) int { return text.Natural(b, a) }

// shares returns the places where KiCad's installers put its data.
func (l *Library) shares() []string {
	switch runtime.GOOS {
	case "darwin":
		const app = "Applications/KiCad/KiCad.app/Contents/SharedSupport"
		return []string{"/" + app, filepath.Join(l.environ.Get("HOME"), app)}
	case "windows":
		var shares []string
		for _, programs := range []string{cmp.Or(l.environ.Get("ProgramFiles"), `C:\Program Files`), filepath.Join(l.environ.Get("LOCALAPPDATA"), "Programs")} {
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
	disk.Walk(project, func(path string, entry fs.DirEntry) bool {
		if isLibrary(path) && (entry.IsDir() || entry.Type().IsRegular()) {
			found = append(found, location{path: path, own: design.Relative(project, path)})
		}
		seen++
		return !isLibrary(path) && seen <= maxWalk && ctx.Err() == nil
	})
	return found, seen <= maxWalk
}

// stamp changes when the library does. A folder's own time shows files that
// come and go, which is how installers work; the project's symbols are also
// edited in place.
func (at location) stamp() string {
	stamps := sha256.New()
	fmt.Fprintln(stamps, design.Stamp(at.path))
	if at.own != "" && filepath.Ext(at.path) == symbolFolder {
		disk.Walk(at.path, func(path string, _ fs.DirEntry) bool {
			fmt.Fprintln(stamps, design.Stamp(path))
			return false
		})
	}
	return fmt.Sprintf("%x", stamps.Sum(nil))
}
