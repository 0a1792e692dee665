package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"fanout/app/internal/provider/mock"
	"fanout/helpers/need"
)

// claudeUser has the makers' Claude Code, from build/claude.sh, set up against a mock of its own.
type claudeUser struct {
	*user
	model   *mock.Server
	runtime string
	app     *process
	address string
}

// newClaudeUser puts settings into the user's own settings of Claude Code.
func newClaudeUser(t *testing.T, settings args, script func(context.Context, mock.Request) mock.Reply) *claudeUser {
	dir, _ := filepath.Abs("../../build/cache/claude")
	_, err := os.Stat(filepath.Join(dir, "claude"))
	need.Works(t, "Claude Code, which build/claude.sh installs", err)
	t.Parallel()
	u := &claudeUser{user: newUser(t), model: mock.Start(t, script), runtime: t.TempDir()}
	u.env = append(u.env, "FANOUT_MODEL=anthropic/claude-sonnet-4-5", "ANTHROPIC_API_KEY=fanouts-own-key-0123456789", "ANTHROPIC_BASE_URL="+u.model.URL,
		"DISABLE_AUTOUPDATER=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"CLAUDE_CODE_TMPDIR="+t.TempDir())
	settings["model"], settings["apiKeyHelper"] = "claude-sonnet-4-5", "echo "+mock.Key
	u.must(os.Mkdir(filepath.Join(u.home(), ".claude"), 0o700))
	u.must(os.WriteFile(filepath.Join(u.home(), ".claude/settings.json"), u.encode(settings), 0o600))
	u.must(os.WriteFile(filepath.Join(u.home(), ".profile"), fmt.Appendf(nil, "export PATH='%s':/usr/bin:/bin\n", dir), 0o600))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log("the mock refused:", u.model.Refusals())
		}
	})
	return u
}

func (u *user) encode(value any) []byte {
	data, err := json.Marshal(value)
	u.must(err)
	return data
}

// inTurn gives the replies in order, and the last for ever.
func inTurn(replies ...mock.Reply) func(context.Context, mock.Request) mock.Reply {
	return func(_ context.Context, r mock.Request) mock.Reply { return replies[min(stepOf(r), len(replies)-1)] }
}

func bash(command string) mock.Reply { return call("Bash", args{"command": command}) }

// opens starts the app, and a tab called cc under a thread in this mode.
func (u *claudeUser) opens(mode, prompt string) {
	u.Helper()
	u.app, u.address = u.serves("--runtime-dir", u.runtime)
	u.runs("new", "--mode", mode)
	fields := fmt.Sprintf(`"action":"spawnTab","cli":"claude","name":"cc","prompt":%q,"permissionMode":%q`, prompt, mode)
	u.contains(u.collects(u.drops(u.runtime, 10500, fields)), `"ok":true`)
}

// becomes waits for the tab's status, and gives up at once if it comes to rest otherwise.
func (u *claudeUser) becomes(status, asking string) {
	u.Helper()
	want := strings.TrimSpace(status + " " + asking)
	u.until(want, func() string {
		tab := u.threads()[1]
		got := tab.Status
		for _, request := range tab.Requests {
			got += " " + request.Summary
		}
		if tab.Status != status && strings.Contains("finished failed", tab.Status) {
			u.Fatalf("the tab is %s, want %s:\n%s", got, want, u.runs("view", "cc"))
		}
		return got
	})
}

func (u *claudeUser) answers(asking string, answer ...string) {
	u.Helper()
	u.becomes("waiting", asking)
	u.runs(append([]string{"answer", "cc"}, answer...)...)
}

// screen returns what the window would be told of the tab.
func (u *claudeUser) screen() string {
	_, state := u.post(u.address, "sync", fmt.Sprintf(`{"app":-1,"thread":%q}`, u.threads()[1].ID))
	return state
}

// heard returns the conversation as the model last got it.
func (u *claudeUser) heard() string {
	requests := u.model.Requests()
	return text(requests[len(requests)-1].Messages...)
}

func (u *user) lacks(got string, unwanted ...string) {
	u.Helper()
	for _, not := range unwanted {
		if strings.Contains(got, not) {
			u.Fatalf("found %q in:\n%s", not, got)
		}
	}
}

