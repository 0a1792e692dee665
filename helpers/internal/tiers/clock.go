package tiers

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/tiers/marker"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	// A status file counts once it has read the same at two ticks, since a shell writes it line by line.
	tickEvery  = 25 * time.Millisecond
	sweepEvery = 30 * time.Second
)

// keepWatch is the Clock. It polls, which no deleted folder, network drive or
// lost file event can blind, and only while a run is up.
func (r *run) keepWatch(ctx context.Context) {
	ticks, sweeps := time.NewTicker(tickEvery), time.NewTicker(sweepEvery)
	defer ticks.Stop()
	defer sweeps.Stop()
	last, legacy := map[statusFile]string{}, r.options.Encoding()
	for {
		select {
		case <-ctx.Done():
			return
		case <-sweeps.C:
			// A folder that cannot be made now is tried again at the next sweep.
			_ = r.sweep()
		case <-ticks.C:
			if err := r.tick(last, legacy); err != nil {
				r.live.stop(err)
			}
		}
	}
}

// sweep puts back any status folder that has been removed.
func (r *run) sweep() error {
	err := marker.Ensure(r.options.Project)
	for _, worker := range r.workers() {
		err = errors.Join(err, marker.Ensure(r.dir(worker)))
	}
	return err
}

type statusFile struct{ dir, session string }

// statusFiles are where a session's marker counts: the project's folder first.
func (r *run) statusFiles(of *session) []statusFile {
	files := []statusFile{{r.options.Project, of.SessionID}}
	if of.isWorker() && r.Origin != nil {
		files = append(files, statusFile{r.dir(of), of.SessionID})
	}
	return files
}

// tick puts what has changed on the bus, from the leaves upward. It holds the
// run's lock throughout, so that it never reads a marker which a verdict has just used up.
func (r *run) tick(last map[statusFile]string, legacy text.Encoding) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	steady := map[statusFile]string{}
	for _, each := range r.sessions {
		for _, file := range r.statusFiles(each) {
			text := marker.Read(file.dir, file.session, legacy)
			if text == last[file] {
				steady[file] = text
			}
			last[file] = text
		}
	}
	var truth map[statusFile]string
	err := r.transact(func(tx txn) {
		if reason := tx.overBudget(); !reason.IsZero() {
			tx.live.stop(halt{reason})
		}
		for _, each := range slices.Backward(tx.sessions) {
			seen := tx.observe(each)
			seen.Claim = tx.markedClaim(each, steady)
			if next := detect(seen, tx.Idle); next != nil {
				tx.record(record{Observed: next})
			}
			if tx.complete(each) && each.supervisor != nil && seen.Status == thread.Idle {
				tx.Settle(each.thread, each.finalStatus())
			}
		}
		truth = tx.statusTexts()
	})
	for file, text := range truth {
		shown, settled := steady[file]
		if _, marked := marker.Parse(shown, file.session); settled && shown != text && (text != "" || marked) {
			file.put(text)
		}
	}
	return err
}

// overBudget returns the reason to pause the run, once a tier has stopped at the budget and the others have ended their steps.
func (tx txn) overBudget() (reason say.Text) {
	var latest int64
	for _, each := range tx.sessions {
		switch view := tx.View(each.thread); {
		case view.Status == thread.Working && !view.AwaitsHelpers || tx.pending(each):
			return say.Text{}
		case view.Cause == thread.OverBudget && view.MovedAt > latest && !tx.complete(each):
			reason, latest = view.Reason, view.MovedAt
		}
	}
	return reason
}

// markedClaim returns the claim that a session's marker makes, if it makes a new one.
func (tx txn) markedClaim(of *session, texts map[statusFile]string) *transition {
	for i, file := range tx.statusFiles(of) {
		evidence, marked := marker.Parse(texts[file], of.SessionID)
		left := tx.left(of)
		// The project's file for a tier that has completed is Fanout's own, though the tier may have been reopened since.
		if !marked || i == 0 && (len(left) == 0 || of.acceptedAt > 0 && texts[file] == tx.formatStatus(of)) {
			continue
		}
		claim := &transition{Kind: completed, Session: of.SessionID, Tasks: tx.seenTasks(of), Text: evidence}
		// Only a person writes outside the worktrees, and means the whole of that tier's work.
		if i == 0 && tx.Origin != nil || len(claim.Tasks) == 0 && of.acceptedAt == 0 {
			claim.Tasks = left
		}
		return claim
	}
	return nil
}

// seenTasks are those that a session holds and, if it is a Worker, has read.
func (tx txn) seenTasks(of *session) []string {
	taken := tx.View(of.thread).TakenAt
	return where(tx.held(of), func(id string) bool { return of.released[id] <= taken })
}

func (tx txn) observe(s *session) observation {
	view := tx.View(s.thread)
	seen := observation{
		Session: s.SessionID, Status: view.Status, Cause: view.Cause, Reason: view.Reason,
		Pending: tx.pending(s), Complete: tx.complete(s), Nudges: s.fruitless(tx.fruit(s)),
	}
	if view.Status.AtRest() || view.AwaitsHelpers {
		seen.Quiet = time.Since(time.UnixMilli(view.UpdatedAt))
	}
	seen.Owes = seen.Quiet >= tx.Idle && tx.owes(s)
	seen.Revisited = !seen.Complete && len(tx.left(s)) == 0 && !slices.ContainsFunc(s.subordinates, tx.active)
	return seen
}

// fruit rises when a session changes files, passes on or completes tasks, or is steered by the user.
func (tx txn) fruit(s *session) int64 {
	view := tx.View(s.thread)
	return s.progress + int64(view.Edits) + view.TypedAt
}

// statusText is what a session's file in the project should hold: nothing until it is complete.
func (tx txn) statusText(s *session) string {
	if !tx.complete(s) {
		return ""
	}
	return tx.formatStatus(s)
}

// statusTexts leaves out the sessions whose state is about to change.
func (tx txn) statusTexts() map[statusFile]string {
	texts := map[statusFile]string{}
	for _, each := range tx.sessions {
		if !tx.pending(each) {
			texts[statusFile{tx.options.Project, each.SessionID}] = tx.statusText(each)
		}
	}
	return texts
}

func (tx txn) formatStatus(s *session) string {
	return marker.Format(s.SessionID, s.Tasks, cmp.Or(tx.evidence(s.last).String(), "nothing was left to do"))
}

// publishStatus writes every status file at once.
func (r *run) publishStatus() {
	var texts map[statusFile]string
	// If the log cannot be written, the files are left as they are.
	_ = r.update(func(tx txn) { texts = tx.statusTexts() })
	for file, text := range texts {
		if text != "" {
			file.put(text)
		}
	}
}

// put can fail unseen: the log has the truth, and the Clock tries again.
func (f statusFile) put(text string) {
	if text == "" {
		_ = marker.Remove(f.dir, f.session)
	} else {
		_ = marker.Write(f.dir, f.session, text)
	}
}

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
