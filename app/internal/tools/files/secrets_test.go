package files

import (
	"slices"
	"strings"
	"testing"
)

func TestEvenAFailedEditOfASecretWaitsForApproval(t *testing.T) {
	b := newBench(t, map[string]string{".env": "TOKEN = dummy\nPORT=1\n"})
	for _, old := range []string{"TOKEN=", "PORT=1"} {
		action := b.action("edit_file", args{"path": ".env", "old": old, "new": "PORT=2"})
		if !slices.Equal(action.Secrets, []string{".env"}) || strings.Contains(action.Diff, "dummy") {
			t.Errorf("the intent is %+v", action.Intent)
		}
	}
	b.call("edit_file", args{"path": ".env", "old": "PORT=1", "new": "PORT=2"})
	b.holds(".env", "TOKEN = dummy\nPORT=2\n")
	if action := b.action("write_file", args{"path": "new/.env", "content": "A=1"}); action.Secrets != nil {
		t.Error("making a new file asks to read it")
	}
}

func TestAFileThatBecomesASecretAfterItsCallIsNotRead(t *testing.T) {
	for name, arguments := range map[string]args{"read_file": {}, "grep": {"pattern": "."}, "edit_file": {"old": "Key File", "new": "x"}} {
		b := newBench(t, map[string]string{"notes": "Key File"})
		arguments["path"] = "notes"
		action := b.action(name, arguments)
		b.put("notes", "PuTTY-User-Key-File-3: dummy KeyFile")
		if _, err := action.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "call again") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}
