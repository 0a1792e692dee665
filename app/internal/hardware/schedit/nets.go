package schedit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// A net goes by the name that it had before the edits, whatever KiCad calls it afterwards. A new one goes by the name that was asked for.

// openNet is that of a pin which is left open.
func openNet(t terminal) string { return fmt.Sprintf("unconnected-(%s pin %s)", t.ref, t.number) }

// busLike matches what KiCad would take for a bus: D[0..7], or USB{DP DM}.
var busLike = plain.Pattern(`\[\d+\.\.\d+\]|(^|[^~_^$])\{`)

// resolve returns the net that a name means to a pin on a page, or to a new part if that is nil.
func (e *editor) resolve(asked string, p *page) (string, error) {
	asked = strings.TrimSpace(asked)
	known := lo.Union(lo.Values(e.nets), lo.Keys(e.created), e.first)
	slices.Sort(known)
	if slices.Contains(known, asked) {
		return asked, nil
	}
	// A name may start with its sheet. In the rest, KiCad writes a slash as {slash}.
	sheet := ""
	for _, q := range e.pages {
		if strings.HasPrefix(asked, q.Name) && len(q.Name) > len(sheet) {
			sheet, p = q.Name, q
		}
	}
	label := strings.ReplaceAll(asked[len(sheet):], "/", "{slash}")
	labelled := func(pages ...*page) []string {
		return lo.Uniq(lo.FlatMap(lo.Compact(pages), func(q *page, _ int) []string {
			return lo.Map(q.live(func(it *item) bool { return it.name == label }), func(it *item, _ int) string { return it.net })
		}))
	}
	alike := lo.Filter(known, func(net string, _ int) bool {
		return strings.EqualFold(net, sheet+label) || strings.EqualFold(net, asked) || strings.HasSuffix(strings.ToLower(net), strings.ToLower("/"+label)) && sheet == ""
	})
	for _, nets := range [][]string{labelled(p), alike, lo.Ternary(sheet == "", labelled(e.pages...), nil)} {
		if len(nets) > 1 {
			return "", say.Errorf("%s %q could be any of: %s", say.F("net"), asked, design.Some(nets, 20))
		} else if len(nets) == 1 {
			return nets[0], nil
		}
	}
	if design.IsMadeUp(asked) || sheet != "" && strings.Contains(asked[len(sheet):], "/") {
		return design.Match(say.F("net"), asked, known, nil)
	} else if label == "" || busLike().MatchString(strings.ReplaceAll(label, "{slash}", "")) {
		return "", say.Errorf("%q cannot be the name of a net", asked)
	}
	near := lo.Filter(known, func(net string, _ int) bool { return design.Alike(net, label) })
	e.note("%s is a new net%s.", asked, lo.Ternary(len(near) > 0, ", and is not "+strings.Join(near, " or "), ""))
	e.created[sheet+label] = true
	return sheet + label, nil
}

// namesOf returns the labels and power symbols that a net has on a page. One that this edit
// has just erased still shows how the net is drawn, if the net is named after it.
func (p *page) namesOf(net string) []*item {
	return lo.Filter(p.items, func(it *item, _ int) bool {
		return it.name != "" && it.net == net && (!it.gone || it.name == design.Leaf(net))
	})
}

// globalName returns what joins a net from any sheet, or nil.
func (e *editor) globalName(p *page, net string) *item {
	var names []*item
	for _, q := range append([]*page{p}, e.pages...) {
		names = append(names, lo.Filter(q.namesOf(net), func(it *item, _ int) bool { return it.isGlobal() })...)
	}
	name := bestName(names, net)
	switch {
	case name == nil && !e.created[net] && !design.IsMadeUp(net) && !strings.HasPrefix(net, "/"):
		// Hidden pins alone name it.
		return newName(global, net, net)
	case name != nil && name.kind == power:
		// The page may mean something else by the symbol, in its version or in its own copy.
		if _, err := e.define(p, libName(name.node)); err != nil || p.sign(name, point{}, up).name != name.name {
			return newName(global, name.name, net)
		}
	}
	return name
}

