package helpers_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

func (w *world) lastRow(name string) helpers.Row {
	w.Helper()
	part, err := w.Timeline(w.id(name), 0)
	w.must(err)
	return part.Rows[len(part.Rows)-1]
}

func TestQueuedMessageCanBeEditedOrWithdrawnUntilItIsRead(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Start")
		w.send("main", "Use 5 V")
		edited := w.lastRow("main").Seq
		w.send("main", "Never mind")
		withdrawn := w.lastRow("main").Seq
		w.must(w.Revise(w.main, edited, "Use 3.3 V"))
		w.must(w.Revise(w.main, withdrawn, ""))
		if w.Revise(w.main, withdrawn, "Back again") == nil {
			t.Fatal("a withdrawn message was edited")
		}
		w.crash()
		w.must(w.Resume(w.main))
		w.hears("main", "Use 3.3 V")
		if seen := text(w.step("main").Messages...) + w.screen("main"); bytes.Contains([]byte(seen), []byte("Use 5 V")) || w.Revise(w.main, edited, "Late") == nil {
			t.Fatalf("the old text is left, or a message that was read changed:\n%s", seen)
		}
		w.lacks(text(w.step("main").Messages...), "Never mind")
	})
}

func TestMessageToATypeStartsItDirectly(t *testing.T) {
	story(t, func(w *world) {
		var err error
		picture := helpers.Attachment{Name: "scope.png", Image: &llm.Image{MediaType: "image/png", Data: []byte("png")}}
		w.main, err = w.New("", helpers.Settings{Model: "acme/big", Mode: tool.ModeDefault}, "@Reviewer 電源を確認して", picture, helpers.Attachment{Name: "a.pdf", Path: "docs/a.pdf"})
		w.must(err)
		w.statuses("idle working")
		w.hears("Faraday", "電源を確認して", "[Attached: scope.png]", "[Attached: docs/a.pdf]")
		if image, err := w.Image(w.main, 2, 0); err != nil || string(image.Data) != "png" || w.step("Faraday").Messages[0].Parts[0].Image == nil {
			t.Fatalf("the image was lost: %v", err)
		}
		w.says("Faraday", "Fine")
		w.hears("main", "started the helper Faraday directly", "Fine")
		w.says("main", "It is fine")

		if w.Send(w.main, "", "@reviewer") == nil || w.thread("main").Name != "電源を確認して" {
			t.Fatalf("a helper started with no task, or the title is %q", w.thread("main").Name)
		}
		w.send("main", "@reviewer.md is a file")
		w.statuses("working finished")
	})
}

func TestTitleIsTheFirstSentence(t *testing.T) {
	story(t, func(w *world) {
		for typed, want := range map[string]string{
			"Hi. Is the 3.3 V rail enough? It feeds the radio.": "Hi. Is the 3.3 V rail enough?",
			"```c\nint main(void);\n```":                        "int main(void);",
			"発注の前に電源ツリーを仕様と照らして確認して。USBも。":                      "発注の前に電源ツリーを仕様と照らして確認して",
		} {
			if w.begin(tool.ModeDefault, typed); w.thread("main").Name != want {
				t.Errorf("%q is titled %q", typed, w.thread("main").Name)
			}
		}
	})
}

func TestMarksAndNamesLast(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Start")
		if w.Mark(w.main, new(true), nil) == nil {
			t.Fatal("a thread at work was archived")
		}
		w.says("main", "Done")
		w.must(w.Rename(w.main, " Power\ntree "))
		w.must(w.Mark(w.main, new(true), nil))
		w.restart()
		if got := w.thread("main"); !got.Archived || !got.Unread || got.Name != "Power tree" {
			t.Fatalf("got %+v", got)
		}
		w.must(w.Mark(w.main, nil, new(false)))
		w.send("main", "More")
		if got := w.thread("main"); got.Archived || got.Unread {
			t.Fatalf("got %+v", got)
		}
	})
}

