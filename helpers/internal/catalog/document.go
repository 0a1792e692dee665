package catalog

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"fanout/helpers/say"
)

// document is a type's file, cut so that one field can change while every other line stays as written.
type document struct {
	// lead is the comments above the first field.
	lead   string
	fields []field
	body   string
}

// field is a top-level key with its lines, and the comments and blank lines after them.
type field struct {
	key, lines, after string
	value             *yaml.Node
	line              int
}

func readDocument(text string) (*document, *Skipped) {
	header, body, problem := split(text)
	if problem != nil {
		return nil, problem
	}
	root, problem := parseMapping(header)
	if problem != nil {
		return nil, problem
	}
	d, lines := &document{body: body}, slices.Collect(strings.Lines(header))
	// Otherwise keys do not start lines, or YAML counts lines in another way.
	byLine := root.Style != yaml.FlowStyle && root.Column == 1 && !strings.ContainsAny(header, "\u0085\u2028\u2029")
	end := len(lines)
	for i := len(root.Content) - 2; i >= 0; i -= 2 {
		key, value := root.Content[i], root.Content[i+1]
		f := field{key: key.Value, value: cmp.Or(value.Alias, value), line: key.Line}
		if start := key.Line - 1; byLine && start < end {
			last := end
			for last > start+1 && (lines[last-1][0] == '#' || strings.TrimSpace(lines[last-1]) == "") {
				last--
			}
			f.lines, f.after = strings.Join(lines[start:last], ""), strings.Join(lines[last:end], "")
			d.lead, end = strings.TrimLeft(strings.Join(lines[:start], ""), "\n"), start
		} else {
			f.lines = encode(key, value)
		}
		d.fields = append(d.fields, f)
	}
	slices.Reverse(d.fields)
	return d, nil
}

func encode(key, value *yaml.Node) string {
	var out strings.Builder
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	// Whatever is written here is parsed again before it is used.
	_ = encoder.Encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, value}})
	_ = encoder.Close()
	return out.String()
}

func (d *document) String() string {
	var out strings.Builder
	out.WriteString("---\n" + d.lead)
	for _, f := range d.fields {
		out.WriteString(f.lines + f.after)
	}
	return out.String() + "---\n" + d.body
}

func (d *document) index(key string) int {
	return slices.IndexFunc(d.fields, func(f field) bool { return fieldName(f.key) == fieldName(key) })
}

// readStrictly refuses a known key that is given twice, since dropping one of the lines could drop a restriction.
func readStrictly(text string) (*document, *Skipped) {
	d, problem := readDocument(text)
	if problem != nil {
		return nil, problem
	}
	for i, f := range d.fields {
		if slices.Contains(fieldNames, fieldName(f.key)) && d.index(f.key) < i {
			return nil, skip("frontmatter", say.F("line %d: %s is given twice; keep one", f.line, f.key))
		}
	}
	return d, nil
}

// single is node, except that of a list of models, which is in order of preference, it gives the first.
func (d *document) single(key string) *yaml.Node {
	if node := d.node(key); key != "model" || node == nil || node.Kind != yaml.SequenceNode {
		return node
	} else if len(node.Content) > 0 {
		return node.Content[0]
	}
	return nil
}

// node is nil if the key is absent.
func (d *document) node(key string) *yaml.Node {
	if i := d.index(key); i >= 0 {
		return d.fields[i].value
	}
	return nil
}

// text is empty unless the key has a scalar.
func (d *document) text(key string) string {
	if node := d.single(key); node != nil && node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return strings.TrimSpace(node.Value)
	}
	return ""
}

// value is nil if the key is absent or cannot be decoded, which parse reports for the keys that matter.
func (d *document) value(key string) (value any) {
	if node := d.node(key); node != nil && node.Decode(&value) != nil {
		return nil
	}
	return value
}

// setText removes the key if the text is empty.
func (d *document) setText(key, text string) {
	if text == "" {
		d.remove(key)
		return
	}
	node := scalar(text)
	if strings.Contains(text, "\n") || slices.Contains([]string{"null", "~"}, strings.ToLower(text)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	d.set(key, node)
}

func (d *document) setList(key string, items []string) {
	list := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range items {
		list.Content = append(list.Content, scalar(item))
	}
	d.set(key, list)
}

// set puts a new name first, a new label after the name, and any other new key last.
func (d *document) set(key string, value *yaml.Node) {
	i := d.index(key)
	if i < 0 {
		switch key {
		case "name":
			i = 0
		case "label":
			i = d.index("name") + 1
		default:
			i = len(d.fields)
		}
		d.fields = slices.Insert(d.fields, i, field{key: key})
	}
	d.fields[i].value, d.fields[i].lines = value, encode(scalar(d.fields[i].key), value)
}

func (d *document) remove(key string) {
	if i := d.index(key); i >= 0 {
		d.fields[i] = field{after: d.fields[i].after}
	}
}

func scalar(text string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: text} }
