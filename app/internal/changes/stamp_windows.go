package changes

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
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

// freeSpace returns the bytes that can still be written to a folder's disk.
func freeSpace(dir string) (int64, error) {
	name, err := windows.UTF16PtrFromString(dir)
	var free uint64
	if err == nil {
		err = windows.GetDiskFreeSpaceEx(name, &free, nil, nil)
	}
	return int64(free), err
}
