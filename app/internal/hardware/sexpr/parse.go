// Package sexpr reads the s-expressions of KiCad's files, keeping each node's place.
package sexpr

import (
	"strings"

	"fanout/helpers/say"
)

// maxDepth keeps a caller's recursion bounded. KiCad's files nest about ten deep.
const maxDepth = 200

const (
	// maxNodes bounds the memory that Parse takes, at 64 bytes a node.
	maxNodes = 20_000_000
)

// ErrTooMany is the refusal of a file that may be sound.
var ErrTooMany = say.Errorf("it has more than the limit of 20 million values and lists")

// countNodes errs upwards, as it counts each word of a quoted text.
func countNodes(data []byte) (n int) {
	inWord, quotes := false, 0
	for _, b := range data {
		word := b > ' ' && b != '(' && b != ')' && b != '"'
		if b == '"' {
			quotes++
		} else if b == '(' || word && !inWord {
			n++
		}
		inWord = word
	}
	return n + quotes/2
}

// Parse reads the one list that makes up a file. It keeps no reference to data.
func Parse(data []byte) (*Node, error) {
	if len(data) > maxNodes && countNodes(data) > maxNodes {
		return nil, ErrTooMany
	}
	p := parser{text: string(data)}
	if strings.HasPrefix(p.text, "\ufeff") {
		p.at = len("\ufeff")
	}
	p.skipSpace()
	if p.at == len(p.text) {
		return nil, say.Errorf("line 1: the file is empty")
	}
	if p.text[p.at] != '(' {
		return nil, p.fail(p.at, say.Errorf(`the file does not start with "("`))
	}
	root, err := p.list(1)
	if err != nil {
		return nil, err
	}
	if p.skipSpace(); p.at < len(p.text) {
		return nil, p.fail(p.at, say.Errorf(`there is more after the ")" that ends the file`))
	}
	return root, nil
}

// parser takes nodes and item slices from blocks, since a board has millions.
type parser struct {
	text    string
	at      int
	pending []*Node
	nodes   []Node
	items   []*Node
}

func (p *parser) fail(at int, what error) error {
	return say.Errorf("line %d: %w", 1+strings.Count(p.text[:at], "\n"), what)
}

func (p *parser) skipSpace() {
	for p.at < len(p.text) && p.text[p.at] <= ' ' {
		p.at++
	}
}

func (p *parser) blockSize() int { return min(4096, 8+(len(p.text)-p.at)/4) }

func (p *parser) node(start int) *Node {
	if len(p.nodes) == 0 {
		p.nodes = make([]Node, p.blockSize())
	}
	n := &p.nodes[0]
	p.nodes = p.nodes[1:]
	n.Start, n.End, n.raw = start, p.at, p.text[start:p.at]
	return n
}

func (p *parser) list(depth int) (*Node, error) {
	start, first := p.at, len(p.pending)
	if depth > maxDepth {
		return nil, p.fail(start, say.Errorf("lists are nested more than %d deep", maxDepth))
	}
	p.at++
	for {
		if p.skipSpace(); p.at == len(p.text) {
			return nil, p.fail(start, say.Errorf(`this "(" is never closed; the file may be cut short`))
		}
		var item *Node
		var err error
		switch p.text[p.at] {
		case ')':
			p.at++
			return p.closeList(start, first), nil
		case '(':
			item, err = p.list(depth + 1)
		case '"':
			item, err = p.quoted()
		default:
			item = p.bare()
		}
		if err != nil {
			return nil, err
		}
		p.pending = append(p.pending, item)
	}
}

func (p *parser) closeList(start, first int) *Node {
	n, count := p.node(start), len(p.pending)-first
	if len(p.items) < count {
		p.items = make([]*Node, max(count, p.blockSize()))
	}
	n.Items, p.items = p.items[:count:count], p.items[count:]
	copy(n.Items, p.pending[first:])
	p.pending = p.pending[:first]
	return n
}

func (p *parser) quoted() (*Node, error) {
	start := p.at
	for i := start + 1; i < len(p.text); i++ {
		switch p.text[i] {
		case '\\':
			i++
		case '"':
			p.at = i + 1
			return p.node(start), nil
		}
	}
	return nil, p.fail(start, say.Errorf("this quoted text is never closed; the file may be cut short"))
}

func (p *parser) bare() *Node {
	start := p.at
	for p.at < len(p.text) && p.text[p.at] > ' ' && p.text[p.at] != '(' && p.text[p.at] != ')' {
		p.at++
	}
	return p.node(start)
}
