package provider_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"fanout/app/internal/provider"
	"fanout/app/internal/provider/anthropic"
	"fanout/app/internal/provider/mock"
	"fanout/app/internal/provider/openai"
	"fanout/helpers/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type adapter struct {
	name, path string
	build      func(provider.Endpoint, provider.Spec) llm.Model
}

var (
	messages  = adapter{"messages", "", anthropic.New}
	responses = adapter{"responses", "/v1", openai.NewResponses}
	chat      = adapter{"chat", "/v1", openai.NewChat}
)

func eachAdapter(t *testing.T, test func(t *testing.T, a adapter)) {
	for _, a := range []adapter{messages, responses, chat} {
		t.Run(a.name, func(t *testing.T) { test(t, a) })
	}
}

func (a adapter) endpoint(t *testing.T, url string) provider.Endpoint {
	client := provider.NewClient()
	t.Cleanup(client.CloseIdleConnections)
	return provider.Endpoint{Label: "Acme", BaseURL: url + a.path, Key: mock.Key, Client: client}
}

// serve returns a model whose server gives the replies in turn, and then the last again.
func (a adapter) serve(t *testing.T, spec provider.Spec, replies ...mock.Reply) (llm.Model, *mock.Server) {
	var server *mock.Server
	server = mock.Start(t, func(context.Context, mock.Request) mock.Reply {
		return replies[min(len(server.Requests()), len(replies))-1]
	})
	spec.ID = "m1"
	return a.build(a.endpoint(t, server.URL), spec), server
}

func user(parts ...llm.Part) llm.Message { return llm.Message{Role: llm.User, Parts: parts} }
func assistant(parts ...llm.Part) llm.Message {
	return llm.Message{Role: llm.Assistant, Parts: parts}
}
func call(id, name, args string) llm.Part {
	return llm.Part{Kind: llm.KindCall, Call: &llm.Call{ID: id, Name: name, Args: args}}
}
func result(id, text string, images ...llm.Image) llm.Part {
	return llm.Part{Kind: llm.KindResult, Result: &llm.Result{CallID: id, Text: text, Images: images}}
}

var picture = llm.Image{MediaType: "image/png", Data: []byte("\x89PNG picture")}

func hello() llm.Request {
	return llm.Request{
		System:   "Be brief.",
		CacheKey: strings.Repeat("thread", 20),
		Tools: []llm.Tool{
			{Name: "read_file", Description: "Reads.", Schema: json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"},"limit":{"type":"integer"}}}`)},
			{Name: "wait"},
		},
		Messages: []llm.Message{user(llm.Text("Check the board"))},
	}
}

func ask(t *testing.T, model llm.Model, req llm.Request) llm.Reply {
	t.Helper()
	before, _ := json.Marshal(req)
	reply, err := model.Stream(t.Context(), req, func(llm.Delta) {})
	if err != nil {
		t.Fatal(err)
	}
	if after, _ := json.Marshal(req); string(after) != string(before) {
		t.Errorf("Stream changed its request to %s", after)
	}
	return reply
}

// answered adds a reply, as it comes back from the log, and results for its calls.
func answered(t *testing.T, req llm.Request, reply llm.Reply) llm.Request {
	var parts, results []llm.Part
	data, _ := json.Marshal(reply.Parts)
	if err := json.Unmarshal(data, &parts); err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		if part.Call != nil {
			results = append(results, result(part.Call.ID, "done"))
		}
	}
	req.Messages = append(req.Messages, assistant(parts...), user(results...))
	return req
}

