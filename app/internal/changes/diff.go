package changes

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"fanout/helpers/tool"
)

// Diff returns the unified diff of a ledger's changes to one file, without what
// others changed in between. Where the two cannot be told apart in one diff, it
// returns one for each of the ledger's changes.
func (t *Tracker) Diff(ledger []tool.Change, path string) (string, error) {
	var own []tool.Change
	for _, c := range ledger {
		if c.Path == path {
			own = append(own, c)
		}
	}
	if own == nil {
		return "", fmt.Errorf("no change to %s is recorded", path)
	}
	history := histories(own)[path]
	if history == nil {
		return "", nil
	}
	last := version{state: after(history[len(history)-1])}
	if first, _, err := t.rewind(history, last); err == nil {
		return t.unified(path, first, last), nil
	}
	var out strings.Builder
	for _, c := range history {
		out.WriteString(t.unified(path, version{state: before(c)}, version{state: after(c)}))
	}
	return out.String(), nil
}

// unified says in a sentence what lines cannot show.
func (t *Tracker) unified(path string, from, to version) string {
	head := ""
	if from.exists() && to.exists() && from.mode != to.mode {
		head = fmt.Sprintf("old mode %v\nnew mode %v\n", from.mode, to.mode)
	}
	if from.hash == to.hash {
		return head
	}
	labels, texts := [2]string{"a/", "b/"}, [2]string{}
	var sizes [2]int
	binary := false
	for i, v := range []version{from, to} {
		content, err := t.contentOf(v)
		if err != nil {
			return fmt.Sprintf("%s%s changed, but %v.\n", head, path, err)
		}
		text, _, ok := t.disk.Text(content)
		if labels[i] += strings.TrimPrefix(path, "/"); !v.exists() {
			labels[i] = "/dev/null"
		} else if v.link() {
			text = "(symbolic link to " + text + ")\n"
		}
		texts[i], sizes[i], binary = text, len(content), binary || !ok
	}
	switch {
	case binary:
		return fmt.Sprintf("%sBinary files %s (%d bytes) and %s (%d bytes) differ\n", head, labels[0], sizes[0], labels[1], sizes[1])
	case texts[0] != texts[1]:
		return head + udiff.Unified(labels[0], labels[1], texts[0], texts[1])
	case from.exists() && to.exists():
		return head + "Only the encoding or the line ends of " + path + " changed.\n"
	}
	return fmt.Sprintf("--- %s\n+++ %s\n", labels[0], labels[1])
}
