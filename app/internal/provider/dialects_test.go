package provider_test

import (
	"strings"
	"testing"

	"fanout/app/internal/provider"
	"fanout/app/internal/provider/mock"
	"fanout/app/internal/provider/openai"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

func stream(events ...string) mock.Reply {
	return mock.Reply{Body: "data: " + strings.Join(events, "\n\ndata: ") + "\n\n"}
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%s lacks %s", text, want)
		}
	}
}

func TestAnthropicThinksAsTheModelNeeds(t *testing.T) {
	const adaptive = `{"display":"summarized","type":"adaptive"}`
	budget := provider.Spec{Thinking: provider.ThinksByBudget, MaxOutput: 32000}
	midTurn := []llm.Message{assistant(call("c1", "wait", "{}")), user(result("c1", "done"))}
	for name, c := range map[string]struct {
		spec   provider.Spec
		effort llm.Effort
		more   []llm.Message
		want   string
	}{
		"adaptive":              {provider.Spec{Thinking: provider.ThinksByLevel}, "", nil, adaptive},
		"unknown, with effort":  {provider.Spec{}, "high", nil, adaptive},
		"unknown, without":      {provider.Spec{}, "", nil, ""},
		"budget":                {budget, "medium", nil, `{"budget_tokens":8192,"type":"enabled"}`},
		"budget below limit":    {budget, "max", nil, `{"budget_tokens":24000,"type":"enabled"}`},
		"budget, no effort":     {budget, "", nil, ""},
		"budget, foreign calls": {budget, "high", midTurn, ""},
	} {
		model, server := messages.serve(t, c.spec, mock.Reply{Text: "ok"})
		req := hello()
		req.Effort, req.Messages = c.effort, append(req.Messages, c.more...)
		ask(t, model, req)
		same(t, name, field(t, server.Requests()[0], "thinking"), c.want)
	}
}

func TestAnthropicMarksThePromptAndTheLastTwoUserMessagesForCaching(t *testing.T) {
	model, server := messages.serve(t, provider.Spec{}, busyReply)
	req := hello()
	for range 4 {
		req = answered(t, req, ask(t, model, req))
	}
	sent := server.Requests()[3]
	same(t, "markers on the prompt", strings.Count(field(t, sent, "system"), "cache_control"), 1)
	var markers []int
	for _, upToUser := range strings.SplitAfter(field(t, sent, "messages"), `"role":"user"`) {
		markers = append(markers, strings.Count(upToUser, "cache_control"))
	}
	same(t, "markers by user message", markers, []int{0, 0, 1, 1, 0})
}

func TestAnthropicKeepsRedactedThinkingAndCountsCacheWrites(t *testing.T) {
	model, _ := messages.serve(t, provider.Spec{Prices: &provider.Prices{CacheWrite: 1e6}}, stream(
		`{"type":"message_start","message":{"usage":{"input_tokens":5,"cache_creation_input_tokens":20,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":{"type":"redacted_thinking","data":"opaque"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"t1","name":"wait","input":{}}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"input_tokens":null,"output_tokens":9}}`,
		`{"type":"message_stop"}`))
	reply := ask(t, model, hello())
	same(t, "parts", outline(reply.Parts), "reasoning: | wait{}")
	same(t, "raw", string(reply.Parts[0].Raw), `{"data":"opaque","type":"redacted_thinking"}`)
	same(t, "usage", reply.Usage, llm.Usage{InputTokens: 25, OutputTokens: 9, CacheWriteTokens: 20, CostUSD: new(20.0)})
}

func TestResponsesWithoutDeltasStillShowAndKeepTheirPhase(t *testing.T) {
	model, server := responses.serve(t, provider.Spec{}, stream(
		`{"type":"response.output_item.done","output_index":0,"item":{"type":"reasoning","id":"rs_1","summary":[{"text":"plain"}]}}`,
		`{"type":"response.output_item.done","output_index":1,"item":{"type":"message","id":"msg_1","phase":"commentary","content":[{"text":"Hi"}]}}`,
		`{"type":"response.output_item.done","output_index":2,"item":{"type":"function_call","id":"fc_1","call_id":"c1","name":"wait","arguments":"{}"}}`,
		`{"type":"response.completed","response":{"id":"r"}}`))
	shown := ""
	reply, err := model.Stream(t.Context(), hello(), func(d llm.Delta) { shown += d.Text })
	if err != nil {
		t.Fatal(err)
	}
	same(t, "shown", shown, "plainHi{}")
	ask(t, model, answered(t, hello(), reply))
	input := field(t, server.Requests()[1], "input")
	contains(t, input, `"phase":"commentary"`)
	if strings.Contains(input, `"id"`) {
		t.Errorf("item ids were sent without their reasoning: %s", input)
	}
}

