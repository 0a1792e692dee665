package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"fanout/app/internal/provider/mock"
)

func (u *user) home() string { return strings.TrimPrefix(u.env[0], "HOME=") }

// followsTheProtocol runs the outside agent's script, whose tab must write pins.txt and then answer a question.
func (u *user) followsTheProtocol(fields string) {
	u.Helper()
	app, _ := u.serves("--runtime-dir", "~/.corhino/runtime")
	u.runs("new", "--mode", "acceptEdits")
	script, err := filepath.Abs("testdata/tabs.sh")
	u.must(err)
	ctx, cancel := context.WithTimeout(u.Context(), 3*time.Minute)
	defer cancel()
	fanout := u.command()
	command := exec.CommandContext(ctx, "bash", script, fanout.Path, fields)
	command.Dir, command.Env, command.WaitDelay = fanout.Dir, fanout.Env, time.Second
	out, err := command.CombinedOutput()
	if err != nil {
		u.Fatalf("%v:\n%s\n%s", err, out, u.runs("view", "builder-1"))
	}
	u.contains(string(out), "saw busy, then idle\nanswer: Written.", "added", "pins.txt", `{"ok":true,"action":"sendPrompt"}`,
		"saw busy, then idle\nanswer: There are 48.", `{"ok":true,"action":"closeTab"}`, "open tabs: 0")
	u.ends(app, syscall.SIGTERM, 0)
	u.runs("undo", "builder-1")
	if left, _ := filepath.Glob(filepath.Join(u.home(), ".corhino/runtime/tabs-*")); left != nil || u.read("pins.txt") != "" {
		u.Fatalf("the manifest (%v) or the tab's file is left", left)
	}
}

func TestScriptWorksWithABuiltInTab(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		return []mock.Reply{call("write_file", args{"path": "pins.txt", "content": "48\n"}), {Text: "Written."}, {Text: "There are 48."}}[stepOf(r)]
	}))
	u.followsTheProtocol("")
}

func (u *user) drops(runtime string, port int, fields string) (answerFile string) {
	id, dir := uuid.NewString(), filepath.Join(runtime, "agent-commands")
	u.must(os.WriteFile(filepath.Join(dir, ".tmp-"+id), fmt.Appendf(nil, `{"id":%q,"from":"agent-1",%s}`, id, fields), 0o600))
	u.must(os.Rename(filepath.Join(dir, ".tmp-"+id), filepath.Join(dir, fmt.Sprintf("cmd-%d-%s.json", port, id))))
	return filepath.Join(dir, "responses", id+".json")
}

func (u *user) collects(answerFile string) (answer string) {
	u.Helper()
	u.until(`"ok"`, func() string {
		data, _ := os.ReadFile(answerFile)
		answer = string(data)
		return answer
	})
	u.must(os.Remove(answerFile))
	return answer
}

func TestTwoHundredCommandsAtOnceGetOneAnswerEach(t *testing.T) {
	t.Parallel()
	u, runtime := newUser(t), t.TempDir()
	u.connect(mock.Start(t, func(context.Context, mock.Request) mock.Reply { return mock.Reply{Text: "Noted."} }))
	app, _ := u.serves("--runtime-dir", runtime)
	u.runs("new")
	u.collects(u.drops(runtime, 10500, `"action":"spawnTab","prompt":"First"`))
	var files []string
	for i := range 100 {
		files = append(files,
			u.drops(runtime, 10500, fmt.Sprintf(`"action":"spawnTab","prompt":"Job %d"`, i)),
			u.drops(runtime, 10500, fmt.Sprintf(`"action":"sendPrompt","target":"agent-2","text":"Note %d."`, i)))
	}
	var answers string
	for _, file := range files {
		answers += u.collects(file)
	}
	u.ends(app, syscall.SIGTERM, 0)
	left, _ := filepath.Glob(filepath.Join(runtime, "agent-commands", "*.json*"))
	again, _ := os.ReadDir(filepath.Join(runtime, "agent-commands", "responses"))
	got := fmt.Sprint(strings.Count(answers, `"ok":true`), strings.Count(answers, "tab-limit-reached"), len(u.threads()), strings.Count(u.runs("view", "agent-2"), "Note "), len(left), len(again))
	if got != "106 94 8 100 0 0" {
		t.Fatalf("done, refused, threads, notes, commands left and second answers: %s", got)
	}
}

func TestTwoAppsShareOneRuntimeFolder(t *testing.T) {
	t.Parallel()
	first, second, runtime := newUser(t), newUser(t), t.TempDir()
	server := mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		if !isHelper(r) && stepOf(r) == 0 {
			return mock.Reply{Calls: []mock.Call{
				{Name: "shell", Args: args{"command": "echo $FANOUT_AGENT_ID $FANOUT_PORT $FANOUT_RUNTIME_DIR; cat $FANOUT_RUNTIME_DIR/tabs-$FANOUT_PORT.json"}},
				{Name: "write_file", Args: args{"path": filepath.Join(runtime, "agent-commands", "x"), "content": "x"}},
			}}
		}
		return mock.Reply{Text: latest(r)}
	})
	first.connect(server)
	second.connect(server)
	killed, _ := first.serves("--runtime-dir", runtime)
	second.serves("--runtime-dir", runtime)
	first.runs("new")
	second.runs("new")
	second.contains(second.collects(second.drops(runtime, 10501, `"action":"spawnTab","prompt":"Go"`)), "status/10501-agent-2")
	if len(first.threads()) != 1 || len(second.threads()) != 2 {
		t.Fatal("the wrong app took the command")
	}

	first.ends(killed, syscall.SIGKILL, -1)
	stranded := first.drops(runtime, 10500, `"action":"spawnTab","prompt":"Go"`)
	answer := first.runs("run", "--runtime-dir", runtime, "--mode", "bypassPermissions", "Who are you?")
	first.contains(answer, "agent-2 10500 "+runtime, `"agentId":"agent-2"`, "which tools cannot read or change")
	first.contains(first.collects(stranded), "invalid-request", "before this Fanout started")
	first.contains(first.runs("threads", "--json"), `"agentId":"agent-1"`, `"agentId":"agent-2"`)
}
