// Package e2e tests the whole program from outside: real processes, an empty
// environment, and a provider on loopback.
package e2e

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"fanout/app"
	"fanout/app/internal/provider/mock"
	"fanout/app/internal/tools/mcp/mcptest"
	"fanout/helpers/llm"
)

// TestMain lets the test binary stand in for fanout, so that the race detector
// watches the program too.
func TestMain(m *testing.M) {
	mcptest.Main()
	if os.Getenv("BE_FANOUT") != "" {
		os.Exit(app.Main(fstest.MapFS{"index.html": {Data: []byte("<title>Fanout</title>")}}))
	}
	os.Exit(m.Run())
}

var binary = flag.String("binary", "", "the absolute path of a built fanout, to test in place of the stand-in")

// user is a person with a home, a project and some variables.
type user struct {
	testing.TB
	project string
	env     []string
}

func newUser(t testing.TB) *user {
	home := t.TempDir()
	return &user{TB: t, project: t.TempDir(), env: []string{
		"HOME=" + home, "FANOUT_HOME=" + filepath.Join(home, "fanout"), "FANOUT_KEYRING=off", "JLCSEARCH_BASE_URL=off",
		"FANOUT_LOCAL_SERVERS=off", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "GORACE=atexit_sleep_ms=0",
	}}
}

// connect gives the user all three providers, played by one script.
func (u *user) connect(server *mock.Server) {
	u.env = append(u.env, "FANOUT_MODEL=anthropic/claude-sonnet-4-5",
		"ANTHROPIC_API_KEY="+mock.Key, "ANTHROPIC_BASE_URL="+server.URL,
		"OPENAI_API_KEY="+mock.Key, "OPENAI_BASE_URL="+server.URL+"/v1", "FANOUT_LOCAL_BASE_URL="+server.URL+"/v1")
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) write(path, content string) {
	full := filepath.Join(u.project, path)
	u.must(os.MkdirAll(filepath.Dir(full), 0o755))
	u.must(os.WriteFile(full, []byte(content), 0o644))
}

func (u *user) settings(content string) {
	u.must(os.MkdirAll(filepath.Join(u.home(), "fanout"), 0o700))
	u.must(os.WriteFile(filepath.Join(u.home(), "fanout", "settings.json"), []byte(content), 0o600))
}

func (u *user) read(path string) string {
	data, _ := os.ReadFile(filepath.Join(u.project, path))
	return string(data)
}

func (u *user) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	u.must(err)
	command := exec.Command(cmp.Or(*binary, self), args...)
	command.Dir, command.Env = u.project, append(slices.Clone(u.env), "BE_FANOUT=1")
	return command
}

// exits runs fanout, checks its exit status and returns what it printed.
func (u *user) exits(status int, args ...string) (stdout, stderr string) {
	u.Helper()
	var out, errs bytes.Buffer
	command := u.command(args...)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); command.ProcessState.ExitCode() != status {
		u.Fatalf("fanout %q: %v, want status %d\n%s%s", args, err, status, &out, &errs)
	}
	return out.String(), errs.String()
}

func (u *user) runs(args ...string) string {
	u.Helper()
	stdout, _ := u.exits(0, args...)
	return stdout
}

// process is a fanout that runs while the test goes on.
type process struct {
	*exec.Cmd
	stdout *bufio.Reader
	stderr transcript
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

func (u *user) starts(args ...string) *process { return u.launch(u.command(args...)) }

func (u *user) launch(command *exec.Cmd) *process {
	p := &process{Cmd: command}
	stdout, err := p.StdoutPipe()
	u.must(err)
	p.stdout, p.Stderr = bufio.NewReader(stdout), &p.stderr
	u.must(p.Start())
	u.Cleanup(func() {
		if p.ProcessState == nil {
			u.ends(p, syscall.SIGTERM, -2)
		}
	})
	return p
}

// ends sends a signal, unless it is 0, waits for the process and returns the
// rest of its output. The status is -1 for a kill, and -2 for any but a race.
func (u *user) ends(p *process, signal syscall.Signal, status int) string {
	u.Helper()
	// Windows has no signal but a kill.
	if signal != 0 && p.Process.Signal(signal) != nil {
		_ = p.Process.Kill()
	}
	rest, _ := io.ReadAll(p.stdout)
	_ = p.Wait()
	if got := p.ProcessState.ExitCode(); got != status && status != -2 || strings.Contains(p.stderr.String(), "DATA RACE") {
		u.Errorf("fanout %q ended with %d, want %d\n%s", p.Args[1:], got, status, &p.stderr)
	}
	return string(rest)
}

// serves starts `fanout serve` and returns it with its URL.
func (u *user) serves(args ...string) (*process, string) {
	u.Helper()
	p := u.starts(append([]string{"serve"}, args...)...)
	url, err := p.stdout.ReadString('\n')
	if err != nil {
		u.Fatalf("serve printed no URL: %s", &p.stderr)
	}
	return p, strings.TrimSpace(url)
}

type thread struct {
	ID, Name, Status, Model string
	Parent, Type            *string
	Requests                []struct{ ID, Summary string }
	Usage                   struct {
		InputTokens, OutputTokens int
		CostUSD                   *float64
	}
}

func (u *user) threads() []thread {
	u.Helper()
	var listed struct{ Threads []thread }
	u.must(json.Unmarshal([]byte(u.runs("threads", "--json")), &listed))
	return listed.Threads
}

// until polls, since another process offers nothing to wait on.
func (u *user) until(want string, get func() string) {
	u.Helper()
	for deadline := time.After(6 * time.Minute); ; {
		asked := time.Now()
		got := get()
		if strings.Contains(got, want) {
			return
		}
		// Asking often starts a program, which must not take a core from the one that is waited for.
		pause := min(max(50*time.Millisecond, 2*time.Since(asked)), time.Second)
		select {
		case <-deadline:
			u.Fatalf("never saw %q in:\n%s", want, got)
		case <-time.After(pause):
		}
	}
}

// reaches waits until the threads, oldest first, have these statuses.
func (u *user) reaches(statuses string) {
	u.Helper()
	u.until("["+statuses+"]", func() string {
		var got []string
		for _, t := range u.threads() {
			got = append(got, t.Status)
		}
		return "[" + strings.Join(got, " ") + "]"
	})
}

func (u *user) contains(got string, wanted ...string) {
	u.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			u.Fatalf("missing %q in:\n%s", want, got)
		}
	}
}

type args = map[string]any

func call(name string, arguments args) mock.Reply {
	return mock.Reply{Calls: []mock.Call{{Name: name, Args: arguments}}}
}

func startHelpers(wait bool, tasks ...string) mock.Reply {
	var list []args
	for _, task := range tasks {
		list = append(list, args{"type": "general-purpose", "task": task})
	}
	return call("start_helpers", args{"tasks": list, "wait": wait})
}

func text(messages ...llm.Message) string {
	var out []string
	for _, message := range messages {
		for _, part := range message.Parts {
			if out = append(out, part.Text); part.Result != nil {
				out = append(out, part.Result.Text)
			}
		}
	}
	return strings.Join(out, "\n")
}

func latest(request mock.Request) string { return text(request.Messages[len(request.Messages)-1]) }
func stepOf(request mock.Request) int    { return len(request.Messages) / 2 }
func isHelper(request mock.Request) bool { return !slices.Contains(request.Tools, "start_helpers") }
