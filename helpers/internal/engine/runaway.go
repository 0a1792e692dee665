package engine

import (
	"cmp"
	"hash/maphash"
	"time"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const (
	// A step is stale if each of its calls has been made before, with the same
	// result. These count stale steps in a row, so cycles of calls count too.
	warnAfter = 4
	stopAfter = 9
	// mainSteps is the most steps in one run of a top-level thread or a tier.
	mainSteps = 2500
)

// runaway notices a run that gets nowhere. The engine's lock guards it.
type runaway struct {
	limits       thread.Limits
	seen         map[uint64]bool
	steps, stale int
	// fresh says that this step has had news: an input or a result not seen before.
	fresh bool
}

var seed = maphash.MakeSeed()

func (w *runaway) observe(call llm.Call, result string) {
	key := maphash.Comparable(seed, [3]string{call.Name, call.Args, result})
	if !w.seen[key] {
		w.seen[key], w.fresh = true, true
	}
}

// checkProgress comes after a step's calls, and stops a run that is past a limit.
func (r *Run) checkProgress() error {
	if err := r.update(func(tx *txn) error {
		w := &r.runaway
		if w.steps, w.stale = w.steps+1, w.stale+1; w.fresh {
			w.stale, w.fresh = 0, false
		}
		var reason say.Text
		switch {
		case w.stale == warnAfter:
			tx.notify(r.node, "You are repeating calls and getting the same results. Do something else, or give your answer.")
		case w.stale >= stopAfter:
			reason = say.F("Stopped because it kept repeating the same calls with the same results.")
		}
		if w.steps >= w.limits.Steps {
			reason = say.F("Stopped at the limit of %d steps in one run.", w.limits.Steps)
		} else if w.limits.CostUSD > 0 && r.spent.worth() >= w.limits.CostUSD {
			reason = say.F("Stopped at the limit of $%.2f for one run.", w.limits.CostUSD)
		}
		if !reason.IsZero() {
			tx.stop(r.node, capped(reason))
		}
		return nil
	}); err != nil {
		return err
	}
	return r.ctx.Err()
}

// DefaultLimits are the caps on a helper's run where neither its type nor the user sets one.
func DefaultLimits() thread.Limits { return thread.Limits{CostUSD: 5, Minutes: 30, Steps: 250} }

func capped(reason say.Text) ending {
	return ending{Moved: thread.Moved{Status: thread.Stopped, Cause: thread.AtLimit, Reason: reason}}
}

// setLimits settles the run's caps, and keeps the one on time until the run ends.
func (r *Run) setLimits() {
	limits := thread.Limits{Steps: mainSteps}
	if r.Thread().Reports() {
		own, user, usual := r.Profile().Limits, thread.Limits{}, DefaultLimits()
		if r.engine.options.Limits != nil {
			user = r.engine.options.Limits()
		}
		limits = thread.Limits{
			CostUSD: cmp.Or(own.CostUSD, user.CostUSD, usual.CostUSD),
			Minutes: cmp.Or(own.Minutes, user.Minutes, usual.Minutes),
			Steps:   cmp.Or(own.Steps, user.Steps, usual.Steps),
		}
		r.engine.runs.Go(func() { r.keepTime(limits.Minutes) })
	}
	r.runaway.limits = limits
}

// keepTime sleeps for the time that is left, again and again, since time spent waiting for the user does not count.
func (r *Run) keepTime(minutes float64) {
	allowed := time.Duration(min(minutes, 1e6) * float64(time.Minute))
	for left := allowed; left > 0; {
		select {
		case <-r.ctx.Done():
			return
		case <-time.After(max(left, 100*time.Millisecond)):
		}
		self := r.Thread()
		if left = allowed - time.Duration(self.Run.Millis)*time.Millisecond; self.Status == thread.Working {
			left -= time.Since(time.UnixMilli(self.UpdatedAt))
		}
	}
	// It fails only if the run has ended anyway.
	_ = r.update(func(tx *txn) error {
		if r.node.run == r {
			tx.stop(r.node, capped(say.F("Stopped at the limit of %g minutes' work in one run.", minutes)))
		}
		return nil
	})
}
