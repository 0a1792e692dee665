package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"fanout/app/internal/provider/mock"
)

// recordingGH stands in for gh. With a file named stall beside it, it hangs once a pull request exists.
const recordingGH = `#!/bin/bash
here=$(dirname "$0")
case "$1 $2" in
"pr list") if [ -e "$here/created" ]; then echo '[{"url":"https://example.com/o/r/pull/7","state":"OPEN"}]'; else echo '[]'; fi ;;
"pr create")
	printf '%s\n' "$@" >>"$here/created"
	[ ! -e "$here/stall" ] || sleep 600
	echo https://example.com/o/r/pull/7 ;;
esac
`

// maintainer is a user whose project has a bare remote and uncommitted work.
type maintainer struct {
	*user
	bin, before string
}

func newMaintainer(u *user, tree string) *maintainer {
	m := &maintainer{user: u, bin: u.TempDir()}
	u.must(os.WriteFile(filepath.Join(m.bin, "gh"), []byte(recordingGH), 0o755))
	u.env = append(u.env, "PATH="+m.bin+":/usr/bin:/bin")
	u.write("tree.toml", tree)
	u.shell(`git config --global user.name A; git config --global user.email a@example.com
		echo 'PATH=` + m.bin + `:$PATH' > ~/.profile
		git init -qb main; echo base > shared.txt; git add .; git commit -qm first
		git init -q --bare ` + m.bin + `/remote; git remote add origin ` + m.bin + `/remote; git push -qu origin main
		echo staged >> shared.txt; git add shared.txt; echo unstaged >> shared.txt; echo mine > untracked.txt`)
	m.before = m.checkout()
	u.Cleanup(func() {
		if now := m.checkout(); now != m.before {
			u.Errorf("the user's checkout was\n%s\nand is now\n%s", m.before, now)
		}
	})
	return m
}

func (m *maintainer) checkout() string {
	return m.shell("git rev-parse HEAD; git branch --show-current; git status --porcelain; git diff; git diff --cached; git stash list; cat untracked.txt")
}

func (m *maintainer) pullRequests() string {
	created, _ := os.ReadFile(filepath.Join(m.bin, "created"))
	return string(created)
}

func (m *maintainer) pushed(path string) string {
	return m.shell("git -C " + m.bin + "/remote show fanout/r:" + path)
}

// chain is a tree of some depth whose one leaf, or root, must make done.txt.
func chain(depth int) string {
	tree, parent := "[root]\nid = 'r'\nname = 'センサー'\n", "r"
	for level := 2; level <= depth; level++ {
		tree, parent = tree+fmt.Sprintf("[[subtask]]\nid = 't%d'\nparent = '%s'\nname = 'Level %[1]d'\n", level, parent), fmt.Sprint("t", level)
	}
	return tree + "acceptance = [{desc = 'It is there', cmd = 'cat done.txt'}]\n"
}

const twoLeaves = `[root]
id = 'r'
name = 'Pair'
[[subtask]]
id = 'a'
parent = 'r'
name = 'First'
[[subtask]]
id = 'b'
parent = 'r'
name = 'Second'
`

var briefed = regexp.MustCompile(`### ([\w-]+):`)

// tiers plays Managers that do their duty. A Worker runs the command that work gives for its latest task and message, and claims completion.
func tiers(root string, work func(ctx context.Context, task, message string) string) func(context.Context, mock.Request) mock.Reply {
	return func(ctx context.Context, r mock.Request) mock.Reply {
		said := latest(r)
		has := func(words ...string) bool {
			return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(said, word) })
		}
		tasks := briefed.FindAllStringSubmatch(text(r.Messages...), -1)
		switch manager := slices.Contains(r.Tools, "delegate_tasks"); {
		case manager && has("TaskDelegation", "You have not delegated"):
			return call("delegate_tasks", args{"tasks": []string{root}})
		case manager && !has("CompletionNotice", "subordinates are done"):
			return mock.Reply{Text: "Waiting."}
		case !manager && has("TaskDelegation", "ErrorReport", "You hold", "<notice>Please"):
			return call("shell", args{"command": work(ctx, tasks[len(tasks)-1][1], said)})
		}
		return call("complete_tasks", args{"evidence": "it ran"})
	}
}

func writesDone(context.Context, string, string) string { return "echo yes > done.txt" }

