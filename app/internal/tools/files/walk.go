package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const (
	anyDepth       = -1
	maxSuggestions = 5
	maxCandidates  = 20_000
)

// walk yields what is below root and not ignored, in order of name. It lists a
// link that stays in the project or in root, and enters none.
func (d *Disk) walk(ctx context.Context, root place, depth int) iter.Seq[place] {
	return func(yield func(place) bool) {
		closed := d.fence(root.project)
		var visit func(dir place, rs Ignores, depth int) bool
		visit = func(dir place, rs Ignores, depth int) bool {
			// A folder that cannot be read must not spoil the rest of a search.
			children, _ := os.ReadDir(dir.path)
			if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return strings.HasPrefix(child.Name(), ".git") }) {
				rs = rs.Enter(dir.path)
			}
			for _, child := range children {
				p, kind := dir.child(child.Name()), child.Type()
				if child.Name() == ".git" || strings.HasPrefix(child.Name(), whole.TempPrefix) || closed(p.path) || rs.Match(p.path, child.IsDir()) {
					continue
				}
				if kind&fs.ModeSymlink != 0 {
					p.alias, kind = follow(p.path, root, closed)
				}
				if p.folder = kind.IsDir(); !p.folder && !kind.IsRegular() {
					continue
				}
				if ctx.Err() != nil || !yield(p) {
					return false
				}
				if child.IsDir() && depth != 1 && !visit(p, rs, depth-1) {
					return false
				}
			}
			return true
		}
		visit(root, inherited(root), depth)
	}
}

// child is the place of an entry of a folder. Inside the project it costs one allocation, as a walk makes very many.
func (p place) child(name string) place {
	const separator = string(filepath.Separator)
	full := strings.TrimSuffix(p.path, separator) + separator + name
	if rest, inside := strings.CutPrefix(full, p.project); inside && strings.HasPrefix(rest, separator) {
		return place{project: p.project, path: full, name: filepath.ToSlash(rest[1:])}
	}
	return placeAt(p.project, full)
}

// follow returns a link's target and its type, if a search may look at it.
func follow(link string, root place, closed fence) (string, fs.FileMode) {
	target, err := filepath.EvalSymlinks(link)
	if err == nil && !closed(target) && (whole.Within(root.project, target) || whole.Within(root.path, target)) {
		if info, err := os.Stat(target); err == nil {
			return target, info.Mode().Type()
		}
	}
	return "", fs.ModeSymlink
}

// suggest adds similar names to the error for a missing file. Outside the
// project it adds none: the user allowed one path, not a listing.
func (d *Disk) suggest(ctx context.Context, p place, err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var same, similar []string
	if p.inProject() {
		want, seen := strings.ToLower(p.base()), 0
		for found := range d.walk(ctx, placeAt(p.project, p.project), anyDepth) {
			name := strings.ToLower(found.base())
			beside := filepath.Dir(found.path) == filepath.Dir(p.path)
			switch {
			case name == want:
				same = append(same, found.name)
			case text.Distance(name, want) <= min(2, len(want)/3), beside && stem(name) == stem(want):
				similar = append(similar, found.name)
			}
			if seen++; seen == maxCandidates {
				break
			}
		}
	}
	near := slices.Concat(same, similar)
	if len(near) == 0 {
		return say.Errorf("%s does not exist", p.name)
	}
	return say.Errorf("%s does not exist; did you mean %s?", p.name, strings.Join(near[:min(len(near), maxSuggestions)], ", "))
}

func stem(name string) string { return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name) }

// Ignores are the rules of the .gitignore files that hold in a folder.
type Ignores struct {
	// files has each one's folder and text, in rising order of precedence.
	files   [][2]string
	matcher *gitignore.Matcher
}

// Enter returns the rules that hold inside dir.
func (rs Ignores) Enter(dir string) Ignores {
	inside := Ignores{files: slices.Clip(rs.files), matcher: gitignore.New("")}
	for _, file := range []string{filepath.Join(dir, ".git", "info", "exclude"), filepath.Join(dir, ".gitignore")} {
		// Git, too, follows no link here.
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			raw, _ := ReadFile(file, maxFile) // one that cannot be read has no rules
			inside.files = append(inside.files, [2]string{fromTop(dir), Syntax(raw)})
		}
	}
	for _, file := range inside.files {
		inside.matcher.AddPatterns([]byte(file[1]), file[0])
	}
	return inside
}

// fromTop names a path as if the whole disk were the repository.
func fromTop(full string) string { return strings.Trim(filepath.ToSlash(full), "/") }

// Match reports whether a file or folder is ignored.
func (rs Ignores) Match(full string, folder bool) bool {
	return rs.files != nil && rs.matcher.MatchPath(fromTop(full), folder)
}

// Equal reports whether two sets of rules are the same.
func (rs Ignores) Equal(other Ignores) bool { return slices.Equal(rs.files, other.files) }

// inherited returns the rules that the project's folders above root lay on it.
// A folder that they ignore has none, since it was asked for by name.
func inherited(root place) (rs Ignores) {
	if !root.inProject() || root.name == "." {
		return rs
	}
	dir := root.project
	for name := range strings.SplitSeq(root.name, "/") {
		if rs, dir = rs.Enter(dir), filepath.Join(dir, name); rs.Match(dir, true) {
			rs = Ignores{}
		}
	}
	return rs
}
