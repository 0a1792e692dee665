//go:build unix

package repo

import (
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

const pull = "https://example.com/a/b/pull/7"

// finished has a run with one commit, and returns a bare remote that is not yet added.
func finished(t *testing.T) (b *bench, remote string) {
	b = started(t)
	b.write(b.Dir(ann), "a.c", "a")
	b.deliver(ann)
	b.git(b.home, "init", "-q", "--bare", "remote.git")
	return b, filepath.Join(b.home, "remote.git")
}

func (b *bench) gh(answer string) { b.script(b.home, "gh", `printf '%s\0' "$@" >~/args; `+answer) }

func (b *bench) ghArgs() []string {
	return strings.Split(strings.TrimSuffix(b.read(b.home, "args"), "\x00"), "\x00")
}

func (b *bench) route(title string) Route {
	b.Helper()
	route, err := b.Route(b.Context(), title)
	b.ok(err)
	return route
}

func TestRunWithNoCommitsHasNothingToRun(t *testing.T) {
	b := started(t)
	b.equal(b.route(""), Route{Empty: true})
}

func TestRouteChoosesARemoteAndQuotesItsCommands(t *testing.T) {
	b, remote := finished(t)
	b.equal(b.route(""), Route{Commands: []string{"git merge fanout/1"}})
	for _, step := range [][2]string{{"lab", "lab"}, {"fork", ""}, {"origin", "origin"}} {
		b.git(b.Project, "remote", "add", step[0], remote)
		b.equal(b.route("").Remote, step[1])
	}
	b.git(b.Project, "push", "-q", "-u", "lab", "main")
	b.gh("")
	const title = "--it's $(echo x) `y`"
	route := b.route(title)
	b.equal([]any{route.Remote, route.GH}, []any{"lab", true})
	_, err := b.exec(b.Context(), b.Project, "sh", "-ec", "PATH=$HOME:$PATH\n"+strings.Join(route.Commands, "\n"))
	b.ok(err)
	b.equal(b.branches(remote), "fanout/1 main")
	b.equal(b.ghArgs(), []string{"pr", "create", "--head", "fanout/1", "--base", "main", "--title", title, "--fill"})
}

func TestPushSendsOnlyTheRunsBranchAndNeverForces(t *testing.T) {
	b, remote := finished(t)
	b.git(b.Project, "remote", "add", "--mirror=push", "origin", remote)
	b.git(b.Project, "config", "push.followTags", "true")
	b.git(b.Project, "tag", "-a", "-m", "Tag", "v1")
	b.script(b.Project, ".git/hooks/pre-push", "echo ran >~/hook")
	b.ok(b.Push(b.Context(), "origin"))
	b.equal(b.branches(remote), "fanout/1")
	b.equal(b.read(b.home, "hook"), "ran\n")

	theirs := b.git(remote, "commit-tree", "-m", "Theirs", "-p", "fanout/1", "fanout/1^{tree}")
	b.git(remote, "update-ref", "refs/heads/fanout/1", theirs)
	b.refused(b.Push(b.Context(), "origin"), "could not be pushed")
	b.equal(b.git(remote, "rev-parse", "fanout/1"), theirs)
}

func TestPullRequestIsOpenedOnce(t *testing.T) {
	b, remote := finished(t)
	b.git(b.Project, "remote", "add", "origin", remote)
	create := func(body string) {
		t.Helper()
		url, err := b.CreatePullRequest(b.Context(), "--web\nnow", body)
		b.ok(err)
		b.equal(url, pull)
	}
	b.gh("echo " + pull)
	create("Body\x00")
	b.equal(b.ghArgs(), []string{"pr", "create", "--head", "fanout/1", "--title", "--web now", "--body", "Body"})

	b.git(b.Project, "push", "-q", "origin", "main")
	b.gh(`printf 'a pull request for branch "fanout/1" into branch "main" already exists:\n` + pull + `\n' >&2; exit 1`)
	create(strings.Repeat("長", 70_000))
	args := b.ghArgs()
	b.equal(args[8:], []string{"--base", "main"})
	b.equal(len(args[7]) <= 65_536 && utf8.ValidString(args[7]) && strings.HasSuffix(args[7], cutNote), true)

	b.gh("echo run gh auth login >&2; exit 4")
	_, err := b.CreatePullRequest(b.Context(), "", "")
	b.refused(err, "gh auth login")
}

// choosingGH answers with the repository that gh takes when it cannot ask: that of --repo, or else of the remote that it ranks first.
const choosingGH = `verb=$2
for remote in origin github upstream; do repo=$(git remote get-url $remote 2>/dev/null || echo "$repo"); done
while [ $# -gt 0 ]; do [ "$1" != --repo ] || repo=$2; shift; done
if [ "$verb" = list ]; then echo "[{\"url\":\"https://$repo/pull/7\",\"state\":\"OPEN\"}]"; else echo "https://$repo/pull/7"; fi`

func TestPullRequestIsOpenedWhereTheBranchWasPushed(t *testing.T) {
	b, remote := finished(t)
	b.git(b.Project, "remote", "add", "origin", remote)
	b.git(b.Project, "remote", "add", "upstream", "theirs/gadget")
	b.gh(choosingGH)
	for address, want := range map[string]string{
		"https://me:secret@example.com/me/gadget.git": "example.com/me/gadget",
		"ssh://git@example.com:22/me/gadget/":         "example.com/me/gadget",
		"git@example.com:me/gadget.js.git":            "example.com/me/gadget.js",
		"git@github.com-work:me/gadget.git":           "me/gadget",
		"work:me/gadget":                              "me/gadget",
	} {
		b.git(b.Project, "remote", "set-url", "--push", "origin", address)
		created, err := b.CreatePullRequest(b.Context(), "", "")
		b.ok(err)
		found, err := b.FindPullRequest(b.Context())
		b.ok(err)
		b.equal([]string{created, found}, []string{"https://" + want + "/pull/7", "https://" + want + "/pull/7"})
		b.equal(strings.Contains(b.route("").Commands[1], " --repo "+want+" "), true)
	}
}

func TestOnlyThisRunsPullRequestIsFound(t *testing.T) {
	b, _ := finished(t)
	head := b.git(b.Project, "rev-parse", "fanout/1")
	b.gh("cat ~/answer")
	for pulls, want := range map[string]string{
		``: "",
		`{"url":"old","state":"MERGED","headRefOid":"1"},{"url":"fork","state":"OPEN","isCrossRepository":true}`: "",
		`{"url":"closed","state":"CLOSED","headRefOid":"` + head + `"},{"url":"open","state":"OPEN"}`:            "open",
		`{"url":"merged","state":"MERGED","headRefOid":"` + head + `"}`:                                          "merged",
	} {
		b.write(b.home, "answer", "["+pulls+"]")
		url, err := b.FindPullRequest(b.Context())
		b.ok(err)
		b.equal(url, want)
	}
	b.equal(b.ghArgs()[:4], []string{"pr", "list", "--head", "fanout/1"})
}
