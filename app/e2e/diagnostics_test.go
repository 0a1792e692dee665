package e2e

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"fanout/app/internal/provider/mock"
)

// diagnoses returns what `fanout doctor` says of one thing.
func (u *user) diagnoses(name string, flags ...string) string {
	u.Helper()
	var report struct {
		Items []struct{ Name, Detail string }
	}
	u.must(json.Unmarshal([]byte(u.runs(append([]string{"doctor", "--json"}, flags...)...)), &report))
	for _, item := range report.Items {
		if item.Name == name {
			return item.Detail
		}
	}
	u.Fatalf("doctor says nothing of %s", name)
	return ""
}

func TestTheLogHasTheCausesOfFailuresButNoKeysOrConversation(t *testing.T) {
	const typed, prompt = "typed-key-9876543210", "Tell nobody of the moonshot"
	u := newUser(t)
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		body, _ := json.Marshal(args{"error": args{"type": "odd_request", "code": "for " + mock.Key, "message": mock.Key + " may not ask: " + latest(r)}})
		return mock.Reply{Status: http.StatusBadRequest, Body: string(body)}
	}))
	_, said := u.exits(1, "run", prompt)
	u.contains(said, "[key] may not ask", prompt)

	app, address := u.serves()
	// The mock repeats a key that it refuses.
	u.post(address, "connect", `{"provider":"lab","key":"`+typed+`","baseUrl":"`+mock.Start(t, nil).URL+`"}`)
	u.post(address, "send", `{"thread":"`+prompt+`"}`)
	u.ends(app, syscall.SIGTERM, 0)

	path := u.diagnoses("Log")
	data, err := os.ReadFile(path)
	u.must(err)
	u.contains(string(data), "msg=start", "version=", `command="fanout run"`, "project opened", "project closed",
		"model=claude-sonnet-4-5 status=400", "odd_request for [key]", "refused the request", "status=401", "route=connect", "route=send code=invalid")
	for _, private := range []string{mock.Key, typed, "moonshot", strings.SplitAfter(address, "token=")[1]} {
		if strings.Contains(string(data), private) {
			t.Errorf("the log has %q:\n%s", private, data)
		}
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the log is %v, %v", info, err)
	}
}

func TestTheEncodingFollowsTheFlagThenSettingsThenTheSystem(t *testing.T) {
	u := newUser(t)
	u.env = append(u.env, "LANG=ja_JP.UTF-8")
	u.contains(u.diagnoses("Encoding"), "Shift-JIS, by the system's language")
	u.settings(`{"encoding": "gb2312"}`)
	u.contains(u.diagnoses("Encoding"), "GBK, as chosen")
	u.contains(u.diagnoses("Encoding", "--encoding", "euc-kr"), "EUC-KR, as chosen")
	_, said := u.exits(2, "threads", "--encoding", "klingon")
	u.contains(said, `"klingon" is not an encoding`, "Shift-JIS")
	u.settings(`{"encoding": "klingon"}`)
	u.contains(u.diagnoses("Encoding"), `"klingon" is not an encoding`)
}

func TestACommandDoesNotAttachToAnAppWithAnotherEncoding(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, func(context.Context, mock.Request) mock.Reply { return mock.Reply{Text: "Hello."} }))
	_, address := u.serves("--encoding", "GBK")
	for _, command := range []string{"run", "new"} {
		_, said := u.exits(2, command, "--encoding", "sjis", "Hi")
		u.contains(said, `its encoding is "GBK"`, "choose Shift-JIS in its Settings")
	}
	if threads := u.threads(); len(threads) > 0 {
		t.Fatalf("a refused command made %v", threads)
	}
	u.contains(u.runs("run", "--encoding", "gbk", "Hi"), "Hello.")

	// A choice in Settings replaces the app's own flag, and leaves the other preferences alone.
	u.posts(address, "prefer", args{"budget": 7})
	u.posts(address, "prefer", args{"encoding": "Shift-JIS"})
	u.contains(u.runs("run", "--encoding", "sjis", "Hi"), "Hello.")
	u.contains(u.posts(address, "sync", args{}), `"budget":7`, `"encoding":"Shift-JIS"`, `"systemEncoding":"Windows-1252"`)
	if status, _ := u.post(address, "prefer", `{"encoding":"klingon"}`); status != http.StatusBadRequest {
		t.Errorf("an unknown encoding got the status %d", status)
	}
}
