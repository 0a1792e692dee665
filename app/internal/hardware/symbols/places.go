package symbols

import (
	"cmp"
	"context"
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
	var candidates []string
	for _, entry := range slices.SortedFunc(slices.Values(l.environ), newestFirst) {
		if key, _, _ := strings.Cut(entry, "="); strings.HasPrefix(key, "KICAD") && strings.HasSuffix(key, "_"+kind+"_DIR") {
			candidates = append(candidates, l.environ.Get(key))
		}
	}
	for _, pattern := range l.usualPlaces(folder) {
		found, _ := filepath.Glob(filepath.Clean(pattern))
		slices.SortFunc(found, newestFirst)
		candidates = append(candidates, found...)
	}
	for _, dir := range candidates {
		if info, err := os.Stat(dir); err == nil && info.IsDir() && filepath.IsAbs(dir) {
			return []string{dir}
		}
	}
	return nil
}

func newestFirst(a, b string) int { return text.Natural(b, a) }

// usualPlaces are patterns for where KiCad's installers put a folder of its data.
func (l *Library) usualPlaces(folder string) []string {
	switch home := l.environ.Home(); runtime.GOOS {
	case "darwin":
		inApp := "/Applications/KiCad/KiCad.app/Contents/SharedSupport/" + folder
		return []string{inApp, home + inApp}
	case "windows":
		inApp := "/KiCad/*/share/kicad/" + folder
		return []string{cmp.Or(l.environ.Get("ProgramFiles"), `C:\Program Files`) + inApp, l.environ.Get("LOCALAPPDATA") + "/Programs" + inApp}
	default:
		extension := "/flatpak/runtime/org.kicad.KiCad.Library." + strings.ToUpper(folder[:1]) + folder[1:] + "/*/*/active/files/"
		user, system := home+"/.local/share"+extension, "/var/lib"+extension
		return []string{"/usr/share/kicad/" + folder, "/usr/local/share/kicad/" + folder, user + folder, user, system + folder, system}
	}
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

func (l *Library) installed() (found []location) {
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
	stamps := []string{design.Stamp(at.path)}
	if at.own != "" && filepath.Ext(at.path) == symbolFolder {
		disk.Walk(at.path, func(path string, _ fs.DirEntry) bool {
			stamps = append(stamps, design.Stamp(path))
			return false
		})
	}
	return strings.Join(stamps, "\n")
}
