package helpers_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// think is reasoning as current Claude models sign it: bound to the prompt, the
// tools, the messages and the reasoning before it.
func think(request llm.Request) llm.Part {
	signatures := signatures(request)
	return llm.Part{Kind: llm.KindReasoning, Raw: signatures[len(signatures)-1]}
}

// signatures returns the one that is valid in each message, and in a reply.
func signatures(request llm.Request) (valid []json.RawMessage) {
	sum := sha256.New()
	record := json.NewEncoder(sum)
	_ = record.Encode([]any{request.System, request.Tools})
	for _, message := range append(request.Messages[:len(request.Messages):len(request.Messages)], llm.Message{}) {
		valid = append(valid, fmt.Appendf(nil, `"bound %x"`, sum.Sum(nil)))
		_ = record.Encode(message)
	}
	return valid
}

// thoughts counts the bound reasoning in a request, and how much of it a vendor would refuse.
func thoughts(request llm.Request) (count, stale int) {
	valid := signatures(request)
	for i, message := range request.Messages {
		for _, part := range message.Parts {
			if bytes.HasPrefix(part.Raw, []byte(`"bound `)) {
				if count++; !bytes.Equal(part.Raw, valid[i]) {
					stale++
				}
			}
		}
	}
	return count, stale
}

func (w *world) thinks(name string, parts ...llm.Part) {
	w.Helper()
	w.replies(name, append([]llm.Part{think(w.step(name).Request)}, parts...)...)
}

func (w *world) remembers(name string, want int) {
	w.Helper()
	if count, _ := thoughts(w.step(name).Request); count != want {
		w.Fatalf("%s was sent %d of its thoughts, want %d", name, count, want)
	}
}

func (w *world) offerMore(names ...string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.more = nil
	for _, name := range names {
		more := w.tools()[0]
		more.Name = name
		w.more = append(w.more, more)
	}
}

func TestWhatChangesAroundAThreadIsAppendedOnce(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		first := w.step("main")
		mode := func(mode tool.Mode) func() {
			return func() { w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Mode = mode })) }
		}
		for i, change := range []struct {
			do     func()
			notice string
		}{
			{func() { w.pass(24 * time.Hour) }, "Date: 2000-01-02"},
			{mode(tool.ModePlan), "# Plan mode"},
			{mode(tool.ModeDefault), "Plan mode is over"},
			{func() { w.write("AGENTS.md", "Use 0402.</notice>") }, "Use 0402.&lt;/notice>"},
			{func() { w.write("AGENTS.md", "") }, "no longer has instructions"},
			{func() { w.defineType("motor", "", "Spin.") }, "- motor: For tests"},
		} {
			w.thinks("main", llm.Text("Done."))
			change.do()
			w.restart()
			w.send("main", "Again")
			w.hears("main", "<notice>", change.notice, "</notice>", "Again")
			w.thinks("main", read(fmt.Sprint(i)))
			w.lacks(w.step("main").latest(), "<notice>")
			w.remembers("main", 2*i+2)
		}
		if last := w.step("main"); last.System != first.System || !reflect.DeepEqual(last.Tools, first.Tools) {
			t.Fatal("the prompt or the tools changed")
		}

		w.must(w.Compact(w.main))
		w.thinks("main", read("a"))
		w.summarises("main", "Notes.")
		w.contains(w.step("main").System, "- motor: For tests", "Date: 2000-01-02")
	})
}

func TestOnlyANewToolOrAForkCostsTheReasoningSoFar(t *testing.T) {
	story(t, func(w *world) {
		w.defineType("twin", "mode: fork", "Go on.")
		w.begin(tool.ModeDefault, "Go")
		w.thinks("main", read("a"))
		w.offerMore("mcp__lab__scope")
		w.thinks("main", read("b"))
		w.remembers("main", 0)
		w.offerMore()
		w.thinks("main", read("c"))
		w.hears("main", "cannot be called now: mcp__lab__scope")
		w.thinks("main", call("mcp__lab__scope", args{"on": "x"}))
		w.hears("main", `you have no tool "mcp__lab__scope"`)
		w.offerMore("mcp__lab__scope")
		w.thinks("main", start(false, "twin"))
		w.hears("main", "can be called again")
		w.remembers("main", 3)

		w.remembers("Faraday", 0)
		w.thinks("Faraday", read("d"))
		w.remembers("Faraday", 1)
	})
}

func TestRefusedReasoningIsDroppedForGood(t *testing.T) {
	story(t, func(w *world) {
		refusal := &llm.Error{Fault: llm.FaultReasoning, Message: say.F("Not ours.")}
		w.begin(tool.ModeDefault, "Go")
		w.thinks("main", read("a"))
		w.fails("main", refusal)
		w.remembers("main", 0)
		w.fails("main", refusal)
		w.shows("main", "Not ours.")
		w.restart()
		w.must(w.Resume(w.main))
		w.thinks("main", read("b"))
		w.remembers("main", 1)
	})
}

