//go:build !linux && !darwin

package changes

import (
	"io/fs"
	"os"
)

const noFollow = 0

func stamper(*os.File) func(fs.DirEntry) (stamp, error) {
	return func(entry fs.DirEntry) (stamp, error) { return stampOf(entry.Info()) }
}

func stampAt(path string) (stamp, error) { return stampOf(os.Lstat(path)) }

func stampOf(info fs.FileInfo, err error) (stamp, error) {
	if err != nil {
		return stamp{}, err
	}
	modified := info.ModTime().UnixNano()
	return stamp{Mode: modeOf(info.Mode()), Size: info.Size(), Modified: modified, Changed: modified}, nil
}
