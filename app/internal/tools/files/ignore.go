package files

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// rule is one line of a .gitignore.
type rule struct {
	// dir is the folder that it applies in, slash-separated and ending in one.
	dir     string
	pattern string
	// anchored rules match the path from dir; others match a name at any depth.
	anchored, negated, foldersOnly bool
}

// Ignores are the rules of .gitignore files, in rising order of precedence.
type Ignores []rule

// Enter returns the rules that hold inside dir.
func (rs Ignores) Enter(dir string) Ignores {
	return rs.add(dir, filepath.Join(dir, ".git", "info", "exclude")).add(dir, filepath.Join(dir, ".gitignore"))
}

func (rs Ignores) add(dir, file string) Ignores {
	// Git, too, follows no link here.
	if info, err := os.Lstat(file); err != nil || !info.Mode().IsRegular() {
		return rs
	}
	raw, _, err := load(place{path: file})
	if err != nil {
		return rs
	}
	rs = slices.Clip(rs)
	for line := range strings.SplitSeq(Syntax(raw), "\n") {
		if r, ok := parseRule(line); ok {
			r.dir = strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/"
			rs = append(rs, r)
		}
	}
	return rs
}

func parseRule(line string) (r rule, ok bool) {
	for strings.HasSuffix(line, " ") && !strings.HasSuffix(line, `\ `) {
		line = line[:len(line)-1]
	}
	if line == "" || line[0] == '#' {
		return r, false
	}
	line, r.negated = strings.CutPrefix(line, "!")
	line, r.foldersOnly = strings.CutSuffix(line, "/")
	r.anchored = strings.Contains(line, "/")
	// Unlike doublestar, git takes braces literally, and "a/**" is not "a".
	r.pattern = strings.ReplaceAll(strings.ReplaceAll(strings.TrimPrefix(line, "/"), "{", `\{`), "}", `\}`)
	if strings.HasSuffix(r.pattern, "/**") {
		r.pattern += "/*"
	}
	return r, doublestar.ValidatePattern(r.pattern)
}

// Match judges one entry, given that its folder is not ignored.
func (rs Ignores) Match(full string, folder bool) bool {
	full = filepath.ToSlash(full)
	base := path.Base(full)
	for _, r := range slices.Backward(rs) {
		name := base
		if r.anchored {
			name = strings.TrimPrefix(full, r.dir)
		}
		if (folder || !r.foldersOnly) && doublestar.MatchUnvalidated(r.pattern, name) {
			return !r.negated
		}
	}
	return false
}

// inherited returns the rules that the project's folders above root lay on it.
// A folder that they ignore has none, since it was asked for by name.
func inherited(root place) Ignores {
	if !root.inProject() || root.name == "." {
		return nil
	}
	var rs Ignores
	dir := root.project
	for name := range strings.SplitSeq(root.name, "/") {
		rs, dir = rs.Enter(dir), filepath.Join(dir, name)
		if rs.Match(dir, true) {
			rs = nil
		}
	}
	return rs
}
