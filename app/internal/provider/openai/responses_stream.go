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

// responseEvent holds the fields in use of every stream event.
type responseEvent struct {
	Type     string          `json:"type"`
	Index    int             `json:"output_index"`
	Summary  int             `json:"summary_index"`
	Delta    string          `json:"delta"`
	Item     json.RawMessage `json:"item"`
	Error    any             `json:"error"`
	Response struct {
		Output     []json.RawMessage       `json:"output"`
		Incomplete struct{ Reason string } `json:"incomplete_details"`
		Usage      struct {
			Input   int         `json:"input_tokens"`
			Output  int         `json:"output_tokens"`
			Details cacheCounts `json:"input_tokens_details"`
		} `json:"usage"`
	} `json:"response"`
}

type cacheCounts struct {
	Read  int `json:"cached_tokens"`
	Write int `json:"cache_write_tokens"`
}

type outputItem struct {
	origin
	Type             string `json:"type"`
	CallID           string `json:"call_id"`
	Name             string `json:"name"`
	Arguments        string `json:"arguments"`
	Encrypted        string `json:"encrypted_content"`
	Summary, Content []struct{ Text, Refusal string }
}

var deltaKinds = map[string]llm.Kind{
	"response.output_text.delta":             llm.KindText,
	"response.refusal.delta":                 llm.KindText,
	"response.reasoning_summary_text.delta":  llm.KindReasoning,
	"response.reasoning_text.delta":          llm.KindReasoning,
	"response.function_call_arguments.delta": llm.KindCall,
}

// readResponse builds the reply from finished items; deltas are only for show.
func readResponse(events ssestream.Decoder, exchange *provider.Exchange) (llm.Reply, error) {
	var items []json.RawMessage
	streamed := map[int]bool{}
	for events.Next() {
		data := events.Event().Data
		if bytes.HasPrefix(data, []byte("[DONE]")) {
			break
		}
		var e responseEvent
		if err := exchange.Decode(data, &e); err != nil {
			return llm.Reply{}, err
		}
		switch name := cmp.Or(e.Type, events.Event().Type); {
		case name == "error" || name == "response.failed" || e.Error != nil:
			return llm.Reply{}, exchange.Refused(data)
		case deltaKinds[name] != "" && e.Delta != "":
			streamed[e.Index] = true
			exchange.Emit(llm.Delta{Kind: deltaKinds[name], Text: e.Delta})
		case name == "response.reasoning_summary_part.added" && e.Summary > 0:
			exchange.Emit(llm.Delta{Kind: llm.KindReasoning, Text: "\n\n"})
		case name == "response.output_item.done":
			items = append(items, e.Item)
			part, _ := itemPart(e.Item)
			if whole := part.Text + cmp.Or(part.Call, &llm.Call{}).Args; whole != "" && !streamed[e.Index] {
				exchange.Emit(llm.Delta{Kind: part.Kind, Text: whole})
			}
		case name == "response.completed" || name == "response.incomplete":
			// An item that was cut off may appear only here.
			if len(e.Response.Output) > len(items) {
				items = e.Response.Output
			}
			return finishResponse(items, e, name == "response.incomplete"), nil
		}
	}
	return llm.Reply{}, exchange.Cut()
}

func finishResponse(items []json.RawMessage, last responseEvent, incomplete bool) llm.Reply {
	counts := last.Response.Usage
	reply := llm.Reply{Stop: llm.StopEnd, Usage: llm.Usage{
		InputTokens: counts.Input, OutputTokens: counts.Output, CacheReadTokens: counts.Details.Read, CacheWriteTokens: counts.Details.Write,
	}}
	if last.Response.Incomplete.Reason == "content_filter" {
		reply.Stop = llm.StopRefusal
	} else if incomplete {
		reply.Stop = llm.StopLength
	}
	for _, item := range items {
		part, refusal := itemPart(item)
		if refusal {
			reply.Stop = llm.StopRefusal
		}
		if part.Kind != "" {
			reply.Parts = append(reply.Parts, part)
		}
	}
	return reply
}

// itemPart returns a part with no Kind for an item that holds nothing to keep.
func itemPart(raw json.RawMessage) (part llm.Part, refusal bool) {
	var item outputItem
	_ = json.Unmarshal(raw, &item) // Items of other types reuse field names with other shapes.
	var texts []string
	for _, text := range append(item.Summary, item.Content...) {
		texts, refusal = append(texts, text.Text+text.Refusal), refusal || text.Refusal != ""
	}
	from, _ := json.Marshal(item.origin)
	switch item.Type {
	case "function_call":
		part = llm.Part{Kind: llm.KindCall, Raw: from, Call: &llm.Call{ID: item.CallID, Name: item.Name, Args: cmp.Or(item.Arguments, "{}")}}
	case "message":
		if text := strings.Join(texts, ""); text != "" {
			part = llm.Part{Kind: llm.KindText, Text: text, Raw: from}
		}
	case "reasoning":
		// Nothing is stored at the vendor, so an item without its encrypted content cannot be replayed.
		if text := strings.Join(texts, "\n\n"); item.Encrypted != "" {
			part = llm.Part{Kind: llm.KindReasoning, Text: text, Raw: raw}
		} else if text != "" {
			part = llm.Part{Kind: llm.KindReasoning, Text: text}
		}
	}
	return part, refusal
}