func TestTreesOfEachDepthEndInAPullRequest(t *testing.T) {
	for depth := 1; depth <= 3; depth++ {
		t.Run(fmt.Sprint(depth), func(t *testing.T) {
			m := newMaintainer(newUser(t), chain(depth))
			m.connect(mock.Start(t, tiers("r", writesDone)))
			summary, progress := m.exits(0, "up", "tree.toml", "--mode", "bypassPermissions", "--pr")
			m.contains(summary, "センサー: completed, 1 of 1 tasks done", "passed: cat done.txt", "it ran", "Branch: fanout/r", "Pull request: https://example.com/o/r/pull/7", "$0.")
			m.contains(progress, fmt.Sprintf("(etherclaw-tier%d-0)", depth))
			m.contains(m.pushed("done.txt"), "yes")
			m.contains(m.pullRequests(), "--head\nfanout/r\n", "[x] r センサー", "cat done.txt", "--base\nmain")
			for tier := 1; tier <= depth; tier++ {
				session := fmt.Sprintf("etherclaw-tier%d-0", tier)
				m.contains(m.read(".tier-status/"+session+".status"), "[COMPLETED] "+session+"\nTasks: ", "Evidence: ")
				m.contains(m.runs("threads"), m.threads()[tier-1].ID)
				m.contains(m.runs("view", fmt.Sprint("tier", tier)), "SessionProtocol", "TaskDelegation")
			}
		})
	}
}

func TestNothingIsPushedUnasked(t *testing.T) {
	m := newMaintainer(newUser(t), chain(2))
	m.connect(mock.Start(t, tiers("r", writesDone)))
	_, errs := m.exits(1, "up", "tree.toml")
	m.contains(errs, "Refused for lack of a terminal", "cat done.txt", "were not approved")
	m.contains(m.runs("up", "tree.toml", "--mode", "bypassPermissions"), "To take it further:", "git push", "gh pr create")
	if branches := m.shell("git ls-remote origin"); strings.Contains(branches, "fanout/") || m.pullRequests() != "" {
		t.Fatalf("it was published: %s", branches)
	}
}

func TestUpAsksAtATerminalAndShowsProgress(t *testing.T) {
	m := newMaintainer(newUser(t), chain(2))
	var screen transcript
	m.connect(mock.Start(t, tiers("r", func(_ context.Context, _, message string) string {
		if !strings.Contains(message, "ErrorReport") {
			m.until("etherclaw-tier2-0: Thinking", screen.String)
			return "echo no > wrong.txt"
		}
		return "mv wrong.txt done.txt"
	})))
	keyboard, terminal, err := pty.Open()
	m.must(err)
	defer func() { _, _ = keyboard.Close(), terminal.Close() }()
	go func() { _, _ = io.Copy(&screen, keyboard) }()
	command := m.command("up", "tree.toml", "--mode", "acceptEdits")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	m.must(command.Start())
	defer func() { _ = command.Process.Kill() }()
	for _, question := range []string{"acceptance commands", "wants to run echo no", "wants to run mv wrong", "Push fanout/r to origin"} {
		m.until(question, screen.String)
		_, err := io.WriteString(keyboard, "y\n")
		m.must(err)
	}
	m.must(command.Wait())
	m.until("Pull request: https", screen.String)
	m.contains(screen.String(), "working   t2  Level 2", "check failed: cat done.txt", "done      t2  Level 2")
	beforeQuestion, _, _ := strings.Cut(screen.String(), "Push fanout/r")
	m.contains(beforeQuestion, "passed: cat done.txt", "Branch: fanout/r")
}

func TestConflictingWorkersBothLand(t *testing.T) {
	m := newMaintainer(newUser(t), twoLeaves)
	var both sync.WaitGroup
	both.Add(2)
	m.connect(mock.Start(t, tiers("r", func(_ context.Context, task, message string) string {
		if strings.Contains(message, "ErrorReport") {
			return "sed -i '/^[<=>|]/d' shared.txt && git commit -qam resolved"
		}
		both.Done()
		both.Wait()
		return "echo from-" + task + " > shared.txt && git commit -qam work-" + task
	})))
	m.runs("up", "tree.toml", "--workers", "2", "--mode", "bypassPermissions", "--pr")
	m.contains(m.pushed("shared.txt"), "from-a", "from-b")
	m.contains(m.shell("git log --format=%s fanout/r"), "work-a", "work-b", "resolved")
}

func TestKilledRunsFinishWithOnePullRequest(t *testing.T) {
	m := newMaintainer(newUser(t), twoLeaves+"dependencies = ['a']\n")
	var first, second atomic.Int32
	m.connect(mock.Start(t, tiers("r", func(_ context.Context, task, _ string) string {
		if task == "a" {
			first.Add(1)
		} else if second.Add(1) == 1 {
			return "echo half > b.txt; touch " + m.bin + "/working; sleep 600"
		}
		return "echo whole >> " + task + ".txt"
	})))
	up := []string{"up", "tree.toml", "--mode", "bypassPermissions", "--pr"}
	m.must(os.WriteFile(filepath.Join(m.bin, "stall"), nil, 0o644))
	for _, moment := range []string{"working", "created"} {
		p := m.starts(up...)
		m.until(moment, func() string { return m.shell("ls " + m.bin) })
		m.ends(p, syscall.SIGKILL, -1)
	}
	m.contains(m.runs(up...), "2 of 2 tasks done", "pull/7")
	m.contains(m.pushed("b.txt"), "half\nwhole")
	if created := strings.Count(m.pullRequests(), "create\n"); created != 1 || first.Load() != 1 {
		t.Fatalf("%d pull requests, and the first task was done %d times", created, first.Load())
	}
}

