package api

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"fanout/app/internal/changes"
	"fanout/app/internal/claude"
	"fanout/app/internal/config"
	"fanout/app/internal/demo"
	"fanout/app/internal/hardware"
	"fanout/app/internal/serial"
	"fanout/app/internal/tools/mcp"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// session is one opening of one project. This process has either its log, as
// project, or a client of the process that does, as owner. With no project
// open it has neither.
type session struct {
	epoch string
	dir   string
	// data holds the log.
	data    string
	demo    bool
	models  llm.Source
	project *helpers.Project
	bench   *hardware.Workbench
	changes *changes.Tracker
	servers *mcp.Servers
	socket  *socket
	owner   *Client

	consoles *consoles

	ctx      context.Context
	cancel   context.CancelFunc
	watching sync.Once
	listing  sync.WaitGroup
	// cleanUps run in reverse when the session closes.
	cleanUps []func() error
}

func newSession(dir string) *session {
	open := &session{epoch: uuid.NewString(), dir: dir}
	open.ctx, open.cancel = context.WithCancel(context.Background())
	return open
}

func (open *session) close() (err error) {
	open.cancel()
	// After this, keepFresh starts nothing.
	open.watching.Do(func() {})
	open.listing.Wait()
	for _, cleanUp := range slices.Backward(open.cleanUps) {
		err = errors.Join(err, cleanUp())
	}
	return err
}

// keepFresh watches the helper types and renews the lists of models, from when a screen first shows them.
func (s *Server) keepFresh(open *session) {
	open.watching.Do(func() {
		go helpers.WatchCatalog(open.ctx, open.dir, s.appChanged)
		if !open.demo {
			open.listing.Go(func() {
				s.options.Models.Refresh(open.ctx)
				s.appChanged()
			})
		}
	})
}

func (open *session) busy() bool {
	if open.project == nil {
		return false
	}
	threads, _ := open.project.Threads(0)
	_, treeRunning := open.project.TreeCursor()
	return treeRunning || len(open.consoles.flashes.List()) > 0 || slices.ContainsFunc(threads, func(t helpers.Thread) bool { return !t.Status.AtRest() })
}

// dataDir is where a project's log and socket are.
func dataDir(dirs config.Dirs, project string) string {
	sum := sha256.Sum256([]byte(project))
	return filepath.Join(dirs.Data, "projects", fmt.Sprintf("%x", sum[:8]))
}

// Open makes a folder, or a fresh copy of the demo, the open project. If it
// fails, the one that was open stays so.
func (s *Server) Open(ctx context.Context, in OpenRequest) error {
	s.switching.Lock()
	defer s.switching.Unlock()
	var dir string
	var err error
	if !in.Demo {
		if dir, err = ResolveFolder(in.Dir); err != nil || dir == s.current().dir {
			return err
		}
	}
	if old := s.current(); old.busy() && !in.Force {
		return &Problem{Code: CodeBusy, Message: say.Plain(fmt.Sprintf(
			"Threads are still working in %s. Opening another project interrupts them; you can resume them later.", filepath.Base(old.dir)))}
	}
	next := newSession(dir)
	if in.Demo {
		err = s.startDemo(ctx, next)
	} else {
		err = s.connect(ctx, next)
	}
	if err != nil {
		return errors.Join(err, next.close())
	}
	return s.replace(next)
}

// reopen connects again after the owner has gone, unless that has been done.
func (s *Server) reopen(ctx context.Context, lost *session) error {
	s.switching.Lock()
	defer s.switching.Unlock()
	if s.current() != lost {
		return nil
	}
	next := newSession(lost.dir)
	if err := s.connect(ctx, next); err != nil {
		return errors.Join(err, next.close())
	}
	return s.replace(next)
}

// standBy takes over when the owner goes, also if no request comes to find that out.
func (s *Server) standBy(open *session) {
	for seen := (Tick{-1}); open.ctx.Err() == nil; {
		var err error
		if seen, err = Wait.Call(open.ctx, open.owner, seen); errors.Is(err, ErrNoOwner) && open.ctx.Err() == nil {
			// A failure shows in the next request, which tries the same.
			_ = s.reopen(open.ctx, open)
		}
		select {
		case <-open.ctx.Done():
		case <-time.After(standByPause):
		}
	}
}

// standByPause keeps a busy owner's every tick from waking those that stand by.
const standByPause = 500 * time.Millisecond

// Close interrupts the project's work, if this process owns it, and ends all that it started.
func (s *Server) Close() error {
	s.switching.Lock()
	defer s.switching.Unlock()
	return s.replace(newSession(""))
}

func (s *Server) replace(next *session) error {
	// The old project's clients must never be answered from the new one.
	if old := s.current(); old.socket != nil {
		_ = old.socket.server.Close()
	}
	s.mu.Lock()
	old := s.session
	if s.session = next; old.dir != next.dir {
		s.defaults.Mode = s.options.Defaults.Mode
	}
	s.mu.Unlock()
	// Only now would a request on the socket reach this project.
	if next.socket != nil {
		next.socket.serve(s)
	} else if next.owner != nil && !s.options.Transient {
		go s.standBy(next)
	}
	defer s.appChanged()
	// The old project goes first, so that the app keeps its number.
	return errors.Join(old.close(), s.serveCommandFiles(next))
}

