package e2e

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/provider/mock"
)

const (
	revisionSpec = ".embedr/specs/rev-b.md"
	twinType     = "---\nname: twin\ndescription: Thinks it over again.\nmode: fork\n---\nSay what you would do otherwise.\n"
	// These zones are 26 hours apart, so their dates always differ.
	today, tomorrow = "TZ=Etc/GMT+12", "TZ=Etc/GMT-14"
)

// revising is a model that thinks before every reply, as current Claude models do.
func revising(_ context.Context, r mock.Request) mock.Reply {
	reply := mock.Reply{Text: "Noted."}
	switch heard := latest(r); {
	case isHelper(r) && strings.Contains(heard, "<task"):
		reply = call("glob", args{"pattern": "*.md"})
	case isHelper(r):
		reply.Text = "I would change nothing."
	case strings.Contains(heard, "Plan revision B"):
		reply = call("write_file", args{"path": revisionSpec, "content": "# Revision B\n\nList the changes in REV-B.md.\n"})
	case strings.Contains(heard, "Implement"):
		reply = call("write_file", args{"path": "REV-B.md", "content": "A larger regulator.\n"})
	case strings.Contains(heard, "two opinions"):
		reply = call("start_helpers", args{"wait": true, "tasks": []args{{"type": "reviewer", "task": "Review it"}, {"type": "twin", "task": "Think again"}}})
	case strings.Contains(heard, "<report"):
		reply.Text = "Both have reported."
	case strings.Contains(heard, "Still there?"):
		reply.Text = "Still here."
	}
	reply.Reasoning = "Let me see."
	return reply
}

// inherits gives the project the log in testdata/format-1, which the first release wrote against this model.
// Its thread, "Hello", has signed reasoning, and a fork helper that was refused for it.
func (u *user) inherits() {
	u.runs("run", "Make the data folder")
	logs, err := filepath.Glob(filepath.Join(u.home(), "fanout", "data", "projects", "*", "log.sqlite"))
	u.must(err)
	stored, err := os.ReadFile("testdata/format-1/log.sqlite")
	u.must(err)
	u.must(os.WriteFile(logs[0], stored, 0o600))
}

// keptItsPrefix checks what the main agent was sent from a request on.
func (u *user) keptItsPrefix(server *mock.Server, from int) {
	u.Helper()
	if refusals := server.Refusals(); len(refusals) > 0 {
		u.Fatalf("the provider refused: %v", refusals)
	}
	sent := slices.DeleteFunc(server.Requests()[from:], isHelper)
	first, last := sent[0], sent[len(sent)-1]
	if thoughts := strings.Count(text(last.Messages...), "Let me see."); first.System != last.System || thoughts != len(sent)-1 {
		u.Errorf("%d of %d thoughts came back, under the prompt\n%s\nwhich began as\n%s", thoughts, len(sent)-1, last.System, first.System)
	}
	u.contains(text(last.Messages...), "Plan mode is over", "implements "+revisionSpec, "Use 0402", "- twin: Thinks it over", "Date: ",
		"status=\"finished\">\nI would change nothing.")
}

func TestAThreadGoesOnWhateverChangesAroundIt(t *testing.T) {
	for _, name := range []string{"new", "from the first release"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			server := mock.Start(t, revising)
			u.connect(server)
			u.env = append(u.env, "FANOUT_MODEL=anthropic/claude-sonnet-5-5", today)
			plan := []string{"run", "--mode", "plan", "Plan revision B"}
			if name != "new" {
				u.inherits()
				plan = append(plan, "--thread", u.threads()[0].ID)
			}
			from := len(server.Requests())
			u.runs(plan...)
			id := u.threads()[0].ID
			u.runs("run", "--thread", id, "--mode", "acceptEdits", "--spec", revisionSpec, "Implement it")
			u.contains(u.read("REV-B.md"), "regulator")
			u.write("AGENTS.md", "Use 0402 parts.\n")
			u.write(".embedr/agents/twin.md", twinType)
			u.env = append(u.env, tomorrow)
			u.contains(u.runs("run", "--thread", id, "Get two opinions"), "Both have reported.")
			u.contains(u.runs("run", "--thread", id, "Still there?"), "Still here.")
			u.keptItsPrefix(server, from)
		})
	}
}
