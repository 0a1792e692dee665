package repo

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	maxTitle = 256
	// maxBody is GitHub's limit in characters. Taken as bytes, it also fits one argument.
	maxBody = 65_536
	// maxWindowsBody fits a command line of 32,767 even if every character needs an escape.
	maxWindowsBody = 15_000
	cutNote        = "\n\n[The rest did not fit.]"
)

var (
	pullURL = regexp.MustCompile(`https?://\S+/pull/\d+`)
	// remoteURL finds the host and OWNER/NAME, after a scheme or in scp's form.
	remoteURL     = regexp.MustCompile(`^(?:\w+://)?(?:[^/]*@)?([\w.-]{2,})(?::\d+/|[:/])([\w.-]+/[\w.-]+?)(?:\.git)?/?$`)
	plainWord     = regexp.MustCompile(`^[\pL\pN_][\pL\pN\pM_./-]*$`)
	powerShellEnd = regexp.MustCompile(`['‘’‚‛]`)
)

// Route is how the run's branch can reach the user's.
type Route struct {
	// Remote is "" if there is none, or no way to choose one.
	Remote string
	// GH is set if gh is installed.
	GH bool
	// Empty is set if the branch has no new commits. There are no Commands then.
	Empty bool
	// Commands are what the user can run by hand.
	Commands []string
}

// Route contacts no network.
func (r Repo) Route(ctx context.Context, title string) (Route, error) {
	g := r.project(ctx)
	route := Route{Empty: g.contains(r.Origin.Commit, g.head()), Remote: g.remote()}
	if g.err != nil {
		return Route{}, g.err
	}
	_, err := r.Exec(ctx, r.Project, "gh", "--version")
	route.GH = err == nil
	switch {
	case route.Empty:
	case route.Remote == "":
		route.Commands = []string{"git merge " + quote(r.Branch)}
	default:
		create := "gh pr create --head " + quote(r.Branch)
		for _, word := range r.repoFlag(ctx) {
			create += " " + word
		}
		if r.baseIsTracked(ctx, route.Remote) {
			create += " --base " + quote(r.Origin.Branch)
		}
		route.Commands = []string{
			"git push " + quote(route.Remote) + " " + quote(r.Branch),
			create + " --title " + quote(r.title(title)) + " --fill",
		}
	}
	return route, ctx.Err()
}

func (g git) remote() string {
	remotes := strings.Fields(g.run("remote"))
	switch own, _ := g.ask("config", "--get", "branch."+g.Origin.Branch+".remote"); {
	case slices.Contains(remotes, own):
		return own
	case slices.Contains(remotes, "origin"):
		return "origin"
	case len(remotes) == 1:
		return remotes[0]
	}
	return ""
}

// repoFlag names the repository that the branch is pushed to. Of several remotes, gh would take
// upstream or its own default, and look for the branch there.
func (r Repo) repoFlag(ctx context.Context) []string {
	// Whatever fails here has failed the push too.
	g := r.project(ctx)
	all, address := g.run("remote"), g.run("remote", "get-url", "--push", "--", g.remote())
	m := remoteURL.FindStringSubmatch(strings.TrimSpace(address))
	switch {
	case len(strings.Fields(all)) < 2 || m == nil || !strings.Contains(address, ":"):
		return nil
	case !strings.Contains(m[1], ".") || strings.HasPrefix(m[1], "github.com-"):
		// gh resolves an ssh alias only in a remote, so its default host stands in.
		return []string{"--repo", m[2]}
	}
	return []string{"--repo", m[1] + "/" + m[2]}
}

// Push sends the run's branch alone. The user's hooks run, as they may guard what leaves the machine.
func (r Repo) Push(ctx context.Context, remote string) error {
	ref := heads + r.Branch
	_, err := r.Exec(ctx, r.Project, "git", "-c", "remote."+remote+".mirror=false",
		"push", "--no-follow-tags", "--recurse-submodules=no", "--", remote, ref+":"+ref)
	if err != nil {
		return say.Errorf("%s could not be pushed to %s: %w", r.Branch, remote, err)
	}
	return nil
}

