package sexpr

import (
	"slices"
	"strconv"
	"strings"
)

// Node is a list or an atom. Every method accepts a nil Node, which stands for
// something absent, so that look-ups can be chained.
type Node struct {
	// Start and End are byte offsets into the parsed data, with the parentheses or quotes.
	Start, End int
	// Line is the one that it starts on, from 1.
	Line int
	// Items are a list's elements, its head included. An atom has none.
	Items []*Node
	raw   string
}

// IsList reports whether the node is in parentheses.
func (n *Node) IsList() bool { return n != nil && strings.HasPrefix(n.raw, "(") }

// Raw returns the node as it is written.
func (n *Node) Raw() string {
	if n == nil {
		return ""
	}
	return n.raw
}

// Text returns an atom without its quotes and escapes, and "" for a list. The
// result shares memory with the whole file: clone what is kept for long.
func (n *Node) Text() string {
	if n == nil || n.IsList() {
		return ""
	}
	if !strings.HasPrefix(n.raw, `"`) {
		return n.raw
	}
	if !strings.Contains(n.raw, `\`) {
		return n.raw[1 : len(n.raw)-1]
	}
	return unescape.Replace(n.raw[1 : len(n.raw)-1])
}

// Item returns a list's element i, where the head is 0, or nil.
func (n *Node) Item(i int) *Node {
	if n == nil || i < 0 || i >= len(n.Items) {
		return nil
	}
	return n.Items[i]
}

// Head returns the word that a list starts with: "at" for (at 1 2).
func (n *Node) Head() string { return n.Item(0).Text() }

// Arg returns the text of the atom i places after the head: Arg(0) of (at 1 2) is "1".
func (n *Node) Arg(i int) string { return n.Item(i + 1).Text() }

// Child returns the first list in n that has the head, or nil.
func (n *Node) Child(head string) *Node {
	for _, item := range n.items() {
		if item.IsList() && item.Head() == head {
			return item
		}
	}
	return nil
}

// Children returns every list in n that has the head.
func (n *Node) Children(head string) (found []*Node) {
	for _, item := range n.items() {
		if item.IsList() && item.Head() == head {
			found = append(found, item)
		}
	}
	return found
}

// Value returns the first atom of a child: Value("unit") of (symbol (unit 2)) is "2".
func (n *Node) Value(head string) string { return n.Child(head).Arg(0) }

// Number is Value as a number, or 0.
func (n *Node) Number(head string) float64 {
	number, _ := strconv.ParseFloat(n.Value(head), 64)
	return number
}

// Args returns a list's elements after its head.
func (n *Node) Args() []*Node { return n.items()[min(1, len(n.items())):] }

func (n *Node) items() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Property returns the child (property "name" "value" …), or nil. Its value is Arg(1).
func (n *Node) Property(name string) *Node {
	for _, property := range n.Children("property") {
		if property.Arg(0) == name {
			return property
		}
	}
	return nil
}

// Flag reports whether n has a switch on, in any of the ways that KiCad has
// written one: hide, (hide) or (hide yes).
func (n *Node) Flag(name string) bool {
	if child := n.Child(name); child != nil {
		return child.Arg(0) != "no"
	}
	return slices.ContainsFunc(n.Args(), func(arg *Node) bool { return arg.raw == name })
}

// Quote writes text as a quoted atom, as KiCad does.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`).Replace(text) + `"`
}

// unescape leaves an unknown escape its backslash, as in a Windows path from an old file.
var unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t")
