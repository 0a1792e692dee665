// Package engine runs threads: the loop, the inbox, the slots, approvals and recovery.
//
// One lock guards all state, and every change is a transaction on the log made
// under it. Models and tools run outside it.
package engine

import (
	"context"
	"slices"
	"sync"

	"fanout/helpers/internal/store"
	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// Options is what an Engine works with.
type Options struct {
	// Project is the project's folder.
	Project string
	Store   *store.Store
	Models  llm.Source
	// Secrets, if set, returns the keys that must reach neither the log nor a model. It does not wait.
	Secrets func() []string
	// LoadSecrets, if set, brings Secrets up to date with what is stored. It may wait.
	LoadSecrets func()
	// Limits, if set, returns the user's caps on a helper's run.
	Limits func() thread.Limits
	// Budget, if set, returns the user's budget, or 0 for the default.
	Budget func() float64
	// Check, if set, compares a report or an answer with the calls behind it.
	Check tool.Checker
	// Hash returns that of a file as it is now, or "" if it is gone.
	Hash func(path string) string
	// Verbs word the steps of a run that ended without an answer.
	Verbs []tool.Verb
	// Equip is called at the start of each run.
	Equip func(*Run) Equipment
	// Changed is called, under the engine's lock, whenever something visible changes.
	Changed func()
}

// Equipment gives each step of a run its prompt and tools, as they are now. The
// engine tells the model only what differs from what it was told before. A step calls Tools, then Prompt.
type Equipment struct {
	Prompt func(thread.Settings) []thread.Section
	Tools  func(context.Context) []tool.Tool
	// Variables go to its commands.
	Variables []string
	// Drive, if set, has an outside agent run the thread. Prompt and Tools are then not used.
	Drive func(context.Context, *Outside) error
	// Worktree, if set, is where the tools work in place of the project's folder.
	Worktree string
}

// Engine runs the threads of one project.
type Engine struct {
	options Options
	runs    sync.WaitGroup
	// undoing lets one undo run at a time.
	undoing   sync.Mutex
	witnesses witnesses

	mu sync.Mutex
	// changed wakes those who await a condition.
	changed *sync.Cond
	nodes   map[string]*node
	order   []*node
	grants  []tool.Grant
	gates   map[string]gate
	seq     int64
	agents  int
	// revision counts the changes to threads as they are listed.
	revision        int64
	closing, closed bool
	authors         map[string]authorship
	// broken is the failure to write the log, after which nothing more is written.
	broken error
}

// node is a thread in memory.
type node struct {
	thread.Summary
	parent   *node
	children []*node
	revision int64
	// agent numbers the top-level threads and the tabs, from 1, in the order of their creation.
	agent int
	// yielded marks a helper that was restarted while another held some of its files. It owns none in that run.
	yielded bool
	// spent is what a top-level thread and all below it have used of their budget.
	spent spending
	// run is set while the thread's status is a running one.
	run *Run
	// woken is set if an input began the latest run.
	woken *waking
	// errand, if set, is done by the next run in place of the loop. It ends that run.
	errand func(*Run)
	// background is the life of the commands that the thread has left running.
	background    context.Context
	endBackground context.CancelFunc
}

var errClosing = say.Errorf("the project is closing")

// Open loads the list of threads and marks those that were at work as stopped.
func Open(options Options) (*Engine, error) {
	e := &Engine{options: options, nodes: map[string]*node{}, gates: map[string]gate{}, authors: map[string]authorship{}}
	e.changed = sync.NewCond(&e.mu)
	summaries, err := options.Store.Summaries()
	if err != nil {
		return nil, err
	}
	for _, summary := range summaries {
		e.insert(&node{Summary: summary})
	}
	if e.seq, err = options.Store.LastSeq(); err != nil {
		return nil, err
	}
	if err := options.Store.Replay(thread.ProjectWide, 0, e.seq, e.applyProjectWide); err != nil {
		return nil, err
	}
	return e, e.recoverInterrupted()
}

func (e *Engine) insert(n *node) {
	e.nodes[n.ID], e.order = n, append(e.order, n)
	if n.parent = e.nodes[n.Parent]; n.parent != nil {
		n.parent.children = append(n.parent.children, n)
	}
	if n.parent == nil || n.Tab != nil {
		e.agents++
		n.agent = e.agents
	}
	e.touch(n)
}

func (e *Engine) applyProjectWide(event thread.Event) {
	switch body := event.Body.(type) {
	case *thread.Granted:
		e.grants = append(e.grants, body.Grants...)
	case *thread.Revoked:
		e.grants = thread.Without(e.grants, body.Grant)
	}
}

// Interrupt stops every thread for good, and returns when all have ended.
// Changes that are found late are still recorded, until Close.
func (e *Engine) Interrupt() error {
	err := e.write(func(tx *txn) {
		e.closing = true
		for _, n := range e.order {
			tx.stop(n, interruption)
		}
	})
	e.runs.Wait()
	return err
}

// Close interrupts all work. Nothing is written after it.
func (e *Engine) Close() error {
	err := e.Interrupt()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	return err
}

// touch notes that a thread looks different in the list.
func (e *Engine) touch(n *node) {
	e.revision++
	n.revision = e.revision
	e.options.Changed()
}

func (e *Engine) find(id string) (*node, error) {
	if n := e.nodes[id]; n != nil && !n.Deleted {
		return n, nil
	}
	return nil, say.Refuse("there is no thread %q", id)
}

// await blocks until done, which runs under the lock, is true or ctx ends.
func (e *Engine) await(ctx context.Context, done func() bool) error {
	defer context.AfterFunc(ctx, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.changed.Broadcast()
	})()
	e.mu.Lock()
	defer e.mu.Unlock()
	for !done() && ctx.Err() == nil {
		e.changed.Wait()
	}
	return ctx.Err()
}

func (n *node) root() *node {
	if n.parent != nil {
		return n.parent.root()
	}
	return n
}

// descendants lists the threads below n, parents first.
func (n *node) descendants() (all []*node) {
	for _, child := range n.children {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

// given calls an option that may not be set.
func given[T any](option func() T) (value T) {
	if option != nil {
		value = option()
	}
	return value
}

// hider returns a function that takes the user's keys out of a text, also those that are saved later.
// It may be slow to make, so it is never made under the lock.
func (e *Engine) hider() func(string) string {
	if load := e.options.LoadSecrets; load != nil {
		load()
	}
	return func(words string) string { return text.Hide(words, given(e.options.Secrets)) }
}

// Hide takes the user's keys out of a text.
func (e *Engine) Hide(text string) string { return e.hider()(text) }

func where(nodes []*node, match func(*node) bool) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool { return !match(n) })
}
