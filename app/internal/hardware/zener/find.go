package zener

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const manifestName = "pcb.toml"

// Board is the .zen file at the top of a design.
type Board struct {
	// Name is its path from the project's folder, slash-separated.
	Name string
	// File is absolute.
	File string
}

// Find returns the boards below a folder, or the .zen file that path names.
// path is absolute or from the project's folder; "" is the whole project.
func Find(project, path string) ([]Board, error) {
	project, err := filepath.Abs(project)
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(project, filepath.FromSlash(path))
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() && isZen(path) {
		return []Board{boardAt(project, path)}, nil
	}
	found := map[string]bool{}
	// The separator makes the walk enter a folder that is reached by a link.
	top := path
	if info.IsDir() {
		top += string(filepath.Separator)
	}
	err = filepath.WalkDir(top, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && file == top:
			return err
		case err != nil:
		case entry.IsDir() && file != top && holdsNoBoards(entry.Name()):
			return filepath.SkipDir
		case entry.Name() == manifestName:
			if main := readManifest(file).Board.Path; main != "" {
				found[filepath.Join(filepath.Dir(file), filepath.FromSlash(main))] = true
			}
		case isZen(file) && declaresBoard(file):
			found[file] = true
		}
		return nil
	})
	var boards []Board
	for _, file := range slices.Sorted(maps.Keys(found)) {
		boards = append(boards, boardAt(project, file))
	}
	return boards, err
}

func isZen(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zen") }

func holdsNoBoards(folder string) bool {
	return strings.HasPrefix(folder, ".") || folder == "vendor" || folder == "node_modules" || strings.HasSuffix(folder, "-backups")
}

func boardAt(project, file string) Board {
	name := file
	if rel, err := filepath.Rel(project, file); err == nil && filepath.IsLocal(rel) {
		name = rel
	}
	return Board{Name: filepath.ToSlash(name), File: file}
}

// project recovers the folder that Name counts from, or else the file's own.
func (b Board) project() string {
	if dir, ok := strings.CutSuffix(b.File, string(filepath.Separator)+filepath.FromSlash(b.Name)); ok && dir != "" {
		return dir
	}
	return filepath.Dir(b.File)
}

func declaresBoard(file string) bool {
	data, err := readFile(file)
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
func readManifest(file string) manifest {
	var m manifest
	if data, err := readFile(file); err == nil {
		_ = toml.Unmarshal(bytes.TrimPrefix(data, []byte(byteOrderMark)), &m)
	}
	return m
}
