package repo

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxSlug leaves room in a file name for a number, a Worker and ".lock".
	maxSlug = 120
	// statusFolders is a glob.
	statusFolders = "**/" + statusFolder
	statusFolder  = ".tier-status"
)

var (
	unfit        = regexp.MustCompile(`[^\pL\pN\pM_.-]+|\.{2,}`)
	workerSuffix = regexp.MustCompile(`-tier\d+-\d+$`)
)

// FreeBranch names a run's branch after its root, with a number if that name is in use.
func FreeBranch(ctx context.Context, exec Exec, project, rootID string, taken []string) (string, error) {
	out, err := Repo{Exec: exec, Project: project}.project(ctx).try("for-each-ref", "--format=%(refname)", heads, "refs/remotes/")
	if err != nil {
		return "", unreadable(project, err)
	}
	names := slices.Clone(taken)
	for ref := range strings.SplitSeq(out, "\n") {
		if name, local := strings.CutPrefix(ref, heads); local {
			names = append(names, name)
			continue
		}
		// A remote's name can have slashes too, so any of them may end it.
		for name, more := strings.TrimPrefix(ref, "refs/remotes/"), true; more; {
			if _, name, more = strings.Cut(name, "/"); more && strings.HasPrefix(name, "fanout") {
				names = append(names, name)
			}
		}
	}
	base := "fanout/" + slug(rootID)
	// Git cannot have both a branch and a folder of branches by one name.
	if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "fanout") }) {
		base = "fanout-" + slug(rootID)
	}
	branch := base
	for n := 2; slices.ContainsFunc(names, func(name string) bool { return clash(branch, name) }); n++ {
		branch = fmt.Sprintf("%s-%d", base, n)
	}
	return branch, nil
}

// clash ignores case, as some file systems do.
func clash(branch, other string) bool {
	branch, other = strings.ToLower(branch), strings.ToLower(other)
	return other == branch || strings.HasPrefix(other, branch+"/") ||
		workerSuffix.ReplaceAllString(other, "") == branch || workerSuffix.ReplaceAllString(branch, "") == other
}

// slug is valid in a ref and as a file name, and needs no quotes in a shell.
func slug(name string) string {
	name = strings.Trim(cut(unfit.ReplaceAllString(name, "-"), maxSlug), "-.")
	if stem, ok := strings.CutSuffix(name, ".lock"); ok {
		name = stem + "-lock"
	}
	return cmp.Or(name, "run")
}

// cut makes text fit for an argument of at most limit bytes.
func cut(text string, limit int) string {
	text = strings.ReplaceAll(text, "\x00", "")
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

func (r Repo) treePath(worker string) string { return filepath.Join(r.Folder, slug(worker)) }

func (w *worktree) branch() string {
	name := slug(w.worker)
	return w.Branch + cmp.Or(workerSuffix.FindString(name), "-"+name)
}
