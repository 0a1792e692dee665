// Package provider holds what the model adapters share: the facts about a
// model, one HTTP exchange, plain words for its failures, and a history that
// every vendor accepts.
package provider

import (
	"cmp"
	"crypto/rand"
	"slices"

	"fanout/helpers/llm"
)

// Thinking says how a model is asked to reason.
type Thinking string

// The ways of asking. The empty value means that it is not known.
const (
	ThinksNever    Thinking = "never"
	ThinksByLevel  Thinking = "level"
	ThinksByBudget Thinking = "budget"
)

// Spec is what is known of a model. Only ID is required.
type Spec struct {
	// ID is the provider's own id for the model.
	ID        string   `json:"id"`
	Label     string   `json:"label,omitempty"`
	Window    int      `json:"window,omitempty"`
	MaxOutput int      `json:"maxOutput,omitempty"`
	Thinking  Thinking `json:"thinking,omitempty"`
	// Efforts lists the levels that the model takes. It counts only if Thinking is known.
	Efforts  []llm.Effort `json:"efforts,omitempty"`
	TextOnly bool         `json:"textOnly,omitempty"`
	Prices   *Prices      `json:"prices,omitempty"`
	// Deprecated says that the model is closed to new users. Retires is the day from which it is gone, as 2027-01-14.
	Deprecated bool   `json:"deprecated,omitempty"`
	Retires    string `json:"retires,omitempty"`
	// Estimated says that Window is assumed from the model's family.
	Estimated bool `json:"-"`
}

// Limit returns the most tokens for a reply, given the room for it if that is known. It stays below
// the model's own limit, since some refuse a request whose input and limit together exceed the window.
func (s Spec) Limit(effort llm.Effort, room int) int {
	limit := 32000
	if effort == "xhigh" || effort == "max" {
		limit = 64000
	}
	return min(limit, cmp.Or(s.MaxOutput, limit), cmp.Or(room, limit))
}

// finish prices a reply, unless the server has, and gives each call an id of its own. A call
// that comes again with the same id is the server's stutter, and must not run twice.
func (s Spec) finish(reply llm.Reply) llm.Reply {
	if reply.Usage.CostUSD == nil {
		reply.Usage.CostUSD = s.Prices.Cost(reply.Usage)
		reply.Usage.Estimated = reply.Usage.CostUSD != nil && s.Prices.Estimated
	}
	made, taken := map[llm.Call]bool{}, map[string]bool{"": true}
	reply.Parts = slices.DeleteFunc(reply.Parts, func(part llm.Part) bool {
		call := part.Call
		if call == nil {
			return false
		} else if call.ID != "" && made[*call] {
			return true
		}
		if made[*call] = true; taken[call.ID] {
			call.ID = "call_" + rand.Text()
		}
		taken[call.ID] = true
		return false
	})
	return reply
}

// Effort returns the level to send for the wanted one, or "" to send none. Of
// two equally near levels it takes the cheaper.
func (s Spec) Effort(want llm.Effort) llm.Effort {
	ladder := llm.Efforts()
	at := slices.Index(ladder, want)
	if at < 0 {
		return ""
	}
	if s.Thinking == "" {
		return want
	}
	for distance := range ladder {
		for _, i := range []int{at - distance, at + distance} {
			if i >= 0 && i < len(ladder) && slices.Contains(s.Efforts, ladder[i]) {
				return ladder[i]
			}
		}
	}
	return ""
}

// Prices are in US dollars per million tokens.
type Prices struct {
	Input      float64 `json:"input"`
	Output     float64 `json:"output"`
	CacheRead  float64 `json:"cacheRead"`
	CacheWrite float64 `json:"cacheWrite"`
	// Long, if set, are the prices of a request of more than LongFrom tokens.
	Long     *Prices `json:"-"`
	LongFrom int     `json:"-"`
	// Estimated says that they are assumed from the model's family.
	Estimated bool `json:"-"`
}

// Cost prices a step. It is nil if there are no prices, or if the server counted nothing.
func (p *Prices) Cost(usage llm.Usage) *float64 {
	if p == nil || usage.InputTokens+usage.OutputTokens == 0 {
		return nil
	} else if p.Long != nil && usage.InputTokens > p.LongFrom {
		p = p.Long
	}
	fresh := max(usage.InputTokens-usage.CacheReadTokens-usage.CacheWriteTokens, 0)
	return new((float64(fresh)*p.Input + float64(usage.OutputTokens)*p.Output +
		float64(usage.CacheReadTokens)*p.CacheRead + float64(usage.CacheWriteTokens)*p.CacheWrite) / 1e6)
}

// Hit is a page that a web search found. Only URL is certain to be set.
type Hit struct {
	URL   string
	Title string
	// Snippet is in the page's own words, never a model's.
	Snippet string
	// Age is the engine's account of when the page last changed.
	Age string
}

// SearchPrompt instructs the model of a side request. Its answer is dropped,
// and is asked for only because citations hang on it.
const SearchPrompt = "The user's message is a web search query. Run exactly one web search for it. " +
	"Then give one short sentence about each of the five best results, citing it."
