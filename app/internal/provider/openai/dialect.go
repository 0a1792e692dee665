package openai

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// dialect is what one Chat Completions server is known to refuse or to demand.
// Most say so only by refusing a request, so it learns as it goes.
type dialect struct{ learned sync.Map }

// optional has the fields that a request can do without, and the words in which servers refuse them.
var optional = map[string][]string{
	"reasoning_effort":    {"reasoning_effort", "reasoning effort", "support thinking", "think value", "reasoning value"},
	"max_tokens":          {"max_tokens", "max_completion_tokens", "max_new_tokens", "maxoutputtokens"},
	"cache_control":       {"cache_control"},
	"parallel_tool_calls": {"parallel_tool_calls"},
}

// What a thinking model wants on each earlier reply, also on those that another model wrote.
const (
	wantsReasoning = "reasoning_content"
	wantsSignature = "thought_signature"
)

// What a server does with the limit on a reply: it has a newer name for it, or refuses one that does not fit its window.
const (
	renamesLimit = "max_completion_tokens"
	checksLimit  = "a limit beyond its window"
)

func newDialect(model string) *dialect {
	d := &dialect{}
	switch {
	case strings.HasPrefix(model, "deepseek-") && !strings.Contains(model, "distill"):
		d.learn(wantsReasoning)
	case strings.HasPrefix(strings.TrimPrefix(model, "models/"), "gemini-"):
		d.learn(wantsSignature)
	}
	return d
}

func (d *dialect) learn(trait string) string {
	d.learned.Store(trait, true)
	return trait
}

func (d *dialect) has(trait string) bool {
	_, known := d.learned.Load(trait)
	return known
}

// adapt takes out of a request what the server refuses, and fills in what it demands.
func (d *dialect) adapt(params object, room int) {
	for field := range optional {
		if d.has(field) || field == "max_tokens" && d.has(checksLimit) && room == 0 {
			delete(params, field)
		}
	}
	if limit := params["max_tokens"]; limit != nil && d.has(renamesLimit) {
		params[renamesLimit] = limit
		delete(params, "max_tokens")
	}
	for _, message := range params["messages"].([]object) {
		if message["role"] != "assistant" {
			continue
		}
		if d.has(wantsReasoning) && message[wantsReasoning] == nil {
			// Some take an empty one for a missing one.
			message[wantsReasoning] = " "
		}
		if calls, _ := message["tool_calls"].([]object); d.has(wantsSignature) && len(calls) > 0 && calls[0]["extra_content"] == nil {
			// Google's stand-in for a call that Gemini did not make.
			calls[0]["extra_content"] = object{"google": object{wantsSignature: "skip_thought_signature_validator"}}
		}
	}
}

// heed learns from a refusal of params, and returns what the next try will treat otherwise, if any.
func (d *dialect) heed(exchange *provider.Exchange, failure *llm.Error, params object, room int) string {
	limit := cmp.Or(params["max_tokens"], params[renamesLimit])
	switch {
	// A want of credit, or a limit on the rate, may mention a field too.
	case failure.Fault == llm.FaultAuth || exchange.Status == http.StatusTooManyRequests:
		return ""
	case failure.Fault == llm.FaultTooLong:
		if room > 0 || limit == nil || !exchange.Said(fmt.Sprint(limit)) {
			return ""
		}
		return d.learn(checksLimit)
	case params["max_tokens"] != nil && exchange.Said(renamesLimit) && exchange.Said("instead"):
		return d.learn(renamesLimit)
	}
	for field, words := range optional {
		if (params[field] != nil || field == "max_tokens" && limit != nil) && exchange.Said(words...) {
			return d.learn(field)
		}
	}
	for _, field := range []string{wantsReasoning, wantsSignature} {
		if !d.has(field) && exchange.Said(field) && exchange.Said("missing", "must be passed") {
			return d.learn(field)
		}
	}
	return ""
}
