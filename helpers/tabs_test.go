package helpers_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"fanout/helpers"
	"fanout/helpers/tool"
)

// caller is a program that uses command files, as agent-1.
type caller struct {
	*world
	runtime string
	most    tool.Mode
}

type reply struct {
	OK, Duplicate                                     bool
	Action, Error, Message, PermissionMode            string
	AgentID, SessionID, Layer, StatusFile, Transcript string
}

// withFiles runs a story with one idle thread. There are no file events, so each command is found by polling.
func withFiles(t *testing.T, mode tool.Mode, tell func(c *caller)) {
	t.Helper()
	story(t, func(w *world) {
		c := &caller{world: w, runtime: filepath.Join(w.TempDir(), "runtime"), most: tool.ModeAcceptEdits}
		c.serve()
		w.begin(mode, "")
		tell(c)
	})
}

func (c *caller) serve() {
	c.must(c.Serve(helpers.CommandFiles{Dir: c.runtime, PollOnly: true, MostMode: func() tool.Mode { return c.most }}))
}

func (c *caller) path(parts ...string) string {
	return filepath.Join(append([]string{c.runtime, "agent-commands"}, parts...)...)
}

func (c *caller) dropText(id, text string) {
	c.must(os.WriteFile(c.path(".tmp-"+id), []byte(text), 0o600))
	c.must(os.Chtimes(c.path(".tmp-"+id), time.Now(), time.Now()))
	c.must(os.Rename(c.path(".tmp-"+id), c.path("cmd-10500-"+id+".json")))
}

func (c *caller) drop(id string, fields args) {
	command := args{"id": id, "from": "agent-1"}
	for name, value := range fields {
		command[name] = value
	}
	data, _ := json.Marshal(command)
	c.dropText(id, string(data))
}

// collect waits a second at most for an answer, and deletes it.
func (c *caller) collect(id string) (got reply) {
	c.Helper()
	for range 100 {
		if data, err := os.ReadFile(c.path("responses", id+".json")); err == nil {
			c.must(json.Unmarshal(data, &got))
			c.must(os.Remove(c.path("responses", id+".json")))
			return got
		}
		c.passes(10 * time.Millisecond)
	}
	c.Fatal("no answer came")
	return got
}

func (c *caller) asks(fields args) reply {
	c.Helper()
	id := uuid.NewString()
	c.drop(id, fields)
	return c.collect(id)
}

func (c *caller) gets(word string, fields args) reply {
	c.Helper()
	got := c.asks(fields)
	if got.Error != word || got.OK != (word == "") || word != "" && got.Message == "" {
		c.Fatalf("%v got %+v, want the error %q", fields, got, word)
	}
	return got
}

func (c *caller) spawns() reply {
	c.Helper()
	return c.gets("", args{"action": "spawnTab", "prompt": "Count the pins"})
}

func (c *caller) file(path string) string {
	c.Helper()
	data, err := os.ReadFile(path)
	c.must(err)
	return string(data)
}

func (c *caller) reads(tab reply, want string) {
	c.Helper()
	if got := c.file(tab.StatusFile); got != want {
		c.Fatalf("the status is %q, want %q", got, want)
	}
}

func (c *caller) manifest() string { return c.file(filepath.Join(c.runtime, "tabs-10500.json")) }

func TestTabIsSpawnedPromptedAndClosed(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		c.contains(c.manifest(), `"port":10500`, `"agentId":"agent-1"`, `"parent":null`)
		tab := c.gets("", args{"action": "spawnTab", "prompt": "Count the pins", "name": "builder-1"})
		if tab.AgentID != "agent-2" || tab.Layer != "s-"+tab.SessionID[:8] || c.id(tab.Layer) != tab.SessionID || c.id("agent-2") != tab.SessionID {
			t.Fatalf("got %+v", tab)
		}
		c.says("builder-1", "There are <48>.")
		c.passes(3400 * time.Millisecond)
		c.reads(tab, "busy")
		c.contains(c.manifest(), `"parent":"agent-1","name":"builder-1","runs":1,"outcome":"finished"`)
		c.passes(250 * time.Millisecond)
		c.reads(tab, "idle")
		c.contains(c.file(tab.Transcript), `"Count the pins"`, "\n"+`{"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"There are <48>."}]}}`+"\n")
		c.shows("main", "builder-1 started working", "builder-1 finished", "There are <48>.")
		c.statuses("idle finished")

		c.gets("", args{"action": "sendPrompt", "target": "agent-2", "text": "Now build"})
		c.calls("builder-1", run("make"))
		c.reads(tab, "busy")
		c.passes(4 * time.Second)
		c.reads(tab, "waiting")
		c.gets("", args{"action": "closeTab", "target": "agent-2"})
		c.reads(tab, "idle")
		c.lacks(c.manifest(), "agent-2")
		c.shows("agent-2", "There are <48>.", "Its tab was closed.")
		c.statuses("idle stopped")

		c.send("main", "Hello")
		c.contains(c.step("main").System, "agent-1", "10500", c.path(), "tabs-10500.json")
	})
}

