// Package lock tells which files KiCad has open.
package lock

import (
	"os"
	"path/filepath"
	"strings"
)

// Holder is for files.Options.OpenIn.
func Holder(project, path string) (program, lock string) { return "KiCad", covering(project, path) }

// covering returns the name of a lock which shows that KiCad has a file open, or "".
func covering(project, path string) string {
	dir, ext := filepath.Dir(path), filepath.Ext(path)
	if !strings.HasPrefix(ext, ".kicad_") {
		return ""
	}
	if own := Own(path); own != "" {
		return own
	}
	if ext != ".kicad_sch" || present(strings.TrimSuffix(path, ext)+".kicad_pro") {
		return ""
	}
	// A sub-sheet has no lock of its own. Its root is taken to be in the nearest folder with a KiCad project.
	for {
		entries, _ := os.ReadDir(dir)
		top := dir == project || dir == filepath.Dir(dir)
		for _, entry := range entries {
			name := entry.Name()
			if name[0] == '~' && (strings.HasSuffix(name, ".kicad_sch.lck") || strings.HasSuffix(name, ".kicad_pro.lck")) {
				return name
			}
			top = top || strings.HasSuffix(name, ".kicad_pro")
		}
		if top {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// Own returns the name of the lock on that very file, whatever design it is a part of, or "".
func Own(path string) string {
	if name := "~" + filepath.Base(path) + ".lck"; present(filepath.Join(filepath.Dir(path), name)) {
		return name
	}
	return ""
}

func present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
