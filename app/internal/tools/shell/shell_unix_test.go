//go:build linux || darwin

package shell

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func TestCommandRunsOnATerminalInTheProject(t *testing.T) {
	b := newBench(t)
	b.expect(`[[ -t 1 && -t 2 ]] && pwd; echo warning > /dev/stderr; cd /`, b.env.Project+"\nwarning")
	b.expect("pwd", b.env.Project)
	b.expect("true", "[No output.]")
	b.expect(`printf '\033[31m10%%\r100%%\033[0m\n'`, "100%")
}

func TestFailureCarriesItsStatus(t *testing.T) {
	b := newBench(t)
	for command, want := range map[string]tool.Result{
		"echo broken; exit 2": {Text: "broken\n[Exit status 2.]", Note: say.F("exit %d", 2)},
		"kill 0":              {Text: "[Exit status 143.]", Note: say.F("exit %d", 143)},
	} {
		if got := b.call("shell", args{"command": command}); got.Text != want.Text || got.Note != want.Note || !got.Failed {
			t.Errorf("%s gave %+v", command, got)
		}
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	b := newBench(t)
	for _, bad := range []args{{"command": " "}, {"command": "a\x00"}, {"command": "ls", "timeout_s": -1}, {"command": strings.Repeat("x", 200_000)}} {
		if _, err := b.prepare("shell", bad); err == nil {
			t.Errorf("%.50v was accepted", bad)
		}
	}
}

func TestOutputStreamsWhileTheCommandRuns(t *testing.T) {
	b := newBench(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	streamed := ""
	b.env.Output = func(text string) {
		if streamed += text; streamed == "flashing\n" {
			cancel()
		}
	}
	result, err := b.try(ctx, "shell", args{"command": "echo flashing; sleep 600"})
	if err != nil || result.Text != "flashing\n[Stopped.]" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	text := newBench(t).call("shell", args{"command": "seq 200000"}).Text
	if len(text) > 50_000 || !strings.HasPrefix(text, "1\n2\n") || !strings.HasSuffix(text, "\n199999\n200000") {
		t.Errorf("got %d bytes: %.20q…%q", len(text), text, text[len(text)-20:])
	}
	contains(t, text, "characters left out")
}

func TestNothingWaitsForTheKeyboard(t *testing.T) {
	b := newBench(t, "PAGER=sleep 600", "EDITOR=sleep 600", "GIT_ASKPASS=/bin/cat")
	b.call("shell", args{"command": `seq 500 > long; git init -q; git config user.name A; git config user.email a@example.com
		git config core.pager 'sleep 600'; git config core.editor 'sleep 600'; git add long; git commit -qm first`})
	for _, command := range []string{
		"read answer", "read answer < /dev/tty", "read answer <&2", "cat",
		"git show", "git commit --allow-empty", `printf 'protocol=https\nhost=example.invalid\n' | git credential fill`,
		"ssh-keygen -q -t ed25519 -N dummy-phrase -f key && ssh-keygen -y -f key",
	} {
		if result := b.call("shell", args{"command": command, "timeout_s": 15}); result.Note.String() == "timed out" {
			t.Errorf("%s hung: %.200q", command, result.Text)
		}
	}
	contains(t, b.call("shell", args{"command": "git show"}).Text, "+500")
}

func TestPagerOrEditorCalledByNameIsStopped(t *testing.T) {
	b := newBench(t)
	b.call("shell", args{"command": "seq 500 > long"})
	var group sync.WaitGroup
	for _, command := range []string{"less long", "cat long | less", "more long", "vi long", "stty -icanon <&2; sleep 600"} {
		group.Go(func() {
			if result, err := b.try(t.Context(), "shell", args{"command": command, "timeout_s": 30}); err != nil || result.Note.String() == "timed out" {
				t.Errorf("%s hung: %v", command, err)
			}
		})
	}
	// Silence alone is no reason to stop a command.
	b.expect("sleep 5; echo linked", "linked")
	group.Wait()
}

func TestStragglersOutliveTheCallButNotTheThread(t *testing.T) {
	b := newBench(t)
	background, stop := context.WithCancel(t.Context())
	defer stop()
	b.env.Background = background
	w := b.witness()
	b.expect(tree+"sleep 600 & echo done", "done")
	w.awaitStart()
	if !w.alive() {
		t.Fatal("the stragglers ended with the call")
	}
	stop()
	w.awaitEnd()
}

func TestCancelEndsEveryDescendant(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan tool.Result)
	go func() {
		result, _ := b.try(ctx, "shell", args{"command": tree + "wait"})
		done <- result
	}()
	w.awaitStart()
	cancel()
	if result := <-done; result.Note.String() != "stopped" || w.alive() {
		t.Errorf("got %+v, with processes left: %v", result, w.alive())
	}
}

func TestTimeOutEndsEveryDescendant(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	result := b.call("shell", args{"command": tree + "wait", "timeout_s": 2})
	w.awaitStart()
	contains(t, result.Text, "Timed out after 2 s", "timeout_s")
	if !result.Failed || w.alive() {
		t.Errorf("got %+v, with processes left: %v", result, w.alive())
	}
}

func TestCloseReturnsWhenEveryProcessIsGone(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	b.call("shell", args{"command": tree + "wait", "background": true})
	w.awaitStart()
	b.shell.Close()
	if w.alive() {
		t.Error("a process is left")
	}
	if _, err := b.try(t.Context(), "shell", args{"command": "true"}); err == nil {
		t.Error("a command ran after Close")
	}
}

func TestKillingTheAppEndsEveryDescendant(t *testing.T) {
	b := newBench(t)
	if project := os.Getenv("APP_PROJECT"); project != "" {
		b.shell.options.Project = project
		b.call("shell", args{"command": tree + "wait"})
		return
	}
	w := b.witness()
	app := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	app.Env = []string{"APP_PROJECT=" + b.env.Project, "TMPDIR=" + b.home}
	if err := app.Start(); err != nil {
		t.Fatal(err)
	}
	w.awaitStart()
	if err := app.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = app.Wait()
	w.awaitEnd()
}

func TestKillingTheSupervisorLeavesNothing(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	result := b.call("shell", args{"command": "exec 9>alive; echo >&9; sleep 600 & kill -9 $PPID; wait"})
	w.awaitStart()
	w.awaitEnd()
	if !result.Failed {
		t.Errorf("got %+v", result)
	}
}

func TestBackgroundCommandReportsNewOutputAndItsEnd(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	b.call("shell", args{"command": "mkfifo go"})
	started := b.call("shell", args{"command": "echo one; echo >alive; read <go; echo two; exit 3", "background": true})
	contains(t, started.Text, "bg-1")
	w.awaitStart()
	for text := ""; !strings.HasPrefix(text, "one"); {
		if text = b.call("shell_output", args{"id": "bg-1", "wait_s": 0.01}).Text; !strings.HasSuffix(text, "[Still running.]") {
			t.Fatalf("got %q", text)
		}
	}
	b.call("shell", args{"command": "echo >go"})
	if got := b.call("shell_output", args{"id": "bg-1", "wait_s": 60}); got.Text != "two\n[Exit status 3.]" || !got.Failed {
		t.Errorf("got %+v", got)
	}
}

func TestOnlyItsOwnThreadStopsABackgroundCommand(t *testing.T) {
	b := newBench(t)
	w := b.witness()
	b.call("shell", args{"command": tree + "wait", "background": true})
	w.awaitStart()
	b.env.Thread = "other"
	if _, err := b.prepare("shell_stop", args{"id": "bg-1"}); err == nil {
		t.Error("another thread found the command")
	}
	b.env.Thread = "main"
	if action, _ := b.prepare("shell_stop", args{"id": "bg-1"}); action.Effect != tool.None || action.Verb != "stop" {
		t.Errorf("the intent is %+v", action.Intent)
	}
	if got := b.call("shell_stop", args{"id": "bg-1"}); got.Note.String() != "stopped" || got.Failed || w.alive() {
		t.Errorf("got %+v, with processes left: %v", got, w.alive())
	}
}

func TestBackgroundCommandKeepsAGivenTimeOut(t *testing.T) {
	b := newBench(t)
	b.call("shell", args{"command": "sleep 600", "background": true, "timeout_s": 0.1})
	if got := b.call("shell_output", args{"id": "bg-1", "wait_s": 60}); got.Note.String() != "timed out" {
		t.Errorf("got %+v", got)
	}
}

func TestIntentSaysWhenACommandIsSweeping(t *testing.T) {
	if action, err := newBench(t).prepare("shell", args{"command": "git stash"}); err != nil || !action.Sweeping {
		t.Errorf("got %+v, %v", action.Intent, err)
	}
}

func TestOnlyResultsThatWaitedDiffer(t *testing.T) {
	b := newBench(t)
	b.call("shell", args{"command": "sleep 600", "background": true})
	check := func(wait int) string { return b.call("shell_output", args{"id": "bg-1", "wait_s": wait}).Text }
	if first, second := check(1), check(1); first == second || !strings.HasPrefix(first, "[Still running after ") {
		t.Errorf("two waits gave %q and %q", first, second)
	}
	if got := check(0); got != "[Still running.]" {
		t.Errorf("a look gave %q", got)
	}
}
