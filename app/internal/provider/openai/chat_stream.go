package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// chunk holds the fields in use of a streamed chunk, with those that compatible servers add.
type chunk struct {
	Error   any `json:"error"`
	Choices []struct {
		Delta  chatDelta `json:"delta"`
		Finish string    `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		Input   int             `json:"prompt_tokens"`
		Output  int             `json:"completion_tokens"`
		Details cacheCounts     `json:"prompt_tokens_details"`
		Cost    json.RawMessage `json:"cost"`
	} `json:"usage"`
}

type chatDelta struct {
	Content          string           `json:"content"`
	Refusal          string           `json:"refusal"`
	Reasoning        string           `json:"reasoning"`
	ReasoningContent string           `json:"reasoning_content"`
	ReasoningDetails []map[string]any `json:"reasoning_details"`
	Calls            []callDelta      `json:"tool_calls"`
}

type callDelta struct {
	Index    *int   `json:"index"`
	ID       string `json:"id"`
	Function struct {
		Name      string          `json:"name"`
		Arguments json.RawMessage `json:"arguments"`
	} `json:"function"`
	Extra json.RawMessage `json:"extra_content"`
}

type chatCall struct {
	index    *int
	id, name string
	args     strings.Builder
	extra    json.RawMessage
}

// chatReply gathers the chunks of one reply.
type chatReply struct {
	emit            func(llm.Delta)
	text, reasoning strings.Builder
	reasoningField  string
	details         []map[string]any
	calls           []*chatCall
	refused         bool
	finish          string
	usage           llm.Usage
}

func readChat(events ssestream.Decoder, exchange *provider.Exchange) (llm.Reply, error) {
	reply := chatReply{emit: exchange.Emit}
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if string(data) == "[DONE]" {
			if reply.finish == "" && reply.text.Len()+reply.reasoning.Len()+len(reply.calls) == 0 {
				return llm.Reply{}, exchange.Cut()
			}
			return reply.whole(), nil
		}
		var c chunk
		if err := exchange.Decode(data, &c); err != nil {
			return llm.Reply{}, err
		}
		reply.add(c)
		if c.Error != nil || events.Event().Type == "error" || reply.finish == "error" {
			return llm.Reply{}, exchange.Refused(data)
		}
	}
	// Servers omit either [DONE] or the finish reason, so each is an end marker.
	if reply.finish == "" || events.Err() != nil {
		return llm.Reply{}, exchange.Cut()
	}
	return reply.whole(), nil
}

func (r *chatReply) add(c chunk) {
	if counts := c.Usage; counts != nil {
		r.usage = llm.Usage{
			InputTokens: counts.Input, OutputTokens: counts.Output, CacheReadTokens: counts.Details.Read, CacheWriteTokens: counts.Details.Write,
		}
		if json.Unmarshal(counts.Cost, &r.usage.CostUSD) != nil {
			r.usage.CostUSD = nil
		}
	}
	for _, choice := range c.Choices {
		delta := choice.Delta
		r.finish = cmp.Or(choice.Finish, r.finish)
		r.refused = r.refused || delta.Refusal != ""
		if delta.ReasoningContent != "" {
			r.reasoningField = "reasoning_content"
		}
		r.write(&r.reasoning, llm.KindReasoning, cmp.Or(delta.ReasoningContent, delta.Reasoning))
		r.write(&r.text, llm.KindText, delta.Content+delta.Refusal)
		for _, detail := range delta.ReasoningDetails {
			r.addDetail(detail)
		}
		for _, piece := range delta.Calls {
			call := r.callFor(piece)
			call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
			if len(piece.Extra) > 0 && string(piece.Extra) != "null" {
				call.extra = piece.Extra
			}
			// Arguments should be a string, but some servers send the object itself.
			var args string
			if json.Unmarshal(piece.Function.Arguments, &args) != nil {
				args = string(piece.Function.Arguments)
			}
			r.write(&call.args, llm.KindCall, args)
		}
	}
}

func (r *chatReply) write(to *strings.Builder, kind llm.Kind, text string) {
	if text != "" {
		to.WriteString(text)
		r.emit(llm.Delta{Kind: kind, Text: text})
	}
}

// callFor finds the call that a piece continues, or starts one. Servers omit
// ids or indexes, repeat the name in each piece, or give every call index 0.
func (r *chatReply) callFor(piece callDelta) *chatCall {
	named := piece.Function.Name != ""
	for i := len(r.calls) - 1; i >= 0; i-- {
		call := r.calls[i]
		if piece.Index != nil && call.index != nil && *piece.Index != *call.index {
			continue
		}
		if piece.ID != "" && call.id != "" && piece.ID != call.id && (named || piece.Index == nil) {
			continue
		}
		var args string
		_ = json.Unmarshal(piece.Function.Arguments, &args)
		adds := args != "" || bytes.HasPrefix(piece.Function.Arguments, []byte("{"))
		bare := piece.ID == "" && piece.Index == nil
		if named && call.name != "" && (piece.Function.Name != call.name || (adds || bare) && json.Valid([]byte(call.args.String()))) {
			break
		}
		return call
	}
	call := &chatCall{index: piece.Index}
	r.calls = append(r.calls, call)
	return call
}

// addDetail joins the fragments of a reasoning block, as its signature covers the whole text.
func (r *chatReply) addDetail(detail map[string]any) {
	kind, _ := detail["type"].(string)
	field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
	if len(r.details) > 0 && field != "" {
		last := r.details[len(r.details)-1]
		index, _ := detail["index"].(float64)
		if lastIndex, _ := last["index"].(float64); last["type"] == kind && index == lastIndex {
			before, _ := last[field].(string)
			more, _ := detail[field].(string)
			for name, value := range detail {
				if value != nil && value != "" {
					last[name] = value
				}
			}
			last[field] = before + more
			return
		}
	}
	if detail != nil {
		r.details = append(r.details, detail)
	}
}

func (r *chatReply) whole() llm.Reply {
	reply := llm.Reply{Stop: llm.StopEnd, Usage: r.usage}
	if r.refused || r.finish == "content_filter" {
		reply.Stop = llm.StopRefusal
	} else if r.finish == "length" {
		reply.Stop = llm.StopLength
	}
	if r.reasoning.Len() > 0 || len(r.details) > 0 {
		fields := map[string]any{cmp.Or(r.reasoningField, "reasoning"): r.reasoning.String()}
		if len(r.details) > 0 {
			fields = map[string]any{"reasoning_details": r.details}
		}
		raw, _ := json.Marshal(fields)
		reply.Parts = append(reply.Parts, llm.Part{Kind: llm.KindReasoning, Text: r.reasoning.String(), Raw: raw})
	}
	if r.text.Len() > 0 {
		reply.Parts = append(reply.Parts, llm.Text(r.text.String()))
	}
	for _, call := range r.calls {
		part := llm.Part{Kind: llm.KindCall, Call: &llm.Call{ID: call.id, Name: call.name, Args: cmp.Or(call.args.String(), "{}")}}
		if call.extra != nil {
			part.Raw, _ = json.Marshal(map[string]any{"extra_content": call.extra})
		}
		reply.Parts = append(reply.Parts, part)
	}
	return reply
}
