package thread

import (
	"cmp"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

// Work is what a run has produced, from which its report is made.
type Work struct {
	// Answers are the replies that made no call. There are several when input
	// arrived just as the helper was answering.
	Answers []string
	// Remark is the latest other text since the last answer.
	Remark string
	// Deeds are the calls that succeeded: "edit main.c".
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

var nothingYet = say.F("This run had produced nothing yet.")

// Words returns what the model itself wrote, of all that Report has.
func (w Work) Words() string { return strings.Join(append(slices.Clone(w.Answers), w.Remark), "\n\n") }

// Report words the work. A run that ended without an answer reports how far it came.
func (w Work) Report(finished bool) say.Text {
	sections := []say.Text{say.Plain(strings.Join(w.Answers, "\n\n"))}
	if finished && len(w.Answers) > 0 {
		return sections[0]
	} else if finished {
		sections = append(sections, say.F("The helper ended without writing a report."))
	}
	if w.Remark != "" {
		sections = append(sections, say.F("Its last words:\n\n%s", w.Remark))
	}
	var list string
	for _, deed := range w.Deeds[max(0, len(w.Deeds)-shownDeeds):] {
		list += "\n- `" + text.Clip(text.OneLine(strings.ReplaceAll(deed, "`", "'")), 160) + "`"
	}
	if len(w.Deeds) > shownDeeds {
		sections = append(sections, say.F("The last %d of %d steps done:%s", shownDeeds, len(w.Deeds), list))
	} else if list != "" {
		sections = append(sections, say.F("Steps done:%s", list))
	}
	return cmp.Or(say.Join(sections, "\n\n"), nothingYet)
}
