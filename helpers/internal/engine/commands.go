package engine

import (
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const messageLimit = 1 << 20

// Configure changes a thread's settings, from its next step on.
func (e *Engine) Configure(id string, change func(*thread.Settings)) error {
	return e.command(id, func(tx *txn, n *node) error {
		settings := n.Settings
		if change(&settings); settings == n.Settings {
			return nil
		}
		checked := settings
		if n.IsHelper() && checked.Mode == "" {
			checked.Mode = n.parent.mode()
		}
		if err := CheckSettings(checked); err != nil {
			return err
		}
		if n.IsHelper() && settings.Mode != n.Settings.Mode {
			switch limit := n.parent.mode(); {
			case settings.Mode == limit && n.Tab == nil:
				// A tab keeps a mode of its own, since any process can prompt it.
				settings.Mode = ""
			case stricter(limit, settings.Mode):
				return say.Refuse("a helper cannot have more permission than its parent; change the mode of %q", n.parent.Name)
			}
		}
		tx.add(n, &thread.Configured{Name: n.Name, Settings: settings})
		for _, helper := range n.descendants() {
			e.touch(helper)
		}
		return nil
	})
}

// Stop ends a thread's run and, with all, those of its helpers. It returns when they have ended.
func (e *Engine) Stop(id string, all bool) error {
	var runs []*Run
	stopped := thread.Moved{Status: thread.Stopped, Cause: thread.ByUser, Reason: say.F("Stopped by the user.")}
	err := e.command(id, func(tx *txn, n *node) error {
		targets := []*node{n}
		if all {
			targets = append(targets, n.descendants()...)
		} else if n.Status == thread.Idle && len(atWork(n.children)) > 0 {
			// A stop means the same just after the end of a turn as just before it.
			tx.add(n, &stopped)
		}
		for _, target := range targets {
			if target.run != nil {
				runs = append(runs, target.run)
			}
			how := ending{Moved: stopped}
			if target != n {
				how.silent, how.With = true, n.ID
			}
			tx.stop(target, how)
		}
		return nil
	})
	for _, run := range runs {
		<-run.done
	}
	return err
}

// resumesWith returns the thread whose Resume also continues n, if there is one.
// A user who writes to a thread after Stop all has moved on from what that stopped.
func (n *node) resumesWith() *node {
	if n.Cause == thread.Interrupted || n.Cause == thread.OverBudget {
		return n.parent
	}
	for above := n.parent; above != nil; above = above.parent {
		if above.ID == n.StoppedWith && above.TypedAt < n.MovedAt {
			return above
		}
	}
	return nil
}

// followers lists the threads that resume with n.
func (n *node) followers() []*node {
	return where(n.descendants(), func(below *node) bool { return below.resumesWith() == n })
}

// Resume continues a thread that stopped or failed, and those below it that resume with it.
func (e *Engine) Resume(id string) error {
	return e.command(id, func(tx *txn, n *node) error {
		helpers := n.followers()
		for _, helper := range helpers {
			tx.resume(helper)
		}
		switch {
		case n.Status == thread.Stopped || n.Status == thread.Failed:
			tx.resume(n)
		case len(helpers) == 0:
			return say.Refuse("%s has nothing to resume: it is %s", n.Name, n.Status.Word())
		}
		return nil
	})
}

func (tx *txn) resume(n *node) {
	if n.Cause == thread.OverBudget {
		n.renewBudget()
	}
	if n.Status == thread.Stopped {
		tx.add(n, &thread.Input{Source: thread.Notice, Wake: true, Text: "You were stopped, and the user has resumed you. Go on from where you left off."})
	}
	if n.Reports() {
		tx.notify(n.parent, "The user has resumed "+n.Name+", who is at work again and will report anew.")
	}
	tx.begin(n, n.Quiet)
}

func checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return say.Refuse("the text is empty")
	case len(text) > messageLimit:
		return say.Refuse("the text has %d bytes; the limit is 1 MB. Save it as a file in the project and name the file", len(text))
	}
	return nil
}

// CheckSettings refuses an unknown mode or effort.
func CheckSettings(settings thread.Settings) error {
	switch {
	case !slices.Contains(tool.Modes(), settings.Mode):
		return say.Refuse("there is no mode %q; the modes are %v", settings.Mode, tool.Modes())
	case settings.Budget < 0:
		return say.Refuse("a budget cannot be negative")
	case settings.Effort != "" && !slices.Contains(llm.Efforts(), settings.Effort):
		return say.Refuse("there is no effort %q; the levels are %v", settings.Effort, llm.Efforts())
	}
	return nil
}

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
