package tree

import (
	"errors"
	"slices"
	"unicode/utf8"

	"fanout/helpers/say"

	"github.com/pelletier/go-toml/v2/unstable"
)

// maxNesting is far above what the deepest tree needs, and bounds every walk over a document.
const maxNesting = 64

// value is a TOML value that keeps what toml.Unmarshal loses: its line, the order of keys, and
// a number as written, so that the ids 1.1 and 1.10 differ.
type value struct {
	kind    unstable.Kind // Table and Array stand for both ways to write each
	key     string
	text    string
	offset  int
	line    int
	nesting int
	items   []*value // a list's items or a table's values, in file order
	byKey   map[string]*value
	implied bool // a table that only a longer key has named so far
	headed  bool // a list that [[headers]] add to
}

// list lets one value stand where a list is expected.
func (v *value) list() []*value {
	if v.kind == unstable.Array {
		return v.items
	}
	return []*value{v}
}

type builder struct{ newlines []int }

func parseTOML(text []byte) (*value, error) {
	var b builder
	for i, c := range text {
		if c == '\n' {
			b.newlines = append(b.newlines, i)
		}
	}
	doc := &value{kind: unstable.Table, line: 1}
	table := doc
	var p unstable.Parser
	p.Reset(text)
	for p.NextExpression() {
		var err error
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			err = b.assign(table, node)
		} else {
			table, err = b.open(doc, node)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := p.Error(); err != nil {
		offset := errorOffset(&p)
		// The parser names only the first byte of a pasted space or a curly quote.
		if r, size := utf8.DecodeRune(text[offset:]); size > 1 {
			return nil, errorAt(b.line(offset), say.F("this is not valid TOML at %#U; use plain spaces, and put text in straight quotes", r))
		}
		return nil, errorAt(b.line(offset), say.F("this is not valid TOML (%.200v); check its quotes and brackets", err.Error()))
	}
	return doc, nil
}

// errorOffset uses capacities because Parser.Range panics on an error that highlights nothing.
func errorOffset(p *unstable.Parser) int {
	text := p.Data()
	if err, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		return min(max(cap(text)-cap(err.Highlight), 0), len(text))
	}
	return len(text)
}

func (b *builder) line(offset int) int {
	before, _ := slices.BinarySearch(b.newlines, offset)
	return before + 1
}

// add puts an implied table into a table or a list, for the caller to fill in.
func (b *builder) add(to *value, key string, offset int) (*value, error) {
	v := &value{kind: unstable.Table, implied: true, key: key, offset: offset, line: b.line(offset), nesting: to.nesting + 1}
	if v.nesting > maxNesting {
		return nil, errorAt(v.line, say.F("%.80q is nested too deeply; a tree's depth is at most %d, so flatten it", key, maxDepth))
	}
	to.items = append(to.items, v)
	if to.kind == unstable.Table {
		if to.byKey == nil {
			to.byKey = map[string]*value{}
		}
		to.byKey[key] = v
	}
	return v, nil
}

// find follows a dotted key, adding what is missing, and returns its value and where the key ends.
func (b *builder) find(v *value, node *unstable.Node) (_ *value, offset int, err error) {
	for keys := node.Key(); keys.Next(); {
		key := string(keys.Node().Data)
		offset = int(keys.Node().Raw.Offset)
		if v.headed && node.Kind != unstable.KeyValue {
			v = v.items[len(v.items)-1]
		}
		if v.kind != unstable.Table {
			return nil, 0, b.twice(v, offset)
		}
		if next := v.byKey[key]; next != nil {
			v = next
		} else if v, err = b.add(v, key, offset); err != nil {
			return nil, 0, err
		}
	}
	return v, offset, nil
}

func (b *builder) twice(v *value, offset int) error {
	return errorAt(b.line(offset), say.F("%.80q is already defined on line %d; remove one, or start each task with its own [[subtask]]", v.key, v.line))
}

func (v *value) isNew() bool { return v.implied && len(v.items) == 0 }

// open returns the table that a [header] or [[header]] starts.
func (b *builder) open(doc *value, node *unstable.Node) (*value, error) {
	v, offset, err := b.find(doc, node)
	switch {
	case err != nil:
		return nil, err
	case node.Kind == unstable.ArrayTable && (v.headed || v.isNew()):
		v.kind, v.headed, v.implied = unstable.Array, true, false
		if v, err = b.add(v, v.key, offset); err != nil {
			return nil, err
		}
	case node.Kind == unstable.ArrayTable || !v.implied:
		return nil, b.twice(v, offset)
	}
	v.implied = false
	return v, nil
}

func (b *builder) assign(table *value, node *unstable.Node) error {
	v, offset, err := b.find(table, node)
	if err != nil {
		return err
	}
	if !v.isNew() {
		return b.twice(v, offset)
	}
	return b.fill(v, node.Value())
}

func (b *builder) fill(v *value, node *unstable.Node) error {
	v.implied = false
	switch node.Kind {
	case unstable.InlineTable:
		for pairs := node.Children(); pairs.Next(); {
			if err := b.assign(v, pairs.Node()); err != nil {
				return err
			}
		}
	case unstable.Array:
		v.kind = unstable.Array
		for items := node.Children(); items.Next(); {
			// Not every kind of node knows its offset.
			item, err := b.add(v, v.key, max(int(items.Node().Raw.Offset), v.offset))
			if err != nil {
				return err
			}
			if err := b.fill(item, items.Node()); err != nil {
				return err
			}
		}
	default:
		v.kind, v.text = node.Kind, string(node.Data)
	}
	return nil
}
