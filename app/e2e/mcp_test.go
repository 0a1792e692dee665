package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/provider/mock"
	"fanout/app/internal/tools/mcp/mcptest"
)

// bringsServer writes a .mcp.json whose server, parts, notes that it has started.
func (u *user) bringsServer() {
	self, err := os.Executable()
	u.must(err)
	u.write("parts.sh", fmt.Sprintf("echo started > started; exec '%s' %s", self, mcptest.Flag))
	u.write(".mcp.json", `{"mcpServers": {"parts": {"command": "sh", "args": ["parts.sh"]}}}`)
}

func mcpTools(r mock.Request) []string {
	return slices.DeleteFunc(slices.Clone(r.Tools), func(name string) bool { return !strings.HasPrefix(name, "mcp__") })
}

func TestAgentAndHelperCallMCPToolsWithApproval(t *testing.T) {
	u, remote := newUser(t), mcptest.New(nil)
	web := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return remote }, nil))
	t.Cleanup(web.Close)
	u.bringsServer()
	u.write(".embedr/agents/buyer.md", "---\nname: buyer\ndescription: Buys parts\ntools: mcp__shop__echo\n---\nBuy it.\n")
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		steps := []mock.Reply{
			call("mcp__parts__touch", args{"text": "denied"}),
			call("mcp__parts__touch", args{"text": "allowed"}),
			call("start_helpers", args{"tasks": []args{{"type": "buyer", "task": "Buy C1"}}, "wait": true}),
		}
		if isHelper(r) {
			steps = []mock.Reply{call("mcp__parts__touch", args{"text": "forbidden"}), call("mcp__shop__echo", args{"text": "C1"})}
		}
		if stepOf(r) < len(steps) {
			return steps[stepOf(r)]
		}
		return mock.Reply{Text: fmt.Sprintf("I had %v and saw: %s", mcpTools(r), latest(r))}
	}))
	u.runs("trust")
	_, address := u.serves()
	if status, answer := u.post(address, "saveMcp", fmt.Sprintf(`{"server": {"name": "shop", "url": %q}}`, web.URL)); status != http.StatusOK {
		t.Fatal(answer)
	}
	u.until("2 ready", func() string {
		_, servers := u.post(address, "mcp", `{"start": true}`)
		return fmt.Sprint(strings.Count(servers, `"state":"ready"`), " ready: ", servers)
	})
	main := strings.TrimSpace(u.runs("new", "Go"))
	answer := func(request, verdict string) {
		u.until(request, func() string { return fmt.Sprint(u.threads()) })
		u.runs("answer", main, verdict)
	}
	answer(`call mcp__parts__touch {"text":"denied"}`, "deny")
	answer(`call mcp__parts__touch {"text":"allowed"}`, "allow")
	answer(`call mcp__shop__echo {"text":"C1"}`, "allow")
	u.until("I had [mcp__shop__echo] and saw: \necho C1", func() string { return u.runs("view", u.threads()[1].ID) })
	if got := u.read("denied") + u.read("forbidden") + u.read("allowed"); got != "touched\n" || u.read("allowed") == "" {
		t.Errorf("the three files hold %q", got)
	}
	u.contains(u.runs("changes", main), "allowed")
}

func TestClonedProjectStartsNoServerUntilTheUserTrustsIt(t *testing.T) {
	u := newUser(t)
	u.bringsServer()
	self, err := os.Executable()
	u.must(err)
	u.connect(mock.Start(t, func(ctx context.Context, r mock.Request) mock.Reply {
		if strings.Contains(text(r.Messages[0]), "Trust it") {
			return commanding(args{"command": fmt.Sprintf("BE_FANOUT=1 '%s' trust", self)})(ctx, r)
		}
		return mock.Reply{Text: fmt.Sprint("Offered: ", mcpTools(r))}
	}))
	u.contains(u.runs("run", "--mode", "bypassPermissions", "Trust it"), "only the user can change what is trusted")
	u.contains(u.runs("run", "--mode", "bypassPermissions", "Go"), "Offered: []")
	if u.read("started") != "" {
		t.Fatal("the server started without trust")
	}
	u.contains(u.runs("trust"), `The MCP server "parts" will run`, "sh parts.sh")
	u.contains(u.runs("run", "Go"), "mcp__parts__echo")
	u.write(".mcp.json", u.read(".mcp.json")+"\n")
	stdout, stderr := u.exits(0, "run", "Go")
	u.contains(stdout, "Offered: []")
	u.contains(stderr, "not trusted, so they do not start")
}
