//go:build unix

package whole

import (
	"io/fs"
	"os"
	"syscall"
)

func keepOwner(file *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		// Only root may give a file away, but a member may keep its group.
		_ = file.Chown(-1, int(stat.Gid))
	}
}
