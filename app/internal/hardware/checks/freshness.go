package checks

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/program"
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

// history asks git about files.
type history struct{ program.Environ }

// disk has the files for the fab, whose dates no revision or edit has.
var disk *design.Files

// ageOf goes by dates, except where a checkout or a copy, not a save, gave the board its own.
func (h history) ageOf(ctx context.Context, f fabFile, board string, saved time.Time) age {
	// A Gerber's own date has whole seconds.
	if !f.made.Before(saved.Truncate(time.Second)) {
		return fresh
	}
	commit, at := h.lastCommit(ctx, board)
	if commit == "" {
		copied := !f.dated || f.modified.Sub(f.made) > copyTime
		if copied && saved.Sub(f.modified).Abs() < copyTime {
			return undated
		}
		return stale
	}
	// A checkout comes after the commit, so an earlier date is that of a true save.
	if saved.Before(at) || !h.isAsCommitted(ctx, board) {
		return stale
	}
	if f.made.After(at) {
		return fresh
	}
	if plotted, _ := h.lastCommit(ctx, f.file); plotted != "" && h.isAsCommitted(ctx, f.file) {
		if later, err := h.Git(ctx, filepath.Dir(board), "rev-list", "-1", plotted+"..HEAD", "--", filepath.Base(board)); err == nil && len(later) == 0 {
			return committed
		}
	}
	return stale
}

// lastCommit returns "" for a file that git does not know.
func (h history) lastCommit(ctx context.Context, path string) (id string, at time.Time) {
	out, _ := h.Git(ctx, filepath.Dir(path), "rev-list", "-1", "--timestamp", "HEAD", "--", filepath.Base(path))
	stamp, id, _ := strings.Cut(strings.TrimSpace(string(out)), " ")
	seconds, _ := strconv.ParseInt(stamp, 10, 64)
	return id, time.Unix(seconds, 0)
}

// isAsCommitted compares the bytes itself, since git status would run the repository's filters.
func (h history) isAsCommitted(ctx context.Context, path string) bool {
	stored, err := h.Git(ctx, filepath.Dir(path), "cat-file", "blob", "HEAD:./"+filepath.Base(path))
	data, unread := disk.Read(path)
	if err != nil || unread != nil {
		return false
	}
	if bytes.HasPrefix(stored, []byte("version https://git-lfs")) {
		return bytes.Contains(stored, fmt.Appendf(nil, "sha256:%x", sha256.Sum256(data)))
	}
	return bytes.Equal(bytes.ReplaceAll(stored, []byte("\r"), nil), bytes.ReplaceAll(data, []byte("\r"), nil))
}
