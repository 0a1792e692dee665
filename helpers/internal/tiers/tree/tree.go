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

// index holds tasks by their position. In pre-order a subtree is one run of tasks, and its leaves are one run of leaves.
type index struct {
	at     map[string]int
	parent []int   // -1 for the root
	end    []int   // the position after the subtree
	waits  [][]int // dependencies outside the subtree
	rank   []int   // how many leaves come before each position, and before the end
	leaves []string
}

func newIndex(tasks []Task) index {
	n := len(tasks)
	x := index{at: make(map[string]int, n), parent: make([]int, n), end: make([]int, n), waits: make([][]int, n), rank: make([]int, n+1)}
	for i, task := range tasks {
		x.parent[i], x.end[i] = -1, i+1
		if p, ok := x.at[task.Parent]; ok {
			x.parent[i] = p
		}
		x.at[task.ID] = i
		for p := x.parent[i]; p >= 0; p = x.parent[p] {
			x.end[p] = i + 1
		}
	}
	for i, task := range tasks {
		if x.isLeaf(i) {
			x.leaves = append(x.leaves, task.ID)
		}
		x.rank[i+1] = len(x.leaves)
		for _, id := range task.Dependencies {
			// A group ends after its own subtasks anyway. Inherited, that dependency would make them wait for themselves.
			if d, ok := x.at[id]; ok && !x.under(d, i) {
				x.waits[i] = append(x.waits[i], d)
			}
		}
		slices.Sort(x.waits[i])
		x.waits[i] = slices.Compact(x.waits[i])
	}
	return x
}

func (x *index) isLeaf(i int) bool { return x.end[i] == i+1 }

func (x *index) under(i, group int) bool { return group < i && i < x.end[group] }

// needs returns positions in leaves. Counting the edges of each run keeps overlapping groups from multiplying the cost.
func (x *index) needs(i int) []int {
	edges := make([]int, len(x.leaves)+1)
	for ; i >= 0; i = x.parent[i] {
		for _, d := range x.waits[i] {
			edges[x.rank[d]]++
			edges[x.rank[x.end[d]]]--
		}
	}
	var needs []int
	open := 0
	for n, edge := range edges {
		if open += edge; open > 0 {
			needs = append(needs, n)
		}
	}
	return needs
}
