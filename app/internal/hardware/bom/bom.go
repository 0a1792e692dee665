// Package bom reads, checks and exports bills of materials.
package bom

import (
	"slices"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// Line is one data row of a BOM. Its quantities are for one board, and its slices are never nil.
type Line struct {
	Refs []string `json:"refs"`
	// Listed counts the parts on the line, and Placed those of them that are fitted.
	Listed       int    `json:"listed"`
	Placed       int    `json:"placed"`
	Value        string `json:"value"`
	Footprint    string `json:"footprint"`
	Manufacturer string `json:"manufacturer"`
	MPN          string `json:"mpn"`
	// LCSC is JLCPCB's own number, such as C25804.
	LCSC        string `json:"lcsc"`
	Description string `json:"description"`
	// NotFitted are those of Refs that are marked DNP.
	NotFitted []string `json:"notFitted"`
	// Alternates are MPNs accepted in place of MPN.
	Alternates []string `json:"alternates"`
	// Row is the row in the file, from 1. It is 0 for a line made from a design.
	Row int `json:"row"`
	// Library is basic, preferred or extended, if sourcing has told. Sourced says that LCSC is from there too.
	Library string `json:"-"`
	Sourced bool   `json:"-"`
	// Uncounted says that the quantity is unknown, though Listed and Placed are 0.
	Uncounted bool `json:"-"`
}

// BOM is the parts list of one board, with what the checks found in it.
type BOM struct {
	Lines  []Line `json:"lines"`
	Listed int    `json:"listed"`
	Placed int    `json:"placed"`
	// Findings have the errors first.
	Findings []design.Finding `json:"findings"`
	// Source says how it was read: "UTF-16, tab-separated, header in row 1".
	Source say.Text `json:"source"`
	// Encoding is what the file was read as, unless the file itself showed that it is Unicode.
	Encoding string `json:"encoding,omitempty"`
	// EncodingAssumed says that nobody chose it: it follows the system's language.
	EncodingAssumed bool `json:"encodingAssumed,omitempty"`
}

// newBOM totals and checks lines. The doubts are what reading them raised.
func newBOM(lines []Line, source say.Text, doubts []design.Finding) BOM {
	b := BOM{Lines: append([]Line{}, lines...), Source: source}
	for i := range b.Lines {
		line := &b.Lines[i]
		line.Refs, line.NotFitted, line.Alternates = lo.CoalesceSliceOrEmpty(line.Refs), lo.CoalesceSliceOrEmpty(line.NotFitted), lo.CoalesceSliceOrEmpty(line.Alternates)
		b.Listed += line.Listed
		b.Placed += line.Placed
	}
	b.Findings = append(append([]design.Finding{}, doubts...), check(b.Lines)...)
	slices.SortStableFunc(b.Findings, func(x, y design.Finding) int {
		return slices.Index(design.Levels, x.Level()) - slices.Index(design.Levels, y.Level())
	})
	return b
}
