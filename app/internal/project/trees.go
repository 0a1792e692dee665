package project

import (
	"cmp"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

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

// TreePlan has the plan of a tree and, if the tree has been run, the run that Up would take up.
type TreePlan struct {
	Run     helpers.TreeRun  `json:"run"`
	Earlier *helpers.TreeRun `json:"earlier,omitempty"`
}

// PlanTree says what Up would do.
func (p *Project) PlanTree(in UpRequest) (out TreePlan, err error) {
	if out.Earlier, err = p.Core.EarlierRun(files.Path(p.Dir, in.File)); err != nil {
		return out, err
	}
	if out.Earlier != nil && !in.Afresh {
		in.Workers = out.Earlier.Workers()
	}
	out.Run, err = helpers.PlanTree(files.Path(p.Dir, in.File), in.Workers, p.app.Config.Encoding())
	return out, err
}

// Up returns the run once it is under way.
func (p *Project) Up(in UpRequest) (*helpers.TreeRun, error) {
	if p.Demo {
		return nil, say.Refuse("the demo's scripted model cannot run a task tree; open a project of your own")
	}
	in.Changes.Spec = new("")
	start := helpers.TreeStart{
		File: files.Path(p.Dir, in.File), Change: in.Changes.apply, Workers: in.Workers,
		Idle: time.Duration(in.IdleSeconds * float64(time.Second)), Afresh: in.Afresh,
	}
	if in.Publish != nil {
		start.Publish, start.Withhold = *in.Publish, !*in.Publish
	}
	switch earlier, err := p.Core.EarlierRun(start.File); {
	case err != nil:
		return nil, err
	case earlier != nil && !in.Afresh:
		start.Settings = *earlier.Settings
	default:
		in.Defaults.Model = cmp.Or(in.Changes.Model, in.Defaults.Model)
		start.Settings = p.startingSettings(in.Defaults)
	}
	start.Change(&start.Settings)
	if err := p.checkNew(start.Settings); err != nil {
		return nil, err
	}
	id, err := p.Core.Up(p.Life, start)
	if err != nil {
		return nil, err
	}
	return p.Core.Tree(id)
}

// TreeFiles lists the files that look like task trees. It looks where trees are usually kept, and not through the whole project.
func (p *Project) TreeFiles() []string {
	found := []string{}
	for _, pattern := range []string{"*.toml", ".embedr/*.toml", ".embedr/*/*.toml", "*/*tree*.toml"} {
		names, _ := fs.Glob(os.DirFS(p.Dir), pattern) // fails only on a wrong pattern
		for _, name := range names {
			if slices.Contains(found, name) {
				continue
			} else if _, err := helpers.PlanTree(files.Path(p.Dir, name), 1, p.app.Config.Encoding()); err == nil || strings.Contains(name, "tree") || tool.IsSpec(name) {
				found = append(found, name)
			}
		}
	}
	return found
}
