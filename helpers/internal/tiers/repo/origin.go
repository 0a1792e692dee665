package repo

import (
	"context"
	"errors"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"

	"fanout/helpers/say"
)

// Origin is the state of the user's checkout when a run began.
type Origin struct {
	Commit string `json:"commit"`
	// Branch is "" if HEAD was detached.
	Branch string `json:"branch"`
	// Prefix is the project's path inside the repository, with forward slashes; "" at its top.
	Prefix string `json:"prefix"`
	// Dirty is set if there were uncommitted changes, which the run does not see.
	Dirty bool `json:"dirty"`
}

// Inspect returns nil outside a repository, and for a folder that its repository ignores.
func Inspect(ctx context.Context, exec Exec, project string) (*Origin, error) {
	g := Repo{Exec: exec, Project: project}.project(ctx)
	out, err := g.try("rev-parse", "--is-inside-work-tree", "--show-prefix")
	if err != nil {
		missing := errors.Is(err, osexec.ErrNotFound)
		switch top := enclosingRepository(project); {
		case top == "" && (missing || exitCode(err) > 0):
			return nil, nil
		case missing:
			return nil, say.Errorf("%s is a git repository, but git is not installed: %w", top, err)
		}
		return nil, unreadable(project, err)
	}
	inside, prefix, _ := strings.Cut(out, "\n")
	if inside != "true" {
		return nil, say.Errorf("%s is a git repository with no working tree; run the tree in a checkout", project)
	}
	origin := &Origin{Prefix: strings.TrimSuffix(prefix, "/")}
	if origin.Prefix != "" {
		if _, ignored := g.ask("check-ignore", "--quiet", "."); ignored {
			return nil, nil
		}
	}
	origin.Commit, origin.Branch, origin.Dirty = g.resolve("HEAD"), g.branch(), g.dirty()
	if g.err != nil {
		return nil, unreadable(project, g.err)
	} else if origin.Commit == "" {
		return nil, say.Errorf("the git repository of %s has no commit to branch from; commit its files first", project)
	}
	return origin, nil
}

func unreadable(project string, err error) error {
	return say.Errorf("git cannot read the repository of %s: %w", project, err)
}

// enclosingRepository looks without git, which fails alike outside a repository and in a broken one.
func enclosingRepository(project string) string {
	for dir := realPath(project); ; dir = filepath.Dir(dir) {
		entry := filepath.Join(dir, ".git")
		if inside, err := os.ReadDir(entry); len(inside) > 0 || err != nil && exists(entry) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
