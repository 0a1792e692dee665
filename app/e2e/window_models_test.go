//go:build window && linux

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"fanout/app/internal/provider/mock"
)

func TestWindowKeepsAThreadGoingWhateverChangesAroundIt(t *testing.T) {
	for name, title := range map[string]string{"new": "Plan revision B", "inherited": "Hello"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.project = filepath.Join(u.project, "fdcanusb")
			u.must(os.CopyFS(u.project, os.DirFS(sample(t, "../../faults/boards/fdcanusb"))))
			server := mock.Start(t, revising)
			server.SetModels("claude-opus-5-5", "claude-sonnet-5-5")
			u.env = append(u.env, "ANTHROPIC_API_KEY="+mock.Key, "ANTHROPIC_BASE_URL="+server.URL, today)
			if name == "inherited" {
				u.inherits()
			}
			from := len(server.Requests())
			w := u.opens(u.project)
			if name == "inherited" {
				w.Click("button", title)
				w.WaitText("Both have reported.")
			}
			w.Click("button.choice", "Ask first")
			w.Click("[role=menuitemradio]", "writes specs only")
			w.WaitFor(`document.querySelector("[data-value=plan]")`)
			say(w, "Plan revision B")
			w.Click("button", "Implement")
			w.Click("button.primary", "Allow")
			u.until("regulator", func() string { return u.read("REV-B.md") })
			u.until("idle", func() string { return u.threads()[0].Status })
			u.write("AGENTS.md", "Use 0402 parts.\n")
			u.write(".embedr/agents/twin.md", twinType)
			w.Close()

			u.env = append(u.env, tomorrow)
			w = u.opens(u.project)
			w.Click("button", title)
			say(w, "Get two opinions")
			earlier := map[string]string{"inherited": "finished failed "}[name]
			u.reaches("idle " + earlier + "finished finished")
			w.Close()

			w = u.opens(u.project)
			w.Click("button", title)
			say(w, "Still there?")
			w.WaitText("Still here.")
			u.photograph(w, "goes-on-"+name)
			w.Close()
			u.keptItsPrefix(server, from)
		})
	}
}

func TestWindowSaysThatAContextIsTooSmallBeforeTheFirstMessage(t *testing.T) {
	u := newUser(t)
	server := mock.Start(t, revising)
	server.Play(mock.Ollama, 4096)
	u.env = append(u.env, "FANOUT_LOCAL_BASE_URL="+server.URL+"/v1", "FANOUT_MODEL=local/qwen3:8b")
	w := u.opens(u.project)
	w.Click("textarea", "")
	w.Type("Check")
	w.WaitText("OLLAMA_CONTEXT_LENGTH")
	u.photograph(w, "small-context")
	w.Close()
	if len(u.threads())+len(server.Requests()) > 0 {
		t.Fatal("something was sent")
	}
}
