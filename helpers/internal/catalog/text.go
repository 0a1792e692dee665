package catalog

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/adrg/frontmatter"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Ctrl-Z ends some files from DOS tools.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "")

// decode returns a file as UTF-8 with LF line ends. A usable file opens with an
// ASCII character, so a zero byte there gives away UTF-16 that has no BOM.
func decode(data []byte) string {
	from := unicode.UTF8
	switch {
	case len(data) < 2:
	case data[0] == 0xFF && data[1] == 0xFE, data[1] == 0:
		from = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0:
		from = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case !utf8.Valid(data) && !bytes.HasPrefix(data, []byte("\uFEFF")):
		from = charmap.Windows1252
	}
	// These decoders replace what they cannot read; they do not fail.
	text, _ := from.NewDecoder().Bytes(data)
	return lineEnds.Replace(strings.TrimLeft(string(text), "\uFEFF"))
}

var indentedFence = regexp.MustCompile(`(?m)^([ \t]+)---`)

// split separates the front matter from the instructions. The header keeps the
// file's line numbers.
func split(text string) (header, body string, problem *Skipped) {
	opened := strings.TrimLeft(text, " \t\n")
	first, rest, _ := strings.Cut(opened, "\n")
	if strings.TrimSpace(first) != "---" {
		return "", "", skip("frontmatter", "the file does not start with front matter; begin it with a --- line, a \"description:\" line and another --- line")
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
		return "", "", skip("frontmatter", "the front matter never ends; add a --- line, not indented, before the instructions")
	}
	above := strings.Count(text[:len(text)-len(rest)], "\n")
	return strings.Repeat("\n", above) + rest[:size], text[len(text)-len(tail):], nil
}
