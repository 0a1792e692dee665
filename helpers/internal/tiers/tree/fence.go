package tree

import (
	"bytes"
	"regexp"

	"fanout/helpers/say"

	"github.com/pelletier/go-toml/v2/unstable"
)

var (
	openingFence = regexp.MustCompile("^[ \t]*(?:```+|~~~+)[ \t]*([^`\\s]*)[^`]*$")
	closingFence = regexp.MustCompile("(?m)^[ \t]*(?:```+|~~~+)[ \t]*$")
	treeHeader   = regexp.MustCompile(`(?im)^[ \t]*\[\[?[ \t]*(?:root|subtasks?|acceptance|codebase_ref)(?:\.[\w.]+)?[ \t]*\]\]?[ \t]*(?:#.*)?$`)
)

// parseFenced reads the TOML blocks of a Markdown text as one document. All else becomes blank
// lines, so errors count lines as the file does. It returns bareErr if the text is not Markdown.
func parseFenced(text []byte, bareErr error) (*value, error) {
	var kept []byte
	found := false
	for len(text) > 0 {
		var line []byte
		line, text, _ = bytes.Cut(text, []byte("\n"))
		kept = append(kept, '\n')
		if treeHeader.Match(line) {
			if !found {
				return nil, bareErr
			}
			return nil, errorAt(bytes.Count(kept, []byte("\n")), say.F("%.80q is outside the code fence; move it inside, or remove the fence", bytes.TrimSpace(line)))
		}
		fence := openingFence.FindSubmatch(line)
		if fence == nil {
			continue
		}
		var block []byte
		block, text = cutBlock(text)
		if bytes.EqualFold(fence[1], []byte("toml")) || treeHeader.Match(block) {
			kept, found = append(kept, block...), true
		} else {
			kept = append(kept, bytes.Repeat([]byte("\n"), bytes.Count(block, []byte("\n")))...)
		}
	}
	if !found {
		return nil, bareErr
	}
	return parseTOML(kept)
}

// cutBlock looks for the closing fence only where the TOML stops, since a description may hold fences of its own.
func cutBlock(text []byte) (block, rest []byte) {
	var p unstable.Parser
	p.Reset(text)
	for p.NextExpression() {
	}
	if p.Error() == nil {
		return text, nil
	}
	from := bytes.LastIndexByte(text[:errorOffset(&p)], '\n') + 1
	fence := closingFence.FindIndex(text[from:])
	if fence == nil {
		return text, nil
	}
	return text[:from+fence[0]], text[from+fence[1]:]
}
