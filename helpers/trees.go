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

// PlanTree describes the run that a tree would have, and starts nothing.
func PlanTree(file string, workers int, legacy text.Encoding) (TreeRun, error) {
	return tiers.Plan(file, workers, legacy)
}

// Tree describes the run that a thread is a tier of or, for "", the latest. It is nil if there is none.
func (p *Project) Tree(id string) (*TreeRun, error) { return p.View(id) }

// TreeCursor rises whenever a run changes. running says whether one is up.
func (p *Project) TreeCursor() (cursor int64, running bool) {
	return p.Revision(), p.Current() != ""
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