func TestAnotherTerminalSteersAndStopsARun(t *testing.T) {
	m := newMaintainer(newUser(t), chain(3))
	var tries atomic.Int32
	m.connect(mock.Start(t, tiers("r", func(context.Context, string, string) string {
		if tries.Add(1) == 1 {
			return "echo $$ > " + m.bin + "/pid; exec sleep 600"
		}
		return "true"
	})))
	_, errs := m.exits(2, "down")
	m.contains(errs, "no task tree is running")
	up := []string{"up", "tree.toml", "--mode", "bypassPermissions"}
	p := m.starts(up...)
	m.until("pid", func() string { return m.shell("find " + m.bin + " -name pid -size +0") })
	m.runs("inject", "tier2", "Mind the pull-ups")
	m.until("Mind the pull-ups", func() string { return m.runs("view", "tier2", "--lines", "20") })
	m.runs("down")
	m.shell("! kill -0 $(cat " + m.bin + "/pid)")
	m.contains(m.ends(p, 0, 1), "stopped, 0 of 1 tasks done")

	// The Worker never makes the file, so only a waiver completes the run.
	m.connect(mock.Start(t, tiers("r", func(ctx context.Context, _, message string) string {
		if strings.Contains(message, "ErrorReport") {
			return "until [ -e " + m.bin + "/waived ]; do sleep 0.05; done"
		}
		return "echo x > other.txt"
	})))
	p = m.starts(up...)
	m.until("check failed", p.stderr.String)
	m.runs("waive", "t3")
	m.shell("touch " + m.bin + "/waived")
	m.contains(m.ends(p, 0, 0), "waived: cat done.txt")
}

func TestCtrlCDuringACheckStopsTheRun(t *testing.T) {
	dir := t.TempDir()
	check := "cd " + dir + "; [ -e pid ] || { echo $$ > pid; exec sleep 600; }"
	m := newMaintainer(newUser(t), strings.Replace(chain(2), "cat done.txt", check, 1))
	m.connect(mock.Start(t, tiers("r", writesDone)))
	up := []string{"up", "tree.toml", "--mode", "bypassPermissions"}
	p := m.starts(up...)
	m.until("pid", func() string { return m.shell("find " + dir + " -name pid -size +0") })
	m.must(p.Process.Signal(syscall.SIGINT))
	m.until("the same command continues the run", p.stderr.String)
	m.ends(p, 0, 1)
	m.shell("! kill -0 $(cat " + dir + "/pid)")
	m.contains(m.runs(up...), "completed, 1 of 1 tasks done")
}

func TestAContinuedRunKeepsEachOptionThatIsNotGivenAgain(t *testing.T) {
	m := newMaintainer(newUser(t), twoLeaves)
	server := mock.Start(t, tiers("r", func(_ context.Context, task, _ string) string {
		return "touch " + task + ".txt " + m.bin + "/working; [ -e " + m.bin + "/go-on ] || sleep 600"
	}))
	m.connect(server)
	p := m.starts("up", "tree.toml", "--pr", "--workers", "2", "--mode", "bypassPermissions", "--model", "openai/gpt-5.5", "--effort", "low")
	m.until("working", func() string { return m.shell("ls " + m.bin) })
	m.ends(p, syscall.SIGINT, 1)
	m.shell("touch " + m.bin + "/go-on")

	out, errs := m.exits(0, "up", "tree.toml", "--effort", "high")
	m.contains(out, "2 of 2 tasks done", "pull/7")
	m.contains(errs, "openai/gpt-5.5 in the mode bypassPermissions", "--pr=false")
	requests := server.Requests()
	if last := requests[len(requests)-1]; last.Model != "gpt-5.5" || last.Effort != "high" {
		t.Fatalf("it went on with %s at the effort %q", last.Model, last.Effort)
	}
}

func TestAContinuedRunsPullRequestCanBeTakenBack(t *testing.T) {
	m := newMaintainer(newUser(t), chain(2))
	m.connect(mock.Start(t, tiers("r", writesDone)))
	m.exits(1, "up", "tree.toml", "--pr")
	m.contains(m.runs("up", "tree.toml", "--pr=false", "--mode", "bypassPermissions"), "completed")
	if created := m.pullRequests(); created != "" {
		t.Fatalf("gh was asked to %s", created)
	}
}

