package engine

import (
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

const (
	messageLimit = 1 << 20
	titleLimit   = 60
	untitled     = "New thread"
)

// Create makes a top-level thread, with a first message unless text is empty.
func (e *Engine) Create(key string, settings thread.Settings, text string) (id string, err error) {
	if err := CheckSettings(settings); err != nil {
		return "", err
	}
	if err := checkText(text); err != nil && text != "" {
		return "", err
	}
	text = e.hider()(text)
	err = e.update(func(tx *txn) (err error) {
		if e.closing {
			return errClosing
		}
		if id, err = e.options.Store.ThreadWithKey(key); id != "" || err != nil {
			return err
		}
		tx.durable = true
		n := tx.create(&thread.Created{Name: title(text), Settings: settings, Key: key})
		if id = n.ID; text != "" {
			tx.deliver(n, &thread.Input{Source: thread.FromUser, Text: text, Wake: true})
		}
		return nil
	})
	return id, err
}

// Send types into a thread.
func (e *Engine) Send(id, key, text string) error {
	if err := checkText(text); err != nil {
		return err
	}
	text = e.hider()(text)
	return e.command(id, func(tx *txn, n *node) error {
		if holder, err := e.options.Store.ThreadWithKey(key); holder != "" || err != nil {
			return err
		}
		if n.Name == untitled {
			tx.add(n, &thread.Configured{Name: title(text), Settings: n.Settings})
		}
		tx.deliver(n, &thread.Input{Source: thread.FromUser, Key: key, Text: text, Wake: true})
		return nil
	})
}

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
			case settings.Mode == limit:
				settings.Mode = ""
			case stricter(limit, settings.Mode):
				return refuse("a helper cannot have more permission than its parent; change the mode of %q", n.parent.Name)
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
	stopped := thread.Moved{Status: thread.Stopped, Cause: thread.ByUser, Reason: "Stopped by the user."}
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
			tx.stop(target, ending{silent: target != n, Moved: stopped})
		}
		return nil
	})
	for _, run := range runs {
		<-run.done
	}
	return err
}

// Resume continues a thread that stopped or failed, and its interrupted helpers.
func (e *Engine) Resume(id string) error {
	return e.command(id, func(tx *txn, n *node) error {
		helpers := 0
		for _, helper := range n.children {
			if helper.Cause == thread.Interrupted {
				tx.resume(helper)
				helpers++
			}
		}
		switch {
		case n.Status == thread.Stopped || n.Status == thread.Failed:
			tx.resume(n)
		case helpers == 0:
			return refuse("%s has nothing to resume: it is %s", n.Name, n.Status)
		}
		return nil
	})
}

func (tx *txn) resume(n *node) {
	if n.Status == thread.Stopped {
		tx.add(n, &thread.Input{Source: thread.Notice, Wake: true, Text: "You were stopped, and the user has resumed you. Go on from where you left off."})
	}
	if n.Reports() {
		tx.notify(n.parent, "The user has resumed "+n.Name+", who is at work again and will report anew.")
	}
	tx.begin(n, n.Quiet)
}

func title(text string) string {
	for line := range strings.Lines(text) {
		if words := strings.Fields(strings.TrimLeft(line, "#> \t")); len(words) > 0 {
			return thread.Shorten(strings.Join(words, " "), titleLimit)
		}
	}
	return untitled
}

func checkText(text string) error {
	switch {
	case strings.TrimSpace(text) == "":
		return refuse("the text is empty")
	case len(text) > messageLimit:
		return refuse("the text has %d bytes; the limit is 1 MB. Save it as a file in the project and name the file", len(text))
	}
	return nil
}

// CheckSettings refuses an unknown mode or effort.
func CheckSettings(settings thread.Settings) error {
	switch {
	case !slices.Contains(tool.Modes(), settings.Mode):
		return refuse("there is no mode %q; the modes are %v", settings.Mode, tool.Modes())
	case settings.Effort != "" && !slices.Contains(llm.Efforts(), settings.Effort):
		return refuse("there is no effort %q; the levels are %v", settings.Effort, llm.Efforts())
	}
	return nil
}
