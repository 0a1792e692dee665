// Package changes records what tool calls do to files, and takes it back.
package changes

import (
	"errors"

	"fanout/helpers/tool"
)

// Tracker follows the files of one project.
type Tracker struct{}

// Conflict is a file in which a change cannot be taken back.
type Conflict struct{ Path, Reason, Diff string }

// New returns a Tracker that keeps earlier contents in dir.
func New(project, dir string, private ...string) *Tracker { return &Tracker{} }

// Wrap makes the tools record what they change.
func (t *Tracker) Wrap(tools []tool.Tool) []tool.Tool { return tools }

// Diff shows a ledger's changes to one file.
func (t *Tracker) Diff(ledger []tool.Change, path string) (string, error) {
	return "", errors.ErrUnsupported
}

// Revert takes a ledger's changes back.
func (t *Tracker) Revert(ledger []tool.Change) (made []tool.Change, conflicts []Conflict, err error) {
	return nil, nil, errors.ErrUnsupported
}

// Close records what background commands have changed.
func (t *Tracker) Close() {}
