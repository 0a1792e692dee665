package files

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	maxMatches = 500
	// maxMatchLine is how much of a long line is shown, around its match.
	maxMatchLine = 400
	// batchSize is how many files share a goroutine and a buffer.
	batchSize = 64
)

type grepArgs struct {
	Pattern  string `json:"pattern" jsonschema:"RE2; (?i) ignores case"`
	Path     string `json:"path,omitempty" jsonschema:"file, folder or glob"`
	Encoding string `json:"encoding,omitempty"`
}

func (d *Disk) grep(_ context.Context, env tool.Env, args grepArgs) (tool.Action, error) {
	m, err := newMatcher(args.Pattern)
	if err != nil {
		return tool.Action{}, err
	}
	root, set, err := d.locateText(env.Project, cmp.Or(args.Path, "."), args.Encoding)
	if err != nil {
		return tool.Action{}, err
	}
	s := scope{root: root, pattern: "**"}
	info, err := os.Stat(root.path)
	oneFile := err == nil && !info.IsDir()
	if err != nil && strings.ContainsAny(args.Path, "*?[{") {
		if s, err = d.scopeOf(env.Project, "", args.Path); err != nil {
			return tool.Action{}, err
		}
		if !strings.Contains(filepath.ToSlash(args.Path), "/") {
			s.pattern = "**/" + s.pattern
		}
	}
	intent, q := searchIntent(s.root, args.Pattern), search{m, set}
	if oneFile {
		intent = root.reading(intent)
	}
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		if oneFile {
			raw, err := root.loadApproved(intent)
			if err != nil {
				return tool.Result{}, err
			}
			if !q.isText(raw) {
				return tool.Result{}, binaryError(root, raw)
			}
			return report(slices.Values([]matches{q.file(ctx, root, raw)})), ctx.Err()
		}
		entries, err := d.find(ctx, s)
		if err != nil {
			return tool.Result{}, err
		}
		return report(q.all(ctx, entries)), ctx.Err()
	}}, nil
}

// search is what a call looks for, and how it reads.
type search struct {
	matcher
	charset
}

// matches are the result lines of one file.
type matches struct {
	lines []string
	// note ends a sentence that starts with "2 files were". Its %s stands for the subjects of all files that have this note.
	note, subject string
}

// all searches several batches of files at once, and yields them in their order.
func (q search) all(ctx context.Context, entries iter.Seq[place]) iter.Seq[matches] {
	return func(yield func(matches) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		pending := make(chan chan []matches, min(runtime.GOMAXPROCS(0), 8))
		start := func(batch []place) {
			done := make(chan []matches, 1)
			pending <- done
			go func() { done <- q.batch(ctx, batch) }()
		}
		go func() {
			defer close(pending)
			var batch []place
			for found := range entries {
				if ctx.Err() != nil {
					return
				}
				if batch = append(batch, found); len(batch) == batchSize {
					start(batch)
					batch = nil
				}
			}
			start(batch)
		}()
		for done := range pending {
			for _, found := range <-done {
				if ctx.Err() == nil && !yield(found) {
					cancel()
				}
			}
		}
	}
}

// batch judges a secret before it looks for a match, so that leaving one out tells nothing of its content.
func (q search) batch(ctx context.Context, batch []place) (results []matches) {
	var buffer bytes.Buffer
	for _, p := range batch {
		if p.folder || ctx.Err() != nil {
			continue
		}
		switch err := fill(&buffer, p, q.isText); {
		case err == errBinary:
		case err != nil:
			results = append(results, matches{note: "not searched. %s", subject: err.Error()})
		case p.isSecret(buffer.Bytes()):
			results = append(results, matches{note: "left out for holding keys or credentials: %s. Giving one as path asks the user", subject: p.name})
		default:
			results = append(results, q.file(ctx, p, buffer.Bytes()))
		}
	}
	return results
}

