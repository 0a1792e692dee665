// Package kicad checks, questions and draws KiCad designs through kicad-cli, always on a copy.
package kicad

import (
	"context"
	"errors"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// Board is one KiCad design.
type Board struct{ Name, Project, Schematic, PCB string }

// Options are what New needs.
type Options struct {
	Environ []string
	Cache   string
}

// Picture is a sheet, or a side of the board.
type Picture struct {
	View, Sheet, Title  string
	SVG                 []byte
	X, Y, Width, Height float64
	Mirrored            bool
}

// CLI runs kicad-cli.
type CLI struct{}

// New does no work.
func New(Options) *CLI { return &CLI{} }

// Find is not built yet.
func Find(project, path string) ([]Board, error) { return nil, errors.ErrUnsupported }

// Version is not built yet.
func (c *CLI) Version(context.Context) (path, version string, err error) {
	return "", "", errors.ErrUnsupported
}

// Check is not built yet.
func (c *CLI) Check(_ context.Context, _ string, b Board, _ ...string) []design.Check {
	return []design.Check{design.NotRun(b.Name, "erc", errors.ErrUnsupported)}
}

// Components is not built yet.
func (c *CLI) Components(context.Context, Board) ([]design.Component, []string, error) {
	return nil, nil, errors.ErrUnsupported
}

// Pictures is not built yet.
func (c *CLI) Pictures(context.Context, Board) ([]Picture, error) { return nil, errors.ErrUnsupported }

// SchematicPDF is not built yet.
func (c *CLI) SchematicPDF(context.Context, Board) ([]byte, []string, error) {
	return nil, nil, errors.ErrUnsupported
}

// Render is not built yet.
func (c *CLI) Render(context.Context, Board, string) ([]byte, error) {
	return nil, errors.ErrUnsupported
}

// Tools is not built yet.
func (c *CLI) Tools(*files.Disk) []tool.Tool { return nil }
