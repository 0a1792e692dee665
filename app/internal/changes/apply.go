package changes

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// apply carries out the steps, and takes them back if one fails.
func (t *Tracker) apply(steps []step) (made []tool.Change, err error) {
	for _, s := range steps {
		var got state
		if got, err = t.take(s); err != nil {
			err = fmt.Errorf("%s could not be written: %w", s.name, err)
			break
		}
		made = append(made, change(s.name, s.now, got))
	}
	if err == nil {
		return made, nil
	}
	var stuck error
	for _, c := range slices.Backward(made) {
		if _, err := t.take(step{c.Path, t.full(c.Path), after(c), version{state: before(c)}}); err != nil {
			stuck = errors.Join(stuck, fmt.Errorf("%s could not be put back, and stays undone: %w", c.Path, err))
		}
	}
	if stuck != nil {
		t.store.finish(t.limits.kept)
		return nil, errors.Join(err, stuck)
	}
	t.store.abandon()
	return nil, fmt.Errorf("%w; no file was changed", err)
}

// take keeps both contents, writes, and returns the state that results.
func (t *Tracker) take(s step) (state, error) {
	if obstacleTo(s.path) != "" {
		return state{}, errors.New("its path no longer leads through folders")
	}
	now, err := t.look(s.path)
	switch {
	case err != nil:
		return state{}, err
	case now.state != s.now:
		return state{}, errors.New("it changed during the undo")
	case now.hash == s.want.hash && now.link() == s.want.link():
		err = os.Chmod(s.path, s.want.mode)
	default:
		err = t.replace(s.path, now, s.want)
	}
	got := s.want.state
	// Some file systems have modes of their own.
	if stamp, err := stampAt(s.path); err == nil && got.exists() {
		got.mode = stamp.Mode
	}
	return got, err
}

func (t *Tracker) replace(path string, now, want version) error {
	content, err := t.contentOf(want)
	if err == nil && now.exists() {
		err = t.store.keep(now.hash, now.content)
	}
	if err == nil && want.exists() {
		err = t.store.keep(want.hash, content)
	}
	if err != nil {
		return err
	}
	t.store.flush()
	if !want.exists() {
		return os.Remove(path)
	}
	old, _ := os.Lstat(path)
	if old != nil && old.IsDir() {
		if err := removeEmpty(path); err != nil {
			return err
		}
	}
	if !want.link() {
		return files.Save(path, content, old, &want.mode)
	}
	temp := filepath.Join(filepath.Dir(path), files.TempPrefix+rand.Text())
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.Symlink(string(content), temp)); err != nil {
		return err
	}
	if err = os.Rename(temp, path); err != nil {
		_ = os.Remove(temp)
	}
	return err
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
