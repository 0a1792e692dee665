package design

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// MaxFile is the size of the largest file that Read reads.
const MaxFile = 128 << 20

// Files is where designs are read from, by absolute paths, since a design may name a sheet
// anywhere. FS stands in for the folder Dir, and all else is on disk. Nil is the working tree.
type Files struct {
	Dir string
	FS  fs.FS
}

// Edited returns the working tree at dir with a proposed edit over it: new contents by
// slash-separated name, where nil deletes a file. Nothing is written.
func Edited(dir string, contents map[string][]byte) *Files {
	tree := overlay{over: fstest.MapFS{}, under: os.DirFS(dir)}
	for name, data := range contents {
		tree.over[name] = &fstest.MapFile{Data: data}
	}
	return &Files{dir, tree}
}

// overlay is an edit over a folder.
type overlay struct {
	over  fstest.MapFS
	under fs.FS
}

// layer returns the one that has the last word on a name.
func (o overlay) layer(name string) fs.FS {
	if file := o.over[name]; file != nil && file.Data == nil {
		return fstest.MapFS{}
	} else if _, err := o.over.Stat(name); err == nil {
		return o.over
	}
	return o.under
}

func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.layer(name), name) }

func (o overlay) Open(name string) (fs.File, error) { return o.layer(name).Open(name) }

func (o overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	old, err := fs.ReadDir(o.under, dir)
	entries, absent := o.over.ReadDir(dir)
	if absent != nil {
		return old, err
	}
	entries = append(entries, old...)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	entries = slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		_, gone := o.Stat(filepath.ToSlash(filepath.Join(dir, entry.Name())))
		return gone != nil
	}), nil
}

// at calls one of two functions, by where a path is.
func at[T any](f *Files, path string, mounted func(fs.FS, string) (T, error), disk func(string) (T, error)) (T, error) {
	if f != nil && whole.Within(f.Dir, path) {
		return mounted(f.FS, Relative(f.Dir, path))
	}
	return disk(path)
}

// Stat follows links.
func (f *Files) Stat(path string) (fs.FileInfo, error) { return at(f, path, fs.Stat, os.Stat) }

// List returns a folder's entries, sorted by name.
func (f *Files) List(dir string) ([]fs.DirEntry, error) { return at(f, dir, fs.ReadDir, os.ReadDir) }

// Has reports whether there is a regular file at a path.
func (f *Files) Has(path string) bool {
	info, err := f.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Open never opens a device or a pipe.
func (f *Files) Open(path string) (fs.File, error) {
	if info, err := f.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, say.Errorf("%s is not a regular file", filepath.Base(path))
	}
	return at(f, path, fs.FS.Open, func(path string) (fs.File, error) { return os.Open(path) })
}

// Head returns the start of a file.
func (f *Files) Head(path string, size int64) ([]byte, error) {
	file, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, size))
}

// Read returns a whole file.
func (f *Files) Read(path string) ([]byte, error) {
	if info, err := f.Stat(path); err == nil && info.Size() > MaxFile {
		return nil, say.Errorf("%s has %d MB; the limit is %d MB", filepath.Base(path), (info.Size()+1<<20-1)>>20, MaxFile>>20)
	} else if err == nil && info.Mode().IsRegular() {
		return at(f, path, fs.ReadFile, os.ReadFile)
	}
	return f.Head(path, 0) // for its error
}

// Walk visits what is below a folder, in order, but for what is Generated and for copies. It enters the
// folders for which visit returns true, and follows no link. A folder that cannot be read is empty.
func (f *Files) Walk(dir string, visit func(path string, entry fs.DirEntry) (enter bool)) {
	entries, _ := f.List(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !Generated(entry.Name()) && !isCopy(entry.Name()) && visit(path, entry) && entry.IsDir() {
			f.Walk(path, visit)
		}
	}
}

// Generated reports whether a file or folder is hidden, or is a tool's own.
func Generated(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "-backups") || name == "node_modules" || name == "__MACOSX"
}

func isCopy(name string) bool {
	name = strings.ToLower(name)
	return slices.Contains([]string{"backup", "backups", "rescue-backup"}, name) ||
		slices.ContainsFunc([]string{"~", "_autosave", "_saved_", "_restore_backup"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// Relative is a path as the user knows it: slash-separated and from the folder, if it is inside.
func Relative(folder, path string) string {
	if whole.Within(folder, path) {
		path, _ = filepath.Rel(folder, path)
	}
	return filepath.ToSlash(path)
}

// Stem is a path without its extension.
func Stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

// Stamp changes when a file on disk does, or when a link leads to another: some installers give every version one date.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	target, _ := filepath.EvalSymlinks(path)
	return fmt.Sprint(path, " ", target, " ", info.Size(), " ", info.ModTime().UnixNano())
}
