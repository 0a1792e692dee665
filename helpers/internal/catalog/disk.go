package catalog

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"syscall"

	"fanout/helpers/whole"
)

// maxSourceBytes bounds a file that is imported or edited, which may be too large to load as it is.
const maxSourceBytes = 1 << 20

// writing makes a look at the folder and the write that follows it one step, within this process.
var writing sync.Mutex

// locate gives the path of a file in a project's folder of types, and of nothing else.
func locate(project, file string) (string, error) {
	if !isTypeFile(file) || file != filepath.Base(file) || !filepath.IsLocal(file) {
		return "", fmt.Errorf("%q is not the name of a Markdown file in .embedr/agents", file)
	}
	return filepath.Join(folder(project), file), nil
}

// readSource reads one byte past maxSourceBytes, for checkSize to see.
func readSource(path string) ([]byte, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("the file cannot be read (%w)", cause(err))
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("this is not an ordinary file; give a Markdown file")
	}
	data, err := io.ReadAll(io.LimitReader(file, maxSourceBytes+1))
	if err != nil {
		return nil, fmt.Errorf("the file cannot be read (%w)", cause(err))
	}
	return data, checkSize(data)
}

func checkSize(data []byte) error {
	if len(data) > maxSourceBytes {
		return fmt.Errorf("the file has over 1 MB; a type's limit is %d bytes", maxFileBytes)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// create fails with fs.ErrExist rather than overwrite.
func create(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return whole.Create(path, data, mode)
}

// createBeside writes a new file named after another, with its permissions: motor.md.orig, or else motor.md.orig2.
func createBeside(path, suffix string, data []byte) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	for n, free := 2, path+suffix; ; n, free = n+1, fmt.Sprint(path, suffix, n) {
		if err := create(free, data, info.Mode().Perm()); !errors.Is(err, fs.ErrExist) {
			return free, err
		}
	}
}

// replace swaps a file's content in one step. Of a link, it replaces the link itself.
func replace(path, text string) error {
	scratch, err := createBeside(path, ".new", []byte(text))
	if err != nil {
		return err
	}
	if err = os.Rename(scratch, path); err != nil {
		_ = os.Remove(scratch)
	}
	return err
}

func unwritable(file string, err error) error {
	return fmt.Errorf(".embedr/agents/%s cannot be written (%w)", file, cause(err))
}
