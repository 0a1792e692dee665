package timeline

import (
	"strings"

	"fanout/helpers/text"
)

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
