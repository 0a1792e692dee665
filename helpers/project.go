// Package helpers is the core of Fanout: open a project, send to its threads,
// answer them, stop them and watch them.
package helpers

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	lru "github.com/hashicorp/golang-lru/v2"

	"fanout/helpers/internal/cmdfile"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/store"
	"fanout/helpers/internal/tiers"
	"fanout/helpers/internal/timeline"
	"fanout/helpers/llm"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// ErrLocked is returned by Open while another process has the project's log.
var ErrLocked = store.ErrLocked

// Options says which project to open, and with what.
type Options struct {
	// Dir is the project's folder: absolute, with symbolic links resolved.
	Dir string
	// Home, if set, is the user's home folder, which may have skills.
	Home string
	// DataDir holds this project's log.
	DataDir string
	Models  llm.Source
	// Tools are offered to the agents, beside those for delegating and asking.
	Tools []tool.Tool
	// MoreTools, if set, returns tools that come and go. It is called before each step.
	MoreTools func(context.Context) []tool.Tool
	// Occasional are those of them that are the app's own, and so have a name in helper types also while they are gone.
	Occasional []tool.Tool
	// Field tells every agent of the user's field of work.
	Field string
	// BuiltIn are the app's helper types. The core adds general-purpose.
	BuiltIn []HelperType
	// Check, if set, compares each report and answer with the calls behind it.
	Check tool.Checker
	// Encoding, if set, returns what a file that is not Unicode is taken to be in.
	Encoding func() text.Encoding
	// Agents are the outside agents that can run a tab, by the name of their command.
	Agents map[string]Agent
	// Trees is needed to run task trees.
	Trees TreeOptions
	// Secrets, if set, returns the keys to hide wherever they appear in what the
	// user types or a tool returns. It is asked for each text, and must not wait.
	Secrets func() []string
	// LoadSecrets, if set, brings Secrets up to date with what is stored, before a message or a run. It may wait.
	LoadSecrets func()
	// Withheld, if set, says why a file's text must not go into a prompt, or else nil.
	Withheld func(path string) error
	// Limits, if set, returns the user's caps on a helper's run.
	Limits func() Limits
	// Budget, if set, returns what one message or one run of a tree may spend, in US dollars, or 0 for the default.
	Budget func() float64
	// Changed, if set, is called whenever a thread or its timeline changes. It
	// must return at once and must not call the Project.
	Changed func()
}

// Project is an open project. Its methods are safe from any goroutine, and
// those that change something return once the change is on disk.
type Project struct {
	// Engine has the commands that need nothing of the layers above it, such as Answer and Rename.
	*engine.Engine
	// Runs are those of its task trees.
	*tiers.Runs
	// Types are its helper types and skills.
	Types Types

	options Options
	// verbs word the calls of all the tools.
	verbs []tool.Verb
	store *store.Store
	// files is set by Serve, and changed tells it of news.
	files   atomic.Pointer[cmdfile.Adapter]
	changed chan struct{}

	contents contents
	reports  lastReports

	mu sync.Mutex
	// folds caches the timelines looked at last.
	folds *lru.Cache[string, *timeline.Timeline]
	index index
}

// Open takes the project's log. Threads that were at work when it was last
// open show as stopped; nothing runs by itself.
func Open(options Options) (*Project, error) {
	if options.Changed == nil {
		options.Changed = func() {}
	}
	if options.MoreTools == nil {
		options.MoreTools = func(context.Context) []tool.Tool { return nil }
	}
	verbs := ownVerbs
	for _, each := range slices.Concat(options.Tools, options.Occasional) {
		verbs = slices.Concat(verbs, each.Verbs)
	}
	if options.Encoding == nil {
		options.Encoding = func() text.Encoding { return text.Encoding{} }
	}
	log, err := store.Open(options.DataDir)
	if err != nil {
		return nil, err
	}
	p := &Project{Types: options.Types(), options: options, verbs: verbs, store: log, changed: make(chan struct{}, 1), contents: contents{files: map[string]content{}}}
	p.folds, _ = lru.New[string, *timeline.Timeline](cachedFolds) // it refuses only a size below 1
	p.Engine, err = engine.Open(engine.Options{
		Project: options.Dir, Store: log, Models: options.Models, Limits: options.Limits, Budget: options.Budget,
		Secrets: options.Secrets, LoadSecrets: options.LoadSecrets,
		Check: options.Check, Hash: p.hashNow, Verbs: verbs, Equip: p.equip, Changed: func() {
			options.Changed()
			select {
			case p.changed <- struct{}{}:
			default:
			}
		},
	})
	if err != nil {
		return nil, errors.Join(err, log.Close())
	}
	p.Runs = tiers.New(tiers.Options{
		Means: options.Trees, Engine: p.Engine, Project: options.Dir, Text: p.Text, Encoding: options.Encoding, Changed: options.Changed,
	})
	return p, nil
}

// Interrupt is the first half of Close: it ends all work, but tools can still record what they changed.
func (p *Project) Interrupt() error {
	if files := p.files.Load(); files != nil {
		files.Pause()
	}
	p.Runs.Close()
	return p.Engine.Interrupt()
}

// Close interrupts all work and releases the log.
func (p *Project) Close() error {
	// The engine's Close reports the same failure.
	_ = p.Interrupt()
	p.contents.close()
	err := p.Engine.Close()
	if files := p.files.Load(); files != nil {
		err = errors.Join(err, files.Close())
	}
	return errors.Join(err, p.store.Close())
}

// DefaultBudget is in US dollars.
const DefaultBudget = engine.DefaultBudget

// DefaultLimits are the caps on a helper's run where neither its type nor the user sets one.
func DefaultLimits() Limits { return engine.DefaultLimits() }

// Configure changes a thread's settings, from its next step on.
func (p *Project) Configure(id string, change func(*Settings)) error {
	var wanted Settings
	change(&wanted)
	spec, err := p.specPath(wanted.Spec)
	if err != nil {
		return err
	}
	return p.Engine.Configure(id, func(settings *Settings) {
		if change(settings); spec != "" {
			settings.Spec = spec
		}
	})
}

// CheckSettings refuses an unknown mode or effort.
func CheckSettings(settings Settings) error { return engine.CheckSettings(settings) }

// Stop ends a thread's run and, with all, those of its helpers. All of a first tier is its whole tree.
func (p *Project) Stop(id string, all bool) error {
	if all && p.Current() == id {
		_, err := p.Down()
		return err
	}
	return p.Engine.Stop(id, all)
}

// Resume continues a thread that stopped or failed, and the helpers that Stop all, the budget, a quit or a crash stopped.
// For a tier whose tree is not running, it continues the tree.
func (p *Project) Resume(id string) error {
	if view, _, err := p.Live(id); err == nil && view.Tier != nil {
		if continued, err := p.Continue(id); continued || err != nil {
			return err
		}
	}
	return p.Engine.Resume(id)
}
