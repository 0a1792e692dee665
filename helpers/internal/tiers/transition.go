package tiers

import (
	"time"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
)

// gaveUp is the cause of a tier's thread that has failed for good, unless someone writes to it.
const gaveUp thread.Cause = "fruitless"

// nudgeLimit is how many nudges in a row may bring nothing.
const nudgeLimit = 3

// observation is what the Clock sees of one session.
type observation struct {
	Session string
	Status  thread.Status
	Cause   thread.Cause
	Reason  say.Text
	// Quiet is how long its thread has done nothing. Waiting for the user does not count.
	Quiet time.Duration
	// Owes says that it has been quiet for the idle time, and waits for no other tier.
	Owes bool
	// Pending says that an earlier transition has not been handled.
	Pending  bool
	Complete bool
	// Revisited says that all its tasks are done, but it has been written to since.
	Revisited bool
	Nudges    int
	Claim     *transition
}

type transitionKind string

const (
	completed transitionKind = "completed" // a claim, until the Reactor has checked it
	failed    transitionKind = "failed"
	waiting   transitionKind = "waiting" // for a nudge
)

// transition is an event on the bus. Its JSON is a stored format.
type transition struct {
	Kind    transitionKind `json:"kind"`
	Session string         `json:"session"`
	Tasks   []string       `json:"tasks,omitempty"`
	// Text is a claim's evidence. Reason is that for a failure, or the error that a waiting tier hit.
	Text   string   `json:"text,omitempty"`
	Reason say.Text `json:"reason,omitzero"`
	seq    int64
}

// detect turns an observation into a transition, or into none.
func detect(seen observation, idle time.Duration) *transition {
	erred := seen.Status == thread.Failed || seen.Cause == thread.AtLimit
	switch {
	case seen.Pending:
		return nil
	case seen.Claim != nil:
		return seen.Claim
	case seen.Complete, seen.Cause == gaveUp, seen.Status == thread.Stopped && !erred:
		return nil
	case seen.Revisited && seen.Status.AtRest() && !erred:
		return &transition{Kind: completed, Session: seen.Session}
	case !erred && (!seen.Owes || seen.Quiet < idle):
		return nil
	case seen.Nudges < nudgeLimit:
		return &transition{Kind: waiting, Session: seen.Session, Reason: seen.Reason}
	case erred:
		return &transition{Kind: failed, Session: seen.Session, Reason: say.F("It kept hitting an error: %s", seen.Reason)}
	}
	return &transition{Kind: failed, Session: seen.Session, Reason: say.F("It made no progress after %d nudges.", nudgeLimit)}
}
