package helpers

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"

	"fanout/helpers/internal/tiers"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// specPath checks that a spec is a file in the project, and returns its path from there.
func (p *Project) specPath(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	full := path
	if !filepath.IsAbs(full) {
		full = filepath.Join(p.options.Dir, path)
	}
	full, err := filepath.EvalSymlinks(full)
	if info, statErr := os.Stat(full); err != nil || statErr != nil || !info.Mode().IsRegular() {
		return "", say.Refuse("the spec %s is not a file; specs are in .embedr/specs", path)
	}
	inside, err := filepath.Rel(p.options.Dir, full)
	if err != nil || !filepath.IsLocal(inside) {
		return "", say.Refuse("the spec %s is outside the project; copy it into .embedr/specs", path)
	}
	return filepath.ToSlash(inside), nil
}

// ReadSpec returns the text of a spec.
func (p *Project) ReadSpec(path string) (string, error) {
	path, err := p.specPath(path)
	if err != nil {
		return "", err
	}
	decoded, err := p.readText(path)
	return decoded.Text, err
}

// Implement ties a thread to a spec, takes it out of plan mode and tells it to
// begin. A helper's spec is implemented by its parent.
func (p *Project) Implement(id, key, path string) error {
	target, err := p.Find(id)
	if err != nil {
		return err
	}
	if id = target.ID; target.Parent != nil {
		id = *target.Parent
	}
	if path == "" {
		return say.Refuse("no spec was named")
	}
	if err := p.Configure(id, func(settings *Settings) {
		if settings.Spec = path; settings.Mode == tool.ModePlan {
			settings.Mode = tool.ModeDefault
		}
	}); err != nil {
		return err
	}
	return p.Send(id, key, "Implement the spec "+path+".")
}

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
