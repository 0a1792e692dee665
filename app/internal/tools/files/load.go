package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

const maxFile = 64 << 20

// open opens a regular file, and says what else it found there.
func open(p place) (*os.File, fs.FileInfo, error) {
	// Merely opening a serial port can reset the board behind it, so look first.
	info, err := os.Stat(p.path)
	switch {
	case err != nil:
		return nil, nil, describe(p, err)
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder; list it with glob", p.name)
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is a device, pipe or socket, not a regular file", p.name)
	}
	file, err := os.OpenFile(p.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, nil, describe(p, err)
	}
	return file, info, nil
}

// load returns the content of a regular file.
func load(p place) ([]byte, fs.FileInfo, error) {
	file, info, err := open(p)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	var buffer bytes.Buffer
	if err := readRest(p, file, info.Size(), &buffer); err != nil {
		return nil, info, err
	}
	return buffer.Bytes(), info, nil
}

// readRest adds what is left of a file to buffer, unless the file is too large.
func readRest(p place, from io.Reader, size int64, buffer *bytes.Buffer) error {
	if size <= maxFile {
		buffer.Grow(int(size) + bytes.MinRead)
		if _, err := buffer.ReadFrom(io.LimitReader(from, maxFile+1)); err != nil {
			return describe(p, err)
		}
		if size = int64(buffer.Len()); size <= maxFile {
			return nil
		}
	}
	return fmt.Errorf("%s has %d MB; the limit is 64, so use shell commands such as head, tail and grep", p.name, size>>20)
}

// ReadFile is os.ReadFile for a file of a project. It refuses, without reading
// it, a device, a pipe, or a file of more than limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", filepath.Base(path))
	case info.Size() > limit:
		return nil, fmt.Errorf("%s has %d MB; the limit is %d MB", filepath.Base(path), (info.Size()+1<<20-1)>>20, limit>>20)
	}
	return os.ReadFile(path)
}

// describe words a system error with the name that the model knows.
func describe(p place, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s: %w", p.name, err)
}
