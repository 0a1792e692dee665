package files

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"strings"

	"fanout/helpers/tool"
)

const (
	maxMatches = 500
	// maxMatchLine is how much of a long line is shown, around its match.
	maxMatchLine = 400
)

type grepArgs struct {
	Pattern string `json:"pattern" jsonschema:"RE2 syntax; start with (?i) to ignore case"`
	Path    string `json:"path,omitempty" jsonschema:"file, folder or glob"`
}

func (d *Disk) grep(_ context.Context, env tool.Env, args grepArgs) (tool.Action, error) {
	m, err := newMatcher(args.Pattern)
	if err != nil {
		return tool.Action{}, err
	}
	root, err := d.locate(env.Project, cmp.Or(args.Path, "."))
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
		if !strings.Contains(args.Path, "/") {
			s.pattern = "**/" + s.pattern
		}
	}
	return tool.Action{Intent: searchIntent(s.root, args.Pattern), Run: func(ctx context.Context) (tool.Result, error) {
		if oneFile {
			if err := root.unmoved(); err != nil {
				return tool.Result{}, err
			}
			found := search(ctx, root, m)
			return report(func(yield func(matches) bool) { yield(found) }), cmp.Or(found.err, ctx.Err())
		}
		entries, err := d.find(ctx, s)
		if err != nil {
			return tool.Result{}, err
		}
		return report(searchAll(ctx, entries, m)), ctx.Err()
	}}, nil
}

// matches are the result lines of one file.
type matches struct {
	name  string
	lines []string
	err   error
}

var errBinary = errors.New("is a binary file, not text")

// searchAll searches several files at once, and yields them in their order.
func searchAll(ctx context.Context, entries iter.Seq[entry], m matcher) iter.Seq[matches] {
	return func(yield func(matches) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		pending := make(chan chan matches, min(runtime.GOMAXPROCS(0), 8))
		go func() {
			defer close(pending)
			for found := range entries {
				if ctx.Err() != nil {
					return
				}
				if !found.folder {
					done := make(chan matches, 1)
					pending <- done
					go func() { done <- search(ctx, found.place, m) }()
				}
			}
		}()
		for done := range pending {
			if found := <-done; ctx.Err() == nil && !yield(found) {
				cancel()
			}
		}
	}
}

func search(ctx context.Context, p place, m matcher) matches {
	text, err := loadText(p)
	found := matches{name: p.name, err: err}
	if err != nil || !m.possible(text) {
		return found
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; len(found.lines) > maxMatches || number%1024 == 0 && ctx.Err() != nil {
			break
		}
		line = strings.TrimSuffix(line, "\n")
		if at := m.index(line); at >= 0 {
			found.lines = append(found.lines, fmt.Sprintf("%s:%d:%s\n", p.name, number, around(line, at)))
		}
	}
	return found
}

// loadText reads no more of a binary file than its start.
func loadText(p place) (string, error) {
	file, info, err := open(p)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	var from io.Reader = file
	if info.Size() > sniffSize {
		buffered := bufio.NewReaderSize(file, sniffSize)
		head, _ := buffered.Peek(sniffSize)
		if set, _ := detect(head); set == nil {
			return "", fmt.Errorf("%s %w", p.name, errBinary)
		}
		from = buffered
	}
	raw, err := readAll(p, from, info.Size())
	if err != nil {
		return "", err
	}
	doc, ok := decode(raw)
	if !ok {
		return "", fmt.Errorf("%s %w", p.name, errBinary)
	}
	return doc.text, nil
}

func around(line string, at int) string {
	if len(line) <= maxMatchLine {
		return line
	}
	if before := clip(line, max(0, at-maxMatchLine/4)); before != "" {
		line = "…" + line[len(before):]
	}
	if start := clip(line, maxMatchLine); len(start) < len(line) {
		return start + "…"
	}
	return line
}

func report(files iter.Seq[matches]) tool.Result {
	var out strings.Builder
	shown, unread, example := 0, 0, ""
	for file := range files {
		if file.err != nil && !errors.Is(file.err, errBinary) {
			unread, example = unread+1, clip(file.err.Error(), 500)
		}
		for _, line := range file.lines {
			if shown == maxMatches || out.Len()+len(line) > maxResult {
				fmt.Fprintf(&out, "[The first %d matches. For the rest, narrow the pattern or path.]\n", shown)
				return tool.Result{Text: out.String(), Note: fmt.Sprintf("over %d matches", shown)}
			}
			out.WriteString(line)
			shown++
		}
	}
	if shown == 0 {
		out.WriteString("No matches. " + ignoredAdvice + "\n")
	}
	if unread > 0 {
		fmt.Fprintf(&out, "[%s not searched. %s.]\n", count(unread, "file was", "files were"), example)
	}
	return tool.Result{Text: out.String(), Note: count(shown, "match", "matches")}
}