func TestResponsesFailureInTheStreamIsExplained(t *testing.T) {
	model, _ := responses.serve(t, provider.Spec{}, stream(
		`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"no"}}}`))
	fails(t, model, hello(), llm.FaultTooLong, "too long")
	for code, fault := range map[string]llm.Fault{
		"server_error": llm.FaultBusy, "rate_limit_exceeded": llm.FaultBusy, "vector_store_timeout": llm.FaultBusy,
		"invalid_prompt": llm.FaultRejection, "data_residency_mismatch": llm.FaultRejection, "bio_policy": llm.FaultRejection,
		"misalignment_policy_violation": llm.FaultRejection, "a_code_of_next_year": llm.FaultRejection,
		"invalid_image": llm.FaultImage, "image_too_large": llm.FaultImage, "image_content_policy_violation": llm.FaultImage,
		"unsupported_image_media_type": llm.FaultImage, "image_file_not_found": llm.FaultImage,
	} {
		model, _ := responses.serve(t, provider.Spec{}, stream(`{"type":"response.failed","response":{"error":{"code":"`+code+`","message":"Our words."}}}`))
		fails(t, model, pictured(), fault, "It said: Our words.")
	}
}

func TestChatSeparatesCallsHoweverTheServerMarksThem(t *testing.T) {
	const a, b = `"arguments":"{\"n\":1}"`, `"arguments":"{\"n\":2}"`
	for name, pieces := range map[string][]string{
		"no ids":     {`{"index":0,"function":{"name":"f",` + a + `}}`, `{"index":1,"function":{"name":"f",` + b + `}}`},
		"no indexes": {`{"id":"a","function":{"name":"f","arguments":"{\"n\""}}`, `{"function":{"arguments":":1}"}}`, `{"id":"b","function":{"name":"f",` + b + `}}`},
		"neither":    {`{"function":{"name":"f",` + a + `}},{"function":{"name":"f",` + b + `}}`},
		"one index":  {`{"index":0,"id":"a","function":{"name":"f",` + a + `}}`, `{"index":0,"id":"b","function":{"name":"f",` + b + `}}`},
		"one id":     {`{"index":0,"id":"a","function":{"name":"f",` + a + `}}`, `{"index":1,"id":"a","function":{"name":"f",` + b + `}}`},
		"objects":    {`{"index":0,"function":{"name":"f","arguments":{"n":1}}}`, `{"index":1,"function":{"name":"f","arguments":{"n":2}}}`},
		"interleaved": {`{"index":0,"id":"a","function":{"name":"f"}}`, `{"index":1,"id":"b","function":{"name":"f"}}`,
			`{"index":0,"function":{` + a + `}}`, `{"index":1,"function":{` + b + `}}`},
		"name repeated": {`{"index":0,"id":"a","function":{"name":"f","arguments":"{\"n\""}}`, `{"index":0,"id":"a","function":{"name":"f","arguments":":1}"}}`,
			`{"index":0,"id":"a","function":{"name":"f","arguments":""}}`, `{"index":1,"id":"b","function":{"name":"f",` + b + `}}`},
	} {
		var events []string
		for _, piece := range pieces {
			events = append(events, `{"error":null,"choices":[{"delta":{"tool_calls":[`+piece+`]}}]}`)
		}
		model, _ := chat.serve(t, provider.Spec{}, stream(append(events, "[DONE]")...))
		parts := ask(t, model, hello()).Parts
		same(t, name, outline(parts), `f{"n":1} | f{"n":2}`)
		if len(parts) == 2 && (parts[0].Call.ID == "" || parts[0].Call.ID == parts[1].Call.ID) {
			t.Errorf("%s: the ids are %q and %q", name, parts[0].Call.ID, parts[1].Call.ID)
		}
	}
}

