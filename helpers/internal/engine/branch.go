package engine

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// Edit replaces the message with a Seq, and keeps its attachments.
type Edit struct {
	Typed
	Seq int64
	// Undo says that Settle means to write.
	Undo bool
	// Settle is given what has been changed since the message, and returns the files that stay changed.
	// If it takes any back, it first passes its plan to announce. If it fails before that, no branch is made.
	Settle func(since thread.Ledger, announce func(plan []tool.Change) error) (left []thread.FileChange, err error)
}

// history is a top-level thread's log.
type history struct {
	View
	events []thread.Event
	// messages are the user's.
	messages []thread.Event
}

func (e *Engine) history(id string) (h history, err error) {
	if h.View, _, err = e.Live(id); err != nil {
		return h, err
	} else if h.IsHelper() || h.Tier != nil {
		return h, say.Refuse("%s is a helper, a tab or a tier, and cannot be branched; send it another message instead", h.Name)
	}
	err = e.Replay(id, 0, h.Last, func(event thread.Event) {
		h.events = append(h.events, event)
		if input, ok := event.Body.(*thread.Input); ok && input.Source == thread.FromUser {
			h.messages = append(h.messages, event)
		}
	})
	return h, err
}

// cut returns a thread's history, and the place of a message among the user's.
func (e *Engine) cut(id string, seq int64) (h history, place int, err error) {
	h, err = e.history(id)
	if place = slices.IndexFunc(h.messages, func(m thread.Event) bool { return m.Seq == seq }); err == nil && place < 0 {
		err = say.Refuse("the thread has no such message of yours")
	}
	return h, place, err
}

// ChangedSince returns what a thread and its helpers have changed since a message of the user's.
func (e *Engine) ChangedSince(id string, seq int64) (thread.Ledger, error) {
	h, place, err := e.cut(id, seq)
	if err != nil {
		return thread.Ledger{}, err
	}
	return e.changedSince(h, place)
}

// changedSince follows a message that a branch has copied into its original, up to where the branch left that.
func (e *Engine) changedSince(h history, place int) (_ thread.Ledger, err error) {
	var span thread.Span
	for end := len(h.messages); ; {
		first := max(place, h.Origin.Messages)
		if first < end {
			if span.After, span.Before = h.messages[first].Seq, math.MaxInt64; end < len(h.messages) {
				span.Before = h.messages[end].Seq
			}
			family, _ := e.Family(h.ID, 0)
			for _, member := range family {
				if member.Edits > 0 {
					err = cmp.Or(err, e.Replay(member.ID, span.After, member.Last, span.Apply))
				}
			}
		}
		if _, _, gone := e.Live(h.Origin.From.ID); err != nil || first == place || gone != nil {
			return span.Ledger(), err
		}
		end = min(end, first)
		if h, err = e.history(h.Origin.From.ID); err != nil {
			return thread.Ledger{}, err
		}
	}
}

// Branch starts a top-level thread from a copy of another's conversation up to a message, and
// sends the edit in that message's place. A repeat with the same key returns the same branch.
// During an undo the branch is Queued, which no other top-level thread ever is.
func (e *Engine) Branch(id string, edit Edit) (branch string, err error) {
	e.undoing.Lock()
	defer e.undoing.Unlock()
	if branch, err = e.Holder(edit.Key); branch != "" || err != nil {
		return branch, err
	}
	h, place, err := e.cut(id, edit.Seq)
	if err != nil {
		return "", err
	}
	edit.Attachments = h.messages[place].Body.(*thread.Input).Attachments
	since, err := e.changedSince(h, place)
	if err = cmp.Or(err, e.clean(&edit.Typed)); err == nil && edit.Undo {
		err = e.command(id, func(_ *txn, n *node) error {
			if n.familyAtWork() {
				return say.Refuse("this thread or its helpers are at work; stop them first")
			}
			return e.checkUnowned(since.ToRevert(false))
		})
	}
	if err != nil {
		return "", err
	}
	var b *node
	var undid []tool.Change
	left, err := edit.Settle(since, func(plan []tool.Change) error {
		if len(plan) == 0 {
			return nil
		}
		return e.command(id, func(tx *txn, n *node) error {
			// The message is stored before any file is written. It does not take the key, so a repeat tries the undo again.
			b, undid = tx.branch(n, h, place, edit.Typed, plan), plan
			tx.add(b, edit.input(""))
			tx.add(b, &thread.Moved{Status: thread.Queued})
			return nil
		})
	})
	if err != nil {
		if b != nil {
			// The branch stays, since it alone can restore what may have been undone.
			err = errors.Join(err, e.durably(func(tx *txn) error {
				tx.tellOfFailedUndo(b, thread.Net(undid))
				tx.endRun(b, ending{Moved: thread.Moved{Status: thread.Stopped, Reason: say.F("The undo failed, so your message is still queued.")}})
				return nil
			}))
		}
		return "", err
	}
	err = e.command(id, func(tx *txn, n *node) error {
		if b == nil {
			b = tx.branch(n, h, place, edit.Typed, nil)
			tx.tellOfLeft(n, b, left)
			tx.post(b, edit.Typed)
			branch = b.ID
			return nil
		}
		unread, err := e.unread(b)
		if err != nil {
			return err
		}
		e.credit(undid, "the user's undo")
		tx.tellOfUndo(n, b, thread.Net(undid), edit.Key)
		tx.tellOfLeft(n, b, left)
		tx.release(b, edit.Typed, len(unread) > 0)
		branch = b.ID
		return nil
	})
	return branch, err
}

