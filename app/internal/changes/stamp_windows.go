package changes

import (
	"io/fs"
	"os"
	"syscall"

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

// birthOf returns when a file was made, or 0.
func birthOf(path string) int64 {
	if info, err := os.Lstat(path); err == nil {
		if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
			return data.CreationTime.Nanoseconds()
		}
	}
	return 0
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
