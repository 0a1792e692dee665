package engine

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// slots is how many helpers of one thread run at once.
const slots = 4

// ending is how a run ends.
type ending struct {
	thread.Moved
	// silent keeps the report from waking the parent.
	silent bool
	// review is that of the run's words.
	review review
}

var interruption = ending{silent: true, Moved: thread.Moved{
	Status: thread.Stopped, Cause: thread.Interrupted, Reason: say.F("Interrupted when Fanout closed."),
}}

func (tx *txn) create(created *thread.Created) *node {
	n := &node{Summary: thread.Summary{ID: uuid.NewString()}}
	tx.add(n, created)
	tx.engine.insert(n)
	return n
}

// deliver puts an input in a thread's inbox and begins a run if it calls for one.
func (tx *txn) deliver(n *node, input *thread.Input) {
	tx.add(n, input)
	if n.Status.AtRest() && n.wokenBy(input) {
		tx.wake(n, n.Last, input)
	}
}

// wokenBy says whether an input begins a run of a thread at rest. Helpers do
// not rouse a parent that was stopped or has failed, nor tiers one that was told to stop.
func (n *node) wokenBy(input *thread.Input) bool {
	if n.Tier != nil {
		return input.Wake && (input.Source == thread.FromUser || n.Status != thread.Stopped || n.Cause == thread.AtLimit)
	}
	return input.Wake && (input.Source == thread.FromUser || n.IsHelper() || n.Status == thread.Idle)
}

// begin starts a run of a thread at rest; a helper joins the queue.
func (tx *txn) begin(n *node, quiet bool) {
	n.woken = nil
	if !n.IsHelper() {
		tx.add(n, &thread.Moved{Status: thread.Working})
		return
	}
	n.yielded = tx.engine.contested(n)
	tx.add(n, &thread.Moved{Status: thread.Queued, Quiet: quiet})
	tx.admit(n.parent)
}

// admit gives a parent's free slots to those that have been queued longest.
func (tx *txn) admit(parent *node) {
	free := slots - len(where(parent.children, func(n *node) bool { return n.Status.Running() }))
	queue := where(parent.children, func(n *node) bool { return n.Status == thread.Queued })
	slices.SortFunc(queue, func(a, b *node) int { return int(a.MovedAt - b.MovedAt) })
	for _, n := range queue[:min(free, len(queue))] {
		tx.add(n, &thread.Moved{Status: thread.Working})
	}
}

// stop ends a thread's run, and the commands that it has left running.
func (tx *txn) stop(n *node, how ending) {
	n.stopBackground()
	tx.endRun(n, how)
}

// endRun ends a queued thread at once, and tells a running one to end.
func (tx *txn) endRun(n *node, how ending) {
	switch {
	case n.run != nil && n.run.stopped == nil:
		n.run.halt(how)
	case n.Status == thread.Queued:
		tx.end(n, thread.NewState(), how)
	}
}

// halt tells a run to end, and leaves alone what its thread has running in the background.
func (r *Run) halt(how ending) {
	r.stopped, r.stoppedAt = &how, r.engine.seq
	r.cancel()
}

// end closes a thread's open calls, brings it to rest and posts its report.
func (tx *txn) end(n *node, state *thread.State, how ending) {
	for _, call := range state.Open {
		tx.add(n, &thread.Returned{Result: llm.Result{CallID: call.ID, Text: n.unfinished(call), IsError: true}, Note: say.F("stopped")})
	}
	tx.keep(n, state, how.review.answer)
	tx.add(n, &how.Moved)
	if !n.Reports() || how.Back {
		return
	}
	n.stopBackground()
	outcome := &thread.Outcome{
		Status: n.Status, Reason: n.Reason, Capped: n.Cause.Capped(),
		Millis: n.Run.Millis, CostUSD: n.Run.Cost(), Estimated: n.Run.Estimated,
	}
	vouch(outcome, state, how.review.report)
	report := thread.Input{
		Source: thread.Report, From: new(n.Ref()), Outcome: outcome,
		Wake: !how.silent && !n.Quiet && n.Tab == nil && !tx.engine.closing,
	}.Saying(state.Work.Report(n.Status == thread.Finished, tx.engine.options.Verbs))
	report.Text = state.Work.Report(n.Status == thread.Finished, nil).String() // a model reads the verbs' names
	tx.deliver(n.parent, report)
}

// unfinished tells the model what became of a call that has no result.
func (n *node) unfinished(call thread.OpenCall) string {
	asking := slices.ContainsFunc(n.Requests, func(r thread.Request) bool { return r.CallID == call.ID })
	if call.Announced && !asking {
		return "Stopped while this call was running. It may have had all, part or none of its effect: check before repeating it."
	}
	return "Stopped before this call ran."
}

func (n *node) backgroundContext() context.Context {
	if n.background == nil {
		n.background, n.endBackground = context.WithCancel(context.Background())
	}
	return n.background
}

func (n *node) stopBackground() {
	if n.background != nil {
		n.endBackground()
		n.background = nil
	}
}

// recoverInterrupted brings to rest whatever the log says was at work. Nothing runs again.
func (e *Engine) recoverInterrupted() error {
	var endings []func(*txn)
	var last int64
	ctx, cancel := context.WithTimeout(context.Background(), hurried)
	defer cancel()
	for _, n := range e.order {
		if n.Status.AtRest() {
			continue
		}
		state, err := e.load(n.Summary)
		if err != nil {
			return err
		}
		if n.Status == thread.Queued && !n.IsHelper() {
			endings = append(endings, func(tx *txn) { tx.tellOfFailedUndo(n, state.Ledger.Files()) })
		}
		how := interruption
		how.review = e.review(ctx, n.Summary, n.below(), state)
		endings, last = append(endings, func(tx *txn) { tx.end(n, state, how) }), max(last, n.UpdatedAt)
	}
	return e.write(func(tx *txn) {
		// The time that the app was closed is nobody's working time.
		tx.at = last
		for _, end := range endings {
			end(tx)
		}
	})
}

// load replays a thread up to the summary's last event, after the part of its
// parent that it forked from.
func (e *Engine) load(summary thread.Summary) (*thread.State, error) {
	state, log := thread.NewState(), e.options.Store
	if summary.Fork > 0 {
		if err := log.Replay(summary.Parent, 0, summary.Fork, state.Apply); err != nil {
			return nil, err
		}
	}
	return state, log.Replay(summary.ID, 0, summary.Last, state.Apply)
}