func TestDeletedThreadLeavesNoTextAndMovesNoAgentID(t *testing.T) {
	withFiles(t, tool.ModeDefault, func(c *caller) {
		c.send("main", "The secret project")
		c.says("main", "A secret answer")
		tab, deleted := c.gets("", args{"action": "spawnTab", "prompt": "A secret task"}), c.main
		if c.Delete(deleted) == nil {
			t.Fatal("a thread was deleted while its helper worked")
		}
		c.says("agent-2", "A secret report")
		c.begin(tool.ModeDefault, "")
		_, cursor := c.Threads(0)
		c.must(c.Delete(deleted))
		if told, _ := c.Threads(cursor); len(told) != 2 || !told[0].Deleted || !told[1].Deleted {
			t.Fatalf("a watcher was told %+v", told)
		}
		files, _ := filepath.Glob(filepath.Join(c.data, "*"))
		for _, file := range append(files, tab.Transcript, filepath.Join(c.runtime, "tabs-10500.json")) {
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("secret")) {
				t.Errorf("%s still has the text", file)
			}
		}
		c.restart()
		if c.statuses("idle"); c.thread("main").AgentID != "agent-3" || c.Send(deleted, "", "Hello") == nil {
			t.Fatalf("the thread that is left is %s", c.thread("main").AgentID)
		}
	})
}

func TestSearchFindsPartsOfWordsInAnyScript(t *testing.T) {
	story(t, func(w *world) {
		w.delegate(1, true)
		w.says("Faraday", "レギュレータ U3 の電源は <3.3 V> です")
		for query, want := range map[string]string{"電源": "電源", "れぎゅ": "レギュ", "ﾚｷﾞｭ ｕ３": "レギュ", "<3.3": "<3.3", "BOARD check": "board", "電源 board": "", "%": ""} {
			hits, err := w.Search(query)
			if err != nil || len(hits) != min(len(want), 1) || want != "" && hits[0].Match != want {
				t.Errorf("%q found %+v, %v", query, hits, err)
			}
		}
		w.says("main", "All 電源 are fine")
		if hits, _ := w.Search("電源"); len(hits) != 2 || hits[0].Seq != w.lastRow("main").Seq {
			t.Fatalf("found %+v", hits)
		}
		document, err := w.Markdown(w.main)
		w.must(err)
		w.contains(document, "# Check the board\n", "**You**\n> Check the board", "**Faraday finished**\n> レギュレータ", "\nAll 電源 are fine\n", "## Faraday (General-purpose)", "> Do part 1")
	})
}

func TestRevokedPermissionAsksAgain(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		for command, verdict := range map[string]helpers.Verdict{"make": "allow-project", "ninja": "allow-thread"} {
			w.calls("main", run(command))
			w.answer("main", verdict, "")
		}
		granted := w.Permissions()
		if len(granted) != 2 || granted[0].Target != "make" || granted[1].Thread.ID != w.main {
			t.Fatalf("got %+v", granted)
		}
		for _, permission := range granted {
			w.must(w.Revoke(permission))
			w.calls("main", run(permission.Target))
			w.answer("main", "deny", "")
		}
		if w.restart(); len(w.Permissions()) > 0 {
			t.Fatal("a permission came back")
		}
	})
}

func TestSearchFindsQuestionsAnswersAndReasons(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		w.calls("main", call("ask_user", args{"question": "Which package?"}))
		if hits, _ := w.Search("package"); len(hits) != 1 {
			t.Fatalf("an open question gave %+v", hits)
		}
		w.answer("main", "reply", "The leadless one")
		question := w.lastRow("main").Call
		w.calls("main", run("make"))
		w.answer("main", "deny", "Use ninja instead")
		denied := w.lastRow("main").Calls[0].ID
		for query, want := range map[string]string{"package": question, "leadless": question, "ninja": denied} {
			if hits, err := w.Search(query); err != nil || len(hits) != 1 || hits[0].Call != want || want == "" {
				t.Errorf("%q found %+v, %v", query, hits, err)
			}
		}
	})
}
