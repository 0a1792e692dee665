package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

type chatCall struct {
	// index is empty if the server gives none.
	index, id, name string
	args            strings.Builder
	extra           json.RawMessage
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
		chunk, err := exchange.Decode(data)
		if err != nil {
			return llm.Reply{}, err
		}
		reply.add(chunk)
		if chunk.Get("error").Type != gjson.Null || events.Event().Type == "error" || reply.finish == "error" {
			return llm.Reply{}, exchange.Refused(data)
		}
	}
	// Servers omit either [DONE] or the finish reason, so each is an end marker.
	if reply.finish == "" || events.Err() != nil {
		return llm.Reply{}, exchange.Cut()
	}
	return reply.whole(), nil
}

// add reads a chunk, with the fields that compatible servers add.
func (r *chatReply) add(chunk gjson.Result) {
	if counts := chunk.Get("usage"); counts.IsObject() {
		r.usage = usage(counts, "prompt_tokens", "completion_tokens")
		if cost := counts.Get("cost"); cost.Type == gjson.Number {
			r.usage.CostUSD = new(cost.Num)
		}
	}
	for _, choice := range chunk.Get("choices").Array() {
		delta := choice.Get("delta").Map()
		r.finish = cmp.Or(choice.Get("finish_reason").Str, r.finish)
		r.refused = r.refused || delta["refusal"].Str != ""
		if delta["reasoning_content"].Str != "" {
			r.reasoningField = "reasoning_content"
		}
		r.write(&r.reasoning, llm.KindReasoning, cmp.Or(delta["reasoning_content"].Str, delta["reasoning"].Str))
		r.write(&r.text, llm.KindText, delta["content"].Str+delta["refusal"].Str)
		for _, detail := range delta["reasoning_details"].Array() {
			if detail, ok := detail.Value().(object); ok {
				r.addDetail(detail)
			}
		}
		for _, piece := range delta["tool_calls"].Array() {
			// Arguments should be a string, but some servers send the object itself.
			id, name, args := piece.Get("id").Str, piece.Get("function.name").Str, piece.Get("function.arguments").String()
			call := r.callFor(piece.Get("index").String(), id, name, args)
			call.id, call.name = cmp.Or(call.id, id), cmp.Or(call.name, name)
			if extra := piece.Get("extra_content"); extra.Type != gjson.Null {
				call.extra = json.RawMessage(extra.Raw)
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
func (r *chatReply) callFor(index, id, name, args string) *chatCall {
	differ := func(a, b string) bool { return a != "" && b != "" && a != b }
	for _, call := range slices.Backward(r.calls) {
		if differ(index, call.index) || differ(id, call.id) && (name != "" || index == "") {
			continue
		}
		bare := id == "" && index == ""
		if name != "" && call.name != "" && (name != call.name || (args != "" || bare) && json.Valid([]byte(call.args.String()))) {
			break
		}
		return call
	}
	call := &chatCall{index: index}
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
	r.details = append(r.details, detail)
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
