package tree

import "slices"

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