// file finds nothing in a binary one.
func (q search) file(ctx context.Context, p place, raw []byte) matches {
	doc, _ := q.decode(raw)
	found, number := matches{subject: p.name}, 0
	if doc.unfit != nil {
		found.note = "searched as " + doc.Encoding + ", which some bytes do not fit: %s. For another, " + giveEncoding.String()
	} else if doc.Assumed {
		found.note = "not UTF-8, so searched as " + doc.Encoding + ", which was assumed: %s. For another, " + giveEncoding.String()
	}
	if !q.possible(doc.view) {
		return found
	}
	for line := range strings.Lines(doc.view) {
		if number++; len(found.lines) > maxMatches || number%1024 == 0 && ctx.Err() != nil {
			break
		}
		line = strings.TrimSuffix(line, "\n")
		if at := q.index(line); at >= 0 {
			found.lines = append(found.lines, fmt.Sprintf("%s:%d:%s\n", p.name, number, around(line, at)))
		}
	}
	return found
}

func around(line string, at int) string {
	if len(line) <= maxMatchLine {
		return line
	}
	if before := text.Head(line, max(0, at-maxMatchLine/4)); before != "" {
		line = "…" + line[len(before):]
	}
	if start := text.Head(line, maxMatchLine); len(start) < len(line) {
		return start + "…"
	}
	return line
}

func report(files iter.Seq[matches]) tool.Result {
	var out strings.Builder
	var note say.Text
	shown, subjects := 0, map[string][]string{}
all:
	for file := range files {
		if file.note != "" {
			subjects[file.note] = append(subjects[file.note], file.subject)
		}
		for _, line := range file.lines {
			if shown == maxMatches || out.Len()+len(line) > maxResult {
				note = say.F("over %d matches", shown)
				fmt.Fprintf(&out, "[The first %d matches. For the rest, narrow the pattern or path.]\n", shown)
				break all
			}
			out.WriteString(line)
			shown++
		}
	}
	if out.Len() == 0 {
		out.WriteString("No matches. " + ignoredAdvice + "\n")
	}
	for _, format := range slices.Sorted(maps.Keys(subjects)) {
		were := "1 file was"
		if n := len(subjects[format]); n > 1 {
			were = fmt.Sprint(n, " files were")
		}
		fmt.Fprintf(&out, "[%s "+format+".]\n", were, around(strings.Join(subjects[format], ", "), 0))
	}
	return tool.Result{Text: out.String(), Note: cmp.Or(note, say.Count(shown, "%d match", "%d matches"))}
}

// matcher is a regular expression behind a plain string search, which rules
// out most text many times faster than package regexp can.
type matcher struct {
	re *regexp.Regexp
	// needles, if there are any, holds a string that each match contains.
	needles []needle
}

type needle struct {
	text string
	// folded needles are in lower case, and are sought in lower-case text.
	folded bool
}

func newMatcher(pattern string) (matcher, error) {
	if pattern == "" {
		return matcher{}, say.Errorf("pattern is empty; to list files, use glob")
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return matcher{}, say.Errorf("%s; put a backslash before a literal ( [ + or *, and note that RE2 has no look-around", text.Head(err.Error(), 500))
	}
	re, err := regexp.Compile(pattern)
	return matcher{re: re, needles: needlesOf(tree)}, err
}

func needlesOf(re *syntax.Regexp) (needles []needle) {
	switch re.Op {
	case syntax.OpLiteral:
		if text := string(re.Rune); re.Flags&syntax.FoldCase == 0 {
			return []needle{{text: text}}
		} else if isASCII(text) { // beyond it, folding is more than lower case: it joins µ and μ
			return []needle{{text: strings.ToLower(text), folded: true}}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needlesOf(re.Sub[0])
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			if found := needlesOf(sub); shortest(found) > shortest(needles) {
				needles = found
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			found := needlesOf(sub)
			if found == nil {
				return nil
			}
			needles = append(needles, found...)
		}
	}
	return needles
}

func shortest(needles []needle) int {
	if len(needles) == 0 {
		return 0
	}
	return len(slices.MinFunc(needles, func(a, b needle) int { return len(a.text) - len(b.text) }).text)
}

// possible reports false only if text cannot hold a match.
func (m matcher) possible(text string) bool {
	lower := ""
	for _, n := range m.needles {
		if n.folded && lower == "" {
			lower = strings.ToLower(text)
		}
		if n.folded && strings.Contains(lower, n.text) || !n.folded && strings.Contains(text, n.text) {
			return true
		}
	}
	return len(m.needles) == 0
}

// index returns where the first match in a line starts, or -1.
func (m matcher) index(line string) int {
	if m.possible(line) {
		if at := m.re.FindStringIndex(line); at != nil {
			return at[0]
		}
	}
	return -1
}
