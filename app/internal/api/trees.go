package api

import (
	"fanout/app/internal/project"
	"fanout/helpers"
)

// TreeRequest names a run by the id of any of its threads. With none, it means the latest.
type TreeRequest struct {
	Thread string `json:"thread,omitempty"`
}

// DownRequest stops the running task tree. Force allows it to cut a flash command short.
type DownRequest struct {
	Force bool `json:"force,omitempty"`
}

// WaiveRequest waives one acceptance command of a task or, with no Command, each that has failed.
type WaiveRequest struct {
	TreeRequest
	Task    string `json:"task"`
	Command string `json:"command,omitempty"`
}

// The routes of task trees. A run is nil if no tree has been run.
var (
	Tree  = route("tree", inProject|reads, func(c *call, in TreeRequest) (*helpers.TreeRun, error) { return c.Core.Tree(in.Thread) })
	Waive = action("waive", inProject, func(c *call, in WaiveRequest) error { return c.Core.Waive(in.Thread, in.Task, in.Command) })
	_     = route("treeFiles", inProject, func(c *call, _ Empty) ([]string, error) { return c.TreeFiles(), nil })
	_     = route("planTree", inProject, func(c *call, in project.UpRequest) (project.TreePlan, error) { return c.PlanTree(in) })
	Up    = route("up", inProject, func(c *call, in project.UpRequest) (*helpers.TreeRun, error) { return c.Up(in) })

	Down = route("down", inProject, func(c *call, in DownRequest) (*helpers.TreeRun, error) {
		if err := c.SpareFlash(func(t helpers.Thread) bool { return t.Tier != nil }, true); err != nil && !in.Force {
			return nil, err
		}
		return c.Core.Down()
	})
	Publish = route("publish", inProject, func(c *call, in TreeRequest) (*helpers.TreeRun, error) {
		// A push goes on if the page that asked for it is closed.
		if err := c.Core.Publish(c.Life, in.Thread); err != nil {
			return nil, err
		}
		return c.Core.Tree(in.Thread)
	})
)