func TestBusyIsHeldForACallerThatNeverDeletesItsAnswer(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		id, tab := uuid.NewString(), reply{StatusFile: filepath.Join(c.runtime, "status", "10500-agent-2")}
		c.drop(id, args{"action": "spawnTab", "prompt": "Go"})
		c.passes(time.Second)
		c.says("agent-2", "Done")
		c.passes(28900 * time.Millisecond)
		c.reads(tab, "busy")
		c.passes(time.Second)
		c.reads(tab, "idle")

		old := time.Now().Add(-59 * time.Minute)
		c.must(os.Chtimes(c.path("responses", id+".json"), old, old))
		c.passes(3 * time.Minute)
		if left, _ := os.ReadDir(c.path("responses")); len(left) > 0 {
			t.Fatal("an answer outlasted its hour")
		}
	})
}

func TestResentFirstPromptIsNotRunAgain(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		tab, again := c.spawns(), args{"action": "sendPrompt", "target": "agent-2", "text": "Count the pins"}
		c.says("agent-2", "48")
		c.passes(time.Minute)
		if !c.gets("", again).Duplicate {
			t.Fatal("the repeat was not marked")
		}
		c.reads(tab, "busy")
		c.statuses("idle finished")
		c.passes(time.Minute)
		if c.gets("", again).Duplicate {
			t.Fatal("a late repeat was taken for insurance")
		}
		c.statuses("idle working")
	})
}

func TestEachFailureHasItsWord(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		c.spawns()
		c.begin(tool.ModeDefault, "")
		for _, fields := range []args{
			{"action": "spawnTab", "prompt": "Go", "id": uuid.NewString()},
			{"action": "spawnTab", "prompt": "Go", "from": "agent-99"},
			{"action": "spawnTab", "prompt": "Go", "from": "agent-2"},
			{"action": "spawnTab", "prompt": "Go", "permissionMode": "root"},
			{"action": "spawnTab", "prompt": " \n"},
			{"action": "spawnTab", "prompt": 5},
			{"action": "spawnTab", "prompt": strings.Repeat("x", 1<<20)},
			{"action": "sendPrompt", "target": "agent-2", "text": ""},
			{"action": "dance"},
		} {
			c.gets("invalid-request", fields)
		}
		id := uuid.NewString()
		c.dropText(id, "not JSON")
		if got := c.collect(id); got.Action != "unknown" || got.Error != "invalid-request" {
			t.Fatalf("got %+v", got)
		}
		c.gets("not-your-child", args{"action": "closeTab", "target": "agent-2", "from": "agent-3"})
		c.gets("not-your-child", args{"action": "sendPrompt", "target": "agent-77", "text": "Hi"})
		c.gets("unsupported-cli", args{"action": "spawnTab", "prompt": "Go", "cli": "codex"})
		c.gets("", args{"action": "closeTab", "target": "agent-2"})
		c.gets("target-not-running", args{"action": "sendPrompt", "target": "agent-2", "text": "Hi"})
		c.statuses("idle stopped idle")
	})
}

func TestEightPlacesCountParentsButNotIdleChats(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		var last reply
		for range 6 {
			last = c.spawns()
		}
		c.statuses("idle working working working working queued queued")
		c.passes(5 * time.Second)
		c.reads(last, "busy")
		for range 10 {
			c.begin(tool.ModeDefault, "")
		}
		c.gets("tab-limit-reached", args{"action": "spawnTab", "prompt": "Go", "from": "agent-8"})
		c.spawns()
		c.gets("tab-limit-reached", args{"action": "spawnTab", "prompt": "Go"})
		c.gets("", args{"action": "closeTab", "target": last.AgentID})
		c.spawns()
	})
}

func TestTabGetsNoMorePermissionThanAllowed(t *testing.T) {
	withFiles(t, tool.ModeAuto, func(c *caller) {
		for i, test := range []struct{ most, asked, want tool.Mode }{
			{tool.ModeAcceptEdits, "", tool.ModeAcceptEdits},
			{tool.ModeAcceptEdits, tool.ModeBypass, tool.ModeAcceptEdits},
			{tool.ModeAcceptEdits, tool.ModePlan, tool.ModePlan},
			{tool.ModeBypass, tool.ModeBypass, tool.ModeAuto},
		} {
			c.most = test.most
			got := c.gets("", args{"action": "spawnTab", "prompt": fmt.Sprint("Job ", i), "permissionMode": test.asked})
			lowered := test.asked != "" && test.asked != test.want
			if c.thread(got.AgentID).Mode != test.want || got.PermissionMode != string(test.want) || strings.Contains(got.Message, "lowered") != lowered {
				t.Fatalf("%+v got %+v", test, got)
			}
		}
		id := uuid.NewString()
		for _, again := range []bool{false, true} {
			c.dropText(id, `{"id":"`+id+`","from":"agent-1","action":"spawnTab","prompt":"Go"}`)
			if got := c.collect(id); got.Duplicate != again || got.PermissionMode != string(tool.ModeAuto) {
				t.Fatalf("got %+v", got)
			}
		}
	})
}

