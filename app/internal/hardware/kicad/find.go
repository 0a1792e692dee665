package kicad

import (
	"bytes"
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/whole"
)

// stemOf is the path that the board's files share, without an extension.
func stemOf(b design.Board) string {
	return design.Stem(cmp.Or(b.Project, b.PCB, b.Schematic))
}

// Find returns every board below a folder, or the board that a file belongs to,
// sorted by name. A sub-sheet gives each board that uses it. Finding none is no error.
func Find(files *design.Files, project, path string) ([]design.Board, error) {
	path = filepath.Clean(path)
	info, err := files.Stat(path)
	if err != nil {
		return nil, err
	}
	var stems []string
	switch ext := filepath.Ext(path); {
	case info.IsDir():
		stems = stemsBelow(files, path)
	case ext == ".kicad_dru" || ext == ".kicad_prl" || ext == ".kicad_pro" || ext == ".pro" || isDesignFile(files, path):
		stems = []string{design.Stem(path)}
	}

	users := sync.OnceValue(func() map[string][]string { return sheetUsers(files, project, path, info.IsDir()) })
	found := map[string]design.Board{}
	for _, stem := range stems {
		b := boardAt(files, project, stem)
		var roots []string
		// A schematic with a board of its own is a root, even if another design reuses it.
		if design.Stem(b.Schematic) == stem && b.PCB == "" {
			roots = rootsOf(b.Schematic, users())
		}
		if len(roots) == 0 && b.Name != "" {
			found[stem] = b
		} else if !info.IsDir() {
			for _, root := range roots {
				found[design.Stem(root)] = boardAt(files, project, design.Stem(root))
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b design.Board) int { return strings.Compare(a.Name, b.Name) }), nil
}

func boardAt(files *design.Files, project, stem string) design.Board {
	first := func(exts ...string) string {
		for _, ext := range exts {
			if isDesignFile(files, stem+ext) {
				return stem + ext
			}
		}
		return ""
	}
	b := design.Board{Files: files, Schematic: first(".kicad_sch", ".sch"), PCB: first(".kicad_pcb", ".brd")}
	if files.Has(stem + ".kicad_pro") {
		b.Project = stem + ".kicad_pro"
		tops := topSheets(files, b.Project)
		if i := slices.IndexFunc(tops, func(top topSheet) bool { return files.Has(top.File) }); i >= 0 {
			b.Schematic = tops[i].File
		}
	}
	if b.Schematic == "" && b.PCB == "" {
		return design.Board{}
	}
	b.Name = design.Relative(project, cmp.Or(b.Project, b.Schematic, b.PCB))
	return b
}

// isDesignFile looks inside .sch and .brd files, since Eagle and others use those names too.
func isDesignFile(files *design.Files, path string) bool {
	if mark := map[string]string{".sch": "EESchema", ".brd": "PCBNEW-BOARD"}[filepath.Ext(path)]; mark != "" {
		head, _ := files.Head(path, 64)
		return bytes.Contains(head, []byte(mark))
	}
	return (filepath.Ext(path) == ".kicad_sch" || filepath.Ext(path) == ".kicad_pcb") && files.Has(path)
}

func stemsBelow(files *design.Files, folder string) []string {
	var stems []string
	files.Walk(folder, func(path string, _ fs.DirEntry) bool {
		if isDesignFile(files, path) || filepath.Ext(path) == ".kicad_pro" {
			if original, ok := strings.CutSuffix(design.Stem(path), "-rescue"); !ok || boardAt(files, folder, original).Name == "" {
				stems = append(stems, design.Stem(path))
			}
		}
		return true
	})
	slices.Sort(stems)
	return slices.Compact(stems)
}

var legacyBox = regexp.MustCompile(`\nF1 "([^"]+)"`)

// subSheets names the files that a sheet places. It parses their boxes alone, which is fast, and so a damaged root still claims its sheets.
func subSheets(data []byte) (names []string) {
	for _, box := range sexpr.Lists(data, "sheet") {
		names = append(names, boxFile(box))
	}
	for _, match := range legacyBox.FindAllSubmatch(data, -1) {
		names = append(names, string(match[1]))
	}
	return names
}

// sheetUsers maps each sheet file to the schematics that place it. A project's other top-level
// sheets count as placed by the schematic of its own name, even if there is none.
func sheetUsers(files *design.Files, project, path string, isDir bool) map[string][]string {
	users, seen := map[string][]string{}, map[string]bool{}
	add := func(file string, _ fs.DirEntry) bool {
		switch dir, ext := filepath.Dir(file), filepath.Ext(file); {
		case seen[file]:
		case ext == ".kicad_pro":
			for _, top := range topSheets(files, file) {
				if own := design.Stem(file) + ".kicad_sch"; top.File != own {
					users[top.File] = append(users[top.File], own)
				}
			}
		case strings.HasSuffix(ext, "sch") && isDesignFile(files, file):
			data, _ := files.Read(file)
			for _, name := range subSheets(data) {
				child := resolve(dir, inProject(name, dir))
				users[child] = append(users[child], file)
			}
			seen[file] = true
		}
		return true
	}
	if !isDir {
		path = filepath.Dir(path)
	}
	files.Walk(path, add)
	if !whole.Within(project, path) {
		above, _ := files.List(filepath.Dir(path))
		for _, entry := range above {
			add(filepath.Join(filepath.Dir(path), entry.Name()), entry)
		}
	} else if path != project {
		files.Walk(project, add)
	}
	return users
}

// rootsOf returns the top schematics above a sheet, and none if it is one itself.
func rootsOf(file string, users map[string][]string) []string {
	var roots []string
	seen := map[string]bool{file: true}
	for queue := slices.Clone(users[file]); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next] = true
			queue = append(queue, users[next]...)
			if len(users[next]) == 0 {
				roots = append(roots, next)
			}
		}
	}
	return roots
}

func isLegacy(path string) bool { return filepath.Ext(path) == ".sch" || filepath.Ext(path) == ".brd" }

// resolve joins as KiCad does: by the text of the path, with either kind of slash.
func resolve(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
