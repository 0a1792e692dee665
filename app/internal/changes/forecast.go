package changes

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// Forecast works out what a call's own words leave in files. A scan sees files, not writers, so the only
// evidence that a call made a change is that the file holds exactly that. A wrong forecast costs nothing but certainty.
type Forecast func(*draft)

// OfEdit forecasts a change to one file, which is named as in an Intent's Targets.
func OfEdit(name string, revise func(old string) string) Forecast {
	return func(d *draft) { d.revise(name, revise) }
}

// draft is the project as a Forecast expects it.
type draft struct {
	*Tracker
	files map[string]version
	// origins has, for files that are moved in from where scans do not see, the place that they come from.
	origins map[string]string
}

var unknown = version{state: state{hash: unreadPrefix}}

// name turns a command's operand into the Path of a Change.
func (d *draft) name(operand string) string { return files.Name(d.project, d.full(operand)) }

func (d *draft) get(name string) version {
	if v, drafted := d.files[name]; drafted {
		return v
	}
	if s, known := d.last(name); known {
		return version{state: s}
	}
	return unknown
}

func (d *draft) set(name, content string) {
	d.files[name] = version{state{hash: tool.Hash([]byte(content))}, append([]byte{}, content...)}
}

func (d *draft) revise(name string, revise func(old string) string) {
	if old, err := d.contentOf(d.get(name)); err == nil {
		d.set(name, revise(string(old)))
	} else {
		d.files[name] = unknown
	}
}

// below lists name itself or, if it is a folder, the files in it.
func (d *draft) below(name string) []string {
	folder := d.tree.find(name)
	if !folder.folder() {
		return []string{name}
	}
	var names []string
	for _, c := range compare(nil, folder) {
		names = append(names, path.Join(name, c.Path))
	}
	return names
}

func (d *draft) copy(from, to string, move bool) {
	copies := map[string]version{}
	for _, name := range d.below(from) {
		v, target := d.get(name), to+strings.TrimPrefix(name, from)
		if _, known := d.last(name); move && !known {
			d.origins[target] = name
		}
		if copies[target] = v; !v.exists() {
			copies[target] = unknown
		}
		if move {
			d.files[name] = version{}
		}
	}
	maps.Copy(d.files, copies)
}

// proves reports whether a change is the one expected, with no change of mode besides.
func (d *draft) proves(c tool.Change) bool {
	v, drafted := d.files[c.Path]
	return drafted && v.hash == c.After && (c.Before == "" || c.After == "" || c.BeforeMode == c.AfterMode)
}

// unfollowed lists the project's files that the call has written where scans do not see, apart from build output.
func (d *draft) unfollowed(now *node) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		_, before := d.last(name)
		_, after := now.lookup(name)
		// The name may be a folder's.
		built := rankOf(name) == output || rankOf(name+"/x") == output
		if filepath.IsLocal(name) && (!before || !after) && !built {
			names = append(names, name)
		}
	}
	return names
}
