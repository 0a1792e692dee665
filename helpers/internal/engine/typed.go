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
	// Helper, if set, is started with the message in place of the thread's own agent. Series names it.
	Helper *Start
	Series func(index int) string
}

func (t Typed) empty() bool { return t.Text == "" && t.Attachments == nil }

func (e *Engine) clean(typed *Typed) error {
	if err := checkText(typed.Text); err != nil && (typed.Attachments == nil || len(typed.Text) > messageLimit) {
		return err
	}
	hide := e.hider()
	if typed.Text = hide(typed.Text); typed.Helper != nil {
		typed.Helper.Task = hide(typed.Helper.Task)
	}
	return nil
}

// Create makes a top-level thread, with a first message unless that is empty.
func (e *Engine) Create(settings thread.Settings, typed Typed) (id string, err error) {
	if err := CheckSettings(settings); err != nil {
		return "", err
	}
	if !typed.empty() {
		if err := e.clean(&typed); err != nil {
			return "", err
		}
	}
	err = e.update(func(tx *txn) (err error) {
		if e.closing {
			return errClosing
		}
		if id, err = e.options.Store.ThreadWithKey(typed.Key); id != "" || err != nil {
			return err
		}
		tx.durable = true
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
		if typed.Attachments != nil && n.Tab != nil && n.Tab.CLI != "" {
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
	input := &thread.Input{Source: thread.FromUser, Key: typed.Key, Text: typed.Text, Attachments: typed.Attachments, Wake: typed.Helper == nil}
	for _, helper := range n.descendants() {
		if helper.resumesWith() == n {
			// The message may end that.
			tx.engine.touch(helper)
		}
	}
	if tx.deliver(n, input); typed.Helper != nil {
		tx.startDirectly(n, typed)
	}
}

func (tx *txn) startDirectly(n *node, typed Typed) {
	// A fork is cut where no call is open.
	forkAt := n.Last
	if n.run != nil {
		forkAt = n.run.stepAt
	}
	helper := tx.startHelper(n, *typed.Helper, typed.Series, forkAt, typed.Attachments)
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
