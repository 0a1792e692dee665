package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"fanout/helpers/say"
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
	intent := searchIntent(s.root, args.Pattern)
	if oneFile {
		intent = root.reading(intent)
	}
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		if oneFile {
			if err := root.unmoved(); err != nil {
				return tool.Result{}, err
			}
			raw, _, err := load(root)
			if err = cmp.Or(err, root.unapproved(intent, raw)); err != nil {
				return tool.Result{}, err
			}
			found := search(ctx, root, raw, m)
			return report(slices.Values([]matches{found})), cmp.Or(found.err, ctx.Err())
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

var (
	errBinary = errors.New("is a binary file, not text")
	errSecret = errors.New("holds keys or credentials")
)

// searchAll searches several batches of files at once, and yields them in their order.
func searchAll(ctx context.Context, entries iter.Seq[entry], m matcher) iter.Seq[matches] {
	return func(yield func(matches) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		pending := make(chan chan []matches, min(runtime.GOMAXPROCS(0), 8))
		start := func(batch []place) {
			done := make(chan []matches, 1)
			pending <- done
			go func() { done <- searchBatch(ctx, batch, m) }()
		}
		go func() {
			defer close(pending)
			var batch []place
			for found := range entries {
				if ctx.Err() != nil {
					return
				}
				if found.folder {
					continue
				}
				if batch = append(batch, found.place); len(batch) == batchSize {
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

// searchBatch judges a secret before it looks for a match, so that leaving one out tells nothing of its content.
func searchBatch(ctx context.Context, batch []place, m matcher) (results []matches) {
	var buffer bytes.Buffer
	for _, p := range batch {
		if ctx.Err() != nil {
			break
		}
		found := matches{name: p.name, err: loadText(p, &buffer)}
		if found.err == nil && p.isSecret(buffer.Bytes()) {
			found.err = errSecret
		} else if found.err == nil {
			found = search(ctx, p, buffer.Bytes(), m)
		}
		if found.err != nil || found.lines != nil {
			results = append(results, found)
		}
	}
	return results
}

func search(ctx context.Context, p place, raw []byte, m matcher) matches {
	found := matches{name: p.name}
	doc, ok := decode(raw)
	if !ok {
		found.err = fmt.Errorf("%s %w", p.name, errBinary)
	}
	text := doc.text
	if !ok || !m.possible(text) {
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

// loadText fills buffer with a file that a walk has found to be regular. It reads no more of a binary file than its start.
func loadText(p place, buffer *bytes.Buffer) error {
	file, err := os.OpenFile(p.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return describe(p, err)
	}
	defer func() { _ = file.Close() }()
	buffer.Reset()
	if size, err := buffer.ReadFrom(io.LimitReader(file, sniffSize)); err != nil {
		return describe(p, err)
	} else if size < sniffSize {
		return nil
	}
	if set, _ := detect(buffer.Bytes()); set == nil {
		return errBinary
	}
	info, err := file.Stat()
	if err != nil {
		return describe(p, err)
	}
	return readRest(p, file, info.Size(), buffer)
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
	var secrets []string
	shown, unread, example, cut := 0, 0, "", false
	for file := range files {
		if errors.Is(file.err, errSecret) {
			secrets = append(secrets, file.name)
		} else if file.err != nil && !errors.Is(file.err, errBinary) {
			unread, example = unread+1, clip(file.err.Error(), 500)
		}
		for _, line := range file.lines {
			if cut = shown == maxMatches || out.Len()+len(line) > maxResult; cut {
				break
			}
			out.WriteString(line)
			shown++
		}
		if cut {
			break
		}
	}
	note := count(shown, "match", "matches")
	if cut {
		note = fmt.Sprintf("over %d matches", shown)
		fmt.Fprintf(&out, "[The first %d matches. For the rest, narrow the pattern or path.]\n", shown)
	} else if shown == 0 {
		out.WriteString("No matches. " + ignoredAdvice + "\n")
	}
	if unread > 0 {
		fmt.Fprintf(&out, "[%s not searched. %s.]\n", count(unread, "file was", "files were"), example)
	}
	if secrets != nil {
		fmt.Fprintf(&out, "[%s left out for holding keys or credentials: %s. Giving one as path asks the user.]\n",
			count(len(secrets), "file was", "files were"), around(strings.Join(secrets, ", "), 0))
	}
	return tool.Result{Text: out.String(), Note: say.Plain(note)}
}
