package engine

import (
	"slices"

	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const nameLimit = 200

// Rename names a top-level thread. A helper's name is how agents address it, and stays.
func (e *Engine) Rename(id, name string) error {
	name = text.Clip(text.OneLine(e.Hide(name)), nameLimit)
	return e.command(id, func(tx *txn, n *node) error {
		switch {
		case name == "":
			return say.Refuse("the name is empty")
		case n.IsHelper() || n.Tier != nil:
			return say.Refuse("a helper or a tier keeps its name, since agents address it by that")
		}
		tx.add(n, &thread.Configured{Name: name, Settings: n.Settings})
		return nil
	})
}

// Mark changes whether a top-level thread is archived or unread.
func (e *Engine) Mark(id string, change func(*thread.Marked)) error {
	return e.command(id, func(tx *txn, n *node) error {
		marks := n.Marked
		switch change(&marks); {
		case marks == n.Marked:
			return nil
		case n.IsHelper():
			return say.Refuse("%s is a helper, and goes with its parent", n.Name)
		case marks.Archived && !n.Archived && n.familyAtWork():
			return say.Refuse("this thread or its helpers are at work; stop them first")
		}
		tx.durable = false
		tx.add(n, &marks)
		return nil
	})
}

func (n *node) familyAtWork() bool { return len(atWork(append(n.descendants(), n))) > 0 }

// Delete erases a top-level thread and all below it from the log, with any streams that belong to it.
func (e *Engine) Delete(id string, streams ...string) error {
	return e.command(id, func(tx *txn, n *node) error {
		switch {
		case n.IsHelper():
			return say.Refuse("%s is a helper, and goes with its parent", n.Name)
		case n.familyAtWork():
			return say.Refuse("this thread or its helpers are at work; stop them first")
		}
		tx.erase = streams
		for _, gone := range append([]*node{n}, n.descendants()...) {
			gone.stopBackground()
			blank := &thread.Created{Parent: gone.Parent}
			if gone.Tab != nil {
				blank.Tab = &thread.Tab{}
			}
			first := thread.Event{Seq: gone.First, Thread: gone.ID, Body: blank}
			gone.Summary, tx.events, tx.erase = thread.Summary{}.Apply(first), append(tx.events, first), append(tx.erase, gone.ID)
			tx.add(gone, &thread.Deleted{})
		}
		return nil
	})
}

// Permission is a standing permission: the project's if Thread is nil.
type Permission struct {
	tool.Grant
	Thread *thread.Ref `json:"thread"`
}

// Permissions lists the standing permissions, the project's first.
func (e *Engine) Permissions() []Permission {
	e.mu.Lock()
	defer e.mu.Unlock()
	all := []Permission{}
	add := func(grants []tool.Grant, holder *thread.Ref) {
		for i, grant := range grants {
			if slices.Index(grants, grant) == i {
				all = append(all, Permission{grant, holder})
			}
		}
	}
	add(e.grants, nil)
	for _, n := range slices.Backward(e.order) {
		add(n.Grants, new(n.Ref()))
	}
	return all
}

// Revoke ends a standing permission, from the next call on.
func (e *Engine) Revoke(permission Permission) error {
	revoked := &thread.Revoked{Grant: permission.Grant}
	if permission.Thread != nil {
		return e.command(permission.Thread.ID, func(tx *txn, n *node) error {
			tx.add(n, revoked)
			return nil
		})
	}
	return e.Batch(func(b Batch) { b.tx.event(thread.ProjectWide, revoked) })
}
