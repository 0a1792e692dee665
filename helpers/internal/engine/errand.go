package engine

import (
	"context"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Approve puts an intent of the app's own through the policy, as a request of a
// thread at rest. The thread calls no model meanwhile, and ends idle if the
// intent is allowed and else stopped.
func (e *Engine) Approve(ctx context.Context, id string, intent tool.Intent) error {
	outcome := make(chan error, 1)
	if err := e.command(id, func(tx *txn, n *node) error {
		if !n.Status.AtRest() {
			return say.Refuse("%s is at work", n.Name)
		}
		n.errand = func(r *Run) {
			defer context.AfterFunc(ctx, r.cancel)()
			err := r.approve(intent)
			how := ending{Moved: thread.Moved{Status: thread.Idle}}
			if err != nil {
				how.Moved = thread.Moved{Status: thread.Stopped, Cause: thread.ByUser, Reason: say.F("Not approved.")}
			}
			// If the log cannot be written, halt has said so.
			_ = e.update(func(tx *txn) error {
				if r.stopped != nil {
					how, err = *r.stopped, context.Canceled
				}
				r.end(tx, how)
				return nil
			})
			outcome <- err
		}
		tx.begin(n, false)
		return nil
	}); err != nil {
		return err
	}
	return <-outcome
}

func (r *Run) approve(intent tool.Intent) error {
	request, err := r.gate("", &intent, false)
	if request == "" {
		return err
	}
	return r.awaitApproval(request, intent)
}

// AwaitRest returns once none of the threads is at work.
func (e *Engine) AwaitRest(ctx context.Context, ids []string) error {
	return e.await(ctx, func() bool {
		for _, id := range ids {
			if !e.nodes[id].Status.AtRest() {
				return false
			}
		}
		return true
	})
}
