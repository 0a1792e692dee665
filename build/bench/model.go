//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"time"
)

type object = map[string]any

// call is a tool call. Arguments that are a string are those of a free-form tool.
type call struct {
	name      string
	arguments any
}

// answer is what the script says, and to whom.
type answer struct {
	to    string
	text  string
	calls []call
}

// exchange is one request and its answer.
type exchange struct {
	answer
	heard, answered time.Time
	bytes           int
}

// model speaks Anthropic Messages and OpenAI Responses, with no delay.
type model struct {
	*httptest.Server
	mu  sync.Mutex
	log map[string][]exchange
	// opening has the first request of each agent.
	opening map[string][]byte
	count   int
}

func startModel(script func(request []byte) answer) *model {
	m := &model{log: map[string][]exchange{}, opening: map[string][]byte{}}
	dialects := map[string]func(answer, int) []object{"messages": asMessage, "responses": asResponse}
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		dialect := dialects[path.Base(r.URL.Path)]
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		if _, err := body.ReadFrom(r.Body); err != nil || dialect == nil {
			http.NotFound(w, r)
			return
		}
		this := exchange{heard: time.Now(), bytes: body.Len()}
		m.mu.Lock()
		this.answer, m.count = script(body.Bytes()), m.count+1
		var stream bytes.Buffer
		for _, event := range dialect(this.answer, m.count) {
			fmt.Fprintf(&stream, "event: %s\ndata: %s\n\n", event["type"], get(json.Marshal(event)))
		}
		if m.log[this.to] == nil {
			m.opening[this.to] = body.Bytes()
		}
		this.answered = time.Now()
		m.log[this.to] = append(m.log[this.to], this)
		m.mu.Unlock()
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = w.Write(stream.Bytes()) // a program may leave once it has what it needs
	}))
	return m
}

func (m *model) exchanges(agent string) []exchange {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.log[agent]
}

// gaps are the milliseconds from each answer to the request that follows it.
func gaps(of []exchange) (each []float64) {
	for i := 1; i < len(of); i++ {
		each = append(each, millis(of[i-1].answered, of[i].heard))
	}
	return each
}

func millis(from, to time.Time) float64 { return to.Sub(from).Seconds() * 1000 }

func asMessage(a answer, serial int) []object {
	events := []object{{"type": "message_start", "message": object{
		"id": fmt.Sprint("msg_", serial), "type": "message", "role": "assistant", "model": "claude-sonnet-4-5",
		"content": []any{}, "usage": object{"input_tokens": 100, "output_tokens": 1},
	}}}
	block := func(index int, start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
	}
	stop := "tool_use"
	for i, c := range a.calls {
		block(i, object{"type": "tool_use", "id": fmt.Sprintf("toolu_%d_%d", serial, i), "name": c.name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": string(get(json.Marshal(c.arguments)))})
	}
	if a.calls == nil {
		stop = "end_turn"
		block(0, object{"type": "text", "text": ""}, object{"type": "text_delta", "text": a.text})
	}
	return append(events, object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 10}}, object{"type": "message_stop"})
}

func asResponse(a answer, serial int) []object {
	id := fmt.Sprint("resp_", serial)
	events := []object{{"type": "response.created", "response": object{"id": id}}}
	output := func(index int, item object) {
		item["id"] = fmt.Sprintf("item_%d_%d", serial, index)
		for _, phase := range []string{"added", "done"} {
			events = append(events, object{"type": "response.output_item." + phase, "output_index": index, "item": item})
		}
	}
	for i, c := range a.calls {
		item := object{"call_id": fmt.Sprintf("call_%d_%d", serial, i), "name": c.name, "status": "completed"}
		if namespace, name, found := strings.Cut(c.name, "."); found {
			item["namespace"], item["name"] = namespace, name
		}
		if input, free := c.arguments.(string); free {
			item["type"], item["input"] = "custom_tool_call", input
		} else {
			item["type"], item["arguments"] = "function_call", string(get(json.Marshal(c.arguments)))
		}
		output(i, item)
	}
	if a.calls == nil {
		output(0, object{"type": "message", "role": "assistant", "phase": "final_answer", "content": []object{{"type": "output_text", "text": a.text}}})
	}
	return append(events, object{"type": "response.completed", "response": object{"id": id, "usage": object{"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}}})
}

// fixedPrompt is the size in kB, as compact JSON, of what a request has whatever the conversation: instructions and tools.
func fixedPrompt(request []byte) float64 {
	var body struct {
		System, Instructions, Tools json.RawMessage
		Input, Messages             []json.RawMessage
	}
	must(json.Unmarshal(request, &body))
	fixed := []json.RawMessage{body.System, body.Instructions, body.Tools}
	for _, raw := range append(body.Input, body.Messages...) {
		var item struct{ Type, Role string }
		if must(json.Unmarshal(raw, &item)); item.Type == "additional_tools" || item.Role == "developer" || item.Role == "system" {
			fixed = append(fixed, raw)
		}
	}
	var compact bytes.Buffer
	for _, raw := range fixed {
		if raw != nil {
			must(json.Compact(&compact, raw))
		}
	}
	return float64(compact.Len()) / 1000
}
