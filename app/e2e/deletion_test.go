package e2e

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/app/internal/provider/mock"
)

// holders lists the files, in the user's home and in the project, that hold some bytes.
func (u *user) holders(content []byte) (names []string) {
	for _, root := range []string{u.home(), u.project} {
		_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.Type().IsRegular() {
				if data, _ := os.ReadFile(name); bytes.Contains(data, content) {
					names = append(names, name)
				}
			}
			return nil
		})
	}
	return names
}

func (u *user) posts(address, route string, request args) string {
	u.Helper()
	body, _ := json.Marshal(request)
	status, response := u.post(address, route, string(body))
	if status != 200 {
		u.Fatalf("%s answered %d: %s", route, status, response)
	}
	return response
}

func TestDeletingAThreadDeletesAllThatOnlyItStored(t *testing.T) {
	u := newUser(t)
	u.connect(mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		topic := map[bool]string{true: "moonshot", false: "ordinary"}[strings.Contains(text(r.Messages[0]), "moonshot")]
		if !isHelper(r) && stepOf(r) == 0 {
			return startHelpers(true, topic+" 1", topic+" 2", topic+" 3", topic+" 4", topic+" 5")
		}
		return mock.Reply{Text: strings.Repeat(topic+" report. ", 40+len(r.Body)%300)}
	}))
	u.inherits()
	_, address := u.serves()
	attach := func(name string, content []byte) json.RawMessage {
		return json.RawMessage(u.posts(address, "attach", args{"name": name, "data": base64.StdEncoding.EncodeToString(content)}))
	}
	var picture bytes.Buffer
	u.must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 9, 9))))
	own, shared := []byte("%PDF-1.4 moonshot"), []byte("%PDF-1.4 of both")
	u.write(".embedr/attachments/mine.pdf", "%PDF-1.4 mine")
	draft := attach("draft.pdf", shared)
	var doomed thread
	u.must(json.Unmarshal([]byte(u.posts(address, "new", args{"key": "1", "text": "The moonshot", "attachments": []any{
		attach("a.png", picture.Bytes()), attach("own.pdf", own), attach("shared.pdf", shared),
		attach("mine.pdf", []byte("%PDF-1.4 mine")), attach("noted.pdf", []byte("%PDF-1.4 plain")),
	}})), &doomed))
	u.posts(address, "new", args{"key": "2", "text": "Another", "attachments": []any{attach("shared.pdf", shared)}})
	u.until("true", func() string {
		listed := u.runs("threads")
		return fmt.Sprint(strings.Count(listed, "idle") == 3 && strings.Count(listed, "finished") == 11)
	})
	if len(u.holders([]byte("Think again"))) < 2 {
		t.Fatal("the upgrade kept no backup")
	}

	u.write(".embedr/attachments/noted.pdf", "%PDF-1.4 noted")
	u.posts(address, "delete", args{"thread": doomed.ID})
	u.posts(address, "delete", args{"thread": u.threads()[0].ID})
	for _, gone := range [][]byte{[]byte("moonshot"), picture.Bytes(), []byte("Think again")} {
		if left := u.holders(gone); left != nil {
			t.Errorf("%.12q is still in %v", gone, left)
		}
	}
	u.contains(u.read(".embedr/attachments/shared.pdf"), "of both")
	u.has(".embedr/attachments/mine.pdf", "%PDF-1.4 mine")
	u.has(".embedr/attachments/noted.pdf", "%PDF-1.4 noted")
	u.posts(address, "send", args{"thread": u.threads()[0].ID, "key": "3", "text": "The draft", "attachments": []any{draft}})
	u.contains(u.runs("view", u.threads()[0].ID), "ordinary report")
}
