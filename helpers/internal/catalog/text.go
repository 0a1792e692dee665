package catalog

import (
	"regexp"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/text"

	"github.com/adrg/frontmatter"
)

// Ctrl-Z ends some files from DOS tools.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "")

// decode returns a file as UTF-8 with LF line ends, and a note if its encoding was assumed.
func (f Folder) decode(data []byte) (content string, note say.Text, problem *Skipped) {
	decoded, err := text.Decode(data, f.Legacy())
	switch {
	case strings.HasPrefix(strings.TrimPrefix(decoded.Text, "\x00"), "-\x00"):
		return "", note, skip("frontmatter", say.F("the file is UTF-16 without a byte-order mark; save it as UTF-8"))
	case err != nil:
		return "", note, skip("frontmatter", say.Of(err))
	case decoded.Assumed:
		note = say.F("the file is not UTF-8, so it was read as %s; if its text looks wrong, choose the encoding in Settings", decoded.Encoding)
	}
	return normalize(decoded.Text), note, nil
}

// Legacy is what a file that is not Unicode is taken to be in.
func (f Folder) Legacy() (legacy text.Encoding) {
	if f.Encoding != nil {
		return f.Encoding()
	}
	return legacy
}

func normalize(content string) string { return lineEnds.Replace(strings.TrimLeft(content, "\uFEFF")) }

var indentedFence = regexp.MustCompile(`(?m)^([ \t]+)---`)

// split separates the front matter from the instructions. The header keeps the
// file's line numbers.
func split(text string) (header, body string, problem *Skipped) {
	opened := strings.TrimLeft(text, " \t\n")
	first, rest, _ := strings.Cut(opened, "\n")
	if strings.TrimSpace(first) != "---" {
		return "", "", skip("frontmatter", say.F("the file does not start with front matter; begin it with a --- line, a \"description:\" line and another --- line"))
	}
	// The library would end the header at an indented --- inside a description.
	// It reads a masked copy of the same length, and the cuts apply to the original.
	masked := indentedFence.ReplaceAllString(opened, "${1}___")
	size := 0
	format := frontmatter.NewFormat("---", "---", func(data []byte, _ any) error {
		size = len(data)
		return nil
	})
	tail, err := frontmatter.MustParse(strings.NewReader(masked), nil, format)
	if err != nil {
		return "", "", skip("frontmatter", say.F("the front matter never ends; add a --- line, not indented, before the instructions"))
	}
	above := strings.Count(text[:len(text)-len(rest)], "\n")
	return strings.Repeat("\n", above) + rest[:size], text[len(text)-len(tail):], nil
}
