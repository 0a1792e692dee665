//go:build linux || darwin

package changes

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

const noFollow = unix.O_NOFOLLOW

// stamper looks names up in the open folder, which is much faster than by whole paths.
func stamper(dir *os.File) func(fs.DirEntry) (stamp, error) {
	fd := int(dir.Fd())
	return func(entry fs.DirEntry) (stamp, error) {
		var st unix.Stat_t
		err := error(unix.EINTR)
		for err == unix.EINTR {
			err = unix.Fstatat(fd, entry.Name(), &st, unix.AT_SYMLINK_NOFOLLOW)
		}
		return stampOf(&st), err
	}
}

func stampAt(path string) (stamp, error) {
	var st unix.Stat_t
	err := unix.Lstat(path, &st)
	return stampOf(&st), err
}

func stampOf(st *unix.Stat_t) stamp {
	mode := fs.FileMode(st.Mode) & fs.ModePerm
	for i, bit := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if st.Mode&(unix.S_ISVTX<<i) != 0 {
			mode |= bit
		}
	}
	switch st.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode = modeOf(fs.ModeSymlink)
	default:
		mode |= fs.ModeIrregular
	}
	return stamp{Mode: mode, Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino}
}

// freeSpace returns the bytes that can still be written to a folder's disk.
func freeSpace(dir string) (int64, error) {
	var st unix.Statfs_t
	err := unix.Statfs(dir, &st)
	if err == nil && st.Blocks == 0 {
		err = unix.ENOSYS // some network file systems give no figures
	}
	return int64(st.Bavail) * int64(st.Bsize), err
}
