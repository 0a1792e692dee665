package e2e

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fanout/app/internal/provider/mock"
)

// steerable is an agent whose two helpers each need an approval, and then hold on until they are written to.
func steerable(ctx context.Context, r mock.Request) mock.Reply {
	switch {
	case !isHelper(r) && stepOf(r) == 0:
		return startHelpers(true, "one", "two")
	case !isHelper(r):
		return mock.Reply{Text: "Heard: " + latest(r)}
	case stepOf(r) == 0:
		return call("shell", args{"command": "echo x >> count"})
	case strings.Contains(latest(r), "finish up"), strings.Contains(latest(r), "resumed"):
		return mock.Reply{Text: "Report: " + text(r.Messages[1:]...)}
	}
	<-ctx.Done()
	return mock.Reply{}
}

func TestCommandsSteerARunningApp(t *testing.T) {
	u := newUser(t)
	// A home whose path is too long for a socket.
	u.env = append(u.env, "FANOUT_HOME="+filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	u.connect(mock.Start(t, steerable))
	app, _ := u.serves()
	main := strings.TrimSpace(u.runs("new", "Check", "it"))
	u.reaches("working waiting waiting")

	// A script's run does not refuse what was already waiting for the user.
	run := u.starts("run", "--thread", main, "--", "-5 V too?")
	u.until("A message ended your wait", func() string { return u.runs("view", main) })
	u.contains(run.stderr.String(), "Faraday was already waiting for you")
	_, message := u.exits(2, "answer", "faraday", "allow", "but only once")
	u.contains(message, "allow takes no words")
	_, message = u.exits(2, "answer", main, "allow")
	u.contains(message, "2 requests are open", u.threads()[1].Requests[0].ID)
	u.contains(u.runs("answer", main, "--request", u.threads()[1].Requests[0].ID, "allow"), "run echo x >> count (Faraday): allow")
	u.runs("answer", "hopper", "deny", "not on this board")
	u.until("x", func() string { return u.read("count") })
	u.runs("stop", "faraday")
	u.runs("stop", "hopper")
	u.reaches("idle stopped stopped")
	u.ends(run, 0, 0)

	u.runs("inject", "Hopper", "finish up")
	u.runs("resume", "Faraday")
	u.reaches("idle finished finished")
	u.contains(u.runs("view", main), "Faraday was stopped", "Hopper finished", "not on this board")
	u.ends(app, syscall.SIGTERM, 0)
}

func TestKilledAppRepeatsNothingAndResumes(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, steerable))
	app, _ := u.serves("--mode", "bypassPermissions")
	main := strings.TrimSpace(u.runs("new", "Check it"))
	u.until("x\nx\n", func() string { return u.read("count") })
	u.ends(app, syscall.SIGKILL, -1)
	u.reaches("stopped stopped stopped")

	u.serves()
	u.runs("resume", main)
	u.reaches("idle finished finished")
	if count := u.read("count"); count != "x\nx\n" {
		t.Fatalf("the commands wrote %q", count)
	}
}

// post calls a route as the page at address would, with changes to its headers.
func (u *user) post(address, route, body string, headers ...string) (status int, response string) {
	u.Helper()
	page, err := url.Parse(address)
	u.must(err)
	request, err := http.NewRequest(http.MethodPost, "http://"+page.Host+"/api/"+route, strings.NewReader(body))
	u.must(err)
	request.Header.Set("Authorization", "Bearer "+page.Query().Get("token"))
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	answer, err := http.DefaultClient.Do(request)
	u.must(err)
	defer func() { _ = answer.Body.Close() }()
	data, err := io.ReadAll(answer.Body)
	u.must(err)
	return answer.StatusCode, string(data)
}

func TestServeAnswersOnlyItsOwnPage(t *testing.T) {
	u := newUser(t)
	_, address := u.serves()
	u.contains(address, "http://127.0.0.1:")
	for _, header := range [][]string{{"Authorization", ""}, {"Authorization", "Bearer x"}, {"Origin", "http://other.example"}, {"Host", "other.example"}} {
		if status, _ := u.post(address, "sync", "{}", header...); status != http.StatusForbidden {
			t.Errorf("with %q the status is %d", header, status)
		}
	}
	_, state := u.post(address, "sync", "{}")
	u.contains(state, `"name":"reviewer"`)
	page, err := http.Get(address)
	u.must(err)
	u.must(page.Body.Close())
	u.contains(page.Header.Get("Content-Security-Policy"), "default-src 'self'")
}

func TestLaterProcessesAttachToTheOwnerAndOutliveIt(t *testing.T) {
	owner := newUser(t)
	keyless := *owner
	owner.connect(mock.Start(t, func(context.Context, mock.Request) mock.Reply { return mock.Reply{Text: "Hello."} }))
	first, _ := owner.serves()
	keyless.contains(keyless.runs("run", "Under the owner's key"), "Hello.")
	_, address := keyless.serves()

	owner.ends(first, syscall.SIGINT, 0)
	_, state := keyless.post(address, "sync", "{}")
	keyless.contains(state, "Under the owner's key")
	_, message := keyless.exits(2, "new", "Now there is no key")
	keyless.contains(message, "No model is chosen")
}

func TestFinishedRunStaysForItsClients(t *testing.T) {
	u := newUser(t)
	asked, release := make(chan struct{}), make(chan struct{})
	u.connect(mock.Start(t, func(context.Context, mock.Request) mock.Reply {
		close(asked)
		<-release
		return mock.Reply{Text: "Done."}
	}))
	run := u.starts("run", "Go")
	<-asked
	client, _ := u.serves()
	close(release)
	u.until("Staying until they are done", run.stderr.String)
	u.ends(client, syscall.SIGTERM, 0)
	u.contains(u.ends(run, 0, 0), "Done.")
}

func TestOpeningAnotherProjectAsksWhileWorkIsRunning(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, steerable))
	_, address := u.serves()
	u.runs("new", "Check it")
	u.reaches("working waiting waiting")
	other := t.TempDir()
	_, refusal := u.post(address, "open", `{"dir":"`+other+`"}`)
	u.contains(refusal, `"code":"busy"`)
	u.post(address, "open", `{"dir":"`+other+`","force":true}`)
	u.reaches("stopped stopped stopped")
	_, state := u.post(address, "sync", "{}")
	u.contains(state, `"threads":[]`, `"recent":["`+other+`","`+u.project+`"]`)
}

func TestSetupCommandPreparesTheAgentsShell(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		if stepOf(r) == 0 {
			return call("shell", args{"command": "echo $IDF_PATH"})
		}
		return mock.Reply{Text: latest(r)}
	}))
	u.write("export.sh", "export IDF_PATH=/opt/esp-idf\n")
	_, address := u.serves()
	u.post(address, "setup", `{"command":". ./export.sh"}`)
	u.contains(u.runs("run", "--mode", "bypassPermissions", "Where?"), "/opt/esp-idf")
}
