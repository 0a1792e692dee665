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
