package api

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

// labelFile says which folder a log belongs to. It is written with the first thread.
const labelFile = "project.json"

func label(dirs config.Dirs, project string) error {
	path := filepath.Join(dataDir(dirs, project), labelFile)
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return config.WriteJSON(path, Folder{project})
}

// Orphans lists the folders that have threads but are no longer there.
func Orphans(dirs config.Dirs) []string {
	orphans, projects := []string{}, filepath.Join(dirs.Data, "projects")
	entries, _ := os.ReadDir(projects) // none before the first project
	for _, entry := range entries {
		var folder Folder
		data, err := os.ReadFile(filepath.Join(projects, entry.Name(), labelFile))
		if err == nil && json.Unmarshal(data, &folder) == nil && !isFolder(folder.Dir) && filepath.Base(dataDir(dirs, folder.Dir)) == entry.Name() {
			orphans = append(orphans, folder.Dir)
		}
	}
	return orphans
}

func (open *session) empty() bool {
	threads, _ := open.project.Threads(0)
	return len(threads) == 0
}

// Adopt gives the open project the threads, standing permissions and set-up
// command of the folder that it was moved from. Only the user can know that it
// is the same project, so this is never automatic.
func (s *Server) Adopt(ctx context.Context, former string) error {
	s.switching.Lock()
	defer s.switching.Unlock()
	open, dirs := s.current(), s.options.Config.Dirs()
	former, err := filepath.Abs(former)
	if err != nil {
		return err
	}
	from, to := dataDir(dirs, former), dataDir(dirs, open.dir)
	_, unlabelled := os.Stat(filepath.Join(from, labelFile))
	switch {
	case open.owner != nil:
		return say.Refuse("another Fanout has this project open; bring the threads over there, or quit it first")
	case open.project == nil || open.demo:
		return errNoProject
	case unlabelled != nil:
		return say.Refuse("no threads are kept for %s; `fanout adopt` lists the folders that have some", former)
	case isFolder(former):
		return say.Refuse("%s is still there, and keeps its threads", former)
	case !open.empty():
		return say.Refuse("this project has threads of its own, and two logs cannot be merged")
	}
	if running, err := Dial(ctx, dirs, former); err == nil {
		return errors.Join(say.Refuse("a Fanout still has %s open; quit it first", former), running.Close())
	}
	err = s.replace(newSession(""))
	if err == nil {
		err = s.moveLog(from, to, former, open.dir)
	}
	next := newSession(open.dir)
	if failure := s.connect(ctx, next); failure != nil {
		return errors.Join(err, failure, next.close())
	}
	return errors.Join(err, s.replace(next))
}

// moveLog sets the empty log aside rather than deleting it, in case another process has just begun to use it.
func (s *Server) moveLog(from, to, former, dir string) error {
	if err := os.Rename(to, to+".unused-"+uuid.NewString()); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return errors.Join(config.WriteJSON(filepath.Join(to, labelFile), Folder{dir}), s.options.Config.Update(func(saved *config.Settings) {
		if project, ok := saved.Projects[former]; ok && saved.Projects[dir] == (config.Project{}) {
			saved.Projects[dir] = project
			delete(saved.Projects, former)
		}
	}))
}
