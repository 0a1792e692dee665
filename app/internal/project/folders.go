package project

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/uuid"

	"fanout/app/internal/config"
	"fanout/app/internal/link"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

const recentLimit = 10

// Show opens a project for a person to look at, which puts it first among the recent ones.
func (a *App) Show(ctx context.Context, in Request) error {
	if err := a.Open(ctx, in); err != nil || in.Demo {
		return err
	}
	p := a.Current()
	// The list is a convenience, and the page reports damaged settings.
	_ = a.Config.Update(func(saved *config.Settings) {
		others := slices.DeleteFunc(saved.Recent, func(dir string) bool { return dir == p.Dir })
		saved.Recent = append([]string{p.Dir}, others[:min(len(others), recentLimit-1)]...)
	})
	a.Changed()
	return nil
}

// Recent lists the projects that are still there, latest first.
func (a *App) Recent() []string {
	return slices.DeleteFunc(append([]string{}, a.Config.Saved().Recent...), func(dir string) bool { return !IsFolder(dir) })
}

// IsFolder follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func absolute(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = home + rest
	}
	return filepath.Abs(path)
}

// ResolveFolder returns the one name of a folder as a person may write it:
// relative, through links, or from ~.
func ResolveFolder(path string) (string, error) {
	dir, err := absolute(path)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || path == "":
		return "", say.Refuse("there is no folder %q", path)
	case err != nil:
		return "", say.Refuse("cannot open the folder %q: %v", path, err)
	case !IsFolder(dir):
		return "", say.Refuse("%q is a file; give the folder that holds the project", path)
	}
	return dir, nil
}

// labelFile says which folder a log belongs to. It is written with the first thread.
const labelFile = "project.json"

type label struct {
	Dir string `json:"dir"`
}

func (p *Project) label() error {
	path := filepath.Join(p.data(), labelFile)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return config.WriteJSON(path, label{p.Dir})
}

// Orphans lists the folders that have threads but are no longer there.
func (a *App) Orphans() []string {
	orphans, projects := []string{}, filepath.Dir(a.dataDir(""))
	entries, _ := os.ReadDir(projects) // none before the first project
	for _, entry := range entries {
		var found label
		data, err := os.ReadFile(filepath.Join(projects, entry.Name(), labelFile))
		if err == nil && json.Unmarshal(data, &found) == nil && !IsFolder(found.Dir) && filepath.Base(a.dataDir(found.Dir)) == entry.Name() {
			orphans = append(orphans, found.Dir)
		}
	}
	return orphans
}

// Empty reports whether the project has no threads.
func (p *Project) Empty() bool { return len(p.threads()) == 0 }

// Adopt gives the open project the threads, standing permissions and set-up
// command of the folder that it was moved from. Only the user can know that it
// is the same project, so this is never automatic.
func (a *App) Adopt(ctx context.Context, former string) error {
	a.switching.Lock()
	defer a.switching.Unlock()
	p := a.Current()
	former, err := filepath.Abs(former)
	if err != nil {
		return err
	}
	_, unlabelled := os.Stat(filepath.Join(a.dataDir(former), labelFile))
	switch {
	case p.Owner != nil:
		return say.Refuse("another Fanout has this project open; bring the threads over there, or quit it first")
	case p.Core == nil || p.Demo:
		return ErrNotOpen
	case unlabelled != nil:
		return say.Refuse("no threads are kept for %s; `fanout adopt` lists the folders that have some", former)
	case IsFolder(former):
		return say.Refuse("%s is still there, and keeps its threads", former)
	case !p.Empty():
		return say.Refuse("this project has threads of its own, and two logs cannot be merged")
	}
	if running, err := link.Dial(ctx, a.dataDir(former)); err == nil {
		return errors.Join(say.Refuse("a Fanout still has %s open; quit it first", former), running.Close())
	}
	if err = a.replace(a.newProject("")); err == nil {
		err = a.moveLog(former, p.Dir)
	}
	return errors.Join(err, a.switchTo(ctx, p.Dir, (*Project).connect))
}

// moveLog sets the empty log aside rather than deleting it, in case another process has just begun to use it.
func (a *App) moveLog(former, dir string) error {
	to := a.dataDir(dir)
	if err := whole.Rename(to, to+".unused-"+uuid.NewString()); err != nil {
		return err
	}
	if err := whole.Rename(a.dataDir(former), to); err != nil {
		return err
	}
	return errors.Join(config.WriteJSON(filepath.Join(to, labelFile), label{dir}), a.Config.Update(func(saved *config.Settings) {
		if project, ok := saved.Projects[former]; ok && saved.Projects[dir] == (config.Project{}) {
			saved.Projects[dir] = project
			delete(saved.Projects, former)
		}
	}))
}
