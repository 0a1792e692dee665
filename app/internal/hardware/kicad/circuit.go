package kicad

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/text"
)

// circuit is a netlist, indexed for questions.
type circuit struct {
	parts map[string]part
	nets  map[string][]tie
	pins  map[string][]tie
	// supplies are the names of the schematic's power symbols.
	supplies map[string]bool
}

// tie is a pin on a net.
type tie struct {
	pin
	net string
}

// circuit also returns the lines that say where it came from.
func (c *CLI) circuit(ctx context.Context, b Board) (*circuit, []string, error) {
	k := &circuit{parts: map[string]part{}, nets: map[string][]tie{}, pins: map[string][]tie{}, supplies: map[string]bool{}}
	p, s, list, err := c.wholeSchematic(ctx, b)
	if err != nil {
		return nil, nil, err
	}
	for _, part := range withFitting(list.Parts) {
		k.parts[part.Ref] = part
	}
	for _, n := range list.Nets {
		for _, pin := range n.Pins {
			k.nets[n.Name] = append(k.nets[n.Name], tie{pin, n.Name})
			k.pins[pin.Ref] = append(k.pins[pin.Ref], tie{pin, n.Name})
		}
	}
	for _, index := range []map[string][]tie{k.nets, k.pins} {
		for _, ties := range index {
			slices.SortFunc(ties, func(a, b tie) int { return cmp.Or(natural(a.Ref, b.Ref), natural(a.Number, b.Number)) })
		}
	}
	for _, symbol := range s.symbols() {
		if isVirtual(symbol.ref) {
			k.supplies[symbol.node.Property("Value").Arg(1)] = true
		}
	}
	from := fmt.Sprintf("From the schematic %s, by kicad-cli %s.", path.Join(path.Dir(b.Name), filepath.Base(s.path)), p.version)
	_, unchosen, _ := chooseVariant("", s.variants())
	return k, slices.Concat([]string{from}, unchosen, s.notes()), nil
}

func (k *circuit) refs() []string     { return slices.SortedFunc(maps.Keys(k.parts), natural) }
func (k *circuit) netNames() []string { return slices.SortedFunc(maps.Keys(k.nets), natural) }

// label is a part as an engineer would mention it: R3 (5.1k).
func (k *circuit) label(ref string) string {
	if k.parts[ref].notFitted {
		return fmt.Sprintf("%s (%s, DNP)", ref, k.parts[ref].Value)
	}
	return fmt.Sprintf("%s (%s)", ref, k.parts[ref].Value)
}

func (t tie) kind() string { return strings.TrimSuffix(t.Type, "+no_connect") }

func (t tie) String() string {
	if t.Name == "" || t.Name == "~" || t.Name == t.Number || t.Name == "Pin_"+t.Number {
		return t.Number
	}
	return t.Number + " " + t.Name
}

// farSide returns the other net of a part with two pins, so that a pull-up or a capacitor needs no second question.
func (k *circuit) farSide(t tie) string {
	if pins := k.pins[t.Ref]; len(pins) == 2 {
		if pins[0].Number == t.Number {
			return pins[1].net
		}
		return pins[0].net
	}
	return ""
}

func (k *circuit) mention(t tie) string {
	text := k.label(t.Ref) + " pin " + t.String()
	if far := k.farSide(t); far != "" {
		text += " → " + far
	}
	return text
}

func (k *circuit) describeNet(name string) []string {
	lines := []string{fmt.Sprintf("Net %s, %s (→ is the net on a two-pin part's other side):", name, count(len(k.nets[name]), "pin"))}
	for _, t := range k.nets[name] {
		lines = append(lines, fmt.Sprintf("  %s [%s]", k.mention(t), t.Type))
	}
	return lines
}

func (k *circuit) describePart(ref string) []string {
	p := k.parts[ref]
	component := p.component()
	title := k.label(ref) + " on sheet " + p.Sheet.Name
	for _, detail := range [][2]string{{"MPN", component.MPN}, {"footprint", p.Footprint}, {"datasheet", p.field("datasheet")}} {
		if detail[1] != "" {
			title += ", " + detail[0] + " " + detail[1]
		}
	}
	lines := []string{title}
	listed := map[string]bool{}
	for _, t := range k.pins[ref] {
		var others []string
		for _, other := range k.nets[t.net] {
			if other.Ref != ref {
				others = append(others, k.mention(other))
			}
		}
		text := t.net + ": " + some(others, 8)
		switch {
		case len(k.nets[t.net]) == 1 && t.kind() != t.Type:
			text = "not connected (marked so)"
		case len(k.nets[t.net]) == 1 && isUnconnected(t.net):
			text = "not connected"
		case len(others) == 0:
			text = t.net + ": no other part"
		case listed[t.net]:
			text = t.net
		case isGround(t.net) && len(others) > 8:
			text = t.net + ": " + count(len(others), "other pin")
		}
		listed[t.net] = true
		lines = append(lines, fmt.Sprintf("  pin %s [%s] %s", t, t.kind(), text))
	}
	return lines
}

func isUnconnected(net string) bool { return strings.HasPrefix(net, "unconnected-") }

// leaf is a net's name without its sheet.
func leaf(net string) string { return net[strings.LastIndex(net, "/")+1:] }

// match accepts a name in another case or without its sheet, if only one fits. It never guesses further.
func match(noun, asked string, names []string, related func(asked string) []string) (string, error) {
	if slices.Contains(names, asked) {
		return asked, nil
	}
	var same []string
	for _, name := range names {
		if strings.EqualFold(name, asked) || strings.HasSuffix(strings.ToLower(strings.ReplaceAll(name, "{slash}", "/")), "/"+strings.ToLower(asked)) {
			same = append(same, name)
		}
	}
	if len(same) == 1 {
		return same[0], nil
	} else if len(same) > 1 {
		return "", fmt.Errorf("%s %q could be any of: %s", noun, asked, some(same, 20))
	}
	near := related(asked)
	want := design.Squash(asked)
	for limit := range 2 + len(want)/5 {
		for _, name := range names {
			have := design.Squash(leaf(name))
			if !isUnconnected(name) && !slices.Contains(near, name) && (text.Distance(have, want) <= limit || limit == 1 && len(want) > 1 && strings.Contains(have, want)) {
				near = append(near, name)
			}
		}
	}
	if len(near) == 0 {
		return "", fmt.Errorf("there is no %s %q; there are %s", noun, asked, some(slices.DeleteFunc(names, isUnconnected), 40))
	}
	return "", fmt.Errorf("there is no %s %q; did you mean %s?", noun, asked, some(near, 10))
}

// partsLike finds parts by value or MPN.
func (k *circuit) partsLike(asked string) []string {
	return slices.DeleteFunc(k.refs(), func(ref string) bool {
		return len(design.Squash(asked)) < 3 || !strings.Contains(design.Squash(k.parts[ref].Value+k.parts[ref].component().MPN), design.Squash(asked))
	})
}

// netsLike finds nets by the name of a pin on them, or by another spelling of a voltage.
func (k *circuit) netsLike(asked string) []string {
	voltage := func(name string) string { return strings.ReplaceAll(design.Squash(leaf(name)), "v", "") }
	return slices.DeleteFunc(k.netNames(), func(name string) bool {
		return voltage(name) != voltage(asked) && !slices.ContainsFunc(k.nets[name], func(t tie) bool { return strings.EqualFold(t.Name, asked) })
	})
}
