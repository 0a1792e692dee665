package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"
	"github.com/tidwall/gjson"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

var (
	kinds = map[string]llm.Kind{"text": llm.KindText, "thinking": llm.KindReasoning, "tool_use": llm.KindCall}
	stops = map[string]llm.Stop{"max_tokens": llm.StopLength, "model_context_window_exceeded": llm.StopLength, "refusal": llm.StopRefusal}
)

// read does without the SDK's accumulator, which copies a block's whole text for each token.
func read(events ssestream.Decoder, exchange *provider.Exchange) (llm.Reply, error) {
	var blocks []*block
	byIndex, counts, stop := map[int64]*block{}, map[string]int{}, llm.StopEnd
	for events.Next() {
		event, err := exchange.Decode(events.Event().Data)
		if err != nil {
			return llm.Reply{}, err
		}
		// Counts are running totals, so each event overwrites those that it has.
		for _, path := range []string{"message.usage", "usage"} {
			for name, count := range event.Get(path).ForEach {
				if count.Type == gjson.Number {
					counts[name.Str] = int(count.Num)
				}
			}
		}
		switch index := event.Get("index").Int(); cmp.Or(event.Get("type").Str, events.Event().Type) {
		case "error":
			return llm.Reply{}, exchange.Refused(events.Event().Data)
		case "content_block_start":
			b := &block{start: event.Get("content_block")}
			blocks, byIndex[index] = append(blocks, b), b
			b.add(b.start, exchange.Emit)
		case "content_block_delta":
			if byIndex[index] == nil {
				return llm.Reply{}, exchange.Garbled()
			}
			byIndex[index].add(event.Get("delta"), exchange.Emit)
		case "message_delta":
			stop = cmp.Or(stops[event.Get("delta.stop_reason").Str], stop)
		case "message_stop":
			return finish(blocks, stop, counts), nil
		}
	}
	return llm.Reply{}, exchange.Cut()
}

func finish(blocks []*block, stop llm.Stop, counts map[string]int) llm.Reply {
	read, written := counts["cache_read_input_tokens"], counts["cache_creation_input_tokens"]
	reply := llm.Reply{Stop: stop, Usage: llm.Usage{
		InputTokens: counts["input_tokens"] + read + written, OutputTokens: counts["output_tokens"], CacheReadTokens: read, CacheWriteTokens: written,
	}}
	for _, b := range blocks {
		if part, keep := b.part(); keep {
			reply.Parts = append(reply.Parts, part)
		}
	}
	return reply
}

type block struct {
	start     gjson.Result
	text      strings.Builder
	signature string
}

// add takes the start of a block, or an addition to it.
func (b *block) add(piece gjson.Result, emit func(llm.Delta)) {
	b.signature += piece.Get("signature").Str
	text := piece.Get("text").Str + piece.Get("thinking").Str + piece.Get("partial_json").Str
	if kind := kinds[b.start.Get("type").Str]; text != "" && kind != "" {
		b.text.WriteString(text)
		emit(llm.Delta{Kind: kind, Text: text})
	}
}

func (b *block) part() (_ llm.Part, keep bool) {
	text := b.text.String()
	switch b.start.Get("type").Str {
	case "text":
		return llm.Text(text), text != ""
	case "tool_use":
		args := cmp.Or(text, b.start.Get("input").Raw, "{}")
		return llm.Part{Kind: llm.KindCall, Call: &llm.Call{ID: b.start.Get("id").Str, Name: b.start.Get("name").Str, Args: args}}, true
	case "thinking":
		part := llm.Part{Kind: llm.KindReasoning, Text: text}
		if b.signature != "" {
			part.Raw, _ = json.Marshal(map[string]string{"type": "thinking", "thinking": text, "signature": b.signature})
		}
		return part, text != "" || part.Raw != nil
	case "redacted_thinking":
		raw, _ := json.Marshal(map[string]string{"type": "redacted_thinking", "data": b.start.Get("data").Str})
		return llm.Part{Kind: llm.KindReasoning, Raw: raw}, true
	}
	return llm.Part{}, false
}
