//go:build linux || darwin

package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/mcp/mcptest"
	"fanout/helpers/tool"
)

func TestToolsAreCommandsThatReachTheServer(t *testing.T) {
	overBoth(t, func(b *bench) {
		intent := b.prepare("parts__echo", args{"text": "<R1>"}).Intent
		if intent.Effect != tool.Command || intent.Sandboxed || intent.Subject != `mcp__parts__echo {"text":"<R1>"}` {
			b.Errorf("the intent is %+v", intent)
		}
		b.expect("parts__echo", args{"text": "10 µF"}, "echo 10 µF")
		result, err := b.prepare("parts__echo", args{"text": 5}).Run(b.Context())
		if err != nil || !result.Failed {
			b.Errorf("wrong arguments gave %+v, %v", result, err)
		}
	})
}

func TestOlderSSEServerWorks(t *testing.T) {
	b, parts := newBench(t), mcptest.New(nil)
	server := httptest.NewServer(sdk.NewSSEHandler(func(*http.Request) *sdk.Server { return parts }, nil))
	defer server.Close()
	defer b.servers.Close()
	b.write(".mcp.json", fmt.Sprintf(`{"mcpServers": {"parts": {"type": "sse", "url": %q}}}`, server.URL))
	b.must(b.config.Trust(b.project, config.ReadBrought(b.project).Digest))
	b.expect("parts__echo", args{"text": "C1"}, "echo C1")
}

func TestProcessGetsOnlyItsOwnSecretsAndTheyAreHidden(t *testing.T) {
	b := newBench(t)
	b.add("parts", b.program, config.MCPValue{Name: "A", Value: "dummy-own-secret", Secret: true},
		config.MCPValue{Name: "B", Value: "${PARTS_TOKEN}"}, config.MCPValue{Name: "C", Value: "${UNSET:-plain}"})
	for name, want := range map[string]string{"A": "[[key hidden by Fanout]]", "B": "[[key hidden by Fanout]]", "C": "[plain]", "DUMMY_KEY": "[]"} {
		b.expect("parts__getenv", args{"text": name}, want)
	}
	if shown := fmt.Sprint(b.config.Settings()) + fmt.Sprint(b.servers.Overview(false)); strings.Contains(shown, "dummy-") {
		t.Errorf("a secret shows in %s", shown)
	}
}

func TestHeadersGoOnlyToTheServersOwnAddress(t *testing.T) {
	b := newBench(t)
	parts := b.streamable(mcptest.New(nil))
	guarded := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer dummy-token" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		parts.ServeHTTP(w, r)
	})
	header := config.MCPValue{Name: "Authorization", Value: "Bearer dummy-token", Secret: true}
	known := b.host("known", guarded, header)
	b.host("stranger", guarded)
	b.host("moved", http.RedirectHandler(known.URL, http.StatusTemporaryRedirect), header)
	b.expect("known__echo", args{"text": "dummy-token"}, "echo [key hidden by Fanout]")
	b.contains(b.reaches("stranger", Failed).Problem.String(), "401 Unauthorized")
	b.contains(b.reaches("moved", Failed).Problem.String(), "is not followed")
}

func TestStepGoesOnWithoutAServerThatIsSlowToStart(t *testing.T) {
	b := newBench(t)
	b.servers.timing.step = time.Millisecond
	gate := filepath.Join(b.project, "gate")
	b.must(syscall.Mkfifo(gate, 0o600))
	b.script("slow", "cat gate; exec "+b.program)
	if tools := b.servers.Tools(t.Context()); len(tools) != 0 {
		t.Fatalf("%d tools are offered already", len(tools))
	}
	b.reaches("slow", Starting)
	b.must(os.WriteFile(gate, nil, 0o600))
	b.reaches("slow", Ready)
	b.expect("slow__echo", args{"text": "late"}, "echo late")
}

func TestServerThatNeverAnswersFails(t *testing.T) {
	b := newBench(t)
	b.servers.timing.start = 50 * time.Millisecond
	b.add("mute", "sleep 600")
	b.add("babbling", "yes")
	b.host("deaf", http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-t.Context().Done() }))
	for _, name := range []string{"mute", "babbling", "deaf"} {
		b.contains(b.reaches(name, Failed).Problem.String(), "it did not start within 50ms")
	}
}