func TestChatReplaysSignaturesAndTakesTheServersCost(t *testing.T) {
	model, server := chat.serve(t, provider.Spec{Prices: &provider.Prices{Input: 9}}, stream(
		`{"choices":[{"delta":{"reasoning":"a","reasoning_details":[{"type":"reasoning.text","index":0,"text":"a"}]}}]}`,
		`{"choices":[{"delta":{"reasoning":"b","reasoning_details":[{"type":"reasoning.text","index":0,"text":"b","signature":"s1"}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"id":"c1","function":{"name":"wait"},"extra_content":{"google":{"thought_signature":"s2"}}}]}}]}`,
		`{"choices":[{"delta":{},"finish_reason":"tool_calls"}],"usage":{"prompt_tokens":7,"completion_tokens":3,"cost":0.25}}`))
	reply := ask(t, model, hello())
	same(t, "parts", outline(reply.Parts), "reasoning:ab | wait{}")
	same(t, "cost", reply.Usage.CostUSD, new(0.25))
	ask(t, model, answered(t, hello(), reply))
	contains(t, field(t, server.Requests()[1], "messages"),
		`"reasoning_details":[{"index":0,"signature":"s1","text":"ab","type":"reasoning.text"}]`, `"extra_content":{"google":{"thought_signature":"s2"}}`)
}

func TestAnOptionalFeatureThatIsRefusedIsLeftOutOfTheNextTry(t *testing.T) {
	for _, c := range []struct {
		adapter          adapter
		refusal, feature string
	}{
		{chat, `\"m1\" does not support thinking`, "reasoning_effort"},
		{chat, "max_tokens must be less than or equal to 8192", "max_tokens"},
		{chat, "parallel_tool_calls: Extra inputs are not permitted", "parallel_tool_calls"},
		{responses, "Your organization must be verified to generate reasoning summaries.", `"summary"`},
	} {
		model, server := c.adapter.serve(t, provider.Spec{}, mock.Reply{Status: 400, Body: `{"error":{"message":"` + c.refusal + `"}}`})
		req := hello()
		req.Effort = "high"
		fails(t, model, req, llm.FaultBusy, "The next try")
		fails(t, model, req, llm.FaultRejection, "refused the request")
		for i, sent := range server.Requests() {
			same(t, c.feature, strings.Contains(string(sent.Body), c.feature), i == 0)
		}
	}
}

func TestAThinkingModelTakesOverAmidAnotherModelsCalls(t *testing.T) {
	req := hello()
	req.Messages = append(req.Messages, assistant(llm.Text("Hello.")), user(llm.Text("Go on")),
		assistant(call("c1", "wait", "{}"), call("c2", "wait", "{}")), user(result("c1", "done"), result("c2", "done")))
	for _, id := range []string{"deepseek-v4-pro", "gemini-3.7-flash", "llama"} {
		_, server := chat.serve(t, provider.Spec{}, mock.Reply{Text: "ok"})
		ask(t, chat.build(chat.endpoint(t, server.URL), provider.Spec{ID: id}), req)
		if body := string(server.Requests()[0].Body); id == "llama" && (strings.Contains(body, "reasoning_content") || strings.Contains(body, "extra_content")) {
			t.Errorf("a server that may refuse unknown fields was sent %s", body)
		}
	}

	model, server := chat.serve(t, provider.Spec{}, mock.Reply{Status: 400, Body: "thinking is enabled but reasoning_content is missing"}, mock.Reply{Text: "ok"})
	fails(t, model, req, llm.FaultBusy, "The next try")
	ask(t, model, req)
	same(t, "turns with reasoning", strings.Count(string(server.Requests()[1].Body), "reasoning_content"), 2)
}

func TestClaudeIsCachedThroughAGateway(t *testing.T) {
	_, server := chat.serve(t, provider.Spec{}, mock.Reply{Text: "ok"})
	model := chat.build(chat.endpoint(t, server.URL), provider.Spec{ID: "anthropic/claude-sonnet-5.5"})
	same(t, "cached tokens", ask(t, model, hello()).Usage.CacheReadTokens, mock.CacheReadTokens)
}

func TestEveryReplyHasALimit(t *testing.T) {
	eachAdapter(t, func(t *testing.T, a adapter) {
		limit := func(spec provider.Spec, room int) string {
			model, server := a.serve(t, spec, mock.Reply{Text: "ok"})
			req := hello()
			req.Room = room
			ask(t, model, req)
			return field(t, server.Requests()[0], "max_tokens") + field(t, server.Requests()[0], "max_output_tokens")
		}
		same(t, "usual", limit(provider.Spec{}, 0), "32000")
		same(t, "the model's own", limit(provider.Spec{MaxOutput: 8192}, 9000), "8192")
		if a.name != messages.name {
			same(t, "the room left", limit(provider.Spec{MaxOutput: 8192}, 900), "900")
		}
	})
}