// outline shows parts without their ids and Raw.
func outline(parts []llm.Part) string {
	var lines []string
	for _, part := range parts {
		switch {
		case part.Call != nil:
			lines = append(lines, part.Call.Name+part.Call.Args)
		case part.Result != nil:
			lines = append(lines, "result:"+part.Result.Text)
		default:
			lines = append(lines, string(part.Kind)+":"+part.Text)
		}
	}
	return strings.Join(lines, " | ")
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func field(t *testing.T, req mock.Request, name string) string {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(req.Body, &fields); err != nil {
		t.Fatal(err)
	}
	return string(fields[name])
}

var busyReply = mock.Reply{Reasoning: " R1 < 10 kΩ\n", Text: "Reading both.", Calls: []mock.Call{
	{Name: "read_file", Args: map[string]string{"path": "a.sch"}}, {Name: "wait"},
}}

func TestReplyStreamsAndIsReplayedWhole(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, server := a.serve(t, provider.Spec{}, busyReply)
		streamed := map[llm.Kind]string{}
		reply, err := model.Stream(t.Context(), hello(), func(d llm.Delta) { streamed[d.Kind] += d.Text })
		if err != nil {
			t.Fatal(err)
		}
		want := "reasoning: R1 < 10 kΩ\n | text:Reading both. | read_file{\"path\":\"a.sch\"} | wait{}"
		same(t, "reply", outline(reply.Parts), want)
		same(t, "stop", reply.Stop, llm.StopEnd)
		same(t, "deltas", streamed, map[llm.Kind]string{
			"": "", llm.KindReasoning: busyReply.Reasoning, llm.KindText: busyReply.Text, llm.KindCall: `{"path":"a.sch"}{}`,
		})

		ask(t, model, answered(t, hello(), reply))
		sent := server.Requests()[1]
		same(t, "replay", outline(sent.Messages[1].Parts), want)
		same(t, "call id", sent.Messages[1].Parts[2].Call.ID, reply.Parts[2].Call.ID)
		same(t, "system", sent.System, "Be brief.")
		same(t, "tools", sent.Tools, []string{"read_file", "wait"})
		if tools := field(t, sent, "tools"); strings.Index(tools, `"path"`) > strings.Index(tools, `"limit"`) {
			t.Errorf("a schema's properties were reordered: %s", tools)
		}
	})
}

func TestEachRequestExtendsTheOneBeforeByteForByte(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, server := a.serve(t, provider.Spec{}, busyReply)
		req := hello()
		req.Messages = append(req.Messages, assistant(call("odd:id", "wait", "")), user(result("odd:id", "")))
		for range 4 {
			req = answered(t, req, ask(t, model, req))
		}
		history := func(req mock.Request) string {
			text := field(t, req, "messages") + field(t, req, "input")
			return strings.TrimSuffix(strings.ReplaceAll(text, `"cache_control":{"type":"ephemeral"},`, ""), "]")
		}
		sent := server.Requests()
		for i := 1; i < len(sent); i++ {
			for _, name := range []string{"tools", "system", "instructions", "prompt_cache_key"} {
				same(t, name, field(t, sent[i], name), field(t, sent[0], name))
			}
			if !strings.HasPrefix(history(sent[i]), history(sent[i-1])) {
				t.Errorf("step %d:\n%s\ndoes not begin with\n%s", i, history(sent[i]), history(sent[i-1]))
			}
		}
	})
}

func TestForeignHistoryIsAccepted(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, server := a.serve(t, provider.Spec{}, mock.Reply{Text: "ok"})
		unsigned := llm.Part{Kind: llm.KindReasoning, Text: "another model's thought"}
		long := strings.Repeat("x", 90)
		req := hello()
		req.Messages = append(req.Messages,
			assistant(unsigned, llm.Text("\n")),
			user(llm.Text("Go on")),
			assistant(unsigned, call("functions.read:0", "read file", `{"path":`), call(long, "wait", "[]"), call("c0", "wait", `{"n":1}`)),
			user(result("c0", "third"), result("functions.read:0", " "), result(long, "second")),
			assistant(call("c0", "", "null"), call("", "wait", ""), call("", "wait", "")),
			user(result("c0", "again"), result("", "a"), result("", "b"), llm.Text("")),
		)
		ask(t, model, req)
		sent := server.Requests()[0].Messages
		same(t, "first", strings.ReplaceAll(outline(sent[0].Parts), "\n\n", " | text:"), "text:Check the board | text:Go on")
		same(t, "calls", outline(sent[1].Parts), `read_file{} | wait{} | wait{"n":1}`)
		same(t, "results", outline(sent[2].Parts), "result:third | result:(no output) | result:second")
		same(t, "pairing", sent[2].Parts[2].Result.CallID, sent[1].Parts[1].Call.ID)
	})
}

func TestReplyCutOffWhileReasoningIsNotReplayed(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, server := a.serve(t, provider.Spec{}, mock.Reply{Reasoning: "hmm", Stop: llm.StopLength}, mock.Reply{Stop: llm.StopRefusal})
		req := hello()
		reply := ask(t, model, req)
		same(t, "stop", reply.Stop, llm.StopLength)
		req.Messages = append(req.Messages, assistant(reply.Parts...), user(llm.Text("Go on")))
		same(t, "stop", ask(t, model, req).Stop, llm.StopRefusal)
		same(t, "messages", len(server.Requests()[1].Messages), 1)
	})
}