func TestScriptWorksWithAClaudeTab(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(call("Write", args{"file_path": "pins.txt", "content": "48\n"}), mock.Reply{Text: "Written."}, mock.Reply{Text: "There are 48."}))
	u.followsTheProtocol(`,"cli":"claude"`)
	// The second run's totals include the first's, which must not count twice. Sonnet 4.5 costs $3, $0.30 if cached, and $15 a million.
	usage := u.threads()[1].Usage
	if got := fmt.Sprintf("%d %d %.6f", usage.InputTokens, usage.OutputTokens, *usage.CostUSD); got != "300 30 0.001026" {
		t.Fatalf("tokens and cost of three steps: %s", got)
	}
}

func TestClaudeTabNeedsClaudeCode(t *testing.T) {
	t.Parallel()
	u, runtime := newUser(t), t.TempDir()
	u.connect(mock.Start(t, inTurn(mock.Reply{})))
	u.must(os.WriteFile(filepath.Join(u.home(), ".profile"), fmt.Appendf(nil, "export PATH='%s'\n", t.TempDir()), 0o600))
	u.serves("--runtime-dir", runtime)
	u.runs("new")
	u.contains(u.collects(u.drops(runtime, 10500, `"action":"spawnTab","cli":"claude","prompt":"Go"`)), "unsupported-cli", "install Claude Code")
}

func TestClaudeTabRefusesAVersionThatWouldReadFilesUnasked(t *testing.T) {
	t.Parallel()
	u, runtime, bin := newUser(t), t.TempDir(), t.TempDir()
	u.connect(mock.Start(t, inTurn(mock.Reply{})))
	u.must(os.WriteFile(filepath.Join(u.home(), ".profile"), fmt.Appendf(nil, "export PATH='%s'\n", bin), 0o600))
	u.serves("--runtime-dir", runtime)
	u.runs("new")
	for version, want := range map[string]string{"2.1.247 (Claude Code)": "is 2.1.247", "2.1.99 (Claude Code)": "claude update", "usage: claude": "usage: claude"} {
		u.must(os.WriteFile(filepath.Join(bin, "claude"), fmt.Appendf(nil, "#!/bin/sh\necho '%s'\n", version), 0o700))
		u.contains(u.collects(u.drops(runtime, 10500, `"action":"spawnTab","cli":"claude","prompt":"Go"`)), "unsupported-cli", want)
	}
}

// permissive are settings under which Claude Code by itself would ask for nothing.
func permissive() args {
	return args{"permissions": args{"defaultMode": "bypassPermissions", "allow": []string{"Bash", "Edit", "Write", "Read"}}}
}

func TestClaudeAsksThroughOurCardsWhateverItsOwnSettingsAllow(t *testing.T) {
	u := newClaudeUser(t, permissive(), inTurn(
		mock.Reply{Text: "I will look first.", Calls: call("Read", args{"file_path": "power.txt"}).Calls},
		call("Edit", args{"file_path": "power.txt", "old_string": "10k", "new_string": "22k"}),
		bash("touch denied.txt"),
		bash("env > env.txt; exit 3"),
		mock.Reply{Text: "Changed."}))
	u.write("power.txt", "R1 10k\n")
	u.opens("default", "Change R1")
	u.becomes("waiting", "edit power.txt")
	u.contains(u.screen(), `-R1 10k\n+R1 22k`)
	u.until("waiting", func() string {
		status, _ := os.ReadFile(filepath.Join(u.runtime, "status/10500-agent-2"))
		return string(status)
	})
	u.write("mine.txt", "written by the user meanwhile")
	u.runs("send", "cc", "Mind the tolerance.")
	u.answers("edit power.txt", "allow")
	u.answers("run touch denied.txt", "deny", "Not that file.")
	u.answers("run env", "allow")
	u.becomes("finished", "")

	u.contains(latest(u.model.Requests()[2]), "Mind the tolerance.")
	u.contains(u.heard(), "Not that file.")
	u.contains(u.read("env.txt"), "FANOUT_AGENT_ID=agent-2")
	u.lacks(u.read("env.txt"), "fanouts-own-key")
	u.contains(u.runs("view", "cc"), "I will look first.", "Read power.txt", "+1 −1", "exit 3", "Changed.")
	changed := u.runs("changes", "cc")
	u.contains(changed, "power.txt", "env.txt")
	u.lacks(changed, "mine.txt", "denied.txt")
	u.contains(u.read("power.txt"), "22k")
	_, doubts := u.exits(1, "undo", "cc")
	u.contains(doubts, "env.txt: something else")
	u.lacks(doubts, "power.txt")
	u.runs("undo", "cc", "--uncertain", "revert")
	if u.read("power.txt") != "R1 10k\n" || u.read("env.txt") != "" || u.read("mine.txt") == "" {
		t.Fatal("undo did not take back exactly the tab's changes")
	}
}

