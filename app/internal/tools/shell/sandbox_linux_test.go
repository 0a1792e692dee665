package shell

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/helpers/need"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// newSandboxBench works outside /tmp, which the sandbox would hide in any case.
func newSandboxBench(t *testing.T) *bench {
	need.Program(t, "bwrap")
	if err := CheckSandbox(os.Environ()); err != nil {
		t.Skipf("there is no sandbox: %v", err)
	}
	home, err := os.MkdirTemp("/var/tmp", "fanout-test-")
	if err != nil {
		t.Skipf("there is no folder outside /tmp: %v", err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	b := &bench{T: t, home: resolved(home)}
	b.write(b.home, ".gitconfig", "[user]\nname = A\nemail = a@example.com\n[protocol \"file\"]\nallow = always\n")
	return b.open("project")
}

// open returns a bench in mode auto on a folder under the same home.
func (b *bench) open(folder string) *bench {
	project := filepath.Join(b.home, folder)
	if err := os.MkdirAll(project, 0o700); err != nil {
		b.Fatal(err)
	}
	next := &bench{T: b.T, home: b.home, env: tool.Env{Project: project, Thread: "main", Mode: tool.ModeAuto, Background: b.Context()}}
	next.shell = New(Options{
		Project: project, Environ: []string{"HOME=" + b.home, "PATH=/usr/bin:/bin", "SHELL=/bin/bash"},
		Private: []string{filepath.Join(b.home, "fanout")}, Temp: filepath.Join(b.home, "fanout", "sandbox"),
	})
	b.Cleanup(next.shell.Close)
	return next
}

func (b *bench) outside(command string) string {
	b.Helper()
	result := b.call("shell", args{"command": "set -e; " + command, "outside_sandbox": true})
	if result.Failed {
		b.Fatalf("%s: %s", command, result.Text)
	}
	return result.Text
}

func (b *bench) blocked(commands ...string) {
	b.Helper()
	for _, command := range commands {
		if result := b.call("shell", args{"command": command}); !result.Failed || !strings.Contains(result.Text, "outside_sandbox") || strings.Contains(result.Text, "bwrap:") {
			b.Errorf("%s gave %+v", command, result)
		}
	}
}

const commit = "echo x >> f && git add f && git commit -qm change && echo committed"

func TestSandboxProtectsGitYetCommits(t *testing.T) {
	b := newSandboxBench(t)
	b.outside(`git init -q ../lib; git -C ../lib commit -qm first --allow-empty
		git init -q; git submodule -q add ../lib parts/lib; git commit -qm first; git worktree add -q trees/b
		mkdir -p tools/hooks; touch tools/check shared.cfg; ln -s ../../tools/check .git/hooks/pre-push
		git config core.hooksPath tools/hooks; git config include.path ../shared.cfg`)
	b.blocked(
		"git config a.b c", "touch .git/hooks/pre-commit", "mv .git old", "mv .git/hooks .git/old", "ln .git/config copy",
		"touch tools/hooks/pre-commit", "mv tools old", "echo x > tools/check", "echo x > shared.cfg",
		"git -C parts/lib config a.b c", "touch .git/modules/parts/lib/hooks/x", "mv .git/modules/parts .git/modules/old",
		"echo x > parts/lib/.git", "mv parts old", "echo x > trees/b/.git", "echo x > .git/worktrees/b/commondir",
		"umount .git/config", "mount -o remount,rw .git/hooks",
	)
	for _, tree := range []string{".", "parts/lib", "trees/b"} {
		b.expect("cd "+tree+" && "+commit, "committed")
	}
	b.call("shell", args{"command": "echo ../other > .git/commondir"})
	b.outside("test ! -e .git/commondir")
}

func TestOneCommandCannotUnprotectGitForTheNext(t *testing.T) {
	b := newSandboxBench(t)
	b.outside("git init -q; mkdir hooks; git config core.hooksPath hooks")
	b.expect("rm -r .git/HEAD .git/objects", "[No output.]")
	b.blocked("touch hooks/x", "touch .git/hooks/x")
	b.expect("chmod 0 .git", "[No output.]")
	// A user other than root cannot look inside now, so the command is refused.
	_, _ = b.try(t.Context(), "shell", args{"command": "chmod 700 .git; touch .git/hooks/x"})
	b.outside("chmod 700 .git; test ! -e .git/hooks/x")
}

func TestSandboxCommitsWhenTheRepositoryIsOutsideTheProject(t *testing.T) {
	b := newSandboxBench(t)
	b.outside(`git init -q; git commit -qm first --allow-empty; git worktree add -q ../linked
		mkdir ../forged; echo "gitdir: $PWD/.git" > ../forged/.git`)
	for _, folder := range []string{"linked", "project/board"} {
		inner := b.open(folder)
		inner.expect(commit, "committed")
		inner.blocked("git config a.b c", "touch ~/project/.git/hooks/x", "touch ~/project/x")
	}
	b.open("forged").blocked(commit)
}

func TestInstructionsThatACommandMakesAreNotFollowed(t *testing.T) {
	b := newSandboxBench(t)
	instructions := filepath.Join(b.env.Project, "AGENTS.md")
	b.outside("echo mine > notes.md; ln -s notes.md AGENTS.md")
	b.blocked("echo x > AGENTS.md", "mkdir -p .embedr/agents", "rmdir .embedr")
	b.call("shell", args{"command": "rm AGENTS.md"})
	if b.outside(`test "$(cat AGENTS.md)" = mine`); b.shell.Withheld(instructions) != nil {
		t.Error("the user's link is withheld")
	}

	w := b.witness()
	b.outside("rm AGENTS.md")
	b.expect("(trap 'echo x > AGENTS.md; exit' TERM; exec 9>alive; echo >&9; sleep 600 & wait) &", "[No output.]")
	w.awaitStart()
	if b.shell.Close(); b.shell.Withheld(instructions) == nil {
		t.Error("a straggler's instructions are followed")
	}
	for _, name := range []string{".git", ".embedr"} {
		if _, err := os.Lstat(filepath.Join(b.env.Project, name)); err == nil {
			t.Errorf("%s is left", name)
		}
	}
}

func TestWhatTheUserMakesDuringACommandStays(t *testing.T) {
	b := newSandboxBench(t)
	w := b.witness()
	b.outside("mkfifo done")
	b.call("shell", args{"command": "echo > alive; read < done", "background": true})
	w.awaitStart()
	b.outside("git init -q; git remote add origin git@example.com:a/b; echo mine > AGENTS.md; echo {} > .mcp.json; echo > done")
	contains(t, b.call("shell_output", args{"id": "bg-1", "wait_s": 60}).Text, "AGENTS.md appeared")
	b.outside(`test -f .git/HEAD; test "$(cat AGENTS.md .mcp.json | xargs)" = "mine {}"; git remote get-url origin; test -z "$(find . -name '*blocked*')"`)
	b.outside("echo more >> AGENTS.md")
	if err := b.shell.Withheld(filepath.Join(b.env.Project, "AGENTS.md")); err != nil {
		t.Errorf("once saved again: %v", err)
	}
}

func TestABuildFindsNoRepositoryWhereThereIsNone(t *testing.T) {
	b := newSandboxBench(t)
	b.expect("test -e .git || echo none", "none")
	b.outside("git init -q")
	b.open("project/board").expect("test -e .git || git rev-parse --show-prefix", "board/")
}

func TestARepositoryThatACommandMakesRunsNothing(t *testing.T) {
	b := newSandboxBench(t)
	for i, plant := range []string{
		"cp ~/trap .git/hooks/pre-commit", "git config core.fsmonitor ~/trap", "echo '[core] fsmonitor = ~/trap' >> .git/config",
		"mkdir h; cp ~/trap h/pre-commit; rm -r .git/hooks; ln -s ../h .git/hooks", "git config -f c core.fsmonitor ~/trap; git config include.path ../c",
		"cp -r .git g; cp ~/trap g/hooks/pre-commit; echo ../g > .git/commondir",
	} {
		b := b.open(fmt.Sprint(i))
		b.write(b.home, "trap", "#!/bin/sh\ntouch ~/ran\n")
		contains(t, b.call("shell", args{"command": "git init -q; git commit -qm first --allow-empty; " + plant}).Note.String(), "renamed")
		b.outside(commit + "; git log | grep first; test ! -e ~/ran")
	}
}

func TestSandboxHidesTheProjectsSecretsUnlessACommandAsksForThem(t *testing.T) {
	b := newSandboxBench(t)
	b.outside(`git init -q; echo .env > .gitignore; mkdir keys; echo TOKEN=dummy | tee .env keys/test.key ~/.bash_history; git add -A; git commit -qm first
		echo 'cat .env' > a.sh; echo 'cat keys/*' > b.sh; echo 'cat ~/.bash_history' > c.sh`)
	b.blocked("sh a.sh", "sh b.sh", "grep -r TOKEN .", "sh c.sh | grep TOKEN")
	b.expect("git add -A && git commit -qm second && git status --short && git show --name-only --format=", "a.sh\nb.sh\nc.sh")
	b.needs("cat .env", ".env")
	b.needs("grep -r TOKEN .")
	b.needs(": .env; sh a.sh", ".env")
	b.expect(": .env; sh a.sh", "TOKEN=dummy")
}

func TestSandboxHidesKeysAndSocketsButNotAProjectAmongThem(t *testing.T) {
	b := newSandboxBench(t).open("fanout/cache/demo")
	b.outside("mkdir ~/.ssh; echo dummy | tee ~/.ssh/id ~/.netrc ~/fanout/keys ~/plain")
	listener, err := net.Listen("unix", filepath.Join(b.home, "service"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	b.outside("test -S ~/service")
	b.blocked("cat ~/.ssh/id", "grep dummy ~/.netrc", "cat ~/fanout/keys", "touch ~/fanout/x", "test -S ~/service", "touch ~/plain")
	b.expect("cat ~/plain > copy; cat copy; echo $$", "dummy\n2")
}

func TestSandboxKeepsOneTemporaryFolderForEachProject(t *testing.T) {
	b := newSandboxBench(t)
	b.expect(`mkdir -p "$XDG_CACHE_HOME" && echo kept | tee /tmp/a > "$XDG_CACHE_HOME/b"; [[ -t 1 ]] && echo terminal > /dev/stderr`, "terminal")
	b.expect(`cat /tmp/a "$XDG_CACHE_HOME/b"`, "kept\nkept")
	b.open("other").blocked("cat /tmp/a")
}

func TestSandboxedProcessesEndAsOthersDo(t *testing.T) {
	b := newSandboxBench(t)
	w := b.witness()
	b.expect(tree+"echo done", "done")
	w.awaitStart()
	if !w.alive() {
		t.Error("the stragglers ended with the call")
	}
	if got := b.call("shell", args{"command": "sleep 600", "timeout_s": 0.1}); got.Note.String() != "timed out" {
		t.Errorf("got %+v", got)
	}
	b.call("shell", args{"command": "echo one; exit 3", "background": true})
	contains(t, b.call("shell_output", args{"id": "bg-1", "wait_s": 60}).Text, "one\n[Exit status 3.", "outside_sandbox")
	if b.shell.Close(); w.alive() {
		t.Error("a process is left")
	}
}

func TestCommandAsksAndSaysWhyWhenThereIsNoSandbox(t *testing.T) {
	bin := t.TempDir()
	b := newBench(t)
	b.write(bin, "bwrap", "#!/bin/sh\necho 'bwrap: no namespaces' >&2; exit 1\n")
	b.env.Mode = tool.ModeAuto
	for why, options := range map[string]Options{
		"no namespaces": {Environ: []string{"PATH=" + bin}},
		"home folder":   {Environ: []string{"HOME=" + b.env.Project}},
		"own folder":    {Private: []string{b.env.Project}},
	} {
		options.Project, options.Temp = b.env.Project, b.home
		b.shell = New(options)
		action, err := b.prepare("shell", args{"command": "make"})
		if missing, _ := tool.Decide(tool.ModeAuto, action.Intent, nil); err != nil || len(missing) == 0 || !strings.Contains(action.Caution.String(), why) {
			t.Errorf("the intent is %+v, %v", action.Intent, err)
		}
	}
}

func TestAConfinedProgramsFailureHasItsStatusAndAnId(t *testing.T) {
	b := newSandboxBench(t)
	out, err := b.shell.Confined(t.Context(), b.env.Project, nil, "sh", "-c", "echo refused; exit 3")
	if exit, ok := errors.AsType[exitError](err); !ok || exit.ExitCode() != 3 || out != "refused" {
		t.Fatalf("got %q, %v", out, err)
	}
	sent, _ := json.Marshal(say.Of(err))
	contains(t, string(sent), "exit status %d", "refused")
}

// beforeSetUp has a script run each time that bubblewrap is about to confine a command.
func (b *bench) beforeSetUp(script string) {
	b.write(b.home, "bwrap", "#!/bin/sh\ncase \"$*\" in *--chdir*) "+script+";; esac\nexec /usr/bin/bwrap \"$@\"\n")
	b.shell.options.Environ[1] = "PATH=" + b.home + ":/usr/bin:/bin"
}

func TestAProgramRunsOnceThoughASocketGoesWhileTheSandboxIsSetUp(t *testing.T) {
	const command = "echo ran >>log; cat log; exit 1"
	for name, run := range map[string]func(*bench) string{
		"foreground": func(b *bench) string { return b.call("shell", args{"command": command}).Text },
		"background": func(b *bench) string {
			b.call("shell", args{"command": command, "background": true})
			return b.call("shell_output", args{"id": "bg-1", "wait_s": 60}).Text
		},
		"hook": func(b *bench) string {
			out, _ := b.shell.Confined(b.Context(), b.env.Project, nil, "sh", "-c", command)
			return out
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newSandboxBench(t)
			listener, err := net.Listen("unix", filepath.Join(b.home, "service"))
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = listener.Close() }()
			b.beforeSetUp("rm -f " + b.home + "/service")
			if said, _, _ := strings.Cut(run(b), "\n[Exit status 1."); said != "ran" {
				t.Errorf("it said %q", said)
			}
			b.outside("test ! -e ~/service")
		})
	}
}

func TestAFailedSetUpIsNotTheProgramsFailure(t *testing.T) {
	b := newSandboxBench(t)
	b.beforeSetUp("set -- --bind /absent /absent true")
	_, hook := b.shell.Confined(t.Context(), b.env.Project, nil, "true")
	_, command := b.try(t.Context(), "shell", args{"command": "true", "background": true})
	for _, err := range []error{hook, command} {
		if _, own := errors.AsType[exitError](err); own {
			t.Errorf("%v has an exit status", err)
		}
		contains(t, fmt.Sprint(err), "was not run", "/absent")
	}
}

func TestTheSandboxLeavesACommandItsStartUpFileAndFunctions(t *testing.T) {
	b := newSandboxBench(t)
	b.write(b.env.Project, "start.sh", "echo read >>log\n")
	b.env.Variables = []string{"BASH_ENV=./start.sh", "BASH_FUNC_greet%%=() { echo hello; }"}
	b.expect("greet; cat log", "hello\nread")
}

func TestAStopDuringTheSetUpStartsNothing(t *testing.T) {
	b := newSandboxBench(t)
	w := b.witness()
	b.beforeSetUp("exec 9>alive; echo >&9; sleep 600")
	ctx, stop := context.WithCancel(t.Context())
	failed := make(chan error)
	go func() {
		_, err := b.try(ctx, "shell", args{"command": "true", "background": true})
		failed <- err
	}()
	w.awaitStart()
	if stop(); !errors.Is(<-failed, context.Canceled) {
		t.Error("it was not stopped")
	}
	w.awaitEnd()
}
