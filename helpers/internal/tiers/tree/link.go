package tree

import (
	"slices"

	"fanout/helpers/say"
)

// link arranges the entries, of which the first is the root, by their parents.
func link(entries []*entry) (*Tree, error) {
	root := entries[0]
	byID := make(map[string]*entry, len(entries))
	for _, e := range entries {
		if first := byID[e.ID]; first != nil {
			return nil, errorAt(e.table.line, say.F("duplicate id %q, also used on line %d; give each task its own id", e.ID, first.table.line))
		}
		byID[e.ID] = e
	}
	for _, e := range entries {
		switch parent := byID[e.Parent]; {
		case e == root && e.Parent == "":
		case e == root && parent != nil:
			return nil, errorAt(e.table.line, say.F("task %q is the root, so its parent %q makes a cycle; remove the parent", e.ID, e.Parent))
		case e == root:
			return nil, errorAt(e.table.line, say.F("task %q is the root but has the unknown parent %q; remove the parent", e.ID, e.Parent))
		case parent == nil:
			return nil, errorAt(e.table.line, say.F("task %q has the unknown parent %q; name another task's id, or the root's, %q", e.ID, e.Parent, root.ID))
		default:
			parent.children = append(parent.children, e)
		}
	}
	t := &Tree{}
	if err := t.place(root, 1, false); err != nil {
		return nil, err
	}
	// Every parent exists, so a task that the root does not reach is in or under a cycle.
	if i := slices.IndexFunc(entries, func(e *entry) bool { return e.Depth == 0 }); i >= 0 {
		var path []string
		e := entries[i]
		for ; !slices.Contains(path, e.ID); e = byID[e.Parent] {
			path = append(path, e.ID)
		}
		return nil, errorAt(e.table.line, say.F("task %q is in a parent cycle, %s; give one of them a parent outside it", e.ID, loop(path[slices.Index(path, e.ID):])))
	}
	if err := checkDependencies(t, byID); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Tree) place(e *entry, depth int, checked bool) error {
	if depth > maxDepth {
		return errorAt(e.table.line, say.F("task %q is at depth %d; the limit is %d, so move it up", e.ID, depth, maxDepth))
	}
	if e.checkbox != nil {
		checked = *e.checkbox
	}
	e.Depth, t.Depth = depth, max(t.Depth, depth)
	i := len(t.Tasks)
	t.Tasks = append(t.Tasks, Task{})
	e.Done = checked || len(e.children) > 0
	for _, child := range e.children {
		if err := t.place(child, depth+1, checked); err != nil {
			return err
		}
		e.Done = e.Done && child.Done
	}
	t.Tasks[i] = e.Task
	return nil
}

// loop shows a cycle back to its first id, cut short if it is long.
func loop(ids []string) say.Text {
	const shown = 12
	var steps []say.Text
	for _, id := range ids[:min(len(ids), shown)] {
		steps = append(steps, say.F("%q", id))
	}
	if len(ids) > shown {
		steps = append(steps, say.F("%d more", len(ids)-shown))
	}
	return say.Join(append(steps, steps[0]), " -> ")
}

func checkDependencies(t *Tree, byID map[string]*entry) error {
	x := t.index()
	for i, task := range t.Tasks {
		e := byID[task.ID]
		for _, id := range task.Dependencies {
			switch d, ok := x.at[id]; {
			case !ok:
				return errorAt(e.table.line, say.F("task %q has the unknown dependency %q; name another task's id, or remove it", e.ID, id))
			case d == i:
				return errorAt(e.table.line, say.F("task %q depends on itself, which is a cycle; remove that dependency", e.ID))
			case x.under(i, d):
				return errorAt(e.table.line, say.F("task %q depends on %q, which contains it, and that is a cycle; remove the dependency, or name the tasks that must come first", e.ID, id))
			}
		}
	}
	var ids []string
	for _, i := range x.cycle() {
		ids = append(ids, t.Tasks[i].ID)
	}
	if len(ids) > 0 {
		return errorAt(byID[ids[0]].table.line, say.F("task %q is in a dependency cycle, %s; remove one of these dependencies", ids[0], loop(ids)))
	}
	return nil
}

// moment is the start or the end of a task. Waiting on moments finds cycles through groups without expanding them to leaves.
type moment struct {
	task int
	end  bool
}

func (x *index) before(m moment) []moment {
	var before []moment
	if m.end {
		before = append(before, moment{m.task, false})
		for child := m.task + 1; child < x.end[m.task]; child = x.end[child] {
			before = append(before, moment{child, true})
		}
		return before
	}
	for _, d := range x.waits[m.task] {
		before = append(before, moment{d, true})
	}
	if parent := x.parent[m.task]; parent >= 0 {
		before = append(before, moment{parent, false})
	}
	return before
}

// cycle returns tasks that each wait for the next, or nil. The limit on tasks bounds the recursion.
func (x *index) cycle() []int {
	var path []moment
	onPath := map[moment]bool{} // false once a moment is cleared
	var loops func(m moment) bool
	loops = func(m moment) bool {
		if open, seen := onPath[m]; seen {
			if open {
				path = path[slices.Index(path, m):]
			}
			return open
		}
		onPath[m], path = true, append(path, m)
		if slices.ContainsFunc(x.before(m), loops) {
			return true
		}
		onPath[m], path = false, path[:len(path)-1]
		return false
	}
	if !loops(moment{0, true}) {
		return nil
	}
	var tasks []int
	for i, m := range path {
		if m.task != path[(i+1)%len(path)].task {
			tasks = append(tasks, m.task)
		}
	}
	return tasks
}
