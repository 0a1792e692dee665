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
)

// restore undoes changes to watched paths, and says so. It deletes nothing,
// since the user may have made the change while the command ran.
func restore(paths []watched, screen io.Writer) {
	for _, w := range paths {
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
			_, _ = fmt.Fprintf(screen, "\n[A command in the sandbox may not create %s, so it is now %s. To ask the user, set outside_sandbox.]\n", w.Path, filepath.Base(aside))
		}
	}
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