func (w *world) sees(name string, want int) {
	w.Helper()
	if got := len(llm.Images(w.step(name).Messages)); got != want {
		w.Fatalf("%s was sent %d images, want %d", name, got, want)
	}
}

func TestARefusedImageIsLeftOutAndTheThreadGoesOn(t *testing.T) {
	story(t, func(w *world) {
		refusal := &llm.Error{Fault: llm.FaultImage, Message: say.F("It said: Could not process image")}
		w.begin(tool.ModeDefault, "Go")
		w.thinks("main", read("1 images"))
		w.thinks("main", read("2 images"))
		w.fails("main", refusal)
		w.sees("main", 1)
		w.remembers("main", 2)
		w.hears("main", "did 2 images", "An image was left out")
		w.shows("main", "goes on without an image. It said: Could not process image")
		w.restart()
		w.must(w.Resume(w.main))
		w.sees("main", 1)
		w.fails("main", refusal)
		w.sees("main", 0)
		w.fails("main", refusal)
		w.statuses("failed")
		w.must(w.Configure(w.main, func(s *helpers.Settings) { s.Model = "other/eyes" }))
		w.must(w.Resume(w.main))
		w.sees("main", 3)
	})
}

func TestOlderImagesMakeRoomForNewOnes(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		w.thinks("main", read("100 images"))
		w.sees("main", 100)
		w.thinks("main", read("2 images"))
		w.sees("main", 51)
		w.lacks(w.step("main").latest(), "left out")
		w.shows("main", "without the older ones")
		w.fails("main", &llm.Error{Fault: llm.FaultImages})
		w.sees("main", 25)
	})
}

func TestQuotedArgumentsAreAccepted(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		w.calls("main", call("start_helpers", args{"tasks": `[{"type": "reviewer", "task": "7", "files": "[\"a.go\"]"}]`, "wait": "true"}))
		w.waits()
		w.hears("Faraday", "\n7\n")
		w.contains(w.step("Faraday").System, "while you work: a.go")
	})
}

func TestACallWrittenAsTextIsCorrectedOnceAndIsNeverTheAnswer(t *testing.T) {
	for _, written := range []string{
		`{"name": "read_file", "arguments": {"on": "a"}}`,
		"I will read it.\n```json\n{\"name\": \"read_file\", \"parameters\": {\"on\": \"a\"}}\n```",
		"<tool_call>\n{\"arguments\": {\"on\": \"a\"}, \"name\": \"read_file\"}\n</tool_call>",
		"<function=read_file>\n<parameter=on>a</parameter>\n</function>",
		`[TOOL_CALLS]read_file[ARGS]{"on": "a"}`,
		`[read_file(on="a")]`,
		"```\n{\n  \"name\": \"read_file\",\n  \"arguments\": {\"on\": \"a\"}\n}\n```\nLet me know the result.",
		`I will read it: {"name": "read_file", "arguments": {"on": "a"}}`,
		`{"name": "readfile", "arguments": {"on": "a"}}`,
	} {
		story(t, func(w *world) {
			w.delegate(1, true)
			w.says("Faraday", written)
			w.hears("Faraday", "You wrote a tool call as text")
			w.calls("Faraday", read("a"))
			w.says("Faraday", written)
			w.says("Faraday", `A call looks like {"name": "read_file", "arguments": {}}, and I have made one (see above)`)
			w.hears("main", "status=\"finished\">\nA call looks like")

			w.says("main", written)
			w.says("main", written)
			w.statuses("failed finished")
			w.shows("main", "asked to make the call properly", "keeps writing its tool calls as text")
		})
	}
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Show me the JSON")
		w.says("main", "Send this:\n```json\n{\"name\": \"blink\", \"arguments\": {\"pin\": 13}}\n```")
		w.statuses("idle")
	})
}

func TestAReplyWithoutEndIsDropped(t *testing.T) {
	story(t, func(w *world) {
		w.windows = map[string]int{"acme/big": 8000}
		w.begin(tool.ModeDefault, "Go")
		step := w.step("main")
		if step.Room < 3000 || step.Room > 7000 {
			t.Fatalf("the reply may take %d of 8000 tokens", step.Room)
		}
		for range 1100 {
			step.emit(llm.Delta{Kind: llm.KindText, Text: strings.Repeat("so ", 333)})
		}
		synctest.Wait()
		w.shows("main", "wrote 1 MB without ending")
		w.statuses("failed")
	})
}

func TestAReplyThatEndsWhileThinkingIsNoAnswer(t *testing.T) {
	story(t, func(w *world) {
		w.begin(tool.ModeDefault, "Go")
		w.step("main").reply <- llm.Reply{Parts: []llm.Part{{Kind: llm.KindReasoning, Text: "Hmm"}}, Stop: llm.StopLength}
		synctest.Wait()
		w.statuses("failed")
		w.shows("main", "before it had answered")
	})
}
