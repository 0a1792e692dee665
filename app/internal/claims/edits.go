package claims

import (
	"encoding/json"
	"strings"

	"fanout/helpers/tool"
)

// history follows one file's reads and edits. A line counts under the number
// that it had when seen, and under the one that the helper's edits moved it to.
func history(calls []*tool.Observation) []view {
	var asSeen, moved []view
	for _, o := range calls {
		var views []view
		var args struct{ Content string }
		switch {
		case o.Call.Name == "read_file":
			views = numbered(o, "\t")
		case o.Call.Name == "write_file" && json.Unmarshal([]byte(o.Call.Args), &args) == nil && args.Content != "":
			views, moved = []view{whole(o, args.Content, 1)}, nil
			views[0].wrote = true
		default:
			views, moved = edited(o, moved)
		}
		asSeen, moved = append(asSeen, views...), append(moved, views...)
	}
	return append(asSeen, moved...)
}

var hunkHeader = lazy(`^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// edited returns the hunks of an edit, and the earlier views with their new numbers.
func edited(o *tool.Observation, earlier []view) (hunks, moved []view) {
	size := func(text string) int {
		if n, digits := number(text); digits > 0 {
			return n
		}
		return 1
	}
	at := 0
	for text := range strings.Lines(o.Intent.Diff) {
		if at += len(text); text[0] != '@' {
			continue
		}
		m := hunkHeader().FindStringSubmatch(text)
		if m == nil {
			continue
		}
		first, was, now := size(m[2]), size(m[1]), size(m[3])
		hunks = append(hunks, view{interval{first, first + now - 1}, o, o.Intent.Diff[at:], first, true})
		var next []view
		for _, v := range earlier {
			if above := v; v.first < first {
				above.last = min(v.last, first-1)
				next = append(next, above)
			}
			if shift := now - was; v.last >= first+was {
				v.first, v.last, v.origin = max(v.first, first+was)+shift, v.last+shift, v.origin+shift
				next = append(next, v)
			}
		}
		earlier = next
	}
	return hunks, earlier
}
