package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"fanout/app/internal/provider/mock"
)

func TestOllamaNeverLosesTheRequestToLargeResults(t *testing.T) {
	const request = "Which net is on pin 7?"
	u := newUser(t)
	u.write("nets.txt", strings.Repeat("a net that goes from one pin to another pin\n", 1500))
	reads := 0
	server := mock.Start(t, func(_ context.Context, r mock.Request) mock.Reply {
		switch {
		case len(r.Tools) == 0:
			return mock.Reply{Text: "Some of nets.txt has been read."}
		case !strings.Contains(text(r.Messages...), request):
			return mock.Reply{Text: "What was the question?"}
		case reads == 5:
			return mock.Reply{Text: "It is SDA."}
		}
		reads++
		return call("read_file", args{"path": "nets.txt", "offset": fmt.Sprint(reads)})
	})
	u.connect(server)

	server.Play(mock.Ollama, 4096)
	_, refusal := u.exits(1, "run", "--model", "local/qwen3", request)
	if u.contains(refusal, "a context of 4096 tokens", "OLLAMA_CONTEXT_LENGTH"); len(server.Requests()) > 0 {
		t.Fatal("the message was sent all the same")
	}

	server.Play(mock.Ollama, 8192)
	u.contains(u.runs("run", "--model", "local/qwen3", request), "It is SDA.")
	u.contains(u.runs("view", u.threads()[1].ID), "works from a summary")
}

func TestANewKeyGetsTheVendorsNewestEverydayModelAtAnEstimatedPrice(t *testing.T) {
	u := newUser(t)
	server := mock.Start(t, revising)
	server.SetModels("claude-opus-9", "claude-sonnet-9", "claude-sonnet-5-5")
	u.env = append(u.env, "ANTHROPIC_API_KEY="+mock.Key, "ANTHROPIC_BASE_URL="+server.URL)
	u.settings(`{"version": 1, "models": {"anthropic/claude-sonnet-9": {"maxOutput": 700}}}`)
	u.runs("run", "Hello")
	u.contains(string(server.Requests()[0].Body), `"max_tokens":700`)
	u.contains(u.runs("threads"), "about $0.00")
	u.contains(u.runs("threads", "--json"), "anthropic/claude-sonnet-9", `"estimated"`)
}
