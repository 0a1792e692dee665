// Package whole writes files that appear complete or not at all.
package whole

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// TempPrefix names a file that is still being written.
const TempPrefix = ".fanout-write-"

// Create writes a new file. It fails with fs.ErrExist if the path is taken.
func Create(path string, content []byte, mode fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return CreateIn(root, filepath.Base(path), content, mode)
}

// CreateIn is Create for a name that may not lead out of root.
func CreateIn(root *os.Root, name string, content []byte, mode fs.FileMode) error {
	const fresh = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	if _, err := root.Lstat(name); err == nil {
		return about(name, fs.ErrExist)
	}
	temp := filepath.Join(filepath.Dir(name), TempPrefix+rand.Text())
	file, err := root.OpenFile(temp, fresh, mode)
	if err != nil {
		return about(name, err)
	}
	defer func() { _ = root.Remove(temp) }()
	if _, err = file.Write(content); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return about(name, err)
	}
	if root.Link(temp, name) == nil {
		return nil
	}
	// FAT and some network disks have no hard links, so there the name is claimed first.
	if file, err = root.OpenFile(name, fresh, mode); err == nil {
		if err = errors.Join(file.Close(), root.Rename(temp, name)); err != nil {
			_ = root.Remove(name)
		}
	}
	return about(name, err)
}

// Numbered calls create with stem+extension, then with stem-2+extension and so on, until a name is not taken.
func Numbered(stem, extension string, create func(name string) error) (string, error) {
	for n, name := 2, stem+extension; ; n, name = n+1, fmt.Sprintf("%s-%d%s", stem, n, extension) {
		if err := create(name); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// about names the file that was wanted, where the system's error names the temporary one.
func about(name string, err error) error {
	if err == nil {
		return nil
	} else if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}

// Replace writes a file in one step, so that a reader or a crash finds the old content or the new.
// It is for Fanout's own files: the folder is made, and both are for the user alone.
func Replace(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}