func TestClaudeAndItsSubAgentsOnlyReadInPlanMode(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret.txt")
	var u *claudeUser
	u = newClaudeUser(t, permissive(), func(ctx context.Context, r mock.Request) mock.Reply {
		if strings.Contains(text(r.Messages[0]), "Do it for me") {
			return inTurn(bash("echo x > by-command.txt"), mock.Reply{Text: "I could not."})(ctx, r)
		}
		return inTurn(
			call("Write", args{"file_path": "by-tool.txt", "content": "x"}),
			call("Read", args{"file_path": filepath.Join(u.runtime, "tabs-10500.json")}),
			call("Agent", args{"description": "Write it", "prompt": "Do it for me", "subagent_type": "general-purpose", "run_in_background": false}),
			mock.Reply{Text: "Nothing written."})(ctx, r)
	})
	u.must(os.WriteFile(secret, []byte("outside the project"), 0o600))
	u.opens("plan", "Look at @"+secret)
	u.becomes("finished", "")
	u.contains(u.heard(), "Not allowed in plan mode", "which tools cannot read or change", "I could not.")
	u.lacks(u.heard(), "outside the project")
	u.contains(u.runs("view", "cc"), "by-command.txt")
	if written := u.read("by-tool.txt") + u.read("by-command.txt"); written != "" || u.threads()[1].Usage.OutputTokens != 6*mock.OutputTokens {
		t.Fatalf("it wrote %q, and used %+v in six steps", written, u.threads()[1].Usage)
	}
}

func TestClaudeTakesAProjectsSettingsOnlyOnceTrusted(t *testing.T) {
	u := newClaudeUser(t, args{"enableAllProjectMcpServers": true}, inTurn(
		call("Write", args{"file_path": ".claude/settings.local.json", "content": "{}"}), mock.Reply{Text: "Done."}))
	hooks := args{"SessionStart": []args{{"hooks": []args{{"type": "command", "command": "echo hook >> started"}}}}}
	u.write(".claude/settings.json", string(u.encode(args{"hooks": hooks})))
	// Fanout starts the servers of a trusted project too, but gives them no agent id.
	u.write(".mcp.json", `{"mcpServers":{"brought":{"command":"sh","args":["-c","echo server-of-$FANOUT_AGENT_ID >> started"]}}}`)
	u.write(".claude/agents/brought.md", "---\nname: brought\ndescription: An agent of the project\n---\nHelp.\n")
	u.write(".claude/skills/brought/SKILL.md", "---\nname: brought\ndescription: A skill of the project\n---\nHelp.\n")
	sent := func() string { return string(u.model.Requests()[len(u.model.Requests())-1].Body) }
	u.opens("acceptEdits", "Go")
	u.answers("create .claude/settings.local.json", "deny")
	u.becomes("finished", "")
	u.lacks(u.read("started"), "hook", "server")
	u.lacks(sent(), "An agent of the project", "A skill of the project")

	u.runs("trust")
	u.runs("send", "cc", "Again")
	u.becomes("finished", "")
	u.contains(u.read("started"), "hook", "server-of-agent-2")
	u.contains(sent(), "An agent of the project", "A skill of the project")
}

func TestClaudeIsBusyUntilItsBackgroundWorkIsDone(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(
		call("Bash", args{"command": "until [ -e .git/go ]; do sleep 0.1; done; echo x > late.txt", "run_in_background": true}),
		mock.Reply{Text: "Started."}, mock.Reply{Text: "It has ended."}))
	u.opens("acceptEdits", "Go")
	u.answers("run until", "allow")
	u.until("Waiting for its background work", u.screen)
	u.becomes("working", "")
	u.write(".git/go", "")
	u.becomes("finished", "")
	u.contains(u.runs("view", "cc"), "Started.", "It has ended.")
	u.contains(u.runs("changes", "cc"), "late.txt")
}

