// Package design holds the words that the hardware packages share: a design's
// components, and checks with their findings.
package design

// Component is one placed part, as KiCad or Zener knows it.
type Component struct {
	Ref          string
	Value        string
	Footprint    string
	Description  string
	Manufacturer string
	MPN          string
	// LCSC is JLCPCB's own number, such as C25804.
	LCSC string
	// DNP is the design tool's own switch for a part that is listed but not fitted.
	DNP bool
	// Alternates are MPNs that the design accepts in its place.
	Alternates []string
	// Fields are its other properties by name, any of which may say that it is not fitted.
	Fields map[string]string
}

// Severity is how much a Finding matters.
type Severity string

// The severities. Only an error that is not waived fails a Check.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing that a check found.
type Finding struct {
	Severity Severity `json:"severity"`
	// Rule is a short stable name, such as pin_not_connected or missing-mpn.
	Rule    string `json:"rule"`
	Message string `json:"message"`
	// Waived marks a finding that the designer has excluded.
	Waived bool `json:"waived"`
	// Refs are the designators concerned. It is never nil.
	Refs []string `json:"refs"`
	// At is where the finding is, if it has a place.
	At *Place `json:"at,omitempty"`
}

// Place is a point on a schematic sheet or a board, in KiCad's millimetres.
type Place struct {
	// Sheet is the sheet's path, such as /power/. It is empty on the board.
	Sheet string  `json:"sheet"`
	X     float64 `json:"x"`
	Y     float64 `json:"y"`
}

// Outcome is how a Check ended.
type Outcome string

// The outcomes. A check that could not run, or ran on a part of the design only, is NotChecked.
const (
	Passed     Outcome = "passed"
	Failed     Outcome = "failed"
	NotChecked Outcome = "not-checked"
)

// Check is the result of one check of one board.
type Check struct {
	// Board is the path of the board's main file, from the project's folder.
	Board string `json:"board"`
	// Name is erc, drc, parity, dfm, manufacturing, zener or bom.
	Name   string  `json:"name"`
	Status Outcome `json:"status"`
	// Reason says why it was not checked, and how to mend that.
	Reason string `json:"reason"`
	// Source says what was run on what: "kicad-cli 9.0.8 on main.kicad_sch".
	Source string `json:"source"`
	// Notes qualify the result: unsaved edits in KiCad, rules that are switched off.
	Notes    []string  `json:"notes"`
	Findings []Finding `json:"findings"`
}

// Ran returns the result of a check that ran to its end.
func Ran(board, name, source string, findings []Finding, notes ...string) Check {
	check := Check{Board: board, Name: name, Status: Passed, Source: source, Notes: append([]string{}, notes...), Findings: append([]Finding{}, findings...)}
	for i, finding := range check.Findings {
		if finding.Refs == nil {
			check.Findings[i].Refs = []string{}
		}
		if finding.Severity == Error && !finding.Waived {
			check.Status = Failed
		}
	}
	return check
}

// NotRun returns the result of a check that could not run.
func NotRun(board, name string, reason error) Check {
	return Check{Board: board, Name: name, Status: NotChecked, Reason: reason.Error(), Notes: []string{}, Findings: []Finding{}}
}
