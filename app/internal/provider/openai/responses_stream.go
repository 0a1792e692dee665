package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/tidwall/gjson"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

var deltaKinds = map[string]llm.Kind{
	"response.output_text.delta":             llm.KindText,
	"response.refusal.delta":                 llm.KindText,
	"response.reasoning_summary_text.delta":  llm.KindReasoning,
	"response.reasoning_text.delta":          llm.KindReasoning,
	"response.function_call_arguments.delta": llm.KindCall,
}

// readResponse builds the reply from finished items; deltas are only for show.
func readResponse(events ssestream.Decoder, exchange *provider.Exchange) (llm.Reply, error) {
	var items []gjson.Result
	streamed := map[int]bool{}
	for events.Next() && !bytes.HasPrefix(events.Event().Data, []byte("[DONE]")) {
		event, err := exchange.Decode(events.Event().Data)
		if err != nil {
			return llm.Reply{}, err
		}
		index, delta := number(event, "output_index"), event.Get("delta").Str
		switch name := cmp.Or(event.Get("type").Str, events.Event().Type); {
		case name == "error" || name == "response.failed" || event.Get("error").Type != gjson.Null:
			return llm.Reply{}, exchange.Refused(events.Event().Data)
		case deltaKinds[name] != "" && delta != "":
			streamed[index] = true
			exchange.Emit(llm.Delta{Kind: deltaKinds[name], Text: delta})
		case name == "response.reasoning_summary_part.added" && number(event, "summary_index") > 0:
			exchange.Emit(llm.Delta{Kind: llm.KindReasoning, Text: "\n\n"})
		case name == "response.output_item.done":
			items = append(items, event.Get("item"))
			part, _ := itemPart(event.Get("item"))
			if whole := part.Text + cmp.Or(part.Call, &llm.Call{}).Args; whole != "" && !streamed[index] {
				exchange.Emit(llm.Delta{Kind: part.Kind, Text: whole})
			}
		case name == "response.completed" || name == "response.incomplete":
			return finishResponse(items, event.Get("response"), name == "response.incomplete"), nil
		}
	}
	return llm.Reply{}, exchange.Cut()
}

func finishResponse(items []gjson.Result, response gjson.Result, incomplete bool) llm.Reply {
	// An item that was cut off may appear only here.
	if output := response.Get("output").Array(); len(output) > len(items) {
		items = output
	}
	reply := llm.Reply{Stop: llm.StopEnd, Usage: usage(response.Get("usage"), "input_tokens", "output_tokens")}
	if response.Get("incomplete_details.reason").Str == "content_filter" {
		reply.Stop = llm.StopRefusal
	} else if incomplete {
		reply.Stop = llm.StopLength
	}
	for _, item := range items {
		part, refusal := itemPart(item)
		if refusal {
			reply.Stop = llm.StopRefusal
		}
		if part.Text != "" || part.Raw != nil {
			reply.Parts = append(reply.Parts, part)
		}
	}
	return reply
}

// itemPart returns a part with neither Text nor Raw for an item that holds nothing to keep.
func itemPart(item gjson.Result) (part llm.Part, refusal bool) {
	fields := item.Map()
	var texts []string
	for _, piece := range append(fields["summary"].Array(), fields["content"].Array()...) {
		refused := piece.Get("refusal").Str
		texts, refusal = append(texts, piece.Get("text").Str+refused), refusal || refused != ""
	}
	from, _ := json.Marshal(origin{fields["id"].Str, fields["phase"].Str})
	switch fields["type"].Str {
	case "function_call":
		call := llm.Call{ID: fields["call_id"].Str, Name: fields["name"].Str, Args: cmp.Or(fields["arguments"].Str, "{}")}
		part = llm.Part{Kind: llm.KindCall, Raw: from, Call: &call}
	case "message":
		if part = llm.Text(strings.Join(texts, "")); part.Text != "" {
			part.Raw = from
		}
	case "reasoning":
		part = llm.Part{Kind: llm.KindReasoning, Text: strings.Join(texts, "\n\n")}
		// Nothing is stored at the vendor, so an item without its encrypted content cannot be replayed.
		if fields["encrypted_content"].Str != "" {
			part.Raw = json.RawMessage(item.Raw)
		}
	}
	return part, refusal
}
