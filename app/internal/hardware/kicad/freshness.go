package kicad

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// age is how a manufacturing file stands to its board.
type age int

const (
	fresh age = iota
	// committed is fresh as far as git's history can tell.
	committed
	// undated was copied along with the board, which hides which came first.
	undated
	stale
)

// copyTime is how far apart the files of one copy or unpacking are taken to be written.
const copyTime = 5 * time.Second

// ageOf goes by dates, except where a checkout or a copy, not a save, gave the board its own.
func (c *CLI) ageOf(ctx context.Context, f fabFile, board string, saved time.Time) age {
	// A Gerber's own date has whole seconds.
	if !f.made.Before(saved.Truncate(time.Second)) {
		return fresh
	}
	commit, at := c.lastCommit(ctx, board)
	if commit == "" {
		copied := !f.dated || f.modified.Sub(f.made) > copyTime
		if copied && saved.Sub(f.modified).Abs() < copyTime {
			return undated
		}
		return stale
	}
	// A checkout comes after the commit, so an earlier date is that of a true save.
	if saved.Before(at) || !c.isAsCommitted(ctx, board) {
		return stale
	}
	if f.made.After(at) {
		return fresh
	}
	if plotted, _ := c.lastCommit(ctx, f.file); plotted != "" && c.isAsCommitted(ctx, f.file) {
		if later, err := c.git(ctx, board, "rev-list", "-1", plotted+"..HEAD", "--", filepath.Base(board)); err == nil && len(later) == 0 {
			return committed
		}
	}
	return stale
}

// lastCommit returns "" for a file that git does not know.
func (c *CLI) lastCommit(ctx context.Context, path string) (id string, at time.Time) {
	out, _ := c.git(ctx, path, "rev-list", "-1", "--timestamp", "HEAD", "--", filepath.Base(path))
	stamp, id, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return id, time.Unix(seconds, 0)
}

// isAsCommitted compares the bytes itself, since git status would run the repository's filters.
func (c *CLI) isAsCommitted(ctx context.Context, path string) bool {
	stored, err := c.git(ctx, path, "cat-file", "blob", "HEAD:./"+filepath.Base(path))
	data, unread := readFile(path)
	if err != nil || unread != nil {
		return false
	}
	if bytes.HasPrefix(stored, []byte("version https://git-lfs")) {
		return bytes.Contains(stored, fmt.Appendf(nil, "sha256:%x", sha256.Sum256(data)))
	}
	return bytes.Equal(bytes.ReplaceAll(stored, []byte("\r"), nil), bytes.ReplaceAll(data, []byte("\r"), nil))
}

// git runs in a file's folder, and only inside a repository: on macOS, a missing git opens a dialog.
func (c *CLI) git(ctx context.Context, file string, args ...string) ([]byte, error) {
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		} else if dir == filepath.Dir(dir) {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "git", append([]string{"--literal-pathspecs"}, args...)...)
	cmd.Dir = filepath.Dir(file)
	// A partial clone would otherwise fetch what it lacks.
	cmd.Env = append(slices.Clone(c.options.Environ), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	hideWindow(cmd)
	return cmd.Output()
}
