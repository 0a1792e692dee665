package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// denial is the result of a call that was not allowed.
type denial string

func (d denial) Error() string { return string(d) }

const planDenial denial = "Not allowed in plan mode, where you can only read, and write specs as .embedr/specs/NAME.md."

// gate opens a request if the user must agree to an intent. With announce it stores the intent too.
// This is the one place where permission is decided.
func (r *Run) gate(callID string, intent *tool.Intent, announce bool) (request string, err error) {
	var refused error
	err = r.update(func(tx *txn) error {
		if others := r.othersAtWork(); intent.Sweeping && len(others) > 0 {
			intent.Once = true
			intent.Caution = say.Sentences(say.F("This can discard the edits of others who are at work: %s.", thread.Names(others)), intent.Caution)
		}
		if announce {
			tx.add(r.node, &thread.Called{CallID: callID, Intent: *intent})
		}
		tx.durable = intent.Effect == tool.Edit || intent.Effect == tool.Command
		var missing []tool.Grant
		if missing, refused = r.decide(*intent); len(missing) > 0 {
			if intent.Once {
				missing = nil
			}
			request = r.open(tx, thread.Request{CallID: callID, Summary: intent.Verb + " " + intent.Subject, Intent: intent, Grants: missing})
		} else if refused == nil {
			r.showIntent(*intent)
		}
		return nil
	})
	return request, cmp.Or(err, refused)
}

// othersAtWork leaves out a parent that is only waiting, and those in other folders.
func (r *Run) othersAtWork() (others []thread.Ref) {
	for _, n := range r.engine.order {
		if n != r.node && n.run != nil && !n.run.awaitsHelpers && n.run.worktree == r.worktree {
			others = append(others, n.Ref())
		}
	}
	return others
}

// awaitApproval ends with the user's answer, or when a grant or a change of
// mode settles the matter without one.
func (r *Run) awaitApproval(request string, intent tool.Intent) error {
	if err := r.engine.await(r.ctx, func() bool {
		missing, _ := r.decide(intent)
		return !r.asking(request) || len(missing) == 0
	}); err != nil {
		return err
	}
	return r.update(func(tx *txn) error {
		answer := r.answers[request]
		missing, refused := r.decide(intent)
		switch {
		case answer.Verdict == "" && !r.asking(request):
			return denial("The request was withdrawn.")
		case answer.Verdict == thread.Deny && answer.Text != "":
			return denial("Denied, so it did not run. The reason: " + answer.Text)
		case answer.Verdict == thread.Deny:
			return denial("The user denied this, so it did not run. Do not try to do the same another way.")
		case refused != nil:
			return refused
		case answer.Verdict == "" && len(missing) > 0:
			return denial("The permission mode changed just now, so this did not run. Try again.")
		case answer.Verdict == "":
			tx.durable = true
			tx.add(r.node, &thread.Answered{RequestID: request, Answer: thread.Answer{Verdict: thread.Allow}})
		}
		r.showIntent(intent)
		return nil
	})
}

func (r *Run) asking(request string) bool {
	return slices.ContainsFunc(r.node.Requests, func(open thread.Request) bool { return open.ID == request })
}

func (r *Run) decide(intent tool.Intent) (missing []tool.Grant, refused error) {
	missing, allowed := tool.Decide(r.node.mode(), intent, slices.Concat(r.engine.grants, r.node.root().Grants))
	if !allowed {
		return nil, planDenial
	}
	if intent.Effect == tool.Edit && r.worktree == "" {
		if err := r.engine.checkOwners(r.node, intent.Targets); err != nil {
			return nil, err
		}
	}
	return missing, nil
}

// mode is the stricter of a thread's own mode and its parent's.
func (n *node) mode() tool.Mode {
	own := n.Settings.Mode
	if n.parent == nil {
		return own
	}
	inherited := n.parent.mode()
	if own != "" && stricter(own, inherited) {
		return own
	}
	return inherited
}

func stricter(a, b tool.Mode) bool {
	return slices.Index(tool.Modes(), a) < slices.Index(tool.Modes(), b)
}

func (r *Run) open(tx *txn, request thread.Request) (id string) {
	request.ID = fmt.Sprintf("r%d", r.engine.seq+1)
	tx.add(r.node, &thread.Asked{Request: request})
	return request.ID
}

// Ask puts a question to the user and words the outcome for the model. A
// message typed into the thread ends the question too.
func (r *Run) Ask(ctx context.Context, question string, options []string) (string, error) {
	var request string
	var askedAt int64
	if err := r.update(func(tx *txn) error {
		request = r.open(tx, thread.Request{CallID: ctx.Value(callKey{}).(string), Summary: question, Question: question, Options: options})
		askedAt = r.node.Last
		return nil
	}); err != nil {
		return "", err
	}
	var answer thread.Answer
	err := r.engine.await(ctx, func() bool {
		answer = r.answers[request]
		return answer.Verdict != "" || slices.ContainsFunc(r.state.Inbox, func(event thread.Event) bool {
			return event.Seq > askedAt && event.Body.(*thread.Input).Source == thread.FromUser
		})
	})
	switch answer.Verdict {
	case thread.Reply:
		return "The user answered: " + answer.Text, nil
	case thread.Deny:
		return strings.TrimSpace("No answer was given. " + answer.Text), nil
	}
	return "The user wrote a message instead, which follows.", err
}

// Answer closes one of a thread's open requests. Only the user can reach it.
func (e *Engine) Answer(id, requestID string, answer thread.Answer) error {
	answer.Text = e.hider()(answer.Text)
	return e.command(id, func(tx *txn, n *node) error {
		i := slices.IndexFunc(n.Requests, func(r thread.Request) bool { return r.ID == requestID })
		if i < 0 {
			return say.Refuse("%s has no open request %q; it may have been answered already", n.Name, requestID)
		}
		request := n.Requests[i]
		if err := check(request, answer); err != nil {
			return err
		}
		switch granted := (&thread.Granted{Grants: request.Grants}); answer.Verdict {
		case thread.AllowThread:
			tx.add(n.root(), granted)
		case thread.AllowProject:
			tx.event(thread.ProjectWide, granted)
		}
		tx.add(n, &thread.Answered{RequestID: requestID, Answer: answer})
		n.run.answers[requestID] = answer
		return nil
	})
}

func check(request thread.Request, answer thread.Answer) error {
	switch {
	case len(answer.Text) > messageLimit:
		return checkText(answer.Text)
	case answer.Verdict == thread.Deny:
		return nil
	case request.Intent == nil && answer.Verdict == thread.Reply:
		return checkText(answer.Text)
	case request.Intent == nil:
		return say.Refuse("this is a question, so answer it in words: %s", request.Summary)
	case !slices.Contains([]thread.Verdict{thread.Allow, thread.AllowThread, thread.AllowProject}, answer.Verdict):
		return say.Refuse("this is an approval, so answer allow or deny: %s", request.Summary)
	case answer.Text != "":
		return say.Refuse("allow takes no words; to ask for something else, deny with that as the reason")
	}
	return nil
}
