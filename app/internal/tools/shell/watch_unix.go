//go:build linux || darwin

package shell

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// reserve makes the folders that stand in for missing ones, and returns what must still be
// watched. Commands share a folder by its lock, and the last removes it if it is still empty.
func reserve(paths []watched) (rest []watched, release func()) {
	var folders []*os.File
	for _, w := range paths {
		if folder := w.reserve(); folder != nil {
			folders = append(folders, folder)
		} else {
			rest = append(rest, w)
		}
	}
	return rest, func() {
		for _, folder := range folders {
			if syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil {
				_ = syscall.Rmdir(folder.Name())
			}
			_ = folder.Close()
		}
	}
}

func (w watched) reserve() *os.File {
	for tries := 0; w.Folder && tries < 10; tries++ {
		_ = os.Mkdir(w.Path, 0o777)
		folder, err := os.OpenFile(w.Path, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
		if err != nil {
			continue
		}
		_ = syscall.Flock(int(folder.Fd()), syscall.LOCK_SH)
		// Another command may have removed it before the lock was ours.
		opened, _ := folder.Stat()
		if now, err := os.Lstat(w.Path); err == nil && os.SameFile(opened, now) {
			return folder
		}
		_ = folder.Close()
	}
	return nil
}

// restore undoes changes to watched paths, and says so. It deletes nothing,
// since the user may have made the change while the command ran.
func restore(paths []watched, screen io.Writer) {
	for _, w := range paths {
		if w.hold() {
			_, _ = fmt.Fprintf(screen, "\n[%s%s.]\n", filepath.Base(w.Path), heldRemark)
			continue
		}
		aside, err := w.restore()
		if errors.Is(err, fs.ErrPermission) {
			// A command can take away the right to change the folder.
			if info, statErr := os.Stat(filepath.Dir(w.Path)); statErr == nil && os.Chmod(filepath.Dir(w.Path), info.Mode()|0o700) == nil {
				aside, err = w.restore()
			}
		}
		if err != nil {
			_, _ = fmt.Fprintf(screen, "\n[The sandbox could not undo a change to %s: %v. Tell the user.]\n", w.Path, err)
		} else if aside != "" {
			_, _ = fmt.Fprintf(screen, "\n[%s%s%s.]\n", w.Path, asideRemark, filepath.Base(aside))
		}
	}
}

// hold reports whether the path has changed, and has been noted as held.
func (w watched) hold() bool {
	now := stamp(w.Path)
	if link, _ := os.Readlink(w.Path); w.Hold == "" || now == "" || link != "" && link == w.Link {
		return false
	}
	// A later command could save it again under its other name.
	if info, err := os.Lstat(w.Path); err != nil || info.Sys().(*syscall.Stat_t).Nlink > 1 {
		return false
	}
	return os.MkdirAll(filepath.Dir(w.Hold), 0o700) == nil && os.WriteFile(w.Hold, []byte(now), 0o600) == nil
}

func (w watched) restore() (aside string, err error) {
	if link, _ := os.Readlink(w.Path); link != "" && link == w.Link {
		return "", nil
	}
	if _, err = os.Lstat(w.Path); err == nil {
		aside = w.Path + ".blocked-" + strings.ToLower(rand.Text()[:6])
		err = os.Rename(w.Path, aside)
	}
	if errors.Is(err, fs.ErrNotExist) {
		aside, err = "", nil
	}
	if err == nil && w.Link != "" {
		err = os.Symlink(w.Link, w.Path)
	}
	return aside, err
}
