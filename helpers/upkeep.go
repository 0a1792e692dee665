package helpers

import (
	"slices"

	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/internal/tiers"
	"fanout/helpers/say"
)

// Permission is a standing permission: the project's if Thread is nil.
type Permission = engine.Permission

// Rename names a top-level thread.
func (p *Project) Rename(id, name string) error { return p.engine.Rename(id, name) }

// Mark sets whichever is given of whether a top-level thread is archived, and whether it is unread.
func (p *Project) Mark(id string, archived, unread *bool) error {
	return p.engine.Mark(id, func(marks *thread.Marked) {
		if archived != nil {
			marks.Archived = *archived
		}
		if unread != nil {
			marks.Unread = *unread
		}
	})
}

// Delete erases a top-level thread and its helpers from the log, for good. Files stay as they are.
func (p *Project) Delete(id string) error {
	if p.Current() == id && id != "" {
		return say.Refuse("this task tree is running; stop it first")
	}
	defer p.export()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.folds.Purge()
	p.index = index{}
	return p.engine.Delete(id, tiers.Stream(id))
}

// AttachedOnlyTo lists what was attached to a thread or its helpers, where a file that another thread has too counts as not Made.
func (p *Project) AttachedOnlyTo(id string) (own []Attachment, err error) {
	family, _ := p.engine.Family(id, 0)
	shared := map[string]bool{}
	err = p.store.Sayings(0, func(event thread.Event) {
		input, ok := event.Body.(*thread.Input)
		if !ok {
			return
		}
		for _, attached := range input.Attachments {
			if slices.ContainsFunc(family, func(member engine.View) bool { return member.ID == event.Thread }) {
				own = append(own, attached)
			} else if attached.Path != "" {
				shared[attached.Path] = true
			}
		}
	})
	for i := range own {
		own[i].Made = own[i].Made && !shared[own[i].Path]
	}
	return own, err
}

// Permissions lists the standing permissions, the project's first.
func (p *Project) Permissions() []Permission { return p.engine.Permissions() }

// Revoke ends a standing permission, from the next call on.
func (p *Project) Revoke(permission Permission) error { return p.engine.Revoke(permission) }
