package openai

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/shared"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

type chatModel struct {
	endpoint provider.Endpoint
	spec     provider.Spec
	// Local servers say what a model lacks only by refusing it. Without these,
	// one image in a thread's history would fail every later step.
	noEffort, noImages atomic.Bool
}

// NewChat returns a model that speaks Chat Completions. The key may be empty.
func NewChat(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	return &chatModel{endpoint: endpoint, spec: spec}
}

func (m *chatModel) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	exchange := &provider.Exchange{Endpoint: m.endpoint, Model: m.spec.ID, Emit: emit}
	service := sdk.NewChatCompletionService(options(exchange)...)
	history := provider.History(req.Messages, m.spec.TextOnly || m.noImages.Load())
	params := m.params(req, history)
	var response *http.Response
	stream := service.NewStreaming(ctx, params, option.WithResponseInto(&response))
	defer func() { _ = stream.Close() }()
	var reply llm.Reply
	err := stream.Err()
	if err == nil {
		reply, err = readChat(ssestream.NewDecoder(response), exchange)
	}
	switch {
	case err == nil:
		if reply.Usage.CostUSD == nil {
			reply.Usage.CostUSD = m.spec.Prices.Cost(reply.Usage)
		}
		return reply, nil
	case params.ReasoningEffort != "" && exchange.Said("reasoning_effort", "reasoning effort", "support thinking", "think value", "reasoning value"):
		m.noEffort.Store(true)
		err = provider.Errorf(llm.FaultBusy, "%s does not take the effort %q. The next try goes without it.", m.spec.ID, params.ReasoningEffort)
	case provider.HasImages(history) && exchange.Said("image", "multimodal", "vision") && exchange.Said("support", "not a multimodal", "missing data"):
		m.noImages.Store(true)
		err = provider.Errorf(llm.FaultBusy, "%s cannot read images. The next try leaves them out.", m.spec.ID)
	}
	return llm.Reply{}, exchange.Failure(ctx, err)
}

// params keeps to the fields that compatible servers share: some refuse any other.
func (m *chatModel) params(req llm.Request, history []llm.Message) sdk.ChatCompletionNewParams {
	p := sdk.ChatCompletionNewParams{
		Model:         m.spec.ID,
		StreamOptions: sdk.ChatCompletionStreamOptionsParam{IncludeUsage: sdk.Bool(true)},
	}
	if !m.noEffort.Load() {
		p.ReasoningEffort = shared.ReasoningEffort(m.spec.Effort(req.Effort))
	}
	for _, tool := range req.Tools {
		p.Tools = append(p.Tools, sdk.ChatCompletionFunctionTool(shared.FunctionDefinitionParam{
			Name: tool.Name, Description: sdk.String(tool.Description), Parameters: parameters(tool),
		}))
	}
	if len(p.Tools) > 0 {
		p.ParallelToolCalls = sdk.Bool(true) // llama.cpp allows one call a step unless told.
	}
	if req.System != "" {
		p.Messages = append(p.Messages, sdk.SystemMessage(req.System))
	}
	for _, message := range history {
		if message.Role == llm.Assistant {
			p.Messages = append(p.Messages, assistantMessage(message.Parts))
		} else {
			p.Messages = append(p.Messages, userMessages(message.Parts)...)
		}
	}
	return p
}

type chatMessage = sdk.ChatCompletionMessageParamUnion

// assistantMessage is built by hand, since a part's Raw holds fields that the
// SDK lacks: those in which this server sent its reasoning and signatures.
func assistantMessage(parts []llm.Part) chatMessage {
	message := map[string]any{"role": "assistant", "content": nil}
	if text := joinText(parts); text != "" {
		message["content"] = text
	}
	var calls []map[string]any
	for _, part := range parts {
		switch part.Kind {
		case llm.KindReasoning:
			addFields(message, part.Raw)
		case llm.KindCall:
			call := map[string]any{
				"id": part.Call.ID, "type": "function",
				"function": map[string]string{"name": part.Call.Name, "arguments": part.Call.Args},
			}
			addFields(call, part.Raw)
			calls = append(calls, call)
		}
	}
	if len(calls) > 0 {
		message["tool_calls"] = calls
	}
	return param.Override[chatMessage](message)
}

func addFields(to map[string]any, raw json.RawMessage) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(raw, &fields)
	for name, value := range fields {
		to[name] = value
	}
}

func userMessages(parts []llm.Part) []chatMessage {
	var messages []chatMessage
	var content []sdk.ChatCompletionContentPartUnionParam
	hasImage := false
	addImage := func(image llm.Image) {
		content = append(content, sdk.ImageContentPart(sdk.ChatCompletionContentPartImageImageURLParam{URL: dataURL(image)}))
		hasImage = true
	}
	for _, part := range parts {
		switch part.Kind {
		case llm.KindText:
			content = append(content, sdk.TextContentPart(part.Text))
		case llm.KindImage:
			addImage(*part.Image)
		case llm.KindResult:
			messages = append(messages, sdk.ToolMessage(resultText(part.Result), part.Result.CallID))
			// A tool message holds only text, so its images follow in the user's turn.
			for _, image := range part.Result.Images {
				content = append(content, sdk.TextContentPart("Image from the result of "+part.Result.CallID+":"))
				addImage(image)
			}
		}
	}
	switch {
	case hasImage:
		return append(messages, sdk.UserMessage(content))
	case len(content) > 0:
		// Not every chat template takes a list.
		return append(messages, sdk.UserMessage(joinText(parts)))
	}
	return messages
}

// joinText, unlike llm.Join, trims nothing, so a local server's cache of its own reply still matches.
func joinText(parts []llm.Part) string {
	var texts []string
	for _, part := range parts {
		if part.Kind == llm.KindText {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
