package tree

import (
	"slices"

	"fanout/helpers/say"
)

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
