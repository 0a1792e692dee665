package bom

import (
	"errors"

	"fanout/app/internal/hardware/design"
)

// Options say how to export a BOM.
type Options struct {
	Format string
	Layout string
	Extra  []Column
}

// Column is a further column of an export.
type Column struct {
	Header  string
	Cells   []string
	Numeric bool
}

// Read is not implemented yet.
func Read([]byte) (BOM, error) { return BOM{}, errors.ErrUnsupported }

// ReadFile is not implemented yet.
func ReadFile(string) (BOM, error) { return BOM{}, errors.ErrUnsupported }

// FromComponents is not implemented yet.
func FromComponents([]design.Component) BOM { return BOM{} }

// Export is not implemented yet.
func Export(BOM, Options) ([]byte, error) { return nil, errors.ErrUnsupported }
