package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Diff returns the unified diff of a ledger's changes to one file, without what
// others changed in between. Where the two cannot be told apart in one diff, it
// returns one for each of the ledger's changes.
func (t *Tracker) Diff(ledger []tool.Change, path string) (say.Text, error) {
	own := slices.DeleteFunc(slices.Clone(ledger), func(c tool.Change) bool { return c.Path != path })
	if len(own) == 0 {
		return say.Text{}, say.Errorf("no change to %s is recorded", path)
	}
	history := histories(own)[path]
	if history == nil {
		return say.Text{}, nil
	}
	last := version{state: after(history[len(history)-1])}
	if first, _, err := t.rewind(history, last); err == nil {
		return t.unified(path, first, last), nil
	}
	var diffs []say.Text
	for _, c := range history {
		diffs = append(diffs, t.unified(path, version{state: before(c)}, version{state: after(c)}))
	}
	return say.Join(diffs, ""), nil
}

// unified says in a sentence what lines cannot show.
func (t *Tracker) unified(path string, from, to version) say.Text {
	var head say.Text
	if from.exists() && to.exists() && from.mode != to.mode {
		head = say.F("old mode %v\nnew mode %v\n", from.mode, to.mode)
	}
	if from.hash == to.hash {
		return head
	}
	return say.Join([]say.Text{head, t.contentDiff(path, from, to)}, "")
}

func (t *Tracker) contentDiff(path string, from, to version) say.Text {
	labels, views, sizes := [2]string{"a/", "b/"}, [2]string{}, [2]int{}
	var reading say.Text
	binary := false
	for i, v := range []version{from, to} {
		content, err := t.contentOf(v)
		if err != nil {
			return say.F("%s changed, but %v.\n", path, err)
		}
		view, remark, ok := t.disk.Text(content)
		if labels[i] += strings.TrimPrefix(path, "/"); !v.exists() {
			labels[i] = "/dev/null"
		} else if v.link() {
			view = "(symbolic link to " + view + ")\n"
		}
		views[i], sizes[i], binary, reading = view, len(content), binary || !ok, cmp.Or(remark, reading)
	}
	switch {
	case binary:
		return say.F("Binary files %s (%d bytes) and %s (%d bytes) differ\n", labels[0], sizes[0], labels[1], sizes[1])
	case views[0] != views[1] && !reading.IsZero():
		return say.F("%s is not UTF-8, and is %v.\n%s", path, reading, udiff.Unified(labels[0], labels[1], views[0], views[1]))
	case views[0] != views[1]:
		return say.Plain(udiff.Unified(labels[0], labels[1], views[0], views[1]))
	case from.exists() && to.exists():
		return say.F("Only the encoding or the line ends of %s changed.\n", path)
	}
	return say.Plain(fmt.Sprintf("--- %s\n+++ %s\n", labels[0], labels[1]))
}
