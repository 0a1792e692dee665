package tree

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const (
	maxBytes   = 1 << 20
	maxTasks   = 2000
	maxDepth   = 8
	maxIDRunes = 200
)

// Read loads the task tree in a file, which is in the legacy encoding unless it is Unicode.
func Read(path string, legacy text.Encoding) (*Tree, error) {
	data, err := whole.Read(path, maxBytes+1)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, say.Refuse("%s: cannot read the task tree (%w); check the path and its permissions", path, pathErr.Err)
	} else if info, _ := os.Stat(path); info != nil && info.IsDir() {
		return nil, say.Refuse("%s: this is a folder; give the path of the task tree's TOML file", path)
	} else if err != nil {
		return nil, say.Refuse("%s: %w; save the task tree as a file and give its path", path, err)
	}
	return Parse(path, data, legacy)
}

// Parse loads a task tree from TOML, bare or in Markdown code fences. Errors begin with name.
func Parse(name string, data []byte, legacy text.Encoding) (*Tree, error) {
	if len(data) > maxBytes {
		return nil, say.Refuse("%s: the task tree is larger than the limit of 1 MB; split it into several trees", name)
	}
	var t *Tree
	decoded, err := text.Decode(data, legacy)
	if err == nil {
		t, err = parse([]byte(lineEnds.Replace(decoded.Text)))
	}
	if err != nil {
		return nil, say.Refuse("%s: %w", name, err)
	} else if decoded.Assumed {
		t.Assumed = decoded.Encoding
	}
	return t, nil
}

// A carriage return left in a command of several lines would reach the shell.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func parse(text []byte) (*Tree, error) {
	if before, _, found := bytes.Cut(text, []byte{0}); found {
		return nil, errorAt(1+bytes.Count(before, []byte("\n")), say.F("this is not UTF-8 text; save the file as UTF-8"))
	}
	doc, err := parseTOML(text)
	if err != nil {
		doc, err = parseFenced(text, err)
	}
	if err != nil {
		return nil, err
	}
	entries, err := collect(doc)
	if err != nil {
		return nil, err
	}
	return link(entries)
}

func errorAt(line int, problem say.Text) error { return say.Errorf("line %d: %s", line, problem) }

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
