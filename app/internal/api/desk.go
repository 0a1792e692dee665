package api

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

const recentLimit = 10

var errNoWindow = say.Refuse("only the window can do that")

// routeDesk serves what belongs to this process whoever owns the project: choosing one, and links.
func (s *Server) routeDesk() {
	handle(s, Open, func(ctx context.Context, in OpenRequest) (Empty, error) {
		if err := s.Open(ctx, in); err != nil {
			return Empty{}, err
		}
		s.Remember()
		return Empty{}, nil
	})
	handle(s, Adopt, func(ctx context.Context, in Folder) (Empty, error) { return Empty{}, s.Adopt(ctx, in.Dir) })
	handle(s, Folders, func(_ context.Context, in Folder) (Listing, error) { return list(in.Dir) })
	handle(s, Pick, func(context.Context, Empty) (Folder, error) {
		if s.options.Desktop == nil {
			return Folder{}, errNoWindow
		}
		dir, err := s.options.Desktop.PickFolder()
		return Folder{dir}, err
	})
	handle(s, OpenURL, func(_ context.Context, in URLRequest) (Empty, error) {
		if s.options.Desktop == nil {
			return Empty{}, errNoWindow
		}
		return Empty{}, s.options.Desktop.OpenURL(in.URL)
	})
}

// Remember puts the open project first among the recent ones.
func (s *Server) Remember() {
	open := s.current()
	if open.demo || open.dir == "" {
		return
	}
	// The list is a convenience, and damaged settings are reported in the AppState.
	_ = s.options.Config.Update(func(saved *config.Settings) {
		others := slices.DeleteFunc(saved.Recent, func(dir string) bool { return dir == open.dir })
		saved.Recent = append([]string{open.dir}, others[:min(len(others), recentLimit-1)]...)
	})
	s.appChanged()
}

// LastProject returns the project that was opened last, or "".
func (s *Server) LastProject() string {
	saved, _ := s.options.Config.Settings()
	return cmp.Or(existing(saved.Recent)...)
}

func existing(dirs []string) []string {
	return slices.DeleteFunc(append([]string{}, dirs...), func(dir string) bool { return !isFolder(dir) })
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// ResolveFolder returns the one name of a folder as a person may write it:
// relative, through links, or from ~.
func ResolveFolder(path string) (string, error) {
	dir := path
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || os.IsPathSeparator(rest[0])) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		dir = home + rest
	}
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || path == "":
		return "", say.Refuse("there is no folder %q", path)
	case err != nil:
		return "", say.Refuse("cannot open the folder %q: %v", path, err)
	case !isFolder(dir):
		return "", say.Refuse("%q is a file; give the folder that holds the project", path)
	}
	return dir, nil
}

func list(path string) (Listing, error) {
	dir, err := ResolveFolder(cmp.Or(path, "~"))
	if err != nil {
		return Listing{}, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return Listing{}, say.Refuse("%v", err)
	}
	listing := Listing{Dir: dir, Parent: filepath.Dir(dir), Folders: []string{}}
	for _, entry := range entries {
		if full := filepath.Join(dir, entry.Name()); !strings.HasPrefix(entry.Name(), ".") && isFolder(full) {
			listing.Folders = append(listing.Folders, full)
		}
	}
	return listing, nil
}
