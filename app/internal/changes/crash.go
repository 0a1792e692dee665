package changes

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"fanout/helpers/tool"
)

// saveAfter is how many differences make the index worth storing anew.
const saveAfter = 500

// running is on disk while commands run, so that the next start can finish their record.
type running struct {
	// Calling has the threads with a run, and says whether the call itself had yet to return.
	Calling map[string]bool
	Scanned time.Time
	// Patch turns the index into the last scan's tree, unless that is Lost. Written overrides both.
	Patch   []patch
	Lost    bool
	Written []tool.Change
}

// patch replaces a node, though not its children, or removes it.
type patch struct {
	Path string
	Node *node
}

func (t *Tracker) treeFile() string { return filepath.Join(t.store.dir, "tree") }
func (t *Tracker) runsFile() string { return filepath.Join(t.store.dir, "running") }

func save(path string, value any) bool {
	var raw bytes.Buffer
	return gob.NewEncoder(&raw).Encode(value) == nil && writeUnsynced(path, raw.Bytes()) == nil
}

func load(path string, into any) bool {
	raw, err := os.ReadFile(path)
	return err == nil && gob.NewDecoder(bytes.NewReader(raw)).Decode(into) == nil
}

// loadTree reads the index. Unless there has been a crash, one that is old, damaged or missing only costs some reading.
func (t *Tracker) loadTree(patches []patch) {
	t.store.listBaseline()
	if t.tree = (&node{}); !load(t.treeFile(), t.tree) {
		t.tree = &node{Cut: true}
		return
	}
	if patches == nil {
		t.saved = t.tree
	}
	for _, p := range patches {
		t.tree.apply(p)
	}
	t.tree.each(func(n *node) {
		if n.Held = n.Held && t.store.holds(n.Hash, n.Stamp.Size); n.Held {
			t.store.count(n, 1)
		}
	})
	t.tree.each(func(n *node) {
		if n.Secret {
			t.store.ban(n.Hash)
		}
	})
}

func (t *Tracker) saveTree() {
	if save(t.treeFile(), t.tree) {
		t.saved = t.tree
	}
}

// patches lists, folders first, what the index on disk lacks.
func (t *Tracker) patches() (list []patch) {
	pair("", t.saved, t.tree, func(name string, old, now *node) bool {
		if now == nil {
			list = append(list, patch{Path: name})
		} else if old == nil || !old.indexedAs(now) {
			bare := *now
			bare.Children = nil
			list = append(list, patch{name, &bare})
		}
		return now != nil
	})
	return list
}

func (n *node) apply(p patch) {
	folder := n.find(path.Dir(p.Path))
	switch i, found := slices.BinarySearchFunc(cmp.Or(folder, leaf).Children, path.Base(p.Path), byName); {
	case p.Path == "":
		n.Known, n.Cut = p.Node.Known, p.Node.Cut
	case found && p.Node == nil:
		folder.Children = slices.Delete(folder.Children, i, i+1)
	case found:
		p.Node.Children = folder.Children[i].Children
		folder.Children[i] = p.Node
	case folder != nil && p.Node != nil:
		folder.Children = slices.Insert(folder.Children, i, p.Node)
	}
}

// saveRuns must follow each change to the runs, the tree or what is written, and precede the baseline's sweep.
func (t *Tracker) saveRuns() {
	if len(t.runs) == 0 {
		_ = os.Remove(t.runsFile())
		return
	}
	now := running{Calling: map[string]bool{}, Scanned: t.scanned, Patch: t.patches()}
	if t.saved == nil || len(now.Patch) >= saveAfter {
		t.saveTree()
		now.Patch = t.patches()
	}
	for _, r := range t.runs {
		now.Calling[r.env.Thread] = now.Calling[r.env.Thread] || r.gone == nil && !r.ended
	}
	for name, s := range t.written {
		now.Written = append(now.Written, change(name, state{}, s))
	}
	if !save(t.runsFile(), now) {
		save(t.runsFile(), running{Calling: now.Calling, Lost: true})
	}
}

// Recover records what commands that a crash cut short have changed. It must precede any other call.
// With lingering, a thread's calls had all returned, and only processes that they had left were running.
func (t *Tracker) Recover(record func(thread string, changes []tool.Change, lingering bool)) {
	t.lock()
	defer t.unlock()
	var was running
	if !load(t.runsFile(), &was) {
		return
	}
	if t.loadTree(was.Patch); was.Lost {
		t.tree.Known, t.tree.Cut = false, true
	}
	for _, c := range was.Written {
		t.written[c.Path] = after(c)
	}
	for thread, calling := range was.Calling {
		t.runs = append(t.runs, &run{ended: true, env: tool.Env{Thread: thread, Record: func(found []tool.Change) { record(thread, found, !calling) }}})
	}
	t.scanned = was.Scanned
	t.catchUp()
}