// Dir returns the open project's folder, and whether this process owns its log.
func (s *Server) Dir() (dir string, owned bool) {
	open := s.current()
	return open.dir, open.project != nil
}

// patience is how long a log may be locked by a process that does not answer,
// as one does while it starts, quits or only reads.
const patience = 15 * time.Second

// connect takes the project's log, or attaches to the process that has it.
func (s *Server) connect(ctx context.Context, open *session) error {
	deadline := time.Now().Add(patience)
	for {
		err := s.own(open)
		if !errors.Is(err, helpers.ErrLocked) {
			return err
		}
		if owner, dialErr := Dial(ctx, s.options.Config.Dirs(), open.dir); dialErr == nil {
			open.owner, open.cleanUps = owner, append(open.cleanUps, owner.Close)
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%w but does not answer; quit it and try again", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func (s *Server) own(open *session) (err error) {
	open.models, open.bench = s.options.Models, new(s.options.Workbench)
	if open.bench.Dir = open.dir; open.demo {
		open.models, open.bench.Market = demo.Source(), demo.Market()
	}
	dirs := s.options.Config.Dirs()
	data := dataDir(dirs, open.dir)
	open.data = data
	kit := s.options.Kit(open.dir, open.dir, s.runtimeDir())
	open.bench.Disk = kit.Disk
	open.changes = changes.New(open.dir, filepath.Join(data, "contents"), dirs.Config, dirs.Data, dirs.Cache, s.runtimeDir())
	tools := open.changes.Wrap(append(kit.Tools, open.bench.Tools()...))
	open.servers = mcp.New(mcp.Options{Project: open.dir, Config: s.options.Config, Shell: kit.Shell, Changed: s.appChanged})
	open.consoles = newConsoles(kit.Shell, s.appChanged)
	open.project, err = helpers.Open(helpers.Options{
		Dir: open.dir, DataDir: data, Models: open.models, Tools: tools, Trees: s.treeOptions(open, kit, tools),
		Limits: s.limits, Budget: s.budget, Secrets: s.options.Models.Secrets, Changed: s.feed.advance, Withheld: kit.Shell.Withheld,
		Verbs: []tool.Verb{serial.Listen},
		MoreTools: func(ctx context.Context) []tool.Tool {
			return append(open.changes.Wrap(open.servers.Tools(ctx)), open.consoles.monitor.Tools()...)
		},
		Agents: map[string]helpers.Agent{"claude": claude.Agent(claude.Options{
			Shell: kit.Shell, Disk: open.bench.Disk, Changes: open.changes, Trusted: func() bool { return s.options.Config.Trusted(open.dir) },
		})},
	})
	if err != nil {
		kit.Shell.Close()
		return err
	}
	open.recoverContents()
	open.cleanUps = append(open.cleanUps, func() error {
		// Close reports the same failure.
		_ = open.project.Interrupt()
		open.servers.Close()
		open.consoles.monitor.Close()
		kit.Shell.Close()
		open.changes.Close()
		return open.project.Close()
	})
	if s.options.Transient {
		return nil
	}
	if open.socket, err = listen(data, s.feed.advance); err == nil {
		open.cleanUps = append(open.cleanUps, open.socket.close)
	}
	return err
}

// startDemo opens a copy of the example that goes, with its log, when the session closes.
func (s *Server) startDemo(ctx context.Context, open *session) error {
	dirs := s.options.Config.Dirs()
	if err := os.MkdirAll(dirs.Cache, 0o700); err != nil {
		return err
	}
	parent, err := os.MkdirTemp(dirs.Cache, "demo-")
	if err != nil {
		return err
	}
	open.demo, open.cleanUps = true, append(open.cleanUps, func() error {
		return errors.Join(os.RemoveAll(parent), os.RemoveAll(dataDir(dirs, open.dir)))
	})
	copied, err := demo.Copy(parent)
	if err != nil {
		return err
	}
	if open.dir, err = ResolveFolder(copied); err != nil {
		return err
	}
	if err := s.connect(ctx, open); err != nil {
		return err
	}
	_, err = open.project.New("", helpers.Settings{Model: demo.Model, Mode: tool.ModeDefault}, demo.Prompt)
	return err
}

// Linger returns once no other process is attached and no thread is at work,
// calling announce first if that takes any time.
func (s *Server) Linger(ctx context.Context, announce func()) {
	announce = sync.OnceFunc(announce)
	for ctx.Err() == nil {
		tick, _ := s.feed.now()
		if open := s.current(); open.socket == nil || open.socket.clients.Load() == 0 && !open.busy() {
			return
		}
		announce()
		s.feed.wait(ctx, tick)
	}
}
