package changes

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

func (t *Tracker) savedFor(thread string) string { return filepath.Join(t.store.dir, "saved", thread) }

// secure keeps both contents of each step, so that all can be taken back. If thread is given, what goes or a scan
// found is also saved under its own name, since it may be someone's only copy and redo does not last.
func (t *Tracker) secure(steps []step, thread string) (saved string, err error) {
	defer t.store.flush()
	for _, s := range steps {
		if s.now.hash == s.want.hash {
			continue
		}
		now, err := t.still(s)
		var content []byte
		if err == nil {
			content, err = t.contentOf(s.want)
		}
		if err == nil && now.exists() {
			err = t.store.keep(rankOf(s.name), now.hash, now.content)
		}
		if err == nil && s.want.exists() {
			err = t.store.keep(rankOf(s.name), s.want.hash, content)
		}
		if err == nil && thread != "" && (s.made.Scanned || !s.want.exists()) && now.exists() && !t.isSecret(s.path, now) {
			if saved == "" {
				saved = filepath.Join(t.savedFor(thread), time.Now().Format("2006-01-02-150405-")+rand.Text()[:4])
			}
			err = saveCopy(s, now, saved)
		}
		if err != nil {
			return saved, say.Errorf("a copy of %s could not be kept: %w", s.name, err)
		}
	}
	return saved, nil
}

// saveCopy links where it can, which takes no room.
func saveCopy(s step, now version, dir string) error {
	to := filepath.Join(dir, strings.TrimPrefix(filepath.FromSlash(s.name), filepath.VolumeName(s.name)))
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil || !now.link() && os.Link(s.path, to) == nil {
		return err
	}
	return whole.Replace(to, now.content)
}

// apply carries out the steps, and takes them back if one fails.
func (t *Tracker) apply(steps []step) (made []tool.Change, err error) {
	for _, s := range steps {
		var got state
		if got, err = t.take(s); err != nil {
			err = say.Errorf("%s could not be written: %w", s.name, err)
			break
		}
		s.made.AfterMode = uint32(got.mode)
		made = append(made, s.made)
	}
	if err == nil {
		return made, nil
	}
	var stuck error
	for _, c := range slices.Backward(made) {
		if _, err := t.take(step{name: c.Path, path: t.full(c.Path), now: after(c), want: version{state: before(c)}}); err != nil {
			stuck = errors.Join(stuck, say.Errorf("%s could not be put back, and stays undone: %w", c.Path, err))
		}
	}
	if stuck != nil {
		return nil, errors.Join(err, stuck)
	}
	return nil, say.Errorf("%w; no file was changed", err)
}

// still returns what a step's file holds, if that is what the plan saw.
func (t *Tracker) still(s step) (version, error) {
	if obstacleTo(s.path) != "" && !s.now.exists() {
		return version{}, nil
	}
	now, err := t.look(s.path)
	if err == nil && now.state != s.now {
		err = say.Errorf("it changed during the undo")
	}
	return now, err
}

// take writes, and returns the state that results.
func (t *Tracker) take(s step) (state, error) {
	if obstacleTo(s.path) != "" {
		return state{}, say.Errorf("its path no longer leads through folders")
	}
	now, err := t.still(s)
	switch {
	case err != nil:
		return state{}, err
	case now.hash == s.want.hash && now.link() == s.want.link():
		err = os.Chmod(s.path, s.want.mode)
	default:
		err = t.replace(s.path, s.want)
	}
	got := s.want.state
	// Some file systems have modes of their own.
	if stamp, err := stampAt(s.path); err == nil && got.exists() {
		got.mode = stamp.Mode
	}
	return got, err
}

func (t *Tracker) replace(path string, want version) error {
	if !want.exists() {
		return os.Remove(path)
	}
	content, err := t.contentOf(want)
	if err != nil {
		return err
	}
	old, _ := os.Lstat(path)
	if old != nil && old.IsDir() {
		if err := removeEmpty(path); err != nil {
			return err
		}
	}
	return whole.Write(path, content, whole.Options{Old: old, Mode: &want.mode})
}

// removeEmpty removes a folder that holds nothing but empty folders.
func removeEmpty(dir string) error {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			_ = removeEmpty(filepath.Join(dir, entry.Name()))
		}
	}
	return os.Remove(dir)
}

// removeFragments removes what an undo that was killed had begun to write.
func (t *Tracker) removeFragments(ledger []tool.Change) {
	done := map[string]bool{}
	for _, c := range ledger {
		if dir := filepath.Dir(t.full(c.Path)); !done[dir] {
			done[dir] = true
			names, _ := fs.Glob(os.DirFS(dir), whole.TempPrefix+"*") // fails only on a wrong pattern
			for _, name := range names {
				_ = os.Remove(filepath.Join(dir, name))
			}
		}
	}
}