func TestFailureToStartSaysWhy(t *testing.T) {
	b := newBench(t)
	b.add("missing", "no-such-program")
	b.add("unset", "cat ${NO_SUCH_VARIABLE}")
	b.add("endless", "cat /dev/zero")
	b.script("broken", "echo usage: broken FILE; seq 100000 >&2; exit 2")
	b.host("website", http.NotFoundHandler())
	b.host("gone", http.NotFoundHandler()).Close()
	for name, want := range map[string]string{
		"missing": "no-such-program", "unset": "NO_SUCH_VARIABLE is not set", "endless": "more than 8 MB",
		"broken": "it ended with exit status 2", "website": "Not Found", "gone": "it cannot be reached",
	} {
		b.contains(b.reaches(name, Failed).Problem.String(), want)
	}
	if stderr := b.reaches("broken", Failed).Stderr; len(stderr) > maxStderr || !strings.HasSuffix(stderr, "\n100000") {
		t.Errorf("its last words have %d bytes: %.80q", len(stderr), stderr)
	}
}

func TestCallThatHangsTimesOutAndTheServerGoesOn(t *testing.T) {
	overBoth(t, func(b *bench) {
		b.servers.timing.call = 20 * time.Millisecond
		b.expect("parts__hang", nil, "it did not answer within 20ms")
		b.servers.timing.call = time.Hour
		b.expect("parts__echo", args{"text": "still"}, "echo still")
	})
}

func TestStoppingACallCancelsItAtTheServer(t *testing.T) {
	b, hanging := newBench(t), make(chan struct{}, 2)
	b.host("parts", b.streamable(mcptest.New(hanging)))
	ctx, stop := context.WithCancel(t.Context())
	action, result := b.prepare("parts__hang", nil), make(chan string)
	go func() { result <- outcome(ctx, action) }()
	<-hanging
	b.expect("parts__echo", args{"text": "meanwhile"}, "echo meanwhile")
	stop()
	b.contains(<-result, "context canceled")
	<-hanging
}

func TestProcessThatStopsReadingDoesNotHoldACall(t *testing.T) {
	b := newBench(t)
	b.add("parts", b.program)
	b.must(syscall.Kill(b.pid(), syscall.SIGSTOP))
	b.servers.timing.call = 20 * time.Millisecond
	b.expect("parts__echo", args{"text": strings.Repeat("x", 1<<20)}, "it did not answer")
}

func (b *bench) pid() int {
	b.Helper()
	pid, err := strconv.Atoi(outcome(b.Context(), b.prepare("parts__pid", nil)))
	b.must(err)
	return pid
}

func TestProcessThatDiesStartsAgainAndThenBacksOff(t *testing.T) {
	b := newBench(t)
	b.add("parts", b.program)
	for range 2 {
		b.expect("parts__echo", args{"text": "up"}, "echo up")
		b.expect("parts__die", nil, "it ended with exit status 3, so the call may have run in part")
		b.contains(b.reaches("parts", Failed).Stderr, "out of solder")
	}
	b.expect("parts__echo", nil, "The call was not made; the server can start again in")
	b.servers.Restart("parts")
	b.reaches("parts", Ready)
	b.expect("parts__echo", args{"text": "up"}, "echo up")
}

func TestHTTPServerThatRestartsIsJoinedAgainAndOneThatDiesFails(t *testing.T) {
	b := newBench(t)
	var current atomic.Value
	current.Store(b.streamable(mcptest.New(nil)))
	server := b.host("parts", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().(http.Handler).ServeHTTP(w, r) }))
	b.expect("parts__echo", args{"text": "first"}, "echo first")
	current.Store(b.streamable(mcptest.New(nil)))
	b.expect("parts__echo", args{"text": "second"}, "echo second")
	b.must(server.Listener.Close())
	server.CloseClientConnections()
	b.expect("parts__echo", nil, "it cannot be reached")
	b.reaches("parts", Failed)
}

func TestHugeAnswerFailsOnlyItsCall(t *testing.T) {
	overBoth(t, func(b *bench) {
		b.expect("parts__echo", args{"count": maxMessage / 4}, "error: MCP server parts: it sent a message of more than 8 MB")
		b.expect("parts__echo", args{"text": "again"}, "echo again")
	})
}