// release lets a branch go on after its undo, unless the user has stopped it meanwhile.
func (tx *txn) release(b *node, typed Typed, unread bool) {
	if b.Status != thread.Queued {
		return
	}
	if tx.add(b, &thread.Moved{Status: thread.Idle, Back: true}); typed.Helper != nil {
		tx.startDirectly(b, typed)
	}
	if unread {
		tx.begin(b, false)
	}
}

// branch copies events, where a fork points at them, since a branch can outlive its original.
func (tx *txn) branch(n *node, h history, place int, typed Typed, undid []tool.Change) *node {
	name := n.Name
	if place == 0 {
		name = typed.title()
	}
	name = tx.engine.unusedTitle(name)
	b := tx.create(&thread.Created{Name: name, Settings: n.Settings})
	origin, state := thread.Origin{From: n.Ref(), Messages: place}, thread.NewState()
	copier := thread.Copier{From: n.ID, To: b.ID, Seqs: map[int64]int64{}}
	for _, event := range h.events {
		// A message that was still queued at the cut may have been revised after it.
		if _, revises := event.Body.(*thread.Revised); event.Seq >= h.messages[place].Seq && !revises {
			continue
		}
		if body := copier.Copy(event.Body); body != nil {
			tx.at = event.At
			tx.add(b, body)
			state.Apply(tx.events[len(tx.events)-1])
			copier.Seqs[event.Seq] = b.Last
		}
		if started, ok := event.Body.(*thread.Delegated); ok {
			for _, helper := range started.Helpers {
				origin.Helpers = append(origin.Helpers, helper.Name)
			}
		}
	}
	tx.at = 0
	tx.add(b, &thread.Configured{Name: name, Settings: branchSettings(b.Settings, n.Settings)})
	tx.end(b, state, ending{Moved: thread.Moved{Status: thread.Idle}})
	tx.add(b, &thread.Branched{Origin: origin, Undid: undid})
	tx.add(n, &thread.BranchedOff{To: b.Ref()})
	if origin.Helpers != nil {
		tx.notify(b, "The user has branched this conversation. These helpers stay with the original: "+text.Clip(strings.Join(origin.Helpers, ", "), 2000)+". "+stayBehind)
	}
	return b
}

// branchSettings are the present ones, except that a spec taken up after the cut is not, and has not ended Plan mode.
func branchSettings(atCut, now thread.Settings) thread.Settings {
	if now.Spec != atCut.Spec && atCut.Mode == tool.ModePlan {
		now.Mode = tool.ModePlan
	}
	now.Spec, now.Budget = atCut.Spec, 0
	return now
}

var titleNumber = regexp.MustCompile(` \(\d+\)$`)

func (e *Engine) unusedTitle(wanted string) string {
	title := wanted
	for number := 2; slices.ContainsFunc(e.order, func(n *node) bool { return n.Name == title }); number++ {
		title = fmt.Sprintf("%s (%d)", titleNumber.ReplaceAllString(wanted, ""), number)
	}
	return title
}

const stayBehind = "You cannot wait for them, message them or stop them, and nothing more from them will reach you. " +
	"read_report still gives the reports that you have had. Start new helpers for whatever is missing."

// tellOfUndo tells both models. The branch's notice takes the edit's key.
func (tx *txn) tellOfUndo(n, b *node, files []thread.FileChange, key string) {
	undone := listPaths(files)
	tx.add(b, &thread.Input{Source: thread.Notice, Key: key,
		Note: say.F("You undid the later changes to %s. Undoing this thread's changes restores them.", undone),
		Text: "The user has undone what another branch of this conversation changed after this point in: " + undone + "."})
	tx.add(n, &thread.Input{Source: thread.Notice, Note: say.F("For that branch, you undid the later changes to %s.", undone),
		Text: "The user has gone back to an earlier message in a branch, and undone the changes made since to: " + undone + ". Leave that as it is, and read these files again before you rely on them."})
}

// tellOfFailedUndo tells both models, since some of the files may have been undone.
func (tx *txn) tellOfFailedUndo(b *node, files []thread.FileChange) {
	failed := listPaths(files) + ". That failed, so read these files again before you rely on them."
	tx.notify(b, "The user tried to undo what another branch of this conversation changed after this point in: "+failed)
	if original, gone := tx.engine.find(b.Origin.From.ID); gone == nil {
		tx.notify(original, "The user has gone back to an earlier message in a branch, and tried to undo the changes made since to: "+failed)
	}
}

// tellOfLeft tells a branch's model of the changes that its conversation does not show.
func (tx *txn) tellOfLeft(n, b *node, files []thread.FileChange) {
	if left := listPaths(files); left != "" {
		tx.add(b, &thread.Input{Source: thread.Notice, Note: say.F("The later changes to %s were left in place.", left),
			Text: "Another branch of this conversation changed these files after this point, and they are still changed: " + left + ". Read them again before you rely on them."})
	}
	if n.familyAtWork() {
		tx.notify(b, "Another branch of this conversation is still at work in this project, and may change files.")
	}
}
