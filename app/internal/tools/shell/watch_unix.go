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

// restore undoes changes to watched paths, and says so. It deletes nothing,
// since the user may have made the change while the command ran.
func restore(paths []watched, screen io.Writer) {
	for _, w := range paths {
		if w.hold() {
			_, _ = fmt.Fprintf(screen, "\n[%s%s.]\n", filepath.Base(w.Path), heldRemark)
			continue
		}
		aside := func(path string) error {
			name := path + ".blocked-" + strings.ToLower(rand.Text()[:6])
			err := os.Rename(path, name)
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			} else if err == nil {
				_, _ = fmt.Fprintf(screen, "\n[%s%s%s.]\n", path, asideRemark, filepath.Base(name))
			}
			return err
		}
		err := w.restore(aside)
		if errors.Is(err, fs.ErrPermission) {
			// A command can take away the right to change the folder.
			if info, statErr := os.Stat(filepath.Dir(w.Path)); statErr == nil && os.Chmod(filepath.Dir(w.Path), info.Mode()|0o700) == nil {
				err = w.restore(aside)
			}
		}
		if err != nil {
			_, _ = fmt.Fprintf(screen, "\n[The sandbox could not undo a change to %s: %v. Tell the user.]\n", w.Path, err)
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

func (w watched) restore(aside func(path string) error) error {
	if link, _ := os.Readlink(w.Path); link != "" && link == w.Link {
		return nil
	}
	info, err := os.Lstat(w.Path)
	if err == nil && w.Repository && info.IsDir() && disarm(w.Path, aside) == nil {
		return nil
	}
	if err == nil {
		err = aside(w.Path)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && w.Link != "" {
		err = os.Symlink(w.Link, w.Path)
	}
	return err
}
