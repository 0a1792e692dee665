package provider

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strings"

	"fanout/helpers/llm"
)

// The longest call id and tool name that every vendor takes.
const (
	maxCallID   = 40
	maxToolName = 64
)

const imageLeftOut = "[An image was left out, as this model reads only text.]"

// History returns a copy of messages that vendors accept, whichever model wrote
// them. Each message depends only on those before it, so a longer history has
// the same prefix and prompt caches hit.
func History(messages []llm.Message, textOnly bool) []llm.Message {
	repair := repairer{textOnly: textOnly, used: map[string]bool{}, open: map[string][]string{}}
	history := make([]llm.Message, 0, len(messages))
	for _, message := range messages {
		parts := make([]llm.Part, 0, len(message.Parts))
		for _, part := range message.Parts {
			if part, keep := repair.part(part); keep {
				parts = append(parts, part)
			}
		}
		// Reasoning that leads to nothing, as in a reply that was cut off, is refused.
		for len(parts) > 0 && parts[len(parts)-1].Kind == llm.KindReasoning {
			parts = parts[:len(parts)-1]
		}
		if len(parts) == 0 && message.Role == llm.User {
			parts = append(parts, llm.Text("(empty message)"))
		}
		switch last := len(history) - 1; {
		case len(parts) == 0:
		case last >= 0 && history[last].Role == message.Role:
			history[last].Parts = append(history[last].Parts, parts...)
		default:
			history = append(history, llm.Message{Role: message.Role, Parts: parts})
		}
	}
	return history
}

type repairer struct {
	textOnly bool
	used     map[string]bool
	// open maps a stored call id to the ids sent for its calls that still await results.
	open map[string][]string
}

func (r repairer) part(part llm.Part) (_ llm.Part, keep bool) {
	switch {
	case part.Kind == llm.KindText:
		return part, strings.TrimSpace(part.Text) != ""
	case part.Kind == llm.KindReasoning:
		return part, len(part.Raw) > 0 && string(part.Raw) != "null"
	case part.Kind == llm.KindImage && part.Image != nil:
		if r.textOnly {
			return llm.Text(imageLeftOut), true
		}
	case part.Kind == llm.KindCall && part.Call != nil:
		part.Call = r.call(*part.Call)
	case part.Kind == llm.KindResult && part.Result != nil:
		part.Result = r.result(*part.Result)
	default:
		return part, false
	}
	return part, true
}

func (r repairer) call(call llm.Call) *llm.Call {
	id := call.ID
	for attempt := 0; id == "" || id != plain(id, maxCallID) || r.used[id]; attempt++ {
		hash := fnv.New64a()
		_, _ = fmt.Fprint(hash, call.ID, len(r.used), attempt)
		id = fmt.Sprintf("call_%016x", hash.Sum64())
	}
	r.used[id] = true
	r.open[call.ID] = append(r.open[call.ID], id)
	call.ID = id
	call.Name = cmp.Or(plain(call.Name, maxToolName), "unnamed")
	// The call's result has already told the model what was wrong with its arguments.
	if !strings.HasPrefix(strings.TrimSpace(call.Args), "{") || !json.Valid([]byte(call.Args)) {
		call.Args = "{}"
	}
	return &call
}

func (r repairer) result(result llm.Result) *llm.Result {
	if ids := r.open[result.CallID]; len(ids) > 0 {
		r.open[result.CallID], result.CallID = ids[1:], ids[0]
	}
	if r.textOnly && len(result.Images) > 0 {
		result.Text, result.Images = strings.TrimSpace(result.Text+"\n"+imageLeftOut), nil
	}
	if strings.TrimSpace(result.Text) == "" {
		result.Text = "(no output)"
		if len(result.Images) > 0 {
			result.Text = "(see the image)"
		}
	}
	return &result
}

// plain keeps to the characters that vendors allow in ids and names.
func plain(text string, limit int) string {
	text = strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, text)
	return text[:min(len(text), limit)]
}

// Schema returns a tool's schema, or one for no arguments if it has none.
func Schema(tool llm.Tool) json.RawMessage {
	if len(tool.Schema) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return tool.Schema
}
