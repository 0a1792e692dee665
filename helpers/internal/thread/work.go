package thread

import (
	"fmt"
	"slices"
	"strings"
)

// Work is what a run has produced, from which its report is made.
type Work struct {
	// Answers are the replies that made no call. There are several when input
	// arrived just as the helper was answering.
	Answers []string
	// Remark is the latest other text since the last answer.
	Remark string
	// Deeds are the calls that succeeded: "edit power.zen".
	Deeds []string
}

func (w *Work) add(text string, final bool) {
	switch {
	case text == "":
	case final:
		w.Answers, w.Remark = append(w.Answers, text), ""
	default:
		w.Remark = text
	}
}

// shownDeeds is how many of its last steps an unfinished run reports.
const shownDeeds = 20

const nothingYet = "This run had produced nothing yet."

// Words returns what the model itself wrote, of all that Report has.
func (w Work) Words() string { return strings.Join(append(slices.Clone(w.Answers), w.Remark), "\n\n") }

// Report words the work. A run that ended without an answer reports how far it came.
func (w Work) Report(finished bool) string {
	if finished && len(w.Answers) > 0 {
		return strings.Join(w.Answers, "\n\n")
	}
	sections := slices.Clone(w.Answers)
	if finished {
		sections = append(sections, "The helper ended without writing a report.")
	}
	if w.Remark != "" {
		sections = append(sections, "Its last words:\n\n"+w.Remark)
	}
	if count := len(w.Deeds); count > 0 {
		list := "Steps done:"
		if count > shownDeeds {
			list = fmt.Sprintf("The last %d of %d steps done:", shownDeeds, count)
		}
		for _, deed := range w.Deeds[max(0, count-shownDeeds):] {
			list += "\n- `" + Shorten(strings.Join(strings.Fields(strings.ReplaceAll(deed, "`", "'")), " "), 160) + "`"
		}
		sections = append(sections, list)
	}
	if len(sections) == 0 {
		return nothingYet
	}
	return strings.Join(sections, "\n\n")
}
