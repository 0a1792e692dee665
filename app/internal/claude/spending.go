package claude

import "fanout/helpers/llm"

// spending is how much of Claude Code's running totals the log already has. A step's
// tokens are known as it ends; sub-agents' tokens and all cost only when a turn does.
type spending struct {
	tokens
	cost float64
}

func (s *spending) add(t tokens, cost float64) llm.Usage {
	s.Input += t.Input
	s.Output += t.Output
	s.CacheRead += t.CacheRead
	s.CacheWrite += t.CacheWrite
	s.cost += cost
	return t.usage(cost)
}

// catchUp returns what the totals have that was not counted yet.
func (s *spending) catchUp(totals modelTotals) llm.Usage {
	var all spending
	for _, m := range totals {
		all.add(tokens{m.Input, m.Output, m.CacheRead, m.CacheWrite}, m.Cost)
	}
	return s.add(tokens{
		max(0, all.Input-s.Input), max(0, all.Output-s.Output), max(0, all.CacheRead-s.CacheRead), max(0, all.CacheWrite-s.CacheWrite),
	}, max(0, all.cost-s.cost))
}