// islandOf returns a piece of a net on a page.
func (p *page) islandOf(net string) (is island, at point, found bool) {
	if pins := p.pins(func(leg *pin) bool { return leg.net == net }); len(pins) > 0 {
		return p.island(pins[0].at), pins[0].at, true
	} else if drawn := p.live(func(it *item) bool { return it.net == net && len(it.ends) > 0 && it.kind != part }); len(drawn) > 0 {
		return p.island(drawn[0].ends[0]), drawn[0].ends[0], true
	}
	return is, at, false
}

// reach returns the name by which a pin on a page can join a net. If there is none, it gives the net one.
func (e *editor) reach(p *page, net string) (*item, error) {
	if name := lo.CoalesceOrEmpty(e.globalName(p, net), bestName(p.namesOf(net), net)); name != nil {
		return name, nil
	}
	e.relabelled[net] = true
	if is, _, found := p.islandOf(net); found {
		name := newName(local, e.freeName(net, p), net)
		return name, p.tag(is, name)
	}
	holders := lo.Filter(e.pages, func(q *page, _ int) bool { _, _, found := q.islandOf(net); return found })
	if len(holders) == 0 {
		return newName(local, e.freeName(net, p), net), nil
	}
	q, found := lo.Find(holders, func(q *page) bool { return len(e.uses(q.File)) == 1 })
	if !found {
		return nil, say.Errorf("%s is local to sheet %s, whose file is used several times: a global label there would join all its uses", net, holders[0].Name)
	}
	name := newName(global, e.freeName(net, e.pages...), net)
	is, at, _ := q.islandOf(net)
	if known := bestName(q.namesOf(net), net); known != nil {
		if _, cost := q.tagFor(is, name); cost >= untidy && q.tie(at, known, name) == nil {
			return name, nil
		}
	}
	return name, q.tag(is, name)
}

var (
	unfit = plain.Pattern(`[^\pL\pN+]+`)
	// wordy leaves a part and its pin's first name of U1-PC14/OSC32_IN-Pad2).
	wordy = plain.Pattern(`^([^-]+-[^/]+?)(/.*|-Pad\w+\))$`)
)

// freeName returns a label for a net that no other net has on some pages, or as a global name.
func (e *editor) freeName(net string, pages ...*page) string {
	base := design.Leaf(net)
	if design.IsMadeUp(net) {
		base = strings.ReplaceAll(net[strings.Index(net, "(")+1:], "{slash}", "/")
		base = strings.Trim(unfit().ReplaceAllString(wordy().ReplaceAllString(base, "$1"), "_"), "_")
	}
	for name, n := base, 2; ; name, n = fmt.Sprintf("%s_%d", base, n), n+1 {
		if !slices.ContainsFunc(e.pages, func(q *page) bool {
			return len(q.live(func(it *item) bool {
				return it.name == name && it.net != net && (it.isGlobal() || slices.Contains(pages, q))
			})) > 0
		}) {
			return name
		}
	}
}

// counterpart returns the net that another use of a sheet has where this one has net. It is for pages that have not been changed yet.
func (e *editor) counterpart(p, other *page, net string) string {
	if p == other || net == "" {
		return net
	}
	for i, it := range p.items {
		if it.net == net && it.name != "" {
			return other.items[i].net
		}
		for _, leg := range it.pins {
			if twin, found := lo.Find(other.items[i].pins, func(twin *pin) bool { return twin.at == leg.at }); found && leg.net == net {
				return twin.net
			}
		}
	}
	if !e.created[net] || slices.Contains(lo.Values(e.nets), net) {
		return net
	}
	e.created[other.Name+design.Leaf(net)] = true
	return other.Name + design.Leaf(net)
}

// twins returns the pages of every use of a page's file, itself among them.
func (e *editor) twins(p *page) []*page {
	return lo.Filter(e.pages, func(q *page, _ int) bool { return q.File == p.File })
}
