//go:build linux || darwin

package shell

import (
	"context"
	"regexp"
	"strconv"
	"testing"
	"time"

	"fanout/app/internal/scrollback"
)

type keyboard struct {
	*testing.T
	*Console
	screen scrollback.Buffer
}

func (b *bench) console(variables ...string) *keyboard {
	k := &keyboard{T: b.T}
	var err error
	if k.Console, err = b.shell.Console(variables, Size{80, 24}, &k.screen); err != nil {
		b.Fatal(err)
	}
	return k
}

// enter types keys, and returns the groups of a pattern once the screen matches it.
func (k *keyboard) enter(keys, pattern string) []string {
	k.Helper()
	if err := k.Type([]byte(keys)); err != nil {
		k.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(k.Context(), time.Minute)
	defer cancel()
	for ctx.Err() == nil {
		all := k.screen.Since(-1)
		if found := regexp.MustCompile(pattern).FindStringSubmatch(string(all.Data)); found != nil {
			return found
		}
		k.screen.Await(ctx, all.Next)
	}
	k.Fatalf("%q is not on the screen: %q", pattern, k.screen.Since(-1).Data)
	return nil
}

func TestConsoleIsTheUsersLoginShell(t *testing.T) {
	b := newBench(t, "DUMMY_KEY=secret", "FANOUT_PORT=1", "FANOUT_AGENT_ID=inherited")
	b.write(b.home, ".profile", "GREETING=hello")
	k := b.console("FANOUT_PORT=7")
	k.enter("echo \"<$GREETING $FANOUT_PORT $FANOUT_AGENT_ID$DUMMY_KEY $PWD>\"\r", regexp.QuoteMeta("<hello 7  "+b.env.Project+">"))
	k.enter("x=抵抗器\x7f; echo \"<$x ${#x}>\"\r", "<抵抗 2>")
	k.Resize(Size{101, 33})
	k.enter("stty size\r", "33 101")

	pid, _ := strconv.Atoi(k.enter("echo \"<$$>\"\r", `<(\d+)>`)[1])
	if agent, err := Supervised(pid); agent || err != nil {
		t.Errorf("it passes for an agent's command: %v", err)
	}
	k.enter("sh -c 'echo \"<$0>\"; exec sleep 600' asleep\r", "<asleep>")
	k.enter("\x03", `\^C`)
	k.enter("exit $?\r", "logout")
	if code := k.Wait(); code != 130 {
		t.Errorf("Ctrl-C gave the status %d", code)
	}
}

func TestConsoleLeavesNoProcess(t *testing.T) {
	for name, end := range map[string]func(*bench, *keyboard){
		"exit":  func(_ *bench, k *keyboard) { k.enter("exit\r", "logout"); k.Wait() },
		"close": func(b *bench, _ *keyboard) { b.shell.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t)
			w, k := b.witness(), b.console()
			b.write(b.env.Project, "tree", tree)
			k.enter("bash tree; echo \"<$?>\"\r", "<0>")
			w.awaitStart()
			if end(b, k); w.alive() {
				t.Error("a process is left")
			}
		})
	}
}