// FindPullRequest gives "" if the run has none.
func (r Repo) FindPullRequest(ctx context.Context) (url string, err error) {
	head, err := r.Head(ctx)
	if err != nil {
		return "", err
	}
	argv := []string{"gh", "pr", "list", "--head", r.Branch, "--state", "all", "--json", "url,state,headRefOid,isCrossRepository"}
	out, err := r.Exec(ctx, r.Project, append(argv, r.repoFlag(ctx)...)...)
	var pulls []struct {
		URL, State, HeadRefOid string
		IsCrossRepository      bool
	}
	if err == nil && strings.TrimSpace(out) != "" {
		err = json.Unmarshal([]byte(out), &pulls)
	}
	if err != nil {
		return "", say.Errorf("the pull requests of %s could not be listed: %w", r.Branch, err)
	}
	// An earlier run, or somebody's fork, may have had a branch of this name.
	for _, pull := range pulls {
		if pull.State != "CLOSED" && pull.State != "MERGED" && !pull.IsCrossRepository {
			return pull.URL, nil
		}
		if pull.HeadRefOid == head {
			url = cmp.Or(url, pull.URL)
		}
	}
	return url, nil
}

// CreatePullRequest opens one for the pushed branch, or returns the one that is open.
func (r Repo) CreatePullRequest(ctx context.Context, title, body string) (url string, err error) {
	g := r.project(ctx)
	remote := g.remote()
	if g.err != nil {
		return "", g.err
	}
	argv := []string{"gh", "pr", "create", "--head", r.Branch, "--title", r.title(title), "--body", fitBody(body)}
	if r.hasBase(ctx, remote) {
		argv = append(argv, "--base", r.Origin.Branch)
	}
	out, err := r.Exec(ctx, r.Project, append(argv, r.repoFlag(ctx)...)...)
	if err == nil {
		url = pullURL.FindString(out)
	} else if _, rest, open := strings.Cut(err.Error(), "already exists"); open {
		url = pullURL.FindString(rest)
	} else {
		return "", say.Errorf("the pull request for %s could not be opened: %w", r.Branch, err)
	}
	if url != "" {
		return url, nil
	}
	if url, err = r.FindPullRequest(ctx); err == nil && url == "" {
		err = say.Errorf("gh gave no address for the pull request of %s; look for it with gh pr list", r.Branch)
	}
	return url, err
}

// hasBase asks the remote, as the branch may have been deleted there since the last fetch.
func (r Repo) hasBase(ctx context.Context, remote string) bool {
	if remote == "" || r.Origin.Branch == "" {
		return false
	}
	out, err := r.project(ctx).try("ls-remote", "--", remote, heads+r.Origin.Branch)
	if err != nil {
		return r.baseIsTracked(ctx, remote)
	}
	return slices.Contains(strings.Fields(out), heads+r.Origin.Branch)
}

func (r Repo) baseIsTracked(ctx context.Context, remote string) bool {
	return r.project(ctx).resolve("refs/remotes/"+remote+"/"+r.Origin.Branch) != ""
}

func (r Repo) title(name string) string {
	line := text.OneLine(cut(name, len(name)))
	return fmt.Sprintf("%.*s", maxTitle, cmp.Or(line, r.Branch))
}

func fitBody(body string) string {
	limit := maxBody
	if runtime.GOOS == "windows" {
		limit = maxWindowsBody
	}
	if len(body) <= limit {
		return cut(body, limit)
	}
	return cut(body, limit-len(cutNote)) + cutNote
}

// quote is for PowerShell on Windows, and for a POSIX shell elsewhere.
func quote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case runtime.GOOS == "windows":
		return "'" + powerShellEnd.ReplaceAllString(word, "$0$0") + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
