package engine

import (
	"cmp"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// DefaultBudget is what one message or one run of a tree may spend, in US dollars.
const DefaultBudget = 20

// tokensPerDollar charges a model of unknown price as one of the dearer ones.
const tokensPerDollar = 200_000

// spending is kept in memory alone: after a restart, nothing runs until the user says so.
type spending struct {
	dollars float64
	// tokens are those of unknown price.
	tokens int
}

// spendingOf counts a token of output as five, and one from the cache as a tenth.
func spendingOf(usage llm.Usage) spending {
	if usage.CostUSD != nil {
		return spending{dollars: *usage.CostUSD}
	}
	return spending{tokens: usage.InputTokens - usage.CacheReadTokens*9/10 + usage.OutputTokens*5}
}

func (s *spending) add(more spending) {
	s.dollars, s.tokens = s.dollars+more.dollars, s.tokens+more.tokens
}

func (s spending) worth() float64 { return s.dollars + float64(s.tokens)/tokensPerDollar }

func (s spending) words() say.Text {
	if s.tokens == 0 {
		return say.F("$%.2f", s.dollars)
	}
	return say.F("$%.2f, and %d tokens of unknown price that count as $%.2f", s.dollars, s.tokens, s.worth()-s.dollars)
}

// charge needs the engine's lock.
func (r *Run) charge(more spending) {
	r.spent.add(more)
	r.node.root().spent.add(more)
}

// chargeReply goes by the sizes if the server has counted nothing.
func (r *Run) chargeReply(s *step, request llm.Request, usage llm.Usage, written int) {
	if usage.CostUSD == nil && s.info.Free {
		return
	} else if usage.CostUSD == nil && usage.InputTokens+usage.OutputTokens == 0 {
		usage.InputTokens = fixed(request.System, request.Tools) + size(request.Messages)/4
		usage.OutputTokens = written / 4
	}
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	r.charge(spendingOf(usage))
}

// chargeOutside needs the engine's lock. An outside agent tells its cost only when a turn ends, so tokens stand in until then.
func (r *Run) chargeOutside(usage llm.Usage) {
	if usage.CostUSD != nil && *usage.CostUSD > 0 {
		// A budget that was renewed in the meantime has none of those tokens.
		root := &r.node.root().spent
		root.tokens, r.spent.tokens = max(root.tokens-r.spent.tokens, 0), 0
	} else {
		usage.CostUSD = nil
	}
	r.charge(spendingOf(usage))
}

// afford comes before each step, and stops the run if its family has spent its budget. Each
// thread stops for itself, so no command is cut short and no reply that is paid for is lost.
func (r *Run) afford() error {
	usual := float64(DefaultBudget)
	if r.engine.options.Budget != nil {
		usual = cmp.Or(r.engine.options.Budget(), usual)
	}
	return cmp.Or(r.update(func(*txn) error {
		root := r.node.root()
		if budget := cmp.Or(root.Settings.Budget, usual); root.spent.worth() >= budget {
			reason := say.F("Paused at the budget of $%.2f, having spent %s.", budget, root.spent.words())
			r.halt(ending{Moved: thread.Moved{Status: thread.Stopped, Cause: thread.OverBudget, Reason: reason}})
		}
		return nil
	}), r.ctx.Err())
}

// renewBudget is for what the user alone can do: write, or say that work is to go on.
func (n *node) renewBudget() { n.root().spent = spending{} }

// RenewBudget gives a thread and all below it the whole budget again.
func (b Batch) RenewBudget(id string) { b.tx.engine.nodes[id].renewBudget() }
