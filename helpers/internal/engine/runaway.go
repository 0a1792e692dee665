package engine

import (
	"fmt"
	"hash/maphash"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

const (
	// A step is stale if each of its calls has been made before, with the same
	// result. These count stale steps in a row, so cycles of calls count too.
	warnAfter = 4
	stopAfter = 9
	// The most steps in one run.
	helperSteps = 250
	mainSteps   = 2500
)

// runaway notices a run that gets nowhere. The engine's lock guards it.
type runaway struct {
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
		w, limit := &r.runaway, mainSteps
		if r.node.IsHelper() {
			limit = helperSteps
		}
		if w.steps, w.stale = w.steps+1, w.stale+1; w.fresh {
			w.stale, w.fresh = 0, false
		}
		var reason string
		switch {
		case w.stale == warnAfter:
			tx.notify(r.node, "You are repeating calls and getting the same results. Do something else, or give your answer.")
		case w.stale >= stopAfter:
			reason = "Stopped because it kept repeating the same calls with the same results."
		}
		if w.steps >= limit {
			reason = fmt.Sprintf("Stopped at the limit of %d steps in one run.", limit)
		}
		if reason != "" {
			tx.stop(r.node, ending{Moved: thread.Moved{Status: thread.Stopped, Cause: thread.AtLimit, Reason: reason}})
		}
		return nil
	}); err != nil {
		return err
	}
	return r.ctx.Err()
}
