// Package project wires a project to its models, tools and consoles, for the window and the commands
// alike, and decides how long it lives and which process owns it.
package project

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/demo"
	"fanout/app/internal/hardware"
	"fanout/app/internal/link"
	"fanout/app/internal/models"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// App is Fanout in one process. It has at most one project open.
type App struct {
	Config *config.Store
	Models *models.Registry
	Feed   *Feed

	// These are set before the first project opens.
	Role Role
	// Handler answers the other processes that use a project of this one's.
	Handler http.Handler
	// RuntimeDir, if set, is the folder of command files in place of the usual one.
	RuntimeDir string
	// firstMode is the mode that each project starts in.
	firstMode tool.Mode

	// bench has what the workbenches of all projects share.
	bench hardware.Workbench
	// switching is held while a project is opened or closed.
	switching sync.Mutex
	current   atomic.Pointer[Project]
	revision  atomic.Int64

	mu sync.Mutex
	// chosen is what the user has chosen for new threads since the start. It comes before what is saved.
	chosen helpers.Settings
}

// Role is what a process does with a project.
type Role int

// The roles.
const (
	Host   Role = iota // owns it and lets others attach, or attaches and takes over when the owner goes
	Reader             // starts no work and is about to exit, so no other attaches to it
	Guest              // never owns it, and fails with link.ErrNoOwner if nobody does
)

// Busy is a refusal to interrupt work, which force overrides.
type Busy struct{ error }

func (b Busy) Unwrap() error { return b.error }

// NewApp returns an app with no project open. It does no I/O.
func NewApp(store *config.Store) *App {
	a := &App{Config: store, Models: models.New(store), Feed: newFeed(), bench: sharedBench(store)}
	a.current.Store(a.newProject(""))
	a.revision.Store(1)
	return a
}

// Current returns the open project, or one with no Dir.
func (a *App) Current() *Project { return a.current.Load() }

// Changed announces a change to anything outside the threads.
func (a *App) Changed() {
	a.revision.Add(1)
	a.Feed.advance()
}

// Revision counts the calls of Changed.
func (a *App) Revision() int64 { return a.revision.Load() }

// Request names a folder or, with Demo, a fresh copy of the example, whose script speaks the page's Language.
type Request struct {
	Dir      string `json:"dir,omitempty"`
	Demo     bool   `json:"demo,omitempty"`
	Language string `json:"language,omitempty"`
	// Force stops the work in the project that is open now.
	Force bool `json:"force,omitempty"`
}

// Open makes a project the open one. If it fails, the one that was open stays so.
func (a *App) Open(ctx context.Context, in Request) (err error) {
	a.switching.Lock()
	defer a.switching.Unlock()
	old := a.Current()
	if !in.Demo {
		if in.Dir, err = ResolveFolder(in.Dir); err != nil || in.Dir == old.Dir {
			return err
		}
	}
	if old.Busy() && !in.Force {
		return Busy{say.Errorf("Threads are still working in %s. Opening another project interrupts them; you can resume them later.", filepath.Base(old.Dir))}
	}
	if in.Demo {
		return a.switchTo(ctx, "", func(p *Project, ctx context.Context) error { return p.startDemo(ctx, in.Language) })
	}
	return a.switchTo(ctx, in.Dir, (*Project).connect)
}

// Reopen connects again after a project's owner has gone, unless that has been done.
func (a *App) Reopen(ctx context.Context, lost *Project) error {
	a.switching.Lock()
	defer a.switching.Unlock()
	if a.Current() != lost {
		return nil
	}
	return a.switchTo(ctx, lost.Dir, (*Project).connect)
}

// Close interrupts the project's work, if this process owns it, and ends all that the app started.
func (a *App) Close() error {
	a.switching.Lock()
	defer a.switching.Unlock()
	defer a.bench.Datasheets.Close()
	return a.replace(a.newProject(""))
}

func (a *App) switchTo(ctx context.Context, dir string, start func(*Project, context.Context) error) error {
	next := a.newProject(dir)
	if err := start(next, ctx); err != nil {
		slog.Warn("project not opened", "dir", next.Dir, "cause", err)
		return errors.Join(err, next.close())
	}
	slog.Info("project opened", "dir", next.Dir, "owned", next.Core != nil)
	return a.replace(next)
}

