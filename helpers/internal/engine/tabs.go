package engine

import (
	"time"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// NewTab describes a tab to open. With no Name it gets the next of Series.
type NewTab struct {
	Start
	Key, Name, CLI string
	Series         func(index int) string
}

// OpenTab starts a helper of a top-level thread, on the word of a command file.
func (e *Engine) OpenTab(parentID string, tab NewTab) (id string, err error) {
	digest, task := tool.Hash([]byte(tab.Task)), e.Hide(tab.Task)
	err = e.command(parentID, func(tx *txn, parent *node) error {
		n := tx.create(&thread.Created{
			Name: parent.freeName(tab.Name, tab.Series), Parent: parent.ID, Key: tab.Key,
			Settings: tab.Settings, Type: &tab.Type, Profile: tab.Profile,
			Tab: &thread.Tab{CLI: tab.CLI, Prompt: digest, OpenedAt: time.Now().UnixMilli()},
		})
		id = n.ID
		tx.deliver(n, &thread.Input{Source: thread.Task, From: new(parent.Ref()), Text: task, Spec: tab.Settings.Spec, Note: tab.Note, Wake: true})
		tx.add(parent, &thread.Delegated{Helpers: []thread.Ref{n.Ref()}, Direct: true})
		return nil
	})
	return id, err
}

// PromptTab writes to a tab in its parent's name.
func (e *Engine) PromptTab(id, key, text string) error {
	text = e.Hide(text)
	return e.command(id, func(tx *txn, n *node) error {
		tx.add(n.parent, &thread.Sent{To: n.Ref(), Text: text})
		tx.deliver(n, &thread.Input{Source: thread.Message, Key: key, From: new(n.parent.Ref()), Text: text, Wake: true})
		return nil
	})
}

// CloseTab tells a tab to stop, and frees its place.
func (e *Engine) CloseTab(id, key string) error {
	return e.command(id, func(tx *txn, n *node) error {
		if n.Tab == nil {
			return say.Refuse("%s is not a tab", n.Name)
		}
		closed := thread.Moved{Status: thread.Stopped, Cause: thread.ByParent, Reason: say.F("Its tab was closed.")}
		tx.add(n, &thread.Closed{Key: key})
		if n.resumesWith() != nil {
			// It would otherwise be resumed with its parent.
			tx.add(n, &closed)
		}
		tx.stop(n, ending{silent: true, Moved: closed})
		return nil
	})
}

// Holder returns the thread that has the event sent with a key, or "".
func (e *Engine) Holder(key string) (id string, err error) { return e.options.Store.ThreadWithKey(key) }

// Replay passes a thread's events with after < seq <= through to apply.
func (e *Engine) Replay(id string, after, through int64, apply func(thread.Event)) error {
	return e.options.Store.Replay(id, after, through, apply)
}
