package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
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
	raw, err := readAll(p, file, info.Size())
	return raw, info, err
}

func readAll(p place, from io.Reader, size int64) ([]byte, error) {
	if size <= maxFile {
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := buffer.ReadFrom(io.LimitReader(from, maxFile+1)); err != nil {
			return nil, describe(p, err)
		}
		if size = int64(buffer.Len()); size <= maxFile {
			return buffer.Bytes(), nil
		}
	}
	return nil, fmt.Errorf("%s has %d MB; the limit is 64, so use shell commands such as head, tail and grep", p.name, size>>20)
}

// describe words a system error with the name that the model knows.
func describe(p place, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("%s: %w", p.name, err)
}
