package changes

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// stamp is what shows, without reading a file, that it has changed. Times are in nanoseconds.
type stamp struct {
	Mode                    fs.FileMode
	Size, Modified, Changed int64
	Inode                   uint64
}

// modeOf drops a link's permissions, which mean nothing and cannot be set.
func modeOf(mode fs.FileMode) fs.FileMode {
	if mode&fs.ModeSymlink != 0 {
		return fs.ModeSymlink | fs.ModePerm
	}
	return mode
}

// racy reports whether a write after now could leave the stamp as it is, within one tick of the file system's clock.
func (s stamp) racy(now time.Time) bool {
	tick := 100 * time.Millisecond
	if s.Changed%int64(time.Second) == 0 {
		tick = 3 * time.Second
	}
	return s.Changed > now.Add(-tick).UnixNano()
}

const unreadPrefix = "unread-"

// standIn takes the place of the hash of a file that is past the limits.
func (s stamp) standIn() string {
	return fmt.Sprintf("%s%x-%x-%x", unreadPrefix, s.Size, s.Modified, s.Inode)
}

func unread(hash string) bool { return strings.HasPrefix(hash, unreadPrefix) }

// node is a name in the project at one scan. Scans share the nodes of unchanged files.
type node struct {
	Name  string
	Stamp stamp
	Hash  string
	// Held says that the baseline has the content, and Racy that the Stamp cannot vouch for it.
	Held, Racy bool
	// Secret says that the content must not be copied.
	Secret bool
	Rank   rank
	// Cut, in the root, says that the limits left folders out.
	Cut bool
	// Known is false for what is ignored, unreadable or past the limits. Such a
	// node exists, but nothing in or below it ever counts as a change.
	Known bool
	// Children are in order of name.
	Children []*node

	// ignored is the verdict of the rules that its folder has, if that is judged.
	ignored, judged bool
	rules           files.Ignores
}

// leaf stands for a node that is absent.
var leaf = &node{}

func (n *node) folder() bool { return n != nil && n.Stamp.Mode.IsDir() }

// indexedAs reports whether the index has the same facts of two nodes. A folder's times do not matter.
func (n *node) indexedAs(m *node) bool {
	same := n.Stamp == m.Stamp && n.Hash == m.Hash && n.Held == m.Held && n.Racy == m.Racy
	return (same || n.folder() && m.folder()) && n.Known == m.Known && n.Cut == m.Cut
}

func byName(n *node, name string) int { return strings.Compare(n.Name, name) }

func (n *node) state() state {
	if n == nil || n.folder() {
		return state{}
	}
	return state{n.Hash, n.Stamp.Mode}
}

func (n *node) child(name string) *node {
	if i, ok := slices.BinarySearchFunc(cmp.Or(n, leaf).Children, name, byName); ok {
		return n.Children[i]
	}
	return nil
}

func (n *node) find(path string) *node {
	for name := range strings.SplitSeq(path, "/") {
		if name != "." {
			n = n.child(name)
		}
	}
	return n
}

func (n *node) lookup(path string) (s state, known bool) {
	for name := range strings.SplitSeq(path, "/") {
		if n != nil && !n.Known {
			return state{}, false
		}
		n = n.child(name)
	}
	return n.state(), n == nil || n.Known
}

func (n *node) each(visit func(*node)) {
	visit(n)
	for _, child := range n.Children {
		child.each(visit)
	}
}

// compare lists the changes from one tree to another.
func compare(old, now *node) (found []tool.Change) {
	pair("", old, now, func(name string, old, now *node) bool {
		known := (old == nil || old.Known) && (now == nil || now.Known)
		if known && old.state() != now.state() {
			found = append(found, change(name, old.state(), now.state()))
		}
		return known
	})
	return found
}

// pair visits the nodes that two trees do not share, with nil for one that is
// absent. It goes below those for which visit reports true.
func pair(name string, old, now *node, visit func(name string, old, now *node) bool) {
	if !visit(name, old, now) {
		return
	}
	for was, is := cmp.Or(old, leaf).Children, cmp.Or(now, leaf).Children; len(was)+len(is) > 0; {
		var a, b *node
		if len(was) > 0 && (len(is) == 0 || was[0].Name <= is[0].Name) {
			a, was = was[0], was[1:]
		}
		if len(is) > 0 && (a == nil || a.Name == is[0].Name) {
			b, is = is[0], is[1:]
		}
		if a != b {
			pair(path.Join(name, cmp.Or(a, b).Name), a, b, visit)
		}
	}
}
