package anthropic

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// event holds the fields in use of every stream event. The SDK's accumulator
// is not used: it copies a block's whole text for each token.
type event struct {
	Type    string `json:"type"`
	Index   int    `json:"index"`
	Message struct {
		Usage *usage `json:"usage"`
	} `json:"message"`
	Usage *usage `json:"usage"`
	Block piece  `json:"content_block"`
	Delta piece  `json:"delta"`
}

// piece is the start of a block, or an addition to one.
type piece struct {
	Type        string          `json:"type"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	Data        string          `json:"data"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
}

type usage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
}

type block struct {
	start     piece
	text      strings.Builder
	signature string
}

func read(events ssestream.Decoder, exchange *provider.Exchange) (llm.Reply, error) {
	var blocks []*block
	var counts usage
	byIndex, reply := map[int]*block{}, llm.Reply{Stop: llm.StopEnd}
	for events.Next() {
		data := events.Event().Data
		// Counts are running totals, so each event overwrites those that it has.
		e := event{Usage: &counts}
		e.Message.Usage = &counts
		if err := exchange.Decode(data, &e); err != nil {
			return llm.Reply{}, err
		}
		switch cmp.Or(e.Type, events.Event().Type) {
		case "error":
			return llm.Reply{}, exchange.Refused(data)
		case "content_block_start":
			b := &block{start: e.Block}
			blocks, byIndex[e.Index] = append(blocks, b), b
			b.add(e.Block, exchange.Emit)
		case "content_block_delta":
			if byIndex[e.Index] == nil {
				return llm.Reply{}, exchange.Garbled()
			}
			byIndex[e.Index].add(e.Delta, exchange.Emit)
		case "message_delta":
			reply.Stop = cmp.Or(stops[e.Delta.StopReason], reply.Stop)
		case "message_stop":
			for _, b := range blocks {
				if part, keep := b.part(); keep {
					reply.Parts = append(reply.Parts, part)
				}
			}
			reply.Usage = llm.Usage{
				InputTokens: counts.Input + counts.CacheRead + counts.CacheWrite, OutputTokens: counts.Output,
				CacheReadTokens: counts.CacheRead, CacheWriteTokens: counts.CacheWrite,
			}
			return reply, nil
		}
	}
	return llm.Reply{}, exchange.Cut()
}

var stops = map[string]llm.Stop{"max_tokens": llm.StopLength, "model_context_window_exceeded": llm.StopLength, "refusal": llm.StopRefusal}

var kinds = map[string]llm.Kind{"text": llm.KindText, "thinking": llm.KindReasoning, "tool_use": llm.KindCall}

func (b *block) add(p piece, emit func(llm.Delta)) {
	b.signature += p.Signature
	if text, kind := p.Text+p.Thinking+p.PartialJSON, kinds[b.start.Type]; text != "" && kind != "" {
		b.text.WriteString(text)
		emit(llm.Delta{Kind: kind, Text: text})
	}
}

func (b *block) part() (_ llm.Part, keep bool) {
	text := b.text.String()
	switch b.start.Type {
	case "text":
		return llm.Text(text), text != ""
	case "tool_use":
		args := cmp.Or(text, string(b.start.Input), "{}")
		return llm.Part{Kind: llm.KindCall, Call: &llm.Call{ID: b.start.ID, Name: b.start.Name, Args: args}}, true
	case "thinking":
		part := llm.Part{Kind: llm.KindReasoning, Text: text}
		if b.signature != "" {
			part.Raw, _ = json.Marshal(map[string]string{"type": "thinking", "thinking": text, "signature": b.signature})
		}
		return part, text != "" || part.Raw != nil
	case "redacted_thinking":
		raw, _ := json.Marshal(map[string]string{"type": "redacted_thinking", "data": b.start.Data})
		return llm.Part{Kind: llm.KindReasoning, Raw: raw}, true
	}
	return llm.Part{}, false
}
