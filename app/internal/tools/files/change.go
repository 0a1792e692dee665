package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

// version is a file as it was at one moment. Its info is nil if it was missing.
type version struct {
	place
	charset charset
	raw     []byte
	info    fs.FileInfo
}

func (v version) exists() bool { return v.info != nil }

// proposal is a file's new content.
type proposal struct {
	content []byte
	// remark says how the file was read. unsure names the encoding of new text, if the user must agree to that.
	remark say.Text
	unsure string
}

// revision computes a file's new content from its present one.
type revision func(ctx context.Context, now version) (proposal, error)

// plan applies a revision in memory.
func plan(ctx context.Context, p place, set charset, revise revision) (before version, after proposal, err error) {
	before = version{place: p, charset: set}
	before.raw, before.info, err = load(p)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return before, after, err
	}
	// A rename would get around the protection that the user put on the file.
	if before.exists() && before.info.Mode()&0o222 == 0 {
		return before, after, say.Errorf("%s is read-only", p.name)
	}
	after, err = revise(ctx, before)
	if n := strings.Count(set.view(after.content), text.HiddenKey); err == nil && n > 0 && n > strings.Count(set.view(before.raw), text.HiddenKey) {
		err = say.Errorf("%s stands for a key that you cannot see, and would replace it in %s, so nothing was written; use edit_file on other lines, and leave that one alone", text.HiddenKey, p.name)
	}
	return before, after, err
}

// change prepares a write. If the file is different by the time it may run, a
// repeatable revision is applied again, and any other fails.
func (d *Disk) change(ctx context.Context, project, path, encoding string, repeatable bool, revise revision) (tool.Action, error) {
	p, set, err := d.locateText(project, path, encoding)
	if err != nil {
		return tool.Action{}, err
	}
	intent := tool.Intent{Targets: []string{p.name}, Verb: "edit", Subject: p.name, Activity: say.F("Editing %s…", p.base())}
	seen, proposed, err := plan(ctx, p, set, revise)
	if seen.exists() && p.isSecret(seen.raw) {
		intent.Reveal(p.name)
	}
	if err != nil && p.inProject() && intent.Secrets == nil {
		return tool.Action{}, err
	}
	if err != nil {
		// Even "no match" tells something about a file, so it waits for approval.
		return tool.Action{Intent: intent, Run: func(context.Context) (tool.Result, error) { return tool.Result{}, err }}, nil
	}
	if !seen.exists() {
		intent.Verb, intent.Activity = "create", say.F("Creating %s…", p.base())
	}
	intent.Diff = seen.diff(proposed.content, intent.Secrets == nil)
	seen.show(ctx, proposed.content)
	if proposed.unsure != "" {
		intent.Once = true
		intent.Caution = say.Sentences(say.F("This writes text in %s, on the agent's word alone. If %s is meant to be in another encoding, that text will be garbled.", proposed.unsure, p.base()), intent.Caution)
	}
	program, lock := d.OpenIn(p.project, p.path)
	if lock != "" {
		intent.Once = true
		intent.Caution = say.Sentences(say.F("%s has %s open (%s), and its next save will overwrite this change. Close it there first, or reload it afterwards.", program, p.base(), lock), intent.Caution)
	}
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		d.writing.Lock()
		defer d.writing.Unlock()
		if err := errors.Join(ctx.Err(), p.unmoved()); err != nil {
			return tool.Result{}, err
		}
		now, revised, err := plan(ctx, p, set, revise)
		stale := now.exists() != seen.exists() || !bytes.Equal(now.raw, seen.raw)
		if err := p.unapproved(intent, now.raw); err != nil && now.exists() {
			return tool.Result{}, err
		}
		opener, locked := d.OpenIn(p.project, p.path)
		switch {
		case stale && err != nil:
			return tool.Result{}, say.Errorf("the file changed after this call was made, and nothing was written: %w", err)
		case err != nil:
			return tool.Result{}, err
		case now.exists() && bytes.Equal(now.raw, revised.content):
			return tool.Result{Text: p.name + " already has this content.", Note: say.F("unchanged")}, nil
		case stale && (!repeatable || revised.unsure != proposed.unsure):
			return tool.Result{}, say.Errorf("%s changed after this call was made, and nothing was written; read it again", p.name)
		case lock == "" && locked != "":
			return tool.Result{}, say.Errorf("%s opened %s after this call was made, and nothing was written; call again to ask the user", opener, p.name)
		}
		if err := now.commit(ctx, revised.content); err != nil {
			return tool.Result{}, err
		}
		result := tool.Result{Text: "Edited " + p.name + ".", Note: say.Plain(Tally(intent.Diff))}
		if !now.exists() {
			result.Text = "Created " + p.name + "."
		} else if stale {
			result.Text += " Other parts of it had changed meanwhile, and were kept."
		}
		if !revised.remark.IsZero() && now.exists() {
			result.Text, result.Note = fmt.Sprintf("%s It was %v.", result.Text, revised.remark), say.Join([]say.Text{result.Note, revised.remark}, ", ")
		}
		return result, nil
	}}, nil
}

// diff is stored in the log even if the call is denied, so a secret's has no lines around the change.
func (v version) diff(after []byte, surroundings bool) string {
	name, around := strings.TrimPrefix(v.name, "/"), 0
	from := "a/" + name
	if !v.exists() {
		from = "/dev/null"
	}
	if surroundings {
		around = udiff.DefaultContextLines
	}
	old := v.charset.view(v.raw)
	unified, _ := udiff.ToUnified(from, "b/"+name, old, udiff.Lines(old, v.charset.view(after)), around) // the edits fit the text
	return unified
}

func (c charset) view(raw []byte) string {
	if doc, ok := c.decode(raw); ok {
		return doc.view
	}
	return fmt.Sprintf("(binary, %d bytes)\n", len(raw))
}

// Tally counts a diff's added and removed lines.
func Tally(diff string) string {
	_, hunks, _ := strings.Cut(diff, "\n@@")
	return fmt.Sprintf("+%d −%d", strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-"))
}

// Write is a file tool's write that is about to happen.
type Write struct {
	// Path is absolute, and Name is as in an Intent's Targets.
	Path, Name string
	// Old describes the file that holds Before. It is nil if there is none.
	Old           fs.FileInfo
	Before, After []byte
}

// Journal goes around a write, which happens only if it calls save.
type Journal func(w Write, save func() error) error

type journalKey struct{}

// WithJournal returns a context for an Action's Run, whose writes then pass through journal.
func WithJournal(ctx context.Context, journal Journal) context.Context {
	return context.WithValue(ctx, journalKey{}, journal)
}

type onlookerKey struct{}

// WithOnlooker returns a context under which look is shown each write: as it is proposed, if
// the context is a Prepare's, and as it is about to be made, if the context is a Run's.
func WithOnlooker(ctx context.Context, look func(Write)) context.Context {
	return context.WithValue(ctx, onlookerKey{}, look)
}

func (v version) show(ctx context.Context, content []byte) {
	if look, ok := ctx.Value(onlookerKey{}).(func(Write)); ok {
		look(Write{Path: v.path, Name: v.name, Old: v.info, Before: v.raw, After: content})
	}
}

func (v version) commit(ctx context.Context, content []byte) error {
	v.show(ctx, content)
	save := func() error { return describe(v.place, whole.Write(v.path, content, whole.Options{Old: v.info})) }
	if journal, ok := ctx.Value(journalKey{}).(Journal); ok {
		return journal(Write{Path: v.path, Name: v.name, Old: v.info, Before: v.raw, After: content}, save)
	}
	return save()
}
