package repo

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// exists counts a path that cannot be looked at, so that doubt deletes nothing.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

const largestFile = 256 << 20

// readRegular gives nil for a link, a FIFO or a huge file, which a Worker could have put there.
func readRegular(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestFile {
		return nil
	}
	data, _ := os.ReadFile(path)
	return data
}

func readLine(path string) string { return strings.TrimSpace(string(readRegular(path))) }

// realPath resolves links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func from(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}