func TestImagesReachOnlyModelsThatReadThem(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		for textOnly, want := range map[bool][]llm.Image{false: {picture, picture}, true: nil} {
			model, server := a.serve(t, provider.Spec{TextOnly: textOnly}, mock.Reply{Text: "ok"})
			failed := result("c1", "", picture)
			failed.Result.IsError = true
			ask(t, model, llm.Request{Messages: []llm.Message{
				user(llm.Part{Kind: llm.KindImage, Image: &picture}), assistant(call("c1", "read_file", "{}")), user(failed),
			}})
			var images []llm.Image
			for _, message := range server.Requests()[0].Messages {
				for _, part := range message.Parts {
					if part.Image != nil {
						images = append(images, *part.Image)
					} else if part.Result != nil {
						images = append(images, part.Result.Images...)
					}
				}
			}
			same(t, "images", images, want)
		}
	})
}

func TestEffortIsTheNearestLevelThatTheModelTakes(t *testing.T) {
	levels := provider.Spec{Thinking: provider.ThinksByLevel, Efforts: []llm.Effort{"medium", "high", "max"}}
	eachAdapter(t, func(t *testing.T, a adapter) {
		for _, c := range []struct {
			spec       provider.Spec
			want, sent llm.Effort
		}{
			{levels, "low", "medium"}, {levels, "xhigh", "high"}, {levels, "max", "max"}, {levels, "", ""},
			{provider.Spec{}, "xhigh", "xhigh"}, {provider.Spec{Thinking: provider.ThinksNever}, "high", ""},
		} {
			model, server := a.serve(t, c.spec, mock.Reply{Text: "ok"})
			req := hello()
			req.Effort = c.want
			ask(t, model, req)
			same(t, fmt.Sprintf("%q for %+v", c.want, c.spec), server.Requests()[0].Effort, c.sent)
		}
	})
}

func TestCostCountsCachedTokensAtTheirOwnPrice(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, _ := a.serve(t, provider.Spec{}, mock.Reply{Text: "ok"})
		same(t, "usage without prices", ask(t, model, hello()).Usage, llm.Usage{InputTokens: 100, OutputTokens: 10, CacheReadTokens: 40})

		model, _ = a.serve(t, provider.Spec{Prices: &provider.Prices{Input: 3, Output: 15, CacheRead: 0.3}}, mock.Reply{Text: "ok"})
		if cost := ask(t, model, hello()).Usage.CostUSD; cost == nil || math.Abs(*cost-0.000342) > 1e-12 {
			t.Errorf("cost is %v, want 0.000342", cost)
		}
	})
}

func TestCommentsAreSignsOfLifeAndCancellingEndsTheStream(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_ = json.NewDecoder(r.Body).Decode(new(any))
			_, _ = fmt.Fprint(w, ": still here\n\n")
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}))
		defer server.Close()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := a.build(a.endpoint(t, server.URL), provider.Spec{ID: "m1"}).Stream(ctx, hello(), func(d llm.Delta) {
			same(t, "delta", d, llm.Delta{})
			cancel()
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want the context's error", err)
		}
	})
}

func TestStepsShareAConnection(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, _ := a.serve(t, provider.Spec{}, busyReply)
		reused := false
		ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(c httptrace.GotConnInfo) { reused = reused || c.Reused }})
		for range 5 {
			if _, err := model.Stream(ctx, hello(), func(llm.Delta) {}); err != nil {
				t.Fatal(err)
			}
		}
		same(t, "reused", reused, true)
	})
}

func TestTheProcessEnvironmentDoesNotReachRequests(t *testing.T) {
	for _, name := range []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "leaked")
	}
	t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: leaked")
	t.Setenv("OPENAI_CUSTOM_HEADERS", "X-Extra: leaked")
	eachAdapter(t, func(t *testing.T, a adapter) {
		_, server := a.serve(t, provider.Spec{}, mock.Reply{Text: "ok"})
		endpoint := a.endpoint(t, server.URL)
		if a.name == chat.name {
			endpoint.Key = ""
		}
		ask(t, a.build(endpoint, provider.Spec{ID: "m1"}), hello())
		if header := fmt.Sprint(server.Requests()[0].Header); strings.Contains(header, "leaked") {
			t.Errorf("sent %s", header)
		}
	})
}
