package mock

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"fanout/helpers/llm"
)

const maxCacheMarkers = 4

type messagesBody struct {
	MaxTokens int     `json:"max_tokens"`
	System    content `json:"system"`
	Thinking  struct {
		Type   string `json:"type"`
		Budget int    `json:"budget_tokens"`
	} `json:"thinking"`
	Output struct{ Effort llm.Effort } `json:"output_config"`
	Tools  []struct {
		Name   string    `json:"name"`
		Schema schema    `json:"input_schema"`
		Cache  *struct{} `json:"cache_control"`
	} `json:"tools"`
	Messages []struct {
		Role    llm.Role `json:"role"`
		Content content  `json:"content"`
	} `json:"messages"`
}

func decodeMessages(req *Request) (err error) {
	var body messagesBody
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.Effort = body.Output.Effort
	markers := body.System.count(marked)
	for _, b := range body.System {
		if req.System += b.Text; strings.TrimSpace(b.Text) == "" {
			return errors.New("system: a text block is empty")
		}
	}
	for _, tool := range body.Tools {
		if req.offer(tool.Name, tool.Schema); tool.Cache != nil {
			markers++
		}
	}
	for i, message := range body.Messages {
		if len(message.Content) == 0 {
			return fmt.Errorf("message %d: the message is empty", i)
		}
		markers += message.Content.count(marked)
		req.images += message.Content.count(func(b block) bool { return b.Type == "image" })
		for _, b := range message.Content {
			part, err := messagesPart(b)
			if err != nil {
				return fmt.Errorf("message %d: %w", i, err)
			}
			req.add(message.Role, part)
		}
	}
	budgeted := body.Thinking.Type == "enabled"
	switch {
	case body.MaxTokens < 1:
		err = errors.New("max_tokens is required")
	case markers > maxCacheMarkers:
		err = fmt.Errorf("%d blocks have cache_control; at most %d may", markers, maxCacheMarkers)
	case budgeted && (body.Thinking.Budget < 1024 || body.Thinking.Budget >= body.MaxTokens):
		err = errors.New("budget_tokens must be at least 1024 and below max_tokens")
	}
	return err
}

func marked(b block) bool { return b.Cache != nil }

// count includes the blocks inside results.
func (c content) count(matches func(block) bool) (count int) {
	for _, b := range c {
		if count += b.Content.count(matches); matches(b) {
			count++
		}
	}
	return count
}

func messagesPart(b block) (llm.Part, error) {
	switch b.Type {
	case "thinking":
		if b.Cache != nil {
			return llm.Part{}, errors.New("a thinking block cannot have cache_control")
		}
		return reasoningPart(b.Thinking, b.Signature), nil
	case "tool_use":
		return callPart(b.ID, b.Name, string(b.Input)), nil
	case "tool_result":
		parts, err := b.Content.parts("text", "image")
		for _, part := range parts {
			if part.Kind == llm.KindText && strings.TrimSpace(part.Text) == "" {
				err = errors.New("a text block is empty")
			}
		}
		part := resultPart(b.ToolUseID, parts)
		if part.Result.IsError = b.IsError; b.IsError && (len(parts) == 0 || len(part.Result.Images) > 0) {
			err = errors.New("a result with is_error must hold text, and only text")
		}
		return part, err
	}
	parts, err := content{b}.parts("text", "image")
	if err != nil {
		return llm.Part{}, err
	}
	return parts[0], nil
}

func streamMessages(out *events, req Request, reply Reply, ids []string) (end func()) {
	out.send("message_start", object{"message": object{
		"id": newID("msg"), "type": "message", "role": "assistant", "model": req.Model, "content": []any{},
		"usage": object{"input_tokens": InputTokens - CacheReadTokens, "cache_read_input_tokens": CacheReadTokens, "output_tokens": 1},
	}})
	out.send("ping", object{})
	index := 0
	send := func(start object, deltaType, field, text string) {
		out.send("content_block_start", object{"index": index, "content_block": start})
		for piece := range out.paced(text, reply.Pace) {
			out.send("content_block_delta", object{"index": index, "delta": object{"type": deltaType, field: piece}})
		}
		if field == "thinking" {
			out.send("content_block_delta", object{"index": index, "delta": object{"type": "signature_delta", "signature": bound(req, text)}})
		}
		out.send("content_block_stop", object{"index": index})
		index++
	}
	if reply.Reasoning != "" {
		send(object{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", reply.Reasoning)
	}
	if reply.Text != "" {
		send(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	for i, call := range reply.Calls {
		send(object{"type": "tool_use", "id": ids[i], "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.args())
	}
	return func() {
		stop := reply.stopReason("end_turn", "tool_use", "max_tokens", "refusal")
		out.send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": OutputTokens}})
		out.send("message_stop", object{})
	}
}

func (r Reply) stopReason(end, calls, length, refusal string) string {
	switch {
	case r.Stop == llm.StopLength:
		return length
	case r.Stop == llm.StopRefusal:
		return refusal
	case len(r.Calls) > 0:
		return calls
	}
	return end
}
