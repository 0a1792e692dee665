package thread

import (
	"fmt"
	"strings"

	"fanout/helpers/tool"
)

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
		if reference.Standing != tool.Verified {
			lines = append(lines, fmt.Sprintf("%s is %s: %s", reference.Text, map[tool.Standing]string{
				tool.Unverified: "unverified", tool.Contradicted: "unverified and contradicted",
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
