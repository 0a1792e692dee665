package evidence

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/tool"
)

// view is a run of a file's lines that one call showed.
type view struct {
	interval
	by *thread.Observation
	// text starts with the line numbered origin, which later edits may have moved.
	text   string
	origin int
	wrote  bool
}

// excerpt is a line, with its neighbours if they are short.
func (v view) excerpt(line int) string {
	var around []string
	at, removed := v.origin, v.wrote && v.by.Call.Name != "write_file"
	for text := range strings.Lines(v.text) {
		if at > min(line+1, v.last) {
			break
		}
		if removed && (text[0] == '-' || text[0] == '\\') {
			continue
		}
		if at == line || at >= line-1 && len(text) < maxExcerpt/4 {
			around = append(around, text)
		}
		at++
	}
	return strings.Join(around, "")
}

// files knows which lines of which files the helper saw. It reads results only on demand.
type files struct {
	seen []thread.Observation
	// targets holds the calls that worked, by the slashed path that they were given.
	targets map[string][]*thread.Observation
	// mentions holds results' path:12, by slashed path.
	mentions map[string][]view
	// paths holds the keys of both, by their base name.
	paths map[string][]string
	views map[string][]view
}

func newFiles(seen []thread.Observation) *files { return &files{seen: seen} }

func (f *files) index() {
	if f.paths != nil {
		return
	}
	f.targets, f.mentions, f.paths, f.views = map[string][]*thread.Observation{}, map[string][]view{}, map[string][]string{}, map[string][]view{}
	for i := range f.seen {
		o := &f.seen[i]
		switch {
		case o.Call.Name == "read_file" || edits(o):
			if !o.Result.IsError && len(o.Intent.Targets) > 0 {
				name := slashed(o.Intent.Targets[0])
				f.targets[name] = append(f.targets[name], o)
			}
		case o.Call.Name == "shell":
			f.printed(o)
			fallthrough
		default:
			f.mentioned(o)
		}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(f.targets)), maps.Keys(f.mentions))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		f.paths[path.Base(name)] = append(f.paths[path.Base(name)], name)
	}
}

func edits(o *thread.Observation) bool {
	return o.Intent.Effect == tool.Edit || o.Intent.Diff != "" || listed(" write_file edit_file set_part ", o.Call.Name)
}

// matching lists the paths that a slashed name may mean.
func (f *files) matching(name string) (paths []string) {
	f.index()
	for _, candidate := range f.paths[path.Base(name)] {
		if sameFile(name, candidate) {
			paths = append(paths, candidate)
		}
	}
	return paths
}

func (f *files) known(name string) bool {
	return slices.ContainsFunc(f.matching(slashed(name)), func(match string) bool { return f.targets[match] != nil || isFile(match) })
}

// file returns the views of each file that a slashed name may mean.
func (f *files) file(name string) (all [][]view) {
	for _, match := range f.matching(name) {
		if _, done := f.views[match]; !done {
			f.views[match] = append(f.mentions[match], history(f.targets[match])...)
		}
		all = append(all, f.views[match])
	}
	return all
}

// opened returns a call that looked at a file in any way.
func (f *files) opened(name string, file [][]view) *thread.Observation {
	if len(file) > 0 && len(file[0]) > 0 {
		return file[0][len(file[0])-1].by
	}
	for i := range f.seen {
		o := &f.seen[i]
		names := slices.Clone(o.Intent.Targets)
		if o.Call.Name == "shell" {
			names = strings.FieldsFunc(head(o.Intent.Subject, 1000), func(c rune) bool { return !pathRune(c) })
		}
		for _, e := range o.Evidence {
			names = append(names, e.Source)
		}
		if !o.Result.IsError && slices.ContainsFunc(names, func(seen string) bool { return sameFile(name, slashed(seen)) }) {
			return o
		}
	}
	return nil
}

// mentioned notes each path:12 of a result, and Python's `"path", line 12`.
func (f *files) mentioned(o *thread.Observation) {
	grep := o.Call.Name == "grep"
	var name, key string
	var run []view
	flush := func() {
		if len(run) > 0 {
			f.mentions[key], run = append(f.mentions[key], run...), run[:0]
		}
	}
	for text := range strings.Lines(o.Result.Text) {
		separator := ":"
		if strings.HasPrefix(text, `  File "`) {
			separator = `", line `
		}
		for at := 0; ; {
			next := strings.Index(text[at:], separator)
			if next < 0 {
				break
			}
			left := text[:at+next]
			at += next + len(separator)
			line, size := number(text[at:])
			if size == 0 {
				continue
			}
			if !grep {
				if left = trailingPath(left); left == "" || digit(left[len(left)-1]) || strings.Contains(o.Call.Args, text[at-len(separator)-len(left):at+size]) {
					continue
				}
			}
			if left != name {
				flush()
				name, key = left, slashed(left)
			}
			run = append(run, view{interval: interval{line, line}, by: o, text: text, origin: line})
			// The rest of a match is the file's own text, which shows nothing of a place that it names.
			if grep {
				break
			}
		}
	}
	flush()
}

var printing = lazy(`^(?:(cat -n|nl(?: -ba)?|(?:grep|rg) [^|;&]*?-\w*n\w* [^|;&]*?|(?:grep|rg) -\w*n\w* [^;&]*?)|cat|head(?: -n ?\d+| -\d+)?|sed -n ['"]?(\d+)(?:,\d+)?p['"]?) +['"]?([^\s'"|;&<>*]+)['"]?( *\| *(?:sed -n|head|tail) [^|;&]*)?$`)

// printed notes the lines of a command that prints one file.
func (f *files) printed(o *thread.Observation) {
	m := printing().FindStringSubmatch(head(strings.TrimSpace(o.Intent.Subject), 500))
	if m == nil || o.Result.IsError {
		return
	}
	name := slashed(m[3])
	if m[1] != "" {
		f.mentions[name] = append(f.mentions[name], numbered(o, "\t:-")...)
	} else if m[4] == "" {
		first, _ := number(m[2])
		// Past a note that output was left out, the lines' numbers are unknown.
		text := o.Result.Text
		if cut := cutNote().FindStringIndex(text); cut != nil {
			text = text[:cut[0]]
		}
		f.mentions[name] = append(f.mentions[name], whole(o, text, max(first, 1)))
	}
}

var cutNote = lazy(`\n\[[^\n]*(?:left out|cut|omitted)`)

func whole(o *thread.Observation, text string, first int) view {
	count := strings.Count(text, "\n")
	if text != "" && !strings.HasSuffix(text, "\n") {
		count++
	}
	return view{interval: interval{first, first + count - 1}, by: o, text: text, origin: first}
}

// numbered finds the runs of lines that start with their number and one of the separators.
func numbered(o *thread.Observation, separators string) (views []view) {
	at, open := 0, false
	for text := range strings.Lines(o.Result.Text) {
		bare := strings.TrimLeft(text, " ")
		line, size := number(bare)
		switch {
		case size == 0 || strings.IndexByte(separators, byteAt(bare, size)) < 0:
			open = false
		case open && views[len(views)-1].last == line-1:
			views[len(views)-1].last = line
		default:
			views, open = append(views, view{interval: interval{line, line}, by: o, text: o.Result.Text[at:], origin: line}), true
		}
		at += len(text)
	}
	return views
}

// history follows one file's reads and edits. A line counts under the number
// that it had when seen, and under the one that the helper's edits moved it to.
func history(calls []*thread.Observation) []view {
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
func edited(o *thread.Observation, earlier []view) (hunks, moved []view) {
	size := func(text string) int {
		if n, err := strconv.Atoi(text); err == nil {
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