func TestACallRepeatedWithOneIDIsMadeOnce(t *testing.T) {
	block := `"content_block":{"type":"tool_use","id":"t1","name":"wait","input":{}}}`
	item := `"item":{"type":"function_call","call_id":"t1","name":"wait","arguments":"{}"}}`
	piece := `"id":"t1","function":{"name":"wait","arguments":"{}"}}]}}]}`
	replies := map[string]mock.Reply{
		messages.name: stream(`{"type":"content_block_start","index":0,`+block, `{"type":"content_block_start","index":1,`+block, `{"type":"message_stop"}`),
		responses.name: stream(`{"type":"response.output_item.done","output_index":0,`+item, `{"type":"response.output_item.done","output_index":1,`+item,
			`{"type":"response.completed","response":{}}`),
		chat.name: stream(`{"choices":[{"delta":{"tool_calls":[{"index":0,`+piece, `{"choices":[{"delta":{"tool_calls":[{"index":1,`+piece, "[DONE]"),
	}
	eachAdapter(t, func(t *testing.T, a adapter) {
		model, _ := a.serve(t, provider.Spec{}, replies[a.name])
		same(t, "calls", outline(ask(t, model, hello()).Parts), "wait{}")
	})
}

func TestALimitThatAServerCannotTakeIsLeftOutOrRenamed(t *testing.T) {
	for refusal, want := range map[string]string{
		"`inputs` tokens + `max_new_tokens` must be <= 32768":                          "",
		"The maximum context length is 32768 tokens, and 32000 are for the completion": "",
		"'max_tokens' is not supported. Use 'max_completion_tokens' instead.":          "32000",
	} {
		model, server := chat.serve(t, provider.Spec{}, mock.Reply{Status: 400, Body: refusal}, mock.Reply{Text: "ok"})
		fails(t, model, hello(), llm.FaultBusy, "The next try")
		ask(t, model, hello())
		sent := server.Requests()[1]
		same(t, refusal, []string{field(t, sent, "max_tokens"), field(t, sent, "max_completion_tokens")}, []string{"", want})
	}
}

func TestARenamedLimitThatIsRefusedIsLeftOut(t *testing.T) {
	for _, refusal := range []string{
		"max_completion_tokens is too large: 32000",
		"The maximum context length is 32768 tokens, and 32000 are for the completion",
	} {
		model, server := chat.serve(t, provider.Spec{},
			mock.Reply{Status: 400, Body: "'max_tokens' is not supported. Use 'max_completion_tokens' instead."},
			mock.Reply{Status: 400, Body: refusal}, mock.Reply{Text: "ok"})
		for range 2 {
			fails(t, model, hello(), llm.FaultBusy, "The next try")
		}
		ask(t, model, hello())
		sent := server.Requests()[2]
		same(t, refusal, field(t, sent, "max_tokens")+field(t, sent, "max_completion_tokens"), "")
	}
}

func TestAListIsReadWhateverAServerAdds(t *testing.T) {
	server := mock.Start(t, nil)
	server.SetModels("sees", "blind", "odd")
	server.Describe("sees", map[string]any{"context_length": 9000, "architecture": map[string]any{"input_modalities": []string{"text", "image"}}})
	server.Describe("blind", map[string]any{"top_provider": map[string]any{"max_completion_tokens": 800}, "architecture": map[string]any{"input_modalities": []string{"text"}}})
	server.Describe("odd", map[string]any{"name": 7, "context_length": "large", "max_model_len": 4096, "architecture": "llama"})
	specs, err := openai.List(t.Context(), chat.endpoint(t, server.URL))
	same(t, "error", err, nil)
	same(t, "models", specs, []provider.Spec{{ID: "sees", Window: 9000}, {ID: "blind", MaxOutput: 800, TextOnly: true}, {ID: "odd", Window: 4096}})
}

func TestAFailedSearchHasAnIDForEachOfOurWords(t *testing.T) {
	server := mock.Start(t, nil)
	server.SetSearch(mock.Search{Error: "unavailable"})
	_, err := openai.Search(t.Context(), responses.endpoint(t, server.URL), provider.Spec{ID: "m1"}, "ldo")
	same(t, "failure", say.Of(err), say.F("The search at %s failed: %s.", "Acme", say.F("its status is %s", "failed")))
}
