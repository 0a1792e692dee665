package mock

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"fanout/helpers/llm"
)

type responsesBody struct {
	Store        *bool                       `json:"store"`
	Instructions string                      `json:"instructions"`
	CacheKey     string                      `json:"prompt_cache_key"`
	Include      []string                    `json:"include"`
	Reasoning    struct{ Effort llm.Effort } `json:"reasoning"`
	Tools        []struct {
		Name   string `json:"name"`
		Schema schema `json:"parameters"`
	} `json:"tools"`
	Input []inputItem `json:"input"`
}

type inputItem struct {
	Type      string   `json:"type"`
	ID        string   `json:"id"`
	Role      llm.Role `json:"role"`
	Content   content  `json:"content"`
	Summary   content  `json:"summary"`
	Encrypted string   `json:"encrypted_content"`
	CallID    string   `json:"call_id"`
	Name      string   `json:"name"`
	Arguments string   `json:"arguments"`
	Output    content  `json:"output"`
}

func decodeResponses(req *Request) (err error) {
	var body responsesBody
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.System, req.Effort = body.Instructions, body.Reasoning.Effort
	for _, tool := range body.Tools {
		req.offer(tool.Name, tool.Schema)
	}
	for i, item := range body.Input {
		if err := req.addItem(item); err != nil {
			return fmt.Errorf("input %d: %w", i, err)
		}
	}
	switch {
	case body.Store == nil || *body.Store:
		err = errors.New("the mock stores nothing: store must be false")
	case len(body.CacheKey) > 64:
		err = errors.New("prompt_cache_key is over 64 characters")
	}
	return err
}

func (r *Request) addItem(item inputItem) error {
	switch item.Type {
	case "reasoning":
		if item.ID == "" || item.Summary == nil {
			return errors.New("a reasoning item needs its id and summary")
		}
		r.add(llm.Assistant, reasoningPart(item.Summary.text(), item.Encrypted))
	case "function_call":
		r.add(llm.Assistant, callPart(item.CallID, item.Name, item.Arguments))
	case "function_call_output":
		parts, err := item.Output.parts("input_text", "input_image")
		if item.Output == nil {
			err = errors.New("output is required")
		}
		r.add(llm.User, resultPart(item.CallID, parts))
		return err
	case "message", "":
		textType := "input_text"
		if item.Role == llm.Assistant {
			textType = "output_text"
		}
		parts, err := item.Content.parts(textType, "input_image")
		if err == nil && len(parts) == 0 {
			err = errors.New("the message is empty")
		}
		r.add(item.Role, parts...)
		return err
	default:
		return fmt.Errorf("an item of type %q is not allowed here", item.Type)
	}
	return nil
}

func streamResponses(out *events, req Request, reply Reply, ids []string) (end func()) {
	response := object{"id": newID("resp"), "model": req.Model, "status": "in_progress", "output": []any{}, "error": nil, "usage": nil}
	out.send("response.created", object{"response": response})
	items := []object{}
	send := func(item object, deltaType, text string) {
		out.send("response.output_item.added", object{"output_index": len(items), "item": object{"type": item["type"], "id": item["id"]}})
		for _, piece := range pieces(text) {
			out.send(deltaType, object{"output_index": len(items), "item_id": item["id"], "delta": piece})
		}
		out.send("response.output_item.done", object{"output_index": len(items), "item": item})
		items = append(items, item)
	}
	if reply.Reasoning != "" {
		item := object{"type": "reasoning", "id": newID("rs"), "summary": []object{{"type": "summary_text", "text": reply.Reasoning}}}
		var body responsesBody
		if json.Unmarshal(req.Body, &body) == nil && slices.Contains(body.Include, "reasoning.encrypted_content") {
			item["encrypted_content"] = sign(req.Model, reply.Reasoning)
		}
		send(item, "response.reasoning_summary_text.delta", reply.Reasoning)
	}
	if reply.Text != "" {
		send(object{
			"type": "message", "id": newID("msg"), "role": "assistant", "status": "completed",
			"phase":   reply.stopReason("final_answer", "commentary", "final_answer", "final_answer"),
			"content": []object{{"type": "output_text", "text": reply.Text, "annotations": []any{}}},
		}, "response.output_text.delta", reply.Text)
	}
	for i, call := range reply.Calls {
		send(object{"type": "function_call", "id": newID("fc"), "call_id": ids[i], "name": call.Name, "arguments": call.args(), "status": "completed"},
			"response.function_call_arguments.delta", call.args())
	}
	return func() {
		status := "completed"
		if reason := reply.stopReason("", "", "max_output_tokens", "content_filter"); reason != "" {
			status, response["incomplete_details"] = "incomplete", object{"reason": reason}
		}
		response["status"], response["output"] = status, items
		response["usage"] = object{"input_tokens": InputTokens, "output_tokens": OutputTokens, "input_tokens_details": object{"cached_tokens": CacheReadTokens}}
		out.send("response."+status, object{"response": response})
	}
}