func TestSecondUpJoinsTheRunAndOpensItsPullRequest(t *testing.T) {
	m := newMaintainer(newUser(t), chain(2))
	joined := make(chan struct{})
	m.connect(mock.Start(t, tiers("r", func(ctx context.Context, _, _ string) string {
		select {
		case <-joined:
		case <-ctx.Done():
		}
		return "echo yes > done.txt"
	})))
	first := m.starts("up", "tree.toml", "--mode", "bypassPermissions")
	m.until("uncommitted changes", first.stderr.String)
	second := m.starts("up", "tree.toml", "--pr", "--workers", "3")
	m.until("--workers 3 is ignored", second.stderr.String)
	close(joined)
	m.contains(m.ends(second, 0, 0), "pull/7")
	m.ends(first, 0, 0)
	_, errs := m.exits(0, "up", "tree.toml")
	m.contains(errs, "already completed; --afresh")
}

func TestUpInARunningAppLeavesApprovalsToIt(t *testing.T) {
	m := newMaintainer(newUser(t), chain(3))
	m.connect(mock.Start(t, tiers("r", writesDone)))
	m.serves()
	p := m.starts("up", "tree.toml")
	for _, request := range []string{"cat done.txt", "echo yes"} {
		m.until(request, p.stderr.String)
		m.contains(m.runs("answer", "tier1", "allow"), request)
	}
	m.contains(m.ends(p, 0, 0), "completed")
}

func TestTheExampleTreeRunsInTheSandbox(t *testing.T) {
	u, _ := sandboxedUser(t)
	example, err := os.ReadFile("../../docs/examples/sensor-link.toml")
	u.must(err)
	m := newMaintainer(u, string(example))
	sources := map[string]string{
		"crc": `echo 'unsigned char crc8(const unsigned char *data, int size);' > link/crc.h
			echo 'unsigned char crc8(const unsigned char *d, int n) { unsigned char c = 255;
			while (n--) { c ^= *d++; for (int i = 0; i < 8; i++) c = c & 128 ? c << 1 ^ 0x31 : c << 1; } return c; }' > link/crc.c`,
		"word":  `printf '#include "crc.h"\nlong read_word(const unsigned char b[3]) { return crc8(b, 2) == b[2] ? b[0] << 8 | b[1] : -1; }\n' > link/word.c`,
		"notes": "echo 'Two bytes, then their CRC.' > link/README.md",
	}
	m.connect(mock.Start(t, tiers("sensor-link", func(_ context.Context, _, message string) string {
		command := "mkdir -p link"
		for _, task := range briefed.FindAllStringSubmatch(message, -1) {
			command += "\n" + sources[task[1]]
		}
		return command + "\ngit add link && git commit -qm sandboxed"
	})))
	m.contains(m.runs("up", "tree.toml", "--workers", "2", "--mode", "auto"), "3 of 3 tasks done", "passed: cc -Wall -Werror -fsyntax-only link/*.c")
	m.contains(m.shell("git log --format=%s --name-only fanout/sensor-link"), "sandboxed", "link/crc.c", "link/word.c", "link/README.md")
}

func TestDryRunPrintsProtocolsAndRefusesABadTree(t *testing.T) {
	u := newUser(t)
	u.write("tree.toml", twoLeaves)
	var plan any
	u.must(json.Unmarshal([]byte(u.runs("up", "tree.toml", "--dry-run", "--json")), &plan))
	got, _ := json.Marshal(plan)
	if want := `{"depth":2,"sessions":[` +
		`{"delegation":"MustDelegateAll","role":"Manager","sessionId":"etherclaw-tier1-0","subordinates":["etherclaw-tier2-0"],"supervisor":null,"tasks":["a","b"],"tier":1},` +
		`{"delegation":"CannotDelegate","role":"Worker","sessionId":"etherclaw-tier2-0","subordinates":[],"supervisor":"etherclaw-tier1-0","tasks":["a","b"],"tier":2}]}`; string(got) != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	u.contains(u.runs("up", "tree.toml", "--dry-run"), "sessionId: etherclaw-tier2-0")
	u.write("bad.toml", strings.Replace(twoLeaves, "id = 'b'", "id = 'a'", 1))
	for arguments, cause := range map[string]string{
		"bad.toml": `"a"`, "missing.toml": "missing.toml", "tree.toml --workers 5": "1 to 4", "tree.toml --workers 0": "1 to 4", "tree.toml --idle 0s": "--idle",
	} {
		_, errs := u.exits(2, append([]string{"up"}, strings.Fields(arguments)...)...)
		u.contains(errs, cause)
	}
	if len(u.threads()) > 0 || u.shell("ls -A") != "bad.toml\ntree.toml\n" {
		t.Fatal("something was started")
	}
}
