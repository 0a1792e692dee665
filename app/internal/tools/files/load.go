package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"fanout/helpers/say"
)

const maxFile = 64 << 20

// load returns the content of a regular file, and says what else it found there.
func load(p place) ([]byte, fs.FileInfo, error) {
	// Merely opening a serial port can reset the board behind it, so look first.
	info, err := os.Stat(p.path)
	switch {
	case err != nil:
		return nil, nil, describe(p, err)
	case info.IsDir():
		return nil, nil, say.Errorf("%s is a folder; list it with glob", p.name)
	case !info.Mode().IsRegular():
		return nil, nil, say.Errorf("%s is a device, pipe or socket, not a regular file", p.name)
	}
	var buffer bytes.Buffer
	if err := fill(&buffer, p, func([]byte) bool { return true }); err != nil {
		return nil, info, err
	}
	return buffer.Bytes(), info, nil
}

var errBinary = errors.New("is a binary file, not text")

// fill reads a file that is known to be regular. Of one that is not wanted, it reads only the start.
func fill(buffer *bytes.Buffer, p place, wanted func(head []byte) bool) error {
	file, err := os.OpenFile(p.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return describe(p, err)
	}
	defer func() { _ = file.Close() }()
	buffer.Reset()
	if size, err := buffer.ReadFrom(io.LimitReader(file, sniffSize)); err != nil || size < sniffSize {
		return describe(p, err)
	} else if !wanted(buffer.Bytes()) {
		return errBinary
	}
	info, err := file.Stat()
	if err != nil {
		return describe(p, err)
	} else if info.Size() <= maxFile {
		buffer.Grow(int(info.Size()))
		_, err = buffer.ReadFrom(io.LimitReader(file, maxFile))
	}
	if size := max(info.Size(), int64(buffer.Len())); size > maxFile {
		return say.Errorf("%s has %d MB; the limit is 64, so use shell commands such as head, tail and grep", p.name, size>>20)
	}
	return describe(p, err)
}

// ReadFile is os.ReadFile for a file of a project. It refuses, without reading
// it, a device, a pipe, or a file of more than limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, say.Errorf("%s is not a regular file", filepath.Base(path))
	case info.Size() > limit:
		return nil, say.Errorf("%s has %d MB; the limit is %d MB", filepath.Base(path), (info.Size()+1<<20-1)>>20, limit>>20)
	}
	return os.ReadFile(path)
}

// describe words a system error, if there is one, with the name that the model knows.
func describe(p place, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", p.name, cmp.Or(errors.Unwrap(err), err))
}
