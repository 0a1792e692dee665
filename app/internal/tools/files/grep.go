package files

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"os"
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
	Pattern  string `json:"pattern" jsonschema:"RE2 syntax; start with (?i) to ignore case"`
	Path     string `json:"path,omitempty" jsonschema:"file, folder or glob"`
	Encoding string `json:"encoding,omitempty" jsonschema:"if not Unicode, such as shift_jis"`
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
		if !strings.Contains(args.Path, "/") {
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
			found := q.file(ctx, root, raw)
			return q.report(slices.Values([]matches{found})), cmp.Or(found.err, ctx.Err())
		}
		entries, err := d.find(ctx, s)
		if err != nil {
			return tool.Result{}, err
		}
		return q.report(q.all(ctx, entries)), ctx.Err()
	}}, nil
}

// search is what a call looks for, and how it reads.
type search struct {
	matcher
	charset
}

// matches are the result lines of one file.
type matches struct {
	name  string
	lines []string
	err   error
	// doubtful says that the file's encoding was assumed, or does not fit it.
	doubtful bool
}

var errSecret = errors.New("holds keys or credentials")

// all searches several batches of files at once, and yields them in their order.
func (q search) all(ctx context.Context, entries iter.Seq[entry]) iter.Seq[matches] {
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

// batch judges a secret before it looks for a match, so that leaving one out tells nothing of its content.
func (q search) batch(ctx context.Context, batch []place) (results []matches) {
	var buffer bytes.Buffer
	for _, p := range batch {
		if ctx.Err() != nil {
			break
		}
		found := matches{name: p.name, err: fill(&buffer, p, q.isText)}
		if found.err == nil && p.isSecret(buffer.Bytes()) {
			found.err = errSecret
		} else if found.err == nil {
			found = q.file(ctx, p, buffer.Bytes())
		}
		if found.err != nil || found.lines != nil || found.doubtful {
			results = append(results, found)
		}
	}
	return results
}

// file reads one that is not Unicode in both ways, so that neither a legacy text nor a UTF-8 log with a stray byte hides a match.
func (q search) file(ctx context.Context, p place, raw []byte) matches {
	doc, ok := q.decode(raw)
	if !ok {
		return matches{name: p.name, err: fmt.Errorf("%s %w", p.name, errBinary)}
	}
	found, views := matches{name: p.name}, []string{doc.view}
	if !doc.selfEvident() && !q.named {
		other := charset{text.UTF8, true}
		if doc.unfit != nil {
			other.Encoding = q.Encoding
		}
		found.doubtful, views = doc.Assumed, append(views, other.view(raw))
	}
	if !slices.ContainsFunc(views, q.possible) {
		return found
	}
	hits := map[int]string{}
	for _, view := range slices.Backward(views) {
		number, count := 0, 0
		for line := range strings.Lines(view) {
			if number++; count > maxMatches || number%1024 == 0 && ctx.Err() != nil {
				break
			}
			line = strings.TrimSuffix(line, "\n")
			if at := q.index(line); at >= 0 {
				hits[number], count = around(line, at), count+1
			}
		}
	}
	for _, number := range slices.Sorted(maps.Keys(hits)) {
		found.lines = append(found.lines, fmt.Sprintf("%s:%d:%s\n", p.name, number, hits[number]))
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

func (q search) report(files iter.Seq[matches]) tool.Result {
	var out strings.Builder
	var secrets, doubtful []string
	shown, unread, example, cut := 0, 0, "", false
	for file := range files {
		if errors.Is(file.err, errSecret) {
			secrets = append(secrets, file.name)
		} else if file.err != nil && !errors.Is(file.err, errBinary) {
			unread, example = unread+1, text.Head(file.err.Error(), 500)
		}
		if file.doubtful {
			doubtful = append(doubtful, file.name)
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
	note := say.Count(shown, "%d match", "%d matches")
	if cut {
		note = say.F("over %d matches", shown)
		fmt.Fprintf(&out, "[The first %d matches. For the rest, narrow the pattern or path.]\n", shown)
	} else if shown == 0 {
		out.WriteString("No matches. " + ignoredAdvice + "\n")
	}
	if unread > 0 {
		fmt.Fprintf(&out, "[%s not searched. %s.]\n", were(unread), example)
	}
	if secrets != nil {
		fmt.Fprintf(&out, "[%s left out for holding keys or credentials: %s. Giving one as path asks the user.]\n",
			were(len(secrets)), around(strings.Join(secrets, ", "), 0))
	}
	if doubtful != nil {
		fmt.Fprintf(&out, "[%s not UTF-8, so searched both as that and as %s, which was assumed: %s. For another, give encoding, such as shift_jis.]\n",
			were(len(doubtful)), q.Name, around(strings.Join(doubtful, ", "), 0))
	}
	return tool.Result{Text: out.String(), Note: note}
}

func were(n int) string {
	if n == 1 {
		return "1 file was"
	}
	return fmt.Sprint(n, " files were")
}
