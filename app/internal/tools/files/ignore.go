package files

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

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
