package openai

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

type chatModel struct {
	endpoint provider.Endpoint
	spec     provider.Spec
	dialect  *dialect
}

// NewChat returns a model that speaks Chat Completions. The key may be empty.
func NewChat(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	return &chatModel{endpoint: endpoint, spec: spec, dialect: newDialect(spec.ID)}
}

func (m *chatModel) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	exchange := &provider.Exchange{Endpoint: m.endpoint, Model: m.spec.ID, Emit: emit, Images: len(llm.Images(req.Messages)) > 0}
	params := m.params(req)
	var reply llm.Reply
	response, err := send(ctx, exchange, "chat/completions", params)
	if err == nil {
		defer response.Body.Close()
		reply, err = readChat(ssestream.NewDecoder(response), exchange)
	}
	if err == nil {
		return m.spec.Finish(reply), nil
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		if field := m.dialect.heed(exchange, failure, params, req.Room); field == checksLimit {
			err = provider.Fail(llm.FaultBusy, say.F("%s refused the request over a limit beyond its window. The next try is changed to suit.", m.spec.ID))
		} else if field != "" {
			err = provider.Fail(llm.FaultBusy, say.F("%s refused the request over %s. The next try is changed to suit.", m.spec.ID, field))
		}
	}
	return llm.Reply{}, exchange.Failure(ctx, err)
}

// params keeps to the fields that compatible servers share: some refuse any other.
func (m *chatModel) params(req llm.Request) object {
	p := object{"model": m.spec.ID, "stream": true, "stream_options": object{"include_usage": true}, "max_tokens": m.spec.Limit(req.Effort, req.Room)}
	if effort := m.spec.Effort(req.Effort); effort != "" {
		p["reasoning_effort"] = effort
	}
	// Through OpenRouter, Claude caches only when asked to.
	if strings.HasPrefix(strings.TrimPrefix(m.spec.ID, "~"), "anthropic/") {
		p["cache_control"] = object{"type": "ephemeral"}
	}
	var tools, messages []object
	for _, tool := range req.Tools {
		tools = append(tools, object{"type": "function", "function": object{"name": tool.Name, "description": tool.Description, "parameters": parameters(tool)}})
	}
	if tools != nil {
		// llama.cpp allows one call a step unless told.
		p["tools"], p["parallel_tool_calls"] = tools, true
	}
	if req.System != "" {
		messages = append(messages, object{"role": "system", "content": req.System})
	}
	for _, message := range provider.History(req.Messages, m.spec.TextOnly) {
		if message.Role == llm.Assistant {
			messages = append(messages, assistantMessage(message.Parts))
		} else {
			messages = append(messages, userMessages(message.Parts)...)
		}
	}
	p["messages"] = messages
	m.dialect.adapt(p, req.Room)
	return p
}

// assistantMessage gives back, from each part's Raw, the fields in which this server sent its reasoning and signatures.
func assistantMessage(parts []llm.Part) object {
	message := object{"role": "assistant", "content": nil}
	if text := joinText(parts); text != "" {
		message["content"] = text
	}
	var calls []object
	for _, part := range parts {
		switch part.Kind {
		case llm.KindReasoning:
			addFields(message, part.Raw)
		case llm.KindCall:
			call := object{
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
	return message
}

func addFields(to object, raw json.RawMessage) {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(raw, &fields)
	for name, value := range fields {
		to[name] = value
	}
}

func userMessages(parts []llm.Part) []object {
	var messages, content []object
	hasImage := false
	addImage := func(image llm.Image) {
		content = append(content, object{"type": "image_url", "image_url": object{"url": dataURL(image)}})
		hasImage = true
	}
	for _, part := range parts {
		switch part.Kind {
		case llm.KindText:
			content = append(content, object{"type": "text", "text": part.Text})
		case llm.KindImage:
			addImage(*part.Image)
		case llm.KindResult:
			messages = append(messages, object{"role": "tool", "content": resultText(part.Result), "tool_call_id": part.Result.CallID})
			// A tool message holds only text, so its images follow in the user's turn.
			for _, image := range part.Result.Images {
				content = append(content, object{"type": "text", "text": "Image from the result of " + part.Result.CallID + ":"})
				addImage(image)
			}
		}
	}
	switch {
	case hasImage:
		return append(messages, object{"role": "user", "content": content})
	case len(content) > 0:
		// Not every chat template takes a list.
		return append(messages, object{"role": "user", "content": joinText(parts)})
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
