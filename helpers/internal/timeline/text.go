package timeline

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// String words a row as the window does, with everything expanded.
func (r Row) String() string {
	from := thread.Names(r.Threads).String()
	switch r.Kind {
	case User:
		texts := []string{r.Text}
		for _, attached := range r.Attachments {
			texts = append(texts, "Attached: "+attached.Name)
		}
		return block("You", texts...)
	case Withdrawn:
		return "You withdrew a message."
	case Reasoning:
		return block("Reasoning", r.Text)
	case Tools:
		lines := make([]string, len(r.Calls))
		for i, c := range r.Calls {
			lines[i] = c.String()
		}
		return block(r.Text, lines...)
	case Started:
		return from + " started working"
	case Task:
		if r.Spec != "" {
			return block("Task from "+from, r.Text, "Spec: "+r.Spec)
		}
		return block("Task from "+from, r.Text)
	case Message:
		return r.letter("from " + from)
	case Sent:
		return r.letter("to " + from)
	case Report:
		ended := map[thread.Status]string{thread.Finished: " finished", thread.Failed: " failed", thread.Stopped: " was stopped"}
		return block(from+ended[r.Outcome.Status], r.Outcome.Reason.String(), r.Text, checked(r.Outcome), "Open "+from+" thread")
	case Question:
		return block("Question", r.Text, "Answer: "+cmp.Or(r.Answer, "none"))
	case Spec:
		if !strings.EqualFold(path.Ext(r.Spec), ".md") {
			return "Task tree written: " + r.Spec
		}
		return "Spec written: " + r.Spec
	case Failed:
		return block("Failed", r.Text)
	default:
		return r.Text
	}
}

func (r Row) letter(address string) string {
	if r.Letter == nil {
		return block("Message "+address, r.Text)
	}
	return block(fmt.Sprintf("%s %s: %s", r.Letter.Kind, address, r.Letter.Subject), r.Text)
}

// Annotated is String with, under the heading of a Started or Report row, the
// notes on the helpers that it names. They are keyed by thread id.
func (r Row) Annotated(notes map[string]string) string {
	if r.Kind != Started && r.Kind != Report {
		return r.String()
	}
	heading, body, _ := strings.Cut(r.String(), "\n")
	for _, helper := range r.Threads {
		heading = block(heading, notes[helper.ID])
	}
	return strings.TrimSuffix(heading+"\n"+body, "\n")
}

// checked says nothing of "unverified" unless something is.
func checked(outcome *thread.Outcome) string {
	lines, verified := outcome.Findings(), 0
	for _, reference := range outcome.References {
		if reference.Standing == tool.Verified {
			verified++
		}
	}
	if total := len(outcome.References); total > 0 {
		lines = append([]string{fmt.Sprintf("%d of %s verified", verified, text.Count(total, "reference"))}, lines...)
	}
	return strings.Join(lines, "\n")
}

func (c Call) String() string {
	line := c.Label.String() + " " + c.Subject
	switch {
	case c.State == CallAsking:
		return line + " (waiting for you)"
	case c.State == CallDone && c.Note.IsZero():
		return line
	}
	return line + " (" + cmp.Or(c.Note.String(), string(c.State)) + ")"
}

// block indents texts under a heading, so that none can pass for a row.
func block(heading string, texts ...string) string {
	var out strings.Builder
	out.WriteString(heading)
	for _, text := range texts {
		for line := range strings.Lines(text) {
			out.WriteString(strings.TrimRight("\n  "+strings.TrimRight(line, "\r\n"), " "))
		}
	}
	return out.String()
}

// Markdown words a row for a document. The agent's own Markdown stays as it is, and all else is quoted under a heading.
func (r Row) Markdown() string {
	switch r.Kind {
	case Prose:
		return closed(r.Text)
	case Reasoning, Withdrawn:
		return ""
	case Tools:
		lines := []string{"*" + r.Text + "*", ""}
		for _, c := range r.Calls {
			lines = append(lines, "- "+code(c.String()))
		}
		return strings.Join(lines, "\n")
	}
	heading, body, _ := strings.Cut(r.String(), "\n")
	lines := []string{"**" + Escape(heading) + "**"}
	if r.Kind == Report {
		body = body[:max(strings.LastIndex(body, "\n"), 0)]
	}
	for line := range strings.Lines(body) {
		lines = append(lines, strings.TrimRight("> "+strings.TrimPrefix(line, "  "), " \n"))
	}
	return strings.Join(lines, "\n")
}

// closed ends a code block that a cut reply left open, which would swallow the rest of the document.
func closed(text string) string {
	if strings.Count("\n"+text, "\n```")%2 == 1 {
		return text + "\n```"
	}
	return text
}

func code(words string) string {
	ticks := "`"
	for strings.Contains(words, ticks) {
		ticks += "`"
	}
	return ticks + " " + text.OneLine(words) + " " + ticks
}

// Escape keeps a name or a title from being read as Markdown or HTML.
var Escape = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "`", "\\`", "[", `\[`, "<", `\<`).Replace
