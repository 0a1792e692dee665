package changes

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// Conflict is a file in which a change cannot be taken back.
type Conflict struct {
	Path string
	// Reason is a sentence.
	Reason string
	// Diff shows what has become of the file since that change.
	Diff string
}

// step takes one file from what it holds to what it should.
type step struct {
	name, path string
	now        state
	want       version
}

// Revert takes a ledger's changes back and leaves everyone else's. It writes
// either every file or, with conflicts or an error, none. To restore the
// changes, pass it what it made.
func (t *Tracker) Revert(ledger []tool.Change) (made []tool.Change, conflicts []Conflict, err error) {
	t.lock()
	defer t.unlock()
	steps, conflicts := t.plan(ledger)
	if len(conflicts) > 0 {
		return nil, conflicts, nil
	}
	if made, err = t.apply(steps); err != nil {
		return nil, nil, err
	}
	for _, c := range made {
		t.excuse(c)
	}
	t.store.finish(t.limits.kept)
	return made, nil, nil
}

// plan returns the removals first, as they can make way for the rest.
func (t *Tracker) plan(ledger []tool.Change) (steps []step, conflicts []Conflict) {
	refuse := func(name string, err error, diff string) {
		reason := err.Error()
		conflicts = append(conflicts, Conflict{name, strings.ToUpper(reason[:1]) + reason[1:] + ".", diff})
	}
	byPath, removed := histories(ledger), map[string]bool{}
	var writes []step
	for _, name := range slices.Sorted(maps.Keys(byPath)) {
		path := t.full(name)
		var now version
		var err error
		if obstacle := obstacleTo(path); obstacle == "" {
			now, err = t.look(path)
		} else if !removed[obstacle] {
			err = fmt.Errorf("%q on its path is now a symbolic link or a file", filepath.Base(obstacle))
		}
		if err != nil {
			refuse(name, err, "")
			continue
		}
		want, failed, err := t.rewind(byPath[name], now)
		if err != nil {
			refuse(name, err, t.unified(name, version{state: after(failed)}, want))
			continue
		}
		if want.state == now.state {
			continue
		}
		if _, err := t.contentOf(want); want.hash != now.hash && (err != nil || unread(now.hash)) {
			refuse(name, errNotKept, "")
		} else if lock := files.KiCadLock(t.project, path); lock != "" {
			refuse(name, fmt.Errorf("KiCad has it open (%s), and its next save would overwrite the undo; close it there first", lock), "")
		} else if s := (step{name, path, now.state, want}); want.exists() {
			writes = append(writes, s)
		} else {
			steps, removed[path] = append(steps, s), true
		}
	}
	for _, s := range writes {
		if !s.now.exists() && obstacleTo(s.path) == "" && !vacated(s.path, removed) {
			refuse(s.name, errors.New("a folder with other files has taken its place"), "")
		}
	}
	return append(steps, writes...), conflicts
}

// obstacleTo returns the outermost of a path's folders that is a link or a file instead.
func obstacleTo(path string) (obstacle string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Lstat(dir); err == nil && !info.IsDir() {
			obstacle = dir
		}
	}
	return obstacle
}

// vacated reports whether at most empty folders will be left at path.
func vacated(path string, removed map[string]bool) bool {
	return filepath.WalkDir(path, func(inner string, entry fs.DirEntry, err error) error {
		if errors.Is(err, fs.ErrNotExist) || err == nil && (entry.IsDir() || removed[inner]) {
			return nil
		}
		return fs.ErrExist
	}) == nil
}

// look returns what a path holds. As in a scan, a folder is no file.
func (t *Tracker) look(path string) (version, error) {
	stamp, err := stampAt(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && stamp.Mode.IsDir():
		return version{}, nil
	case err != nil:
		return version{}, fmt.Errorf("it cannot be read: %w", err)
	case stamp.Mode.Type()&^fs.ModeSymlink != 0:
		return version{}, errors.New("it is now a device, pipe or socket")
	case stamp.Size > t.limits.file:
		return version{state: state{stamp.standIn(), stamp.Mode}}, nil
	}
	content, err := contentAt(path, stamp.Mode, t.limits.file)
	if err != nil {
		return version{}, fmt.Errorf("it cannot be read: %w", err)
	}
	return version{state{tool.Hash(content), stamp.Mode}, content}, nil
}
