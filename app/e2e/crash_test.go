package e2e

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"fanout/app/internal/provider/mock"
)

var kills = flag.Int("kills", 6, "how many times the crash test kills the program")

// laborious is a job in which six helpers each run five commands. Every command
// is different, writes its name to a file, and leaves a process behind.
func laborious(marker string) func(context.Context, mock.Request) mock.Reply {
	var commands atomic.Int64
	return func(_ context.Context, r mock.Request) mock.Reply {
		all := text(r.Messages...)
		switch {
		case isHelper(r) && strings.Count(all, "it ran") < 5:
			return call("shell", args{"command": fmt.Sprintf("echo %d >> ran; (exec -a %s sleep 600) & echo it ran", commands.Add(1), marker)})
		case isHelper(r):
			return mock.Reply{Text: "Five done."}
		case !strings.Contains(all, "Faraday"):
			return startHelpers(true, "a", "b", "c", "d", "e", "f")
		case strings.Count(all, "Five done.") < 6:
			return call("wait_for_helpers", args{})
		}
		return mock.Reply{Text: "The job is finished."}
	}
}

func processesNamed(marker string) string {
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	count := 0
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(marker)) {
			count++
		}
	}
	return fmt.Sprintf("[%d processes]", count)
}

// TestKillsAtRandomMomentsLoseNothing kills each job up to three times, while a
// user types into it, and then lets it finish.
func TestKillsAtRandomMomentsLoseNothing(t *testing.T) {
	for left := *kills; left > 0 && !t.Failed(); {
		t.Run("", func(t *testing.T) {
			u := newUser(t)
			marker := fmt.Sprint("straggler-", rand.Int64())
			server := mock.Start(t, laborious(marker))
			u.connect(server)
			app, _ := u.serves("--mode", "bypassPermissions")
			main := strings.TrimSpace(u.runs("new", "Do the job"))
			var acknowledged []string
			for round := 0; round < 3 && left > 0; round++ {
				var typing sync.WaitGroup
				typing.Go(func() {
					for i := 0; ; i++ {
						note := fmt.Sprintf("note %d.%d.", round, i)
						if u.command("send", main, note).Run() != nil {
							return
						}
						acknowledged = append(acknowledged, note)
					}
				})
				// The moment is the test's random input; nothing depends on its length.
				<-time.After(rand.N(400 * time.Millisecond))
				u.ends(app, syscall.SIGKILL, -1)
				typing.Wait()
				u.until("[0 processes]", func() string { return processesNamed(marker) })

				stopped := false
				for _, listed := range u.threads() {
					if stopped = stopped || listed.Status == "stopped"; !strings.Contains("idle finished stopped", listed.Status) {
						t.Fatalf("after the kill %s is %s", listed.Name, listed.Status)
					}
				}
				if app, _ = u.serves(); !stopped {
					// The job was over, so this kill does not count.
					break
				}
				left--
				u.runs("resume", main)
			}
			u.reaches("idle finished finished finished finished finished finished")
			u.contains(u.runs("view", main), append(acknowledged, "The job is finished.")...)
			seen := map[string]bool{}
			for line := range strings.Lines(u.read("ran")) {
				if seen[line] {
					t.Errorf("command %s ran twice", line)
				}
				seen[line] = true
			}
			if len(seen) < 30 || len(server.Refusals()) > 0 {
				t.Errorf("%d commands ran; the provider refused %v", len(seen), server.Refusals())
			}
			u.ends(app, syscall.SIGTERM, 0)
			u.until("[0 processes]", func() string { return processesNamed(marker) })
		})
	}
}

func (u *user) logPath() string {
	home := strings.TrimPrefix(u.env[1], "FANOUT_HOME=")
	paths, _ := filepath.Glob(filepath.Join(home, "data/projects/*/log.sqlite"))
	return paths[0]
}

func talkative(_ context.Context, r mock.Request) mock.Reply {
	return mock.Reply{Text: "Heard " + latest(r)}
}

func TestFullDiskIsAClearErrorAndLosesNothingAcknowledged(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, talkative))
	u.runs("run", "Before")
	main := u.threads()[0].ID
	// A limit on the size of files stands in for the disk's, and needs no root.
	serve := u.command("serve")
	serve.Path, serve.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f 600 && exec "$@"`, "sh"}, serve.Args...)
	app := u.launch(serve)
	_, err := app.stdout.ReadString('\n')
	u.must(err)
	acknowledged := []string{"Before"}
	for i := 0; ; i++ {
		note := fmt.Sprintf("note %d.", i)
		if output, err := u.command("send", main, note+strings.Repeat(" x", 5000)).CombinedOutput(); err != nil {
			u.contains(string(output), "cannot write the log", u.logPath(), "Free some space")
			break
		}
		if acknowledged = append(acknowledged, note); i > 100 {
			t.Fatal("the disk never filled")
		}
	}
	u.ends(app, syscall.SIGTERM, -2)
	u.contains(u.runs("view", main), acknowledged...)
	u.contains(u.runs("run", "--thread", main, "After"), "After")
}

func TestDamagedLogIsAClearErrorAndIsLeftAsItIs(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"header":    func(data []byte) []byte { return append(make([]byte, 100), data[100:]...) },
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"an event": func(data []byte) []byte {
			return bytes.Replace(data, []byte(`{"source":"user"`), []byte(`#"source":"user"`), 1)
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.connect(mock.Start(t, talkative))
			u.runs("run", "Before")
			main := u.threads()[0].ID
			data, err := os.ReadFile(u.logPath())
			u.must(err)
			data = damage(data)
			u.must(os.WriteFile(u.logPath(), data, 0o600))
			_, message := u.exits(1, "run", "--thread", main, "After")
			u.contains(message, u.logPath(), "left as it is")
			if after, _ := os.ReadFile(u.logPath()); !bytes.Equal(after, data) {
				t.Fatal("the log was changed")
			}
		})
	}
}