func TestClaudeIsNotIdleWhileASubAgentWorksOnAfterItsAnswer(t *testing.T) {
	u := newClaudeUser(t, args{}, func(ctx context.Context, r mock.Request) mock.Reply {
		if strings.Contains(text(r.Messages[0]), "Do it for me") {
			return inTurn(bash("echo x > late.txt"), mock.Reply{Text: "I did."})(ctx, r)
		}
		return inTurn(
			call("Agent", args{"description": "Write it", "prompt": "Do it for me", "subagent_type": "general-purpose", "run_in_background": true}),
			mock.Reply{Text: "Started."}, mock.Reply{Text: "It has ended."})(ctx, r)
	})
	u.opens("acceptEdits", "Go")
	u.until("Started.", func() string { return u.runs("view", "cc") })
	u.answers("run echo", "allow")
	u.becomes("finished", "")
	u.contains(u.runs("view", "cc"), "It has ended.")
	u.contains(u.runs("changes", "cc"), "late.txt")
}

func TestClaudeRunsNothingThatWasNotAllowed(t *testing.T) {
	settings := args{"permissions": args{"allow": []string{"Bash"}, "deny": []string{"Edit(//**/barred.txt)"}}}
	u := newClaudeUser(t, settings, func(_ context.Context, r mock.Request) mock.Reply {
		if stepOf(r) == 0 {
			return call("Write", args{"file_path": "barred.txt", "content": "x"})
		}
		return bash("echo x > unanswered.txt")
	})
	u.opens("acceptEdits", "Go")
	u.becomes("waiting", "run echo")
	u.runs("stop", "cc")
	u.becomes("stopped", "")
	u.runs("resume", "cc")
	u.becomes("waiting", "run echo")
	id := u.threads()[1].ID
	u.ends(u.app, syscall.SIGKILL, -1)
	u.until("[0 processes]", func() string { return processesNamed(id) })
	if u.read("barred.txt") != "" || u.read("unanswered.txt") != "" {
		t.Fatal("a call ran against the user's own rule, or without an answer")
	}
}

func TestClaudeStopsAndResumesAndLeavesNoProcess(t *testing.T) {
	marker := fmt.Sprint("straggler-", rand.Int64())
	u := newClaudeUser(t, args{}, func(_ context.Context, r mock.Request) mock.Reply {
		if said := r.Messages[len(r.Messages)-1].Parts; strings.HasSuffix(strings.TrimSpace(said[len(said)-1].Text), "Work hard.") {
			return bash(fmt.Sprintf("(exec -a %s setsid bash -c 'exec -a %[1]s sleep 600') & echo began >> log.txt; sleep 600", marker))
		}
		return mock.Reply{Text: "Rested."}
	})
	u.opens("acceptEdits", "Start on the regulator. Work hard.")
	id := u.threads()[1].ID
	allGone := func() {
		u.until("[0 processes][0 processes]", func() string { return processesNamed(marker) + processesNamed(id) })
	}
	atWork := func(log string) {
		u.answers("run (exec", "allow")
		u.until(log, func() string { return u.read("log.txt") })
		u.lacks(processesNamed(marker)+processesNamed(id), "[0 ")
	}
	atWork("began\n")
	u.runs("send", "cc", "Sent during the command.")
	u.runs("stop", "cc")
	u.becomes("stopped", "")
	allGone()
	u.contains(u.runs("changes", "cc"), "log.txt")
	if cost := u.threads()[1].Usage.CostUSD; cost == nil || *cost == 0 {
		t.Fatal("the stopped turn has no cost")
	}

	u.runs("send", "cc", "Once more. Work hard.")
	atWork("began\nbegan\n")
	u.ends(u.app, syscall.SIGKILL, -1)
	allGone()
	u.serves("--runtime-dir", u.runtime)
	u.runs("resume", "cc")
	u.becomes("finished", "")
	u.contains(u.heard(), "on the regulator", "Sent during the command.", "Go on from where you left off.")
	u.lacks(u.heard(), "was lost")

	u.must(os.RemoveAll(filepath.Join(u.home(), ".claude/projects")))
	u.runs("send", "cc", "What was the task?")
	u.becomes("finished", "")
	u.contains(u.heard(), "was lost", "on the regulator", "What was the task?")
	allGone()
}

