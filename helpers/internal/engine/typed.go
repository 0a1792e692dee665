package engine

import (
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const titleLimit = 60

// Untitled is the name of a thread until it has a message.
var Untitled = say.F("New thread")

// Typed is a message of the user's. A repeat with the same non-empty Key does nothing.
type Typed struct {
	Key, Text   string
	Attachments []thread.Attachment
	// Skill, if set, is loaded with the message.
	Skill *thread.Skill
	// Helper, if set, is started with the message in place of the thread's own agent.
	Helper *Start
}

func (t Typed) empty() bool { return t.Text == "" && t.Attachments == nil }

func (t Typed) input(key string) *thread.Input {
	return &thread.Input{Source: thread.FromUser, Key: key, Text: t.Text, Attachments: t.Attachments, Skill: t.Skill, Wake: t.Helper == nil}
}

func (e *Engine) clean(typed *Typed) error {
	if err := checkText(typed.Text); err != nil && (typed.Attachments == nil || len(typed.Text) > messageLimit) {
		return err
	}
	hide := e.hider()
	if typed.Text = hide(typed.Text); typed.Helper != nil {
		typed.Helper.Task = hide(typed.Helper.Task)
	}
	if typed.Skill != nil {
		typed.Skill.Text = hide(typed.Skill.Text)
	}
	return nil
}

// Create makes a top-level thread, with a first message unless that is empty.
func (e *Engine) Create(settings thread.Settings, typed Typed) (id string, err error) {
	if err = CheckSettings(settings); err == nil && !typed.empty() {
		err = e.clean(&typed)
	}
	if err != nil {
		return "", err
	}
	err = e.durably(func(tx *txn) (err error) {
		if id, err = e.options.Store.ThreadWithKey(typed.Key); id != "" || err != nil {
			return err
		}
		n := tx.create(&thread.Created{Name: typed.title(), Settings: settings, Key: typed.Key})
		if id, typed.Key = n.ID, ""; !typed.empty() {
			tx.post(n, typed)
		}
		return nil
	})
	return id, err
}

// Send types into a thread.
func (e *Engine) Send(id string, typed Typed) error {
	if err := e.clean(&typed); err != nil {
		return err
	}
	return e.command(id, func(tx *txn, n *node) error {
		if holder, err := e.options.Store.ThreadWithKey(typed.Key); holder != "" || err != nil {
			return err
		}
		if typed.Attachments != nil && n.IsOutside() {
			return say.Refuse("%s is run by an outside agent, which takes no attachments here; save the file in the project and name it", n.Name)
		}
		if n.Name == Untitled.String() {
			tx.add(n, &thread.Configured{Name: typed.title(), Settings: n.Settings})
		}
		tx.post(n, typed)
		return nil
	})
}

func (tx *txn) post(n *node, typed Typed) {
	n.renewBudget()
	for _, helper := range n.followers() {
		// After the message it may no longer be one.
		tx.engine.touch(helper)
	}
	if tx.deliver(n, typed.input(typed.Key)); typed.Helper != nil {
		tx.startDirectly(n, typed)
	}
}

func (tx *txn) startDirectly(n *node, typed Typed) {
	// A fork is cut where no call is open.
	forkAt := n.Last
	if n.run != nil {
		forkAt = n.run.stepAt
	}
	helper := tx.startHelper(n, *typed.Helper, forkAt, typed.Attachments)
	tx.add(n, &thread.Delegated{Helpers: []thread.Ref{helper}, Direct: true})
	tx.notify(n, "That message started the helper "+helper.Name+" directly. Do not do its task yourself; its report will reach you.")
}

// title is the first sentence of the first line, without the type that it addresses.
func (t Typed) title() string {
	words := t.Text
	if t.Helper != nil {
		words = t.Helper.Task
	}
	for line := range strings.Lines(words) {
		line = text.OneLine(strings.TrimLeft(line, "#> \t"))
		if line == "" || strings.HasPrefix(line, "```") {
			continue
		}
		// An end this early is more likely a greeting or an abbreviation.
		start, rest := thread.Cut(line, 15)
		for _, end := range []string{". ", "? ", "! ", "。", "？", "！"} {
			if before, _, found := strings.Cut(rest, end); found {
				rest = before + strings.Trim(end, ". 。")
			}
		}
		return text.Clip(start+rest, titleLimit-1)
	}
	if t.Attachments != nil {
		return text.Clip(t.Attachments[0].Name, titleLimit-1)
	}
	return Untitled.String()
}

// waking is the input that began a run, and the rest that it ended. No run outlasts the process, so it is not stored.
type waking struct {
	input  int64
	rested thread.Moved
}

// wake begins a run for the sake of the input with a seq.
func (tx *txn) wake(n *node, seq int64, input *thread.Input) {
	rested := thread.Moved{Status: n.Status, Cause: n.Cause, Reason: n.Reason, Quiet: n.Quiet, Back: true}
	if n.resumesWith() != nil {
		rested.With = n.StoppedWith
	}
	tx.begin(n, input.Source == thread.FromUser)
	n.woken = &waking{seq, rested}
}

// Revise replaces the text of a message of the user's that the model has not seen, or with none withdraws it.
// If that leaves a run that has yet to take a step with nothing to answer, the run is called off.
func (e *Engine) Revise(id string, seq int64, typed Typed) error {
	if typed.Text != "" {
		if err := e.clean(&typed); err != nil {
			return err
		}
	}
	return e.command(id, func(tx *txn, n *node) error {
		unread, err := e.unread(n)
		if err != nil {
			return err
		}
		message := unread[seq]
		if message == nil || message.Source != thread.FromUser {
			return say.Refuse("the agent has already read that message; send another to correct it")
		}
		revised := &thread.Revised{Input: seq, Text: typed.Text, Skill: typed.Skill, Direct: typed.Helper != nil}
		if tx.add(n, revised); revised.Direct {
			typed.Attachments = message.Attachments
			tx.startDirectly(n, typed)
		}
		if !revised.Wakes() {
			delete(unread, seq)
			tx.callOff(n, unread)
		}
		return nil
	})
}

// unread returns, by seq, the inputs in a thread's inbox that deserve a step.
func (e *Engine) unread(n *node) (map[int64]*thread.Input, error) {
	inputs := map[int64]*thread.Input{}
	return inputs, e.options.Store.Replay(n.ID, n.TakenAt, n.Last, func(event thread.Event) {
		switch body := event.Body.(type) {
		case *thread.Input:
			if body.Wake {
				inputs[event.Seq] = body
			}
		case *thread.Revised:
			if !body.Wakes() {
				delete(inputs, body.Input)
			}
		}
	})
}

// callOff leaves aside what was unread before the thread was woken, since it rested in spite of that.
func (tx *txn) callOff(n *node, unread map[int64]*thread.Input) {
	if n.woken == nil || n.TakenAt > n.woken.input {
		return
	}
	for seq := range unread {
		if seq >= n.woken.input {
			return
		}
	}
	tx.endRun(n, ending{Moved: n.woken.rested})
}
