package kicad

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Board is one KiCad design: the files in one folder that share a name.
type Board struct {
	// Name is the main file from the project's folder, slash-separated.
	Name string
	// Project, Schematic and PCB are absolute paths, or "" if absent. Schematic is the first top-level sheet.
	Project, Schematic, PCB string
}

// stem is the path that the board's files share, without an extension.
func (b Board) stem() string {
	for _, path := range []string{b.Project, b.PCB, b.Schematic} {
		if path != "" {
			return stemOf(path)
		}
	}
	return ""
}

func stemOf(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// Find returns every board below a folder, or the board that a file belongs to,
// sorted by name. A sub-sheet gives each board that uses it. Finding none is no error.
func Find(project, path string) ([]Board, error) {
	path = filepath.Clean(path)
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("cannot look for boards: %w", err)
	}
	var stems []string
	switch ext := filepath.Ext(path); {
	case info.IsDir():
		stems = stemsBelow(path)
	case ext == ".kicad_dru" || ext == ".kicad_prl" || ext == ".kicad_pro" || ext == ".pro" || isDesignFile(path):
		stems = []string{stemOf(path)}
	}

	var users map[string][]string
	found := map[string]Board{}
	for _, stem := range stems {
		b := boardAt(project, stem)
		// A schematic with a board of its own is a root, even if another design reuses it.
		if stemOf(b.Schematic) == stem && b.PCB == "" {
			if users == nil {
				users = sheetUsers(project, path, info.IsDir())
			}
			if roots := rootsOf(b.Schematic, users); len(roots) > 0 {
				if !info.IsDir() {
					for _, root := range roots {
						found[stemOf(root)] = boardAt(project, stemOf(root))
					}
				}
				continue
			}
		}
		if b.Name != "" {
			found[stem] = b
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Board) int { return strings.Compare(a.Name, b.Name) }), nil
}

func boardAt(project, stem string) Board {
	first := func(exts ...string) string {
		for _, ext := range exts {
			if isDesignFile(stem + ext) {
				return stem + ext
			}
		}
		return ""
	}
	b := Board{Schematic: first(".kicad_sch", ".sch"), PCB: first(".kicad_pcb", ".brd")}
	if isFile(stem + ".kicad_pro") {
		b.Project = stem + ".kicad_pro"
		tops := TopSheets(b.Project)
		if i := slices.IndexFunc(tops, func(top TopSheet) bool { return isFile(top.File) }); i >= 0 {
			b.Schematic = tops[i].File
		}
	}
	if b.Schematic == "" && b.PCB == "" {
		return Board{}
	}
	b.Name = relative(project, cmp.Or(b.Project, b.Schematic, b.PCB))
	return b
}

// isDesignFile looks inside .sch and .brd files, since Eagle and others use those names too.
func isDesignFile(path string) bool {
	switch filepath.Ext(path) {
	case ".kicad_sch", ".kicad_pcb":
		return isFile(path)
	case ".sch":
		return bytes.Contains(head(path, 64), []byte("EESchema"))
	case ".brd":
		return bytes.Contains(head(path, 64), []byte("PCBNEW-BOARD"))
	}
	return false
}

func stemsBelow(folder string) []string {
	var stems []string
	walk(folder, func(path string) {
		stem := stemOf(path)
		if original, ok := strings.CutSuffix(stem, "-rescue"); ok && boardAt(folder, original).Name != "" {
			return
		}
		if isDesignFile(path) || filepath.Ext(path) == ".kicad_pro" {
			stems = append(stems, stem)
		}
	})
	slices.Sort(stems)
	return slices.Compact(stems)
}

// walk visits the files below a folder, except for copies that KiCad and other tools keep.
func walk(folder string, visit func(path string)) {
	// The separator makes WalkDir enter a folder that is itself a link.
	root := folder + string(filepath.Separator)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == root {
			return nil
		}
		name := strings.ToLower(entry.Name())
		skip := slices.ContainsFunc([]string{".", "~", "_autosave", "_saved_", "_restore_backup"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
		if !entry.IsDir() {
			if !skip {
				visit(path)
			}
			return nil
		}
		if skip || strings.HasSuffix(name, "-backups") || slices.Contains([]string{"backup", "backups", "rescue-backup", "node_modules", "__macosx"}, name) {
			return filepath.SkipDir
		}
		return nil
	})
}

// sheetUsers maps each sheet file to the schematics that place it. A project's other top-level
// sheets count as placed by the schematic of its own name, even if there is none.
func sheetUsers(project, path string, isDir bool) map[string][]string {
	if !isDir {
		path = filepath.Dir(path)
	}
	var schematics []string
	users := map[string][]string{}
	add := func(file string) {
		if ext := filepath.Ext(file); (ext == ".kicad_sch" || ext == ".sch") && isDesignFile(file) {
			schematics = append(schematics, file)
		} else if ext == ".kicad_pro" {
			for _, top := range TopSheets(file) {
				if own := stemOf(file) + ".kicad_sch"; top.File != own {
					users[top.File] = append(users[top.File], own)
				}
			}
		}
	}
	walk(path, add)
	if path != project {
		if within(project, path) {
			walk(project, add)
		} else {
			above, _ := os.ReadDir(filepath.Dir(path))
			for _, entry := range above {
				add(filepath.Join(filepath.Dir(path), entry.Name()))
			}
		}
	}
	slices.Sort(schematics)

	// A pattern, not the parser: it is faster, and a damaged root still claims its sheets.
	pattern := regexp.MustCompile(`\(property\s+"Sheet ?file"\s+"([^"]+)"`)
	legacy := regexp.MustCompile(`(?m)^F1 "([^"]+\.sch)"`)
	for _, file := range slices.Compact(schematics) {
		data, _ := readFile(file)
		use := pattern
		if isLegacy(file) {
			use = legacy
		}
		for _, match := range use.FindAllSubmatch(data, -1) {
			dir := filepath.Dir(file)
			child := resolve(dir, strings.ReplaceAll(string(match[1]), "${KIPRJMOD}", dir))
			users[child] = append(users[child], file)
		}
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

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func head(path string, size int64) []byte {
	if !isFile(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, size))
	return data
}

// resolve joins as KiCad does: by the text of the path, with either kind of slash.
func resolve(dir, path string) string {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

func relative(folder, path string) string {
	if rel, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(rel) {
		path = rel
	}
	return filepath.ToSlash(path)
}