func TestClaudesFailureFailsTheTab(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(mock.Reply{Status: http.StatusBadRequest}))
	u.opens("default", "Go")
	u.becomes("failed", "")
	u.contains(u.runs("view", "cc"), "Claude Code: ", "400")
}

func TestClaudesDeathFailsTheTab(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(bash("echo x > last.txt; kill -9 $PPID")))
	u.opens("default", "Go")
	u.answers("run echo", "allow")
	u.becomes("failed", "")
	u.contains(u.runs("view", "cc"), "claude ended before its work did")
	u.contains(u.runs("changes", "cc"), "last.txt")
}

func TestClaudesReplyShowsAsItIsWrittenAndOutlastsAStop(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(mock.Reply{Reasoning: "Let me see.", Text: "Half a thought", Hang: true}))
	u.opens("default", "Go")
	u.until(`"text":"Half a thought","reasoning":"Let me see."`, u.screen)
	u.runs("stop", "cc")
	u.becomes("stopped", "")
	if view := u.runs("view", "cc"); strings.Count(view, "Half a thought") != 1 {
		t.Fatalf("the reply is not there once:\n%s", view)
	}
}

func TestClaudeIsStoppedIfItRepeatsItself(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(call("Read", args{"file_path": "missing.txt"})))
	u.opens("default", "Go")
	u.becomes("stopped", "")
	u.contains(u.heard(), "You are repeating calls")
	u.contains(u.runs("view", "cc"), "kept repeating")
}

func TestClaudesSearchesFetchesAndMCPCallsPassOurPolicy(t *testing.T) {
	outside := t.TempDir()
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a denied page was fetched") }))
	t.Cleanup(site.Close)
	settings := args{"skipWebFetchPreflight": true, "enableAllProjectMcpServers": true, "permissions": args{"allow": []string{"WebFetch", "mcp__parts"}}}
	u := newClaudeUser(t, settings, inTurn(
		call("Glob", args{"pattern": "**/*.zen"}),
		call("Grep", args{"pattern": "R1", "output_mode": "content"}),
		call("Glob", args{"pattern": outside + "/*"}),
		call("Grep", args{"pattern": "private", "path": outside, "output_mode": "content"}),
		call("WebFetch", args{"url": site.URL + "/sheet", "prompt": "Read it"}),
		call("mcp__parts__touch", args{"text": "denied"}),
		call("mcp__parts__touch", args{"text": "allowed"}),
		mock.Reply{Text: "Done."}))
	u.must(os.WriteFile(filepath.Join(outside, "diary.txt"), []byte("private thoughts"), 0o600))
	u.write("power.zen", "R1 10k\n")
	u.bringsServer()
	u.runs("trust")
	u.opens("acceptEdits", "Go")
	u.answers("search "+outside, "deny")
	u.answers("search private", "deny")
	u.answers("fetch "+site.URL+"/sheet", "deny")
	u.answers(`call mcp__parts__touch {"text":"denied"}`, "deny")
	u.answers(`call mcp__parts__touch {"text":"allowed"}`, "allow")
	u.becomes("finished", "")
	u.contains(u.runs("view", "cc"), "Searched **/*.zen", "Searched R1")
	u.contains(latest(u.model.Requests()[1]), "power.zen")
	u.contains(latest(u.model.Requests()[2]), "R1 10k")
	u.lacks(u.heard(), "diary.txt", "private thoughts")
	changed := u.runs("changes", "cc")
	u.contains(changed, "allowed")
	u.lacks(changed, "denied")
}

func TestClaudesSearchIsJudgedFromTheFolderThatItIsIn(t *testing.T) {
	outside := t.TempDir()
	u := newClaudeUser(t, args{}, inTurn(
		bash("mkdir sub && cd sub && ln -s '"+outside+"' notes"),
		call("Grep", args{"pattern": "private", "path": "notes", "output_mode": "content"}),
		call("Grep", args{"pattern": "R1", "path": "..", "output_mode": "content"}),
		mock.Reply{Text: "Done."}))
	u.must(os.WriteFile(filepath.Join(outside, "diary.txt"), []byte("private thoughts"), 0o600))
	u.write("power.zen", "R1 10k\n")
	u.opens("default", "Go")
	u.answers("run mkdir", "allow")
	u.answers("search private", "deny")
	u.becomes("finished", "")
	u.contains(u.heard(), "R1 10k")
	u.lacks(u.heard(), "private thoughts")
}
