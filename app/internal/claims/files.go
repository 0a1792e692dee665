package claims

import (
	"maps"
	"path"
	"slices"
	"strings"

	"fanout/helpers/tool"
)

// view is a run of a file's lines that one call showed.
type view struct {
	interval
	by *tool.Observation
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
	seen []tool.Observation
	// targets holds the calls that worked, by the slashed path that they were given.
	targets map[string][]*tool.Observation
	// mentions holds results' path:12, by slashed path.
	mentions map[string][]view
	// greps holds the unparsed matches in each file, as most are never cited.
	greps map[string][]view
	// paths holds the keys of all three, by their base name.
	paths map[string][]string
	views map[string][]view
}

func newFiles(seen []tool.Observation) *files { return &files{seen: seen} }

func (f *files) index() {
	if f.paths != nil {
		return
	}
	f.targets, f.mentions, f.paths, f.views = map[string][]*tool.Observation{}, map[string][]view{}, map[string][]string{}, map[string][]view{}
	f.greps = map[string][]view{}
	for i := range f.seen {
		o := &f.seen[i]
		switch {
		case o.Call.Name == "grep":
			f.grepped(o)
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
	names = slices.AppendSeq(names, maps.Keys(f.greps))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		f.paths[path.Base(name)] = append(f.paths[path.Base(name)], name)
	}
}

func edits(o *tool.Observation) bool {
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
			f.views[match] = slices.Concat(f.mentions[match], matches(f.greps[match]), history(f.targets[match]))
		}
		all = append(all, f.views[match])
	}
	return all
}

// opened returns a call that looked at a file in any way.
func (f *files) opened(name string, file [][]view) *tool.Observation {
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
		for _, fact := range o.Facts {
			names = append(names, fact.Source)
		}
		if !o.Result.IsError && slices.ContainsFunc(names, func(seen string) bool { return sameFile(name, slashed(seen)) }) {
			return o
		}
	}
	return nil
}
