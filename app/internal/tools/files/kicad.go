package files

import (
	"os"
	"path/filepath"
	"strings"
)

// KiCadLock returns the name of a lock which shows that KiCad has a file open, or "".
func KiCadLock(project, path string) string {
	dir, ext := filepath.Dir(path), filepath.Ext(path)
	if !strings.HasPrefix(ext, ".kicad_") {
		return ""
	}
	if own := OwnLock(path); own != "" {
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

// OwnLock is KiCadLock for that very file, whatever design it is a part of.
func OwnLock(path string) string {
	if name := "~" + filepath.Base(path) + ".lck"; present(filepath.Join(filepath.Dir(path), name)) {
		return name
	}
	return ""
}

func present(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
