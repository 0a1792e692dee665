package catalog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle lets an editor finish the several steps of a save.
	settle = 75 * time.Millisecond
	// pollEvery applies only where the system refuses a watch.
	pollEvery = 500 * time.Millisecond
)

// Watch calls changed whenever Load would return something new, until ctx ends.
// It also calls it once at the start, for what changed before it was watching.
func Watch(ctx context.Context, project string, changed func()) {
	var last Set
	for ctx.Err() == nil {
		// A watch follows a folder, not its path, so each round sets them up
		// anew, and does so before it loads.
		w, err := newWatch(project)
		if set := Load(project); !reflect.DeepEqual(set, last) {
			last = set
			changed()
		}
		pause := pollEvery
		if err == nil {
			w.wait(ctx)
			pause = settle
		}
		w.close()
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
	}
}

// watch waits for one change to a project's types.
type watch struct {
	watcher *fsnotify.Watcher
	folder  string
	// paths are what matters outside folder: the way to it, and the targets of links.
	paths map[string]bool
}

func newWatch(project string) (w watch, err error) {
	if project, err = filepath.EvalSymlinks(project); err != nil {
		return w, err
	}
	if w.watcher, err = fsnotify.NewWatcher(); err != nil {
		return w, err
	}
	w.paths = map[string]bool{project: true}
	embedr, err := w.follow(filepath.Join(project, ".embedr"))
	if err != nil {
		return w, err
	}
	if w.folder, err = w.follow(filepath.Join(embedr, "agents")); err != nil {
		return w, err
	}
	if err := w.add(w.folder); err != nil {
		return w, err
	}
	entries, _ := os.ReadDir(w.folder) // Load reports a folder that cannot be read.
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 && isTypeFile(entry.Name()) {
			if _, err := w.follow(filepath.Join(w.folder, entry.Name())); err != nil {
				return w, err
			}
		}
	}
	return w, nil
}

// follow watches a path, which need not exist, and returns where it leads. It
// fails on a dangling link, since only polling can see that come to life.
func (w watch) follow(path string) (string, error) {
	w.paths[path] = true
	if err := w.add(filepath.Dir(path)); err != nil {
		return "", err
	}
	if info, err := os.Lstat(path); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path, nil
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	w.paths[target] = true
	return target, w.add(filepath.Dir(target))
}

// add passes over a missing folder: the watch on its parent sees it arrive.
func (w watch) add(dir string) error {
	if err := w.watcher.Add(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (w watch) wait(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.watcher.Errors: // Events were lost, so anything may have changed.
			return
		case event := <-w.watcher.Events:
			name := filepath.Clean(event.Name)
			if w.paths[name] || filepath.Dir(name) == w.folder && isTypeFile(filepath.Base(name)) {
				return
			}
		}
	}
}

func (w watch) close() {
	if w.watcher != nil {
		_ = w.watcher.Close()
	}
}