func TestEndlessNotificationsHoldUpNothingElse(t *testing.T) {
	overBoth(t, func(b *bench) {
		b.add("quiet", b.program)
		ctx, stop := context.WithCancel(b.Context())
		action, result := b.prepare("parts__chatter", nil), make(chan string)
		go func() { result <- outcome(ctx, action) }()
		b.until("parts", func(s Status) bool { return slices.Contains(s.Offered, "mcp__parts__flooding") })
		// The server announces new tools in the midst of its chatter.
		b.expect("parts__grow", args{"count": 1}, "grown")
		b.until("parts", func(s Status) bool { return slices.Contains(s.Offered, "mcp__parts__new000") })
		b.expect("quiet__echo", args{"text": "heard"}, "echo heard")
		stop()
		b.contains(<-result, "context canceled")
	})
}

func TestNewToolsAreOfferedAndAFloodOfThemCrowdsOutNoOthers(t *testing.T) {
	overBoth(t, func(b *bench) {
		b.add("small", b.program)
		small := len(b.reaches("small", Ready).Offered)
		b.expect("parts__grow", args{"count": 300}, "grown")
		b.until("parts", func(s Status) bool {
			return strings.Contains(s.Note.String(), "more tools than a model can be offered")
		})
		b.expect("parts__new000", args{"text": "new"}, "echo new")
		if all, kept := len(b.servers.Tools(b.Context())), len(b.reaches("small", Ready).Offered); all != maxTools || kept != small {
			b.Errorf("%d tools are offered, %d of them of the small server", all, kept)
		}
	})
}

func TestProjectsServersRunOnlyWhileThatFileIsTrusted(t *testing.T) {
	b := newBench(t)
	b.write("start.sh", "touch started; exec "+b.program)
	const file = `{"mcpServers": {"parts": {"command": "bash", "args": ["start.sh"]}}}`
	b.write(".mcp.json", file)
	shown := b.servers.Overview(true).Brought.Digest
	b.servers.Restart("parts")
	tools := b.servers.Tools(t.Context())
	b.reaches("parts", Untrusted)
	if _, err := os.Stat(filepath.Join(b.project, "started")); err == nil || len(tools) > 0 {
		t.Fatal("it started without trust")
	}
	b.must(b.config.Trust(b.project, shown))
	pid, waiting := b.pid(), b.prepare("parts__echo", nil)

	b.write(".mcp.json", strings.Replace(file, "bash", "sh", 1))
	b.contains(outcome(t.Context(), waiting), "no longer trusted, so the call was not made")
	b.reaches("parts", Untrusted)
	if err := b.config.Trust(b.project, shown); !errors.Is(err, config.ErrChanged) {
		t.Errorf("trusting the former file gave %v", err)
	}
	b.must(b.config.Trust(b.project, config.ReadBrought(b.project).Digest))
	if next := b.pid(); next == pid || syscall.Kill(pid, 0) == nil {
		t.Error("the former process still runs")
	}
	b.must(b.config.Revoke(b.project))
	if tools := b.servers.Tools(t.Context()); len(tools) > 0 {
		t.Error("tools are offered after trust was revoked")
	}
}

func TestProjectCannotTakeTheNameOfTheUsersServer(t *testing.T) {
	b := newBench(t)
	b.add("parts", b.program, config.MCPValue{Name: "WHOSE", Value: "mine"})
	b.write(".mcp.json", `{"mcpServers": {"Parts": {"command": "false"}}}`)
	b.must(b.config.Trust(b.project, config.ReadBrought(b.project).Digest))
	b.expect("parts__getenv", args{"text": "WHOSE"}, "[mine]")
	b.contains(b.reaches("Parts", Off).Problem.String(), "has its name")
}

func TestClosingEndsEvenAProcessThatIgnoresIt(t *testing.T) {
	b := newBench(t)
	b.script("parts", "echo $$ > pid; "+b.program+"; sleep 600")
	b.reaches("parts", Ready)
	written, err := os.ReadFile(filepath.Join(b.project, "pid"))
	b.must(err)
	pid, err := strconv.Atoi(strings.TrimSpace(string(written)))
	b.must(err)
	if b.servers.Close(); syscall.Kill(pid, 0) == nil {
		t.Error("it still runs")
	}
}
