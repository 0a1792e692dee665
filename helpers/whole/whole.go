// Package whole writes files that appear complete or not at all, reads ordinary files up to a limit, and tells what lies in a folder.
package whole

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// TempPrefix names a file that is still being written.
const TempPrefix = ".fanout-write-"

const fresh = os.O_WRONLY | os.O_CREATE | os.O_EXCL

func beside(path string) string { return filepath.Join(filepath.Dir(path), TempPrefix+rand.Text()) }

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
	if _, err := root.Lstat(name); err == nil {
		return about(name, fs.ErrExist)
	}
	temp := beside(name)
	file, err := root.OpenFile(temp, fresh, mode)
	if err != nil {
		return about(name, err)
	}
	defer func() { _ = root.Remove(temp) }()
	if err := fill(file, content, Options{}); err != nil {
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
	} else if inner, ok := errors.AsType[*os.LinkError](err); ok {
		err = inner.Err
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}

// Replace is Write for Fanout's own files: the file and a new folder are for the user alone.
func Replace(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return Write(path, content, Options{Mode: new(fs.FileMode(0o600))})
}

// Options say what a written file is like.
type Options struct {
	// Old is the file that it replaces, whose owner and mode it gets.
	Old fs.FileInfo
	// Mode outranks that and the umask. With fs.ModeSymlink, the content is a link's target.
	Mode *fs.FileMode
	// Unsynced saves time, but a loss of power may then leave the file empty.
	Unsynced bool
}

// Write makes a file and its folders, and puts it in place by a rename, so that a reader or a crash finds the old content or the new.
func Write(path string, content []byte, options Options) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temp := beside(path)
	err := draft(temp, content, options)
	if err == nil {
		err = Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return about(path, err)
}

func draft(temp string, content []byte, options Options) error {
	// Until it has its mode, nobody else may open it.
	first := fs.FileMode(0o600)
	switch {
	case options.Mode == nil && options.Old == nil:
		first = 0o666
	case options.Mode == nil:
		options.Mode = new(options.Old.Mode())
	case *options.Mode&fs.ModeSymlink != 0:
		return os.Symlink(string(content), temp)
	}
	file, err := os.OpenFile(temp, fresh, first)
	if err != nil {
		return err
	}
	return fill(file, content, options)
}

func fill(file *os.File, content []byte, options Options) error {
	_, err := file.Write(content)
	// Some file systems, such as FAT, refuse owners and modes.
	if options.Old != nil {
		keepOwner(file, options.Old)
	}
	if options.Mode != nil {
		_ = file.Chmod(*options.Mode)
	}
	if err == nil && !options.Unsynced {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// ReplaceIn is an unsynced Write for a name that may not lead out of root.
func ReplaceIn(root *os.Root, name string, content []byte) error {
	temp := beside(name)
	err := root.WriteFile(temp, content, 0o666)
	if err == nil {
		err = patiently(writePatience, func() error { return root.Rename(temp, name) }, filepath.Join(root.Name(), name))
	}
	if err != nil {
		_ = root.Remove(temp)
	}
	return about(filepath.Join(root.Name(), name), err)
}
