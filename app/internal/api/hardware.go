package api

import (
	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/checks"
)

// Path is a path from the project's folder.
type Path struct{ Path string }

// FindingWaiver accepts a board's finding, by its id.
type FindingWaiver struct{ Path, Finding, Reason string }

// The routes of the Board panel.
var (
	_ = route("inventory", inProject|reads, func(c *call, _ Empty) (hardware.Inventory, error) { return c.Bench.Inventory() })
	_ = action("waiveFinding", inProject, func(c *call, in FindingWaiver) error {
		return checks.Waive(c, c.Bench, in.Path, in.Finding, in.Reason)
	})
)
