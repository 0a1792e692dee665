package thread

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// ModelLimit is the most characters of one result or report that a model is sent.
const ModelLimit = 50_000

var envelopeTag = regexp.MustCompile(`(?i)<(/?(?:task|message|report|notice)\b)`)

// Disarm keeps a text from opening or closing one of the tags that name a sender.
func Disarm(text string) string { return envelopeTag.ReplaceAllString(text, "&lt;$1") }

// envelope words an input for the model. All but the user's own text is wrapped
// in a tag that names its sender, and that the text cannot close.
func envelope(input *Input, limit int) string {
	if input.Source == FromUser {
		return input.Text
	}
	body := Disarm(input.Text)
	if input.Letter != nil {
		body = strings.TrimSpace(Disarm(input.Letter.Heading()) + "\n" + body)
	}
	switch input.Source {
	case Notice:
		return "<notice>" + body + "</notice>"
	case Report:
		if head, rest := Cut(body, limit-200); rest != "" {
			body = fmt.Sprintf("%s\n[Shortened. read_report gives all %d characters.]", head, utf8.RuneCountInString(input.Text))
		}
		if reason := input.Outcome.Reason.String(); reason != "" {
			body = strings.TrimSpace(Disarm(reason) + "\n\n" + body)
		}
		body = fmt.Sprintf("<report from=%q status=%q>\n%s\n</report>", input.From.Name, input.Outcome.Status, body)
		if findings := input.Outcome.Findings(); len(findings) > 0 {
			body += "\n<notice>" + Disarm(text.Clip(strings.Join(findings, "\n"), max(limit/4, 500))) + "</notice>"
		}
		return body
	default:
		if input.Spec != "" {
			body += "\n\nThis is part of implementing the spec " + input.Spec
		}
		return fmt.Sprintf("<%s from=%q>\n%s\n</%[1]s>", input.Source, input.From.Name, body)
	}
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
