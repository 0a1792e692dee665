package mock

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fanout/helpers/llm"
)

type chatBody struct {
	Effort  llm.Effort `json:"reasoning_effort"`
	Cache   *struct{}  `json:"cache_control"`
	Options struct {
		Usage bool `json:"include_usage"`
	} `json:"stream_options"`
	Tools []struct {
		Function struct {
			Name   string `json:"name"`
			Schema schema `json:"parameters"`
		} `json:"function"`
	} `json:"tools"`
	Messages []chatMessage `json:"messages"`
}

type chatMessage struct {
	Role      llm.Role `json:"role"`
	Content   content  `json:"content"`
	Reasoning *string  `json:"reasoning_content"`
	CallID    string   `json:"tool_call_id"`
	Calls     []struct {
		ID       string                           `json:"id"`
		Function struct{ Name, Arguments string } `json:"function"`
		Extra    struct {
			Google struct {
				Signature string `json:"thought_signature"`
			} `json:"google"`
		} `json:"extra_content"`
	} `json:"tool_calls"`
}

func decodeChat(req *Request) error {
	var body chatBody
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.Effort = body.Effort
	for _, tool := range body.Tools {
		req.offer(tool.Function.Name, tool.Function.Schema)
	}
	for i, message := range body.Messages {
		if err := req.addChat(message); err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
	}
	return body.checkThinking(req.Model)
}

// checkThinking has the demands of two vendors. With tools, DeepSeek wants the reasoning of every earlier
// turn. Gemini wants a signature on the first call of each step since the user last spoke.
func (b chatBody) checkThinking(model string) error {
	thisTurn := true
	for _, message := range slices.Backward(b.Messages) {
		switch thisTurn = thisTurn && message.Role != llm.User; {
		case message.Role != llm.Assistant:
		case strings.HasPrefix(model, "deepseek-") && len(b.Tools) > 0 && message.Reasoning == nil:
			return errors.New("the `reasoning_content` in the thinking mode must be passed back to the API")
		case strings.HasPrefix(model, "gemini-") && thisTurn && len(message.Calls) > 0 && message.Calls[0].Extra.Google.Signature == "":
			return errors.New("function call is missing a thought_signature in functionCall parts")
		}
	}
	return nil
}

func (r *Request) addChat(message chatMessage) error {
	parts, err := message.Content.parts("text", "image_url")
	if err != nil {
		return err
	}
	if len(parts)+len(message.Calls) == 0 {
		return errors.New("the message is empty")
	}
	switch message.Role {
	case "system":
		r.System += message.Content.text()
	case "tool":
		part := resultPart(message.CallID, parts)
		if len(part.Result.Images) > 0 {
			return errors.New("a tool message holds only text")
		}
		r.add(llm.User, part)
	default:
		if message.Reasoning != nil {
			r.add(message.Role, llm.Part{Kind: llm.KindReasoning, Text: *message.Reasoning})
		}
		for _, call := range message.Calls {
			parts = append(parts, callPart(call.ID, call.Function.Name, call.Function.Arguments))
		}
		r.add(message.Role, parts...)
	}
	return nil
}

func streamChat(out *events, req Request, reply Reply, ids []string) (end func()) {
	id := newID("chatcmpl")
	chunk := func(choices []object, usage any) {
		out.raw("data: " + encode(object{"id": id, "object": "chat.completion.chunk", "model": req.Model, "choices": choices, "usage": usage}))
	}
	send := func(delta object, finish any) {
		chunk([]object{{"index": 0, "delta": delta, "finish_reason": finish}}, nil)
	}
	out.raw(": working")
	send(object{"role": "assistant", "content": nil}, nil)
	for _, piece := range pieces(reply.Reasoning) {
		send(object{"reasoning_content": piece}, nil)
	}
	for _, piece := range pieces(reply.Text) {
		send(object{"content": piece}, nil)
	}
	for i, call := range reply.Calls {
		send(object{"tool_calls": []object{{"index": i, "id": ids[i], "type": "function", "function": object{"name": call.Name, "arguments": ""}}}}, nil)
		for _, piece := range pieces(call.args()) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	return func() {
		send(object{}, reply.stopReason("stop", "tool_calls", "length", "content_filter"))
		var body chatBody
		if json.Unmarshal(req.Body, &body) == nil && body.Options.Usage {
			cached := CacheReadTokens
			// Through OpenRouter, Claude caches only when asked to.
			if strings.HasPrefix(req.Model, "anthropic/") && body.Cache == nil {
				cached = 0
			}
			chunk([]object{}, object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "prompt_tokens_details": object{"cached_tokens": cached}})
		}
		out.raw("data: [DONE]")
	}
}
