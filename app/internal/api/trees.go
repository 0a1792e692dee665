package api

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/changes"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// The routes of task trees.
var (
	Tree      = route[TreeRequest, TreeResponse]("tree")
	TreeFiles = route[Empty, TreeFilesResponse]("treeFiles")
	PlanTree  = route[UpRequest, PlanTreeResponse]("planTree")
	Up        = route[UpRequest, TreeResponse]("up")
	Down      = route[DownRequest, TreeResponse]("down")
	Waive     = route[WaiveRequest, Empty]("waive")
	Publish   = route[TreeRequest, TreeResponse]("publish")
)

// TreeRequest names a run by the id of any of its threads. With none, it means the latest.
type TreeRequest struct {
	Thread string `json:"thread,omitempty"`
}

// TreeResponse has no Run if no tree has been run.
type TreeResponse struct {
	Run *helpers.TreeRun `json:"run"`
}

// PlanTreeResponse has the plan of a tree and, if the tree has been run, the run that Up would take up.
type PlanTreeResponse struct {
	Run     helpers.TreeRun  `json:"run"`
	Earlier *helpers.TreeRun `json:"earlier,omitempty"`
}

// TreeFilesResponse lists the project's files that look like task trees.
type TreeFilesResponse struct {
	Files []string `json:"files"`
}

// UpRequest starts, continues or joins the run of a tree. A run that continues keeps each option that is left out.
type UpRequest struct {
	// File is absolute, or relative to the project.
	File    string  `json:"file"`
	Changes Changes `json:"changes"`
	// Defaults are the caller's own, for a new run alone.
	Defaults Changes `json:"defaults,omitzero"`
	// Workers and IdleSeconds are 1 and 60 for a new run, if zero.
	Workers     int     `json:"workers,omitempty"`
	IdleSeconds float64 `json:"idleSeconds,omitempty"`
	// Publish approves the push and the pull request at the end.
	Publish *bool `json:"publish,omitempty"`
	// Afresh starts a new run even if this tree has one.
	Afresh bool `json:"afresh,omitempty"`
}

// WaiveRequest waives one acceptance command of a task or, with no Command, each that has failed.
type WaiveRequest struct {
	Thread  string `json:"thread,omitempty"`
	Task    string `json:"task"`
	Command string `json:"command,omitempty"`
}

func (s *Server) routeTrees() {
	inProject(s, Tree, func(open *session, in TreeRequest) (TreeResponse, error) { return open.tree(in.Thread, nil) })
	inProject(s, TreeFiles, func(open *session, _ Empty) (TreeFilesResponse, error) { return treeFiles(open.dir), nil })
	inProject(s, PlanTree, planTree)
	inProject(s, Up, s.up)
	inProject(s, Down, down)
	inProject(s, Waive, func(open *session, in WaiveRequest) (Empty, error) {
		return Empty{}, open.project.Waive(in.Thread, in.Task, in.Command)
	})
	inProject(s, Publish, func(open *session, in TreeRequest) (TreeResponse, error) {
		return open.tree(in.Thread, open.project.Publish(open.ctx, in.Thread))
	})
}

func (open *session) tree(id string, failure error) (out TreeResponse, err error) {
	if failure != nil {
		return out, failure
	}
	out.Run, err = open.project.Tree(id)
	return out, err
}

func (open *session) path(name string) string {
	if name = filepath.FromSlash(name); filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(open.dir, name)
}

func planTree(open *session, in UpRequest) (out PlanTreeResponse, err error) {
	if out.Earlier, err = open.project.EarlierRun(open.path(in.File)); err != nil {
		return out, err
	}
	if out.Earlier != nil && !in.Afresh {
		in.Workers = out.Earlier.Workers()
	}
	out.Run, err = helpers.PlanTree(open.path(in.File), in.Workers)
	return out, err
}

func (s *Server) up(open *session, in UpRequest) (TreeResponse, error) {
	if open.demo {
		return TreeResponse{}, say.Refuse("the demo's scripted model cannot run a task tree; open a project of your own")
	}
	in.Changes.Spec = new("")
	start := helpers.TreeStart{
		File: open.path(in.File), Change: in.Changes.apply, Workers: in.Workers,
		Idle: time.Duration(in.IdleSeconds * float64(time.Second)), Afresh: in.Afresh,
	}
	if in.Publish != nil {
		start.Publish, start.Withhold = *in.Publish, !*in.Publish
	}
	switch earlier, err := open.project.EarlierRun(start.File); {
	case err != nil:
		return TreeResponse{}, err
	case earlier != nil && !in.Afresh:
		start.Settings = *earlier.Settings
	default:
		in.Defaults.Model = cmp.Or(in.Changes.Model, in.Defaults.Model)
		start.Settings = s.startingSettings(open, in.Defaults)
	}
	start.Change(&start.Settings)
	if err := s.checkNew(open, start.Settings); err != nil {
		return TreeResponse{}, err
	}
	return open.tree(open.project.Up(open.ctx, start))
}

// treeFiles looks where trees are usually kept, and not through the whole project.
func treeFiles(dir string) TreeFilesResponse {
	found := TreeFilesResponse{Files: []string{}}
	for _, pattern := range []string{"*.toml", ".embedr/*.toml", ".embedr/*/*.toml", "*/*tree*.toml"} {
		names, _ := fs.Glob(os.DirFS(dir), pattern) // fails only on a wrong pattern
		for _, name := range names {
			if slices.Contains(found.Files, name) {
				continue
			} else if _, err := helpers.PlanTree(filepath.Join(dir, name), 1); err == nil || strings.Contains(name, "tree") || tool.IsSpec(name) {
				found.Files = append(found.Files, name)
			}
		}
	}
	return found
}

// treeOptions gives each worktree tools of its own. What they change is recorded apart from the project's files.
func (s *Server) treeOptions(open *session, kit Kit, tools []tool.Tool) helpers.TreeOptions {
	data := s.options.Config.Dirs().Data
	// The log's folder is about to be made there, and fails with the same cause.
	_ = os.MkdirAll(data, 0o700)
	if resolved, err := filepath.EvalSymlinks(data); err == nil {
		data = resolved
	}
	worktrees := filepath.Join(data, "worktrees")
	return helpers.TreeOptions{Worktrees: worktrees, Exec: kit.Shell.Exec, Confine: kit.Shell.Confined, Workspace: func(dir string) ([]tool.Tool, func()) {
		if dir == open.dir {
			return tools, func() {}
		}
		own, bench := s.options.Kit(open.dir, dir, s.runtimeDir()), *open.bench
		bench.Dir, bench.Disk = dir, own.Disk
		own.Shell.Share(open.consoles.flashes)
		run, rest, _ := strings.Cut(filepath.ToSlash(dir[len(worktrees)+1:]), "/")
		worker, _, _ := strings.Cut(rest, "/")
		tracker := changes.New(dir, open.worktreeContents(run, worker))
		tracker.Recover(open.project.RecordChanges)
		return tracker.Wrap(append(own.Tools, bench.Tools()...)), func() {
			own.Shell.Close()
			tracker.Close()
		}
	}}
}

func (open *session) worktreeContents(run, worker string) string {
	return filepath.Join(open.worktreeStores(), run[:8], worker)
}

// worktreeStore returns the folder with the earlier contents of a thread that worked in a worktree, or else "".
func worktreeStore(open *session, t helpers.Thread) (string, error) {
	if t.Tier == nil {
		return "", nil
	}
	run, err := open.project.Tree(t.ID)
	if err != nil || run.Branch == "" {
		return "", err
	}
	return open.worktreeContents(run.ID, t.Name), nil
}
