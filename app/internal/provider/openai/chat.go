package openai

import (
	"context"
	"errors"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// NewChat returns a model that speaks Chat Completions. The key may be empty.
func NewChat(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	server := newDialect(spec.ID)
	return provider.NewModel(endpoint, spec, func(ctx context.Context, exchange *provider.Exchange, req llm.Request) (reply llm.Reply, err error) {
		params := chatParams(spec, req)
		server.adapt(params, req.Room)
		response, err := send(ctx, exchange, "chat/completions", params)
		if err == nil {
			defer response.Body.Close()
			reply, err = readChat(ssestream.NewDecoder(response), exchange)
		}
		if failure, ok := errors.AsType[*llm.Error](err); ok {
			if field := server.heed(exchange, failure, params, req.Room); field == checksLimit {
				err = provider.Fail(llm.FaultBusy, say.F("%s refused the request over a limit beyond its window. The next try is changed to suit.", spec.ID))
			} else if field != "" {
				err = provider.Fail(llm.FaultBusy, say.F("%s refused the request over %s. The next try is changed to suit.", spec.ID, field))
			}
		}
		return reply, err
	})
}

// chatParams keeps to the fields that compatible servers share: some refuse any other.
func chatParams(spec provider.Spec, req llm.Request) object {
	p := object{"model": spec.ID, "stream": true, "stream_options": object{"include_usage": true}, "max_tokens": spec.Limit(req.Effort, req.Room)}
	if effort := spec.Effort(req.Effort); effort != "" {
		p["reasoning_effort"] = effort
	}
	// Through OpenRouter, Claude caches only when asked to.
	if strings.HasPrefix(strings.TrimPrefix(spec.ID, "~"), "anthropic/") {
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
	for _, message := range provider.History(req.Messages, spec.TextOnly) {
		if message.Role == llm.Assistant {
			messages = append(messages, assistantMessage(message.Parts))
		} else {
			messages = append(messages, userMessages(message.Parts)...)
		}
	}
	p["messages"] = messages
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
			overlay(message, part.Raw)
		case llm.KindCall:
			function := object{"name": part.Call.Name, "arguments": part.Call.Args}
			calls = append(calls, overlay(object{"id": part.Call.ID, "type": "function", "function": function}, part.Raw))
			message["tool_calls"] = calls
		}
	}
	return message
}

func userMessages(parts []llm.Part) []object {
	var messages, content []object
	hasImage := false
	addImage := func(image llm.Image) {
		content = append(content, object{"type": "image_url", "image_url": object{"url": image.URL()}})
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
