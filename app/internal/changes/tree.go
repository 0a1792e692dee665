package changes

import (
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

func (n *node) folder() bool { return n != nil && n.Stamp.Mode.IsDir() }

// facts are what the index must have of a node. A folder's times do not matter.
type facts struct {
	stamp                  stamp
	hash                   string
	held, racy, known, cut bool
}

func (n *node) facts() facts {
	if n.folder() {
		return facts{stamp: stamp{Mode: fs.ModeDir}, known: n.Known, cut: n.Cut}
	}
	return facts{n.Stamp, n.Hash, n.Held, n.Racy, n.Known, n.Cut}
}

func (n *node) state() state {
	if n == nil || n.folder() {
		return state{}
	}
	return state{n.Hash, n.Stamp.Mode}
}

func (n *node) child(name string) *node {
	if n != nil {
		if i, ok := slices.BinarySearchFunc(n.Children, name, func(c *node, name string) int { return strings.Compare(c.Name, name) }); ok {
			return n.Children[i]
		}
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
	var was, is []*node
	if old != nil {
		was = old.Children
	}
	if now != nil {
		is = now.Children
	}
	for len(was) > 0 || len(is) > 0 {
		switch {
		case len(is) == 0 || len(was) > 0 && was[0].Name < is[0].Name:
			pair(path.Join(name, was[0].Name), was[0], nil, visit)
			was = was[1:]
		case len(was) == 0 || is[0].Name < was[0].Name:
			pair(path.Join(name, is[0].Name), nil, is[0], visit)
			is = is[1:]
		default:
			if was[0] != is[0] {
				pair(path.Join(name, is[0].Name), was[0], is[0], visit)
			}
			was, is = was[1:], is[1:]
		}
	}
}
