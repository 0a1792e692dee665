package helpers

import (
	"context"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"

	"fanout/helpers/internal/tiers"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

type (
	// TreeStart says how to run a task tree.
	TreeStart = tiers.Start
	// TreeRun describes the run of a task tree.
	TreeRun = tiers.Run
)

// TreeOptions is what task trees need of the outside.
type TreeOptions struct {
	// Worktrees is a folder for the runs' checkouts: absolute, with symbolic links resolved.
	Worktrees string
	// Exec runs git or gh, and returns its standard output. Its error holds standard
	// error, and wraps that of os/exec.
	Exec func(ctx context.Context, dir string, argv ...string) (string, error)
	// Confine, if set, is Exec in the sandbox of an agent that works in dir, with more folders to read. Git's hooks run
	// there in mode auto. Its error has the method ExitCode, or wraps errors.ErrUnsupported if there is no sandbox.
	Confine func(ctx context.Context, dir string, readable []string, argv ...string) (string, error)
	// Workspace returns the tools for the project's folder or a worktree, and a
	// function that ends what they started. Acceptance commands use the one named shell.
	Workspace func(dir string) (tools []tool.Tool, release func())
}

// PlanTree describes the run that a tree would have, and starts nothing.
func PlanTree(file string, workers int, legacy text.Encoding) (TreeRun, error) {
	return tiers.Plan(file, workers, legacy)
}

// Up starts a tree's run, continues the one that it has, or joins it if that is up. It returns the run's id.
func (p *Project) Up(ctx context.Context, start TreeStart) (id string, err error) {
	return p.runs.Up(ctx, start)
}

// EarlierRun describes the run that Up would take up for a file. It is nil if there is none.
func (p *Project) EarlierRun(file string) (*TreeRun, error) { return p.runs.Earlier(file) }

// Down stops the run that is up, and returns it once all its processes are gone.
func (p *Project) Down() (*TreeRun, error) { return p.runs.Down() }

// Tree describes the run that a thread is a tier of or, for "", the latest. It is nil if there is none.
func (p *Project) Tree(id string) (*TreeRun, error) { return p.runs.View(id) }

// TreeCursor rises whenever a run changes. running says whether one is up.
func (p *Project) TreeCursor() (cursor int64, running bool) {
	return p.runs.Revision(), p.runs.Current() != ""
}

// Waive lets a task complete though a command of its fails: the one given or, with none, each that has failed.
func (p *Project) Waive(id, task, command string) error { return p.runs.Waive(id, task, command) }

// Publish pushes a completed run's branch and opens its pull request.
func (p *Project) Publish(ctx context.Context, id string) error { return p.runs.Publish(ctx, id) }

func (p *Project) isTier(id string) bool {
	view, _, err := p.engine.Live(id)
	return err == nil && view.Tier != nil
}

// checkingTrees returns the tools, with those that edit made to say what is wrong with a task tree that they write.
func (p *Project) checkingTrees() []tool.Tool {
	tools := slices.Clone(p.options.Tools)
	for i, inner := range tools {
		if inner.Effect != tool.Edit {
			continue
		}
		tools[i].Prepare = func(ctx context.Context, env tool.Env, args json.RawMessage) (tool.Action, error) {
			action, err := inner.Prepare(ctx, env, args)
			if write := action.Run; err == nil && len(action.Targets) == 1 && tool.IsSpec(action.Targets[0]) && path.Ext(action.Targets[0]) == ".toml" {
				action.Run = func(ctx context.Context) (tool.Result, error) {
					result, err := write(ctx)
					if _, problem := PlanTree(filepath.Join(env.Project, action.Targets[0]), 1, p.options.Encoding()); err == nil && problem != nil {
						result.Text, result.Failed = "It was written, but is not a valid task tree: "+problem.Error(), true
					}
					return result, err
				}
			}
			return action, err
		}
	}
	return tools
}