func (a *App) replace(next *Project) error {
	old := a.Current()
	// The old project's clients must never be answered from the new one.
	if old.socket != nil {
		_ = old.socket.Close() // closing the project reports the same failure
	}
	if old.Dir != next.Dir {
		a.choose(func(chosen *helpers.Settings) { chosen.Mode = a.firstMode })
	}
	a.current.Store(next)
	// Only now would a request on the socket reach this project.
	if next.socket != nil {
		next.socket.Serve(a.Handler, func() string { return a.Config.Encoding().Name })
	} else if next.Owner != nil && a.Role == Host {
		go next.standBy()
	}
	defer a.Changed()
	// The old project goes first, so that the app keeps its number.
	return errors.Join(old.close(), next.serveCommandFiles())
}

// attach dials the project's owner. That process reads the files, so it must be using the encoding that this one was started with, if any.
func (p *Project) attach(ctx context.Context) (err error) {
	if p.Owner, err = link.Dial(ctx, p.data()); err != nil {
		return err
	}
	p.cleanUps = append(p.cleanUps, p.Owner.Close)
	if theirs, wanted := p.Owner.Greeting, p.app.Config.Encoding().Name; p.app.Config.EncodingOverridden() && theirs != wanted {
		return say.Refuse("another Fanout has this project open, and its encoding is %q; choose %s in its Settings, quit it, or leave out --encoding", theirs, wanted)
	}
	return nil
}

// connect takes the project's log, or attaches to the process that has it.
func (p *Project) connect(ctx context.Context) error {
	if p.app.Role == Guest {
		return p.attach(ctx)
	}
	for deadline := time.Now().Add(link.Patience); ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if err := p.own(); !errors.Is(err, helpers.ErrLocked) {
			return err
		} else if err := p.attach(ctx); !errors.Is(err, link.ErrNoOwner) {
			return err
		} else if time.Now().After(deadline) {
			return say.Errorf("another Fanout has this project's log open but does not answer; quit it and try again")
		}
	}
	return ctx.Err()
}

// standBy takes over when the owner goes, also if no request comes to find that out.
func (p *Project) standBy() {
	for ; p.Life.Err() == nil; time.Sleep(500 * time.Millisecond) {
		if p.Owner.Outlast(p.Life) {
			// A failure shows in the next request, which tries the same.
			_ = p.app.Reopen(p.Life, p)
		}
	}
}

// startDemo opens a copy of the example that goes, with its log, when the project closes.
func (p *Project) startDemo(ctx context.Context, language string) error {
	// `fanout demo` starts before there is a page to ask.
	language = cmp.Or(language, p.app.Config.Saved().Appearance.Language, p.app.Config.Getenv("LC_ALL"), p.app.Config.Getenv("LC_MESSAGES"), p.app.Config.Getenv("LANG"))
	p.Models = demo.Source(language)
	cache := p.app.Config.Dirs().Cache
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	parent, err := os.MkdirTemp(cache, "demo-")
	if err != nil {
		return err
	}
	p.Demo, p.cleanUps = true, append(p.cleanUps, func() error { return errors.Join(os.RemoveAll(parent), os.RemoveAll(p.data())) })
	copied, err := demo.Copy(parent, language)
	if err != nil {
		return err
	}
	if p.Dir, err = ResolveFolder(copied); err != nil {
		return err
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	_, err = p.Core.New("", helpers.Settings{Model: demo.Model, Mode: tool.ModeDefault}, demo.Prompt(language))
	return err
}

// Linger returns once no other process is attached and no thread is at work,
// calling announce first if that takes any time.
func (a *App) Linger(ctx context.Context, announce func()) {
	announce = sync.OnceFunc(announce)
	for ctx.Err() == nil {
		tick, _ := a.Feed.Now()
		if p := a.Current(); p.socket == nil || !p.socket.InUse() && !p.Busy() {
			return
		}
		announce()
		a.Feed.Wait(ctx, tick)
	}
}