func TestHalfWrittenFileIsGivenTime(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		id, never := strings.ToUpper(uuid.NewString()), uuid.NewString()
		whole := `{"id":"` + strings.ToLower(id) + `","from":"agent-1","action":"spawnTab","prompt":"Go"}`
		c.must(os.WriteFile(c.path(".tmp-"+never), []byte(whole), 0o600))
		c.dropText(id, whole[:40])
		c.dropText(never, whole[:40])
		c.passes(1500 * time.Millisecond)
		c.dropText(id, "\ufeff"+whole+"\r\n")
		if first, second := c.collect(id), c.collect(never); !first.OK || second.Error != "invalid-request" {
			t.Fatalf("got %+v and %+v", first, second)
		}
		c.statuses("idle working")
	})
}

func TestCommandRunsOnceWhateverHappens(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		spawn, send, left := uuid.NewString(), uuid.NewString(), uuid.NewString()
		repeat := func() (got reply) {
			c.drop(spawn, args{"action": "spawnTab", "prompt": "Go"})
			got = c.collect(spawn)
			c.drop(send, args{"action": "sendPrompt", "target": "agent-2", "text": "And more"})
			if !c.collect(send).OK || got.AgentID != "agent-2" || strings.Count(c.screen("agent-2"), "And more") != 1 {
				t.Fatalf("got %+v:\n%s", got, c.screen("agent-2"))
			}
			return got
		}
		repeat()
		repeat()
		c.crash()
		if _, err := os.Stat(filepath.Join(c.runtime, "tabs-10500.json")); err == nil {
			t.Fatal("the manifest outlasted its app")
		}
		c.drop(left, args{"action": "spawnTab", "prompt": "Late"})
		c.serve()
		if got := c.collect(left); got.Error != "invalid-request" || got.Action != "spawnTab" {
			t.Fatalf("got %+v", got)
		}
		c.contains(c.manifest(), `"agentId":"agent-2"`, `"outcome":"stopped"`)
		if transcript := c.file(repeat().Transcript); strings.Count(transcript, "\n") != 2 {
			t.Fatalf("the transcript is:\n%s", transcript)
		}
		c.statuses("idle stopped")
	})
}

func TestRuntimeFolderIsPrivateAndComesBack(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		if info, err := os.Stat(c.runtime); err != nil || info.Mode().Perm() != 0o700 {
			t.Fatalf("the folder is %v: %v", info, err)
		}
		c.must(os.RemoveAll(c.path()))
		c.passes(time.Second)
		c.spawns()
	})
}

func TestTabDoesNotFollowItsParentToMorePermission(t *testing.T) {
	withFiles(t, tool.ModeAcceptEdits, func(c *caller) {
		c.spawns()
		set := func(name string, mode tool.Mode) {
			c.must(c.Configure(c.id(name), func(s *helpers.Settings) { s.Mode = mode }))
		}
		set("agent-2", tool.ModePlan)
		set("agent-2", tool.ModeAcceptEdits)
		set("main", tool.ModeBypass)
		if got := c.thread("agent-2").Mode; got != tool.ModeAcceptEdits {
			t.Fatalf("the tab is in %s", got)
		}
		set("main", tool.ModePlan)
		if got := c.thread("agent-2").Mode; got != tool.ModePlan {
			t.Fatalf("the tab is in %s under a parent in plan", got)
		}
	})
}

func TestUserClosesATabThatWasLeftBehind(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		for range 7 {
			c.spawns()
		}
		c.must(c.CloseTab(c.id("agent-2")))
		c.must(c.CloseTab(c.id("agent-3")))
		c.lacks(c.manifest(), "agent-2")
		c.gets("target-not-running", args{"action": "sendPrompt", "target": "agent-2", "text": "Hi"})
		c.spawns()
		if c.CloseTab(c.id("main")) == nil {
			t.Fatal("a top-level thread was closed as a tab")
		}
	})
}

func TestResumingAParentLeavesItsClosedTabAlone(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		c.spawns()
		c.spawns()
		c.restart()
		c.serve()
		c.gets("", args{"action": "closeTab", "target": "agent-2"})
		c.must(c.Resume(c.id("main")))
		c.statuses("idle stopped working")
		c.shows("agent-2", "Its tab was closed.")
	})
}
