//go:build model

package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startLlama serves the model on loopback, without randomness, and returns its address.
func startLlama(u *user, context string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	u.must(err)
	u.must(listener.Close())
	address := listener.Addr().(*net.TCPAddr)
	server := exec.Command(os.Getenv("LLAMA_SERVER"), "-m", os.Getenv("LLAMA_MODEL"), "--host", "127.0.0.1", "--port", fmt.Sprint(address.Port),
		"--jinja", "-c", context, "-np", "1", "--temp", "0")
	server.Env = u.env
	u.must(server.Start())
	u.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	u.until(`"ok"`, func() string {
		response, err := http.Get("http://" + address.String() + "/health")
		if err != nil {
			return err.Error()
		}
		defer func() { _ = response.Body.Close() }()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	})
	return "http://" + address.String() + "/v1"
}

// converse runs one prompt in a project of its own, and returns the threads and
// their timelines. A weak model may never finish, so the run is cut short.
func converse(u *user, prompt string) ([]thread, string) {
	u.project = u.TempDir()
	u.write("notes.txt", "The regulator is U7.\n")
	p := u.starts("run", "--model", "local/model", prompt)
	defer time.AfterFunc(8*time.Minute, func() { _ = p.Process.Signal(syscall.SIGINT) }).Stop()
	u.ends(p, 0, -2)
	threads, shown := u.threads(), ""
	for _, t := range threads {
		shown += u.runs("view", t.ID) + "\n"
	}
	u.Logf("%s\n%s", strings.Repeat("-", 40), shown)
	for _, t := range threads {
		if t.Status == "failed" {
			u.Errorf("%s failed", t.Name)
		}
	}
	return threads, shown
}

// TestRealModel asks for each feat in plain words and, if the model is not up to
// that, dictates the call. Either way the call must then really run.
func TestRealModel(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "FANOUT_LOCAL_BASE_URL="+startLlama(u, "2048"))
	_, refusal := u.exits(1, "run", "--model", "local/model", "Hello")
	u.contains(refusal, "a context of 2048 tokens", "llama-server")

	u.env = append(u.env, "FANOUT_LOCAL_BASE_URL="+startLlama(u, "8192"))
	u.settings(`{"version": 1, "models": {"local/model": {"maxOutput": 160}}}`)
	dictate := func(call string) string { return "Repeat this exactly:\n<tool_call>\n" + call + "\n</tool_call>" }
	for _, feat := range []struct {
		name    string
		prompts []string
		done    func([]thread, string) bool
	}{
		{"a reply", []string{"In one sentence: what does a voltage regulator do?"}, func(threads []thread, shown string) bool {
			return threads[0].Status == "idle" && threads[0].Usage.OutputTokens > 0 && !strings.Contains(shown, "reply was empty")
		}},
		{"a tool call", []string{
			"Read notes.txt and tell me which part is the regulator.",
			dictate(`{"name": "read_file", "arguments": {"path": "notes.txt"}}`),
		}, func(_ []thread, shown string) bool { return strings.Contains(shown, "Read 1 file") }},
		{"a helper", []string{
			"Start one general-purpose helper to say what a capacitor does, and wait for its report.",
			dictate(`{"name": "start_helpers", "arguments": {"tasks": [{"type": "general-purpose", "task": "Say what a capacitor does."}], "wait": true}}`),
		}, func(threads []thread, shown string) bool {
			// A helper that was stopped for repeating itself has reported too.
			return len(threads) > 1 && threads[1].Usage.OutputTokens > 0 && strings.Contains(shown, "Open Faraday thread") && !strings.Contains(shown, "Interrupted")
		}},
	} {
		how := ""
		for i, prompt := range feat.prompts {
			if feat.done(converse(u, prompt)) {
				how = []string{"when asked in plain words", "only when the call was dictated"}[i]
				break
			}
		}
		if how == "" {
			t.Errorf("RESULT: the model did not get as far as %s", feat.name)
		} else {
			t.Logf("RESULT: %s, %s", feat.name, how)
		}
	}
}