func TestMovedProjectGetsItsThreadsBack(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, talkative))
	u.runs("run", "Before the move")
	former, main := u.project, u.threads()[0].ID
	u.project = t.TempDir()
	_, message := u.exits(2, "adopt", former)
	u.contains(message, "is still there")
	u.project = filepath.Join(u.project, "moved")
	u.must(os.Rename(former, u.project))
	u.contains(u.runs("threads")+u.runs("adopt"), "no threads", former)
	u.runs("adopt", former)
	u.contains(u.runs("run", "--thread", main, "After")+u.runs("view", main), "Before the move")
	u.contains(u.runs("adopt"), "No folder")
}

func TestHelpersShareAServerThatAllowsTwoRequests(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var mu sync.Mutex
	inFlight, full := 0, make(chan struct{})
	refusedAt := map[string]time.Time{}
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		if !isHelper(r) && stepOf(r) == 0 {
			return startHelpers(true, "a", "b", "c", "d")
		} else if !isHelper(r) {
			return mock.Reply{Text: latest(r)}
		}
		mu.Lock()
		defer mu.Unlock()
		if at, refused := refusedAt[latest(r)]; refused && time.Since(at) < time.Second {
			t.Error("a helper tried again before Retry-After")
		}
		if inFlight == 2 {
			if refusedAt[latest(r)] = time.Now(); len(refusedAt) == 1 {
				close(full)
			}
			return mock.Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"1"}}}
		}
		inFlight++
		mu.Unlock()
		<-full
		mu.Lock()
		inFlight--
		return mock.Reply{Text: "Done."}
	}))
	if answer := u.runs("run", "Go"); strings.Count(answer, `status="finished"`) != 4 {
		t.Fatalf("the reports are:\n%s", answer)
	}
}

func TestCutStreamAndServerErrorAreRetriedByEveryProvider(t *testing.T) {
	for _, model := range []string{"anthropic/claude-sonnet-4-5", "openai/gpt-5.1", "local/anything"} {
		t.Run(model, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			var tries atomic.Int64
			u.connect(mock.Start(t, func(context.Context, mock.Request) mock.Reply {
				return []mock.Reply{{Text: "Half", Cut: true}, {Status: 529}, {Text: "Whole."}}[tries.Add(1)-1]
			}))
			if answer, progress := u.exits(0, "run", "--model", model, "Go"); answer != "Whole.\n" || !strings.Contains(progress, "will try again") {
				t.Fatalf("the answer is %q, after:\n%s", answer, progress)
			}
		})
	}
}

func TestKeysReachNeitherTheModelNorTheLog(t *testing.T) {
	u := newUser(t)
	const mouser = "mouser-key-123456"
	server := mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		if stepOf(r) > 0 {
			return mock.Reply{Text: text(r.Messages...)}
		}
		return mock.Reply{Calls: []mock.Call{
			{Name: "shell", Args: args{"command": "env | grep -c KEY=; cat .env"}},
			{Name: "edit_file", Args: args{"path": ".env", "old": "DEBUG=0", "new": "DEBUG=1"}},
		}}
	})
	u.connect(server)
	u.env = append(u.env, "MOUSER_API_KEY="+mouser)
	u.write(".env", "A="+mock.Key+"\nB="+mouser+"\nDEBUG=0\n")
	u.contains(u.runs("run", "--mode", "bypassPermissions", "My key is "+mouser), "My key is [key hidden", "0\nA=[key hidden", "B=[key hidden")
	u.contains(u.read(".env"), mouser+"\nDEBUG=1")
	stored, err := os.ReadFile(u.logPath())
	u.must(err)
	for _, request := range server.Requests() {
		stored = append(stored, request.Body...)
	}
	if bytes.Contains(stored, []byte(mock.Key)) || bytes.Contains(stored, []byte(mouser)) {
		t.Fatal("a key was stored or sent")
	}
}

func TestMessageOverTheLimitIsRefused(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, talkative))
	_, address := u.serves()
	for _, size := range []int{1<<20 + 1, 9 << 20} {
		_, refusal := u.post(address, "new", `{"text":"`+strings.Repeat("x", size)+`"}`)
		u.contains(refusal, "1 MB")
	}
	u.reaches("")
}
