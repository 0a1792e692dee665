package zener

import (
	"bytes"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"fanout/app/internal/hardware/design"
)

const manifestName, vendorFolder, cacheFolder = "pcb.toml", "vendor", ".pcb"

// Find returns the boards below a folder, or the .zen file that an absolute path names.
func Find(files *design.Files, project, path string) (boards []design.Board) {
	found := map[string]bool{}
	if IsZen(path) && files.Has(path) {
		found[path] = true
	}
	files.Walk(path, func(file string, entry fs.DirEntry) bool {
		if entry.Name() == manifestName {
			if main := readManifest(files, file).Board.Path; main != "" {
				found[filepath.Join(filepath.Dir(file), filepath.FromSlash(main))] = true
			}
		} else if IsZen(file) && declaresBoard(files, file) {
			found[file] = true
		}
		return entry.Name() != vendorFolder
	})
	for _, file := range slices.Sorted(maps.Keys(found)) {
		boards = append(boards, design.Board{Name: design.Relative(project, file), Files: files, Zen: file})
	}
	return boards
}

// IsZen reports whether a path is named like Zener source.
func IsZen(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zen") }

// projectOf recovers the folder that Name counts from, or else the file's own.
func projectOf(b design.Board) string {
	if dir, ok := strings.CutSuffix(b.Zen, string(filepath.Separator)+filepath.FromSlash(b.Name)); ok && dir != "" {
		return dir
	}
	return filepath.Dir(b.Zen)
}

func declaresBoard(files *design.Files, file string) bool {
	data, err := files.Head(file, maxSource+1)
	if err != nil || !bytes.Contains(data, []byte("Board")) && !bytes.Contains(data, []byte("Layout")) {
		return false
	}
	if s, err := parse(data); err == nil {
		return s.boardCall() != nil
	}
	// A board with a syntax error must still come up for checking.
	return bytes.Contains(data, []byte("Board(")) || bytes.Contains(data, []byte("Layout("))
}

type manifest struct {
	Workspace *struct{} `toml:"workspace"`
	Board     struct {
		Path string `toml:"path"`
	} `toml:"board"`
}

// readManifest leaves it to pcb to complain of a manifest that is broken.
func readManifest(files *design.Files, file string) manifest {
	var m manifest
	if data, err := files.Head(file, maxSource+1); err == nil {
		_ = toml.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &m)
	}
	return m
}
