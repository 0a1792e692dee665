package files

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const anyDepth = -1

// entry is a regular file or a folder that a walk found.
type entry struct {
	place
	folder bool
}

// walk yields what is below root and not ignored, in order of name. It lists a
// link that stays in the project or in root, and enters none.
func (d *Disk) walk(ctx context.Context, root place, depth int) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		fence := d.fence(root.project)
		var visit func(dir place, rs Ignores, depth int) bool
		visit = func(dir place, rs Ignores, depth int) bool {
			// A folder that cannot be read must not spoil the rest of a search.
			children, _ := os.ReadDir(dir.path)
			if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return strings.HasPrefix(child.Name(), ".git") }) {
				rs = rs.Enter(dir.path)
			}
			for _, child := range children {
				p, kind := dir.child(child.Name()), child.Type()
				if child.Name() == ".git" || strings.HasPrefix(child.Name(), whole.TempPrefix) || fence.blocks(p.path) || rs.Match(p.path, child.IsDir()) {
					continue
				}
				if kind&fs.ModeSymlink != 0 {
					p.alias, kind = follow(p.path, root, fence)
				}
				if !kind.IsDir() && !kind.IsRegular() {
					continue
				}
				if ctx.Err() != nil || !yield(entry{p, kind.IsDir()}) {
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
func follow(link string, root place, fence fence) (string, fs.FileMode) {
	target, err := filepath.EvalSymlinks(link)
	if err == nil && !fence.blocks(target) && (within(root.project, target) || within(root.path, target)) {
		if info, err := os.Stat(target); err == nil {
			return target, info.Mode().Type()
		}
	}
	return "", fs.ModeSymlink
}

// scope is the part of the disk that a search covers.
type scope struct {
	root place
	// pattern is a glob, relative to root.
	pattern string
}

// scopeOf moves the fixed start of a glob into its root, so that the policy
// sees where "../*" or "/usr/include/*.h" would look.
func (d *Disk) scopeOf(project, dir, glob string) (scope, error) {
	base, pattern := doublestar.SplitPattern(strings.TrimSuffix(filepath.ToSlash(glob), "/"))
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return scope{}, fmt.Errorf("%q is not a valid glob; an example is src/**/*.{c,h}", text.Head(glob, 200))
	}
	if dir != "" && !filepath.IsAbs(base) && !strings.HasPrefix(base, "~") {
		base = dir + "/" + base
	}
	root, err := d.locate(project, base)
	return scope{root: root, pattern: pattern}, err
}

// find yields the entries in a scope.
func (d *Disk) find(ctx context.Context, s scope) (iter.Seq[entry], error) {
	if err := s.root.unmoved(); err != nil {
		return nil, err
	}
	info, err := os.Stat(s.root.path)
	if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", s.root.name)
	}
	if err != nil {
		return nil, d.suggest(ctx, s.root, describe(s.root, err))
	}
	depth := strings.Count(s.pattern, "/") + 1
	if strings.Contains(s.pattern, "**") {
		depth = anyDepth
	}
	// Such a pattern needs only the last name, which is far quicker to match.
	last, anywhere := strings.CutPrefix(s.pattern, "**/")
	anywhere = anywhere && !strings.Contains(last, "/")
	return func(yield func(entry) bool) {
		for found := range d.walk(ctx, s.root, depth) {
			pattern, name := s.pattern, strings.TrimPrefix(filepath.ToSlash(found.path[len(s.root.path):]), "/")
			if anywhere {
				pattern, name = last, found.base()
			}
			if doublestar.MatchUnvalidated(pattern, name) && !yield(found) {
				return
			}
		}
	}, nil
}
