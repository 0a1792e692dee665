// Package tree reads a TOML task tree and plans the tiers that work through it.
package tree

import (
	"slices"
	"sync"
)

// Check is one acceptance entry. With no Command it is a criterion to read, never run.
type Check struct {
	Description string `json:"description,omitempty"`
	Command     string `json:"command,omitempty"`
}

// Task is a leaf, which a Worker does, or a group of other tasks.
type Task struct {
	ID          string `json:"id,omitempty"`
	Parent      string `json:"parent,omitempty"`
	Name        string `json:"name,omitempty"`
	Description string `json:"description,omitempty"`
	Deliverable string `json:"deliverable,omitempty"`
	// Depth is 1 for the root.
	Depth int `json:"depth,omitempty"`
	// Done follows a leaf's own checkbox, or else the nearest one above it. A group is done when all its leaves are.
	Done bool `json:"done,omitempty"`
	// Dependencies are as written, so they may name groups.
	Dependencies []string `json:"dependencies,omitempty"`
	Checks       []Check  `json:"checks,omitempty"`
	Refs         []string `json:"refs,omitempty"`
}

// Tree is safe for concurrent reads, and must not change once a method has been called.
// Its JSON is kept in the log, so the field names are fixed.
type Tree struct {
	// Tasks are in pre-order: the root first, siblings in file order.
	Tasks []Task `json:"tasks,omitempty"`
	Depth int    `json:"depth,omitempty"`
	// Assumed names the encoding that its file was taken to be in, if that was assumed.
	Assumed string `json:"assumed,omitempty"`

	once  sync.Once
	built index
}

// Task returns nil for an unknown id.
func (t *Tree) Task(id string) *Task {
	if i, ok := t.index().at[id]; ok {
		return &t.Tasks[i]
	}
	return nil
}

// IsLeaf is false for a group and for an unknown id.
func (t *Tree) IsLeaf(id string) bool {
	x := t.index()
	i, ok := x.at[id]
	return ok && x.isLeaf(i)
}

// Leaves returns the leaves at or under id in pre-order, done ones too.
func (t *Tree) Leaves(id string) []string {
	x := t.index()
	i, ok := x.at[id]
	if !ok {
		return nil
	}
	return slices.Clone(x.leaves[x.rank[i]:x.rank[x.end[i]]])
}

// Needs returns the leaves that the dependencies of leaf and of its ancestors stand for, in pre-order, done ones too.
func (t *Tree) Needs(leaf string) []string {
	x := t.index()
	i, ok := x.at[leaf]
	if !ok {
		return nil
	}
	var ids []string
	for _, n := range x.needs(i) {
		ids = append(ids, x.leaves[n])
	}
	return ids
}

// index is built on first use, so a Tree that came from JSON needs no further step.
func (t *Tree) index() *index {
	t.once.Do(func() { t.built = newIndex(t.Tasks) })
	return &t.built
}
