package thread

import (
	"fmt"
	"strings"

	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

// Observation is one tool call, as the model saw it.
type Observation struct {
	// Thread made the call: for a fork, that may be its parent.
	Thread   string
	Call     llm.Call
	Intent   tool.Intent
	Result   llm.Result
	Evidence []tool.Evidence
}

// Standing is how a Reference compares with the helper's own log.
type Standing string

// The standings.
const (
	Verified     Standing = "verified"
	Unverified   Standing = "unverified"
	Contradicted Standing = "contradicted"
)

// Reference is something that a report cites.
type Reference struct {
	// Kind is line, page, quote, part or check.
	Kind string `json:"kind"`
	// Text is as the report has it.
	Text     string   `json:"text"`
	Standing Standing `json:"standing"`
	// Why says, in a sentence, what the log has or lacks.
	Why string `json:"why"`
	// Thread and Call name the call that is the evidence, or that contradicts it.
	// Excerpt is the part of its result that matters.
	Thread  string `json:"thread,omitempty"`
	Call    string `json:"call,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
}

// Limits cap one run of a helper. A zero field means the default.
type Limits struct {
	CostUSD float64 `json:"costUsd"`
	Minutes float64 `json:"minutes"`
	Steps   int     `json:"steps"`
}

// Findings words what the app has to say of a report: the references that its
// log does not bear out, and the files that were really changed.
func (o *Outcome) Findings() (lines []string) {
	for _, reference := range o.References {
		if reference.Standing != Verified {
			lines = append(lines, fmt.Sprintf("%s is %s: %s", reference.Text, map[Standing]string{
				Unverified: "unverified", Contradicted: "unverified and contradicted",
			}[reference.Standing], reference.Why))
		}
	}
	var files []string
	for _, file := range o.Files {
		files = append(files, file.String())
	}
	if more := o.FileCount - len(files); more > 0 {
		files = append(files, fmt.Sprintf("and %d more", more))
	}
	if files != nil {
		lines = append(lines, "Files changed, by Fanout's record: "+strings.Join(files, ", "))
	}
	return lines
}
