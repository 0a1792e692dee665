//go:build linux || darwin

package mcp

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"fanout/app/internal/config"
	"fanout/app/internal/tools/mcp/mcptest"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

func TestMain(m *testing.M) {
	mcptest.Main()
	goleak.VerifyTestMain(m)
}

type args = map[string]any

// bench is a project with settings of its own. No limit of time passes unless a test shortens it.
type bench struct {
	*testing.T
	servers *Servers
	config  *config.Store
	project string
	changed chan struct{}
	// program is the command line of the test server.
	program string
}

func newBench(t *testing.T) *bench {
	home := t.TempDir()
	b := &bench{T: t, project: t.TempDir(), changed: make(chan struct{}, 1)}
	self, err := os.Executable()
	b.must(err)
	b.program = "'" + self + "' " + mcptest.Flag
	variables := map[string]string{"FANOUT_HOME": home, "FANOUT_KEYRING": "off", "PARTS_TOKEN": "dummy-parts-token"}
	getenv := func(name string) string { return variables[name] }
	b.config = config.Open(config.FindDirs(getenv), getenv)
	commands := shell.New(shell.Options{Project: b.project, Hide: []string{"DUMMY_KEY"}, Environ: []string{
		"HOME=" + home, "PATH=/usr/bin:/bin", "SHELL=/bin/bash", "DUMMY_KEY=dummy", "GORACE=atexit_sleep_ms=0",
	}})
	t.Cleanup(commands.Close)
	b.servers = New(Options{Project: b.project, Config: b.config, Shell: commands, Changed: func() {
		select {
		case b.changed <- struct{}{}:
		default:
		}
	}})
	b.servers.timing = timing{step: time.Hour, start: time.Hour, call: time.Hour, backOff: time.Hour, steady: time.Hour, relist: time.Millisecond, watch: time.Hour}
	t.Cleanup(b.servers.Close)
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) contains(got, want string) {
	b.Helper()
	if !strings.Contains(got, want) {
		b.Fatalf("missing %q in %.500q", want, got)
	}
}

func (b *bench) write(name, content string) {
	b.Helper()
	b.must(os.WriteFile(filepath.Join(b.project, name), []byte(content), 0o600))
}

func (b *bench) add(name, command string, values ...config.MCPValue) {
	b.Helper()
	b.must(b.config.SaveMCP(name, config.MCPServer{Name: name, Command: command, Values: values}))
}

// script adds a server that is a shell script.
func (b *bench) script(name, script string) {
	b.write(name+".sh", script)
	b.add(name, "bash "+name+".sh")
}

// host adds a server on loopback.
func (b *bench) host(name string, handler http.Handler, headers ...config.MCPValue) *httptest.Server {
	server := httptest.NewServer(handler)
	b.Cleanup(func() {
		b.servers.Close()
		server.Close()
	})
	b.must(b.config.SaveMCP(name, config.MCPServer{Name: name, URL: server.URL, Values: headers}))
	return server
}

func (b *bench) streamable(server *sdk.Server) http.Handler {
	b.Cleanup(func() {
		for session := range server.Sessions() {
			_ = session.Close()
		}
	})
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

// overBoth runs a test with the server "parts" as a process, and then on loopback.
func overBoth(t *testing.T, test func(*bench)) {
	t.Run("stdio", func(t *testing.T) {
		b := newBench(t)
		b.add("parts", b.program)
		test(b)
	})
	t.Run("http", func(t *testing.T) {
		b := newBench(t)
		b.host("parts", b.streamable(mcptest.New(nil)))
		test(b)
	})
}

// until follows a server as Settings does: it looks again only when told of a change.
func (b *bench) until(name string, reached func(Status) bool) Status {
	b.Helper()
	for deadline := time.After(time.Minute); ; {
		servers := b.servers.Overview(true).Servers
		if i := slices.IndexFunc(servers, func(s Status) bool { return s.Name == name && reached(s) }); i >= 0 {
			return servers[i]
		}
		select {
		case <-b.changed:
		case <-deadline:
			b.Fatalf("%s stays as it is in %+v", name, servers)
		}
	}
}

func (b *bench) reaches(name string, state State) Status {
	b.Helper()
	return b.until(name, func(s Status) bool { return s.State == state })
}

func (b *bench) prepare(name string, arguments args) tool.Action {
	b.Helper()
	tools := b.servers.Tools(b.Context())
	i := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "mcp__"+name })
	if i < 0 {
		b.Fatalf("%s is not offered: %+v", name, b.servers.Overview(false).Servers)
	}
	raw, _ := json.Marshal(arguments)
	action, err := tools[i].Prepare(b.Context(), tool.Env{}, raw)
	b.must(err)
	return action
}

// outcome returns the text of a call's result, or of its error.
func outcome(ctx context.Context, action tool.Action) string {
	result, err := action.Run(ctx)
	if err != nil {
		return "error: " + err.Error()
	}
	return result.Text
}

func (b *bench) expect(name string, arguments args, want string) {
	b.Helper()
	b.contains(outcome(b.Context(), b.prepare(name, arguments)), want)
}
