package kicad

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// powerTree is what the pin types and names suggest about how power flows.
type powerTree struct {
	*circuit
	rails                   map[string]bool
	supply, input, output   *regexp.Regexp
	lowResistance, sidePins *regexp.Regexp
}

func isGround(name string) bool {
	name = strings.ToUpper(leaf(name))
	return !strings.Contains(name, "(") && (strings.Contains(name, "GND") || strings.HasPrefix(name, "VSS") || slices.Contains([]string{"0V", "0", "EARTH", "GROUND"}, name))
}

// family is a designator's letters: FB for FB3.
func family(ref string) string {
	return strings.ToUpper(ref[:strings.IndexAny(ref+"0", digits+"?_")])
}

func isOneOf(ref, families string) bool {
	return slices.Contains(strings.Fields(families), family(ref))
}

func newPowerTree(k *circuit) *powerTree {
	p := &powerTree{
		circuit: k, rails: map[string]bool{},
		supply:        regexp.MustCompile(`(?i)^([+-]?\d+(\.\d+)?V\d*[AD]?|[+-]?[ADP]?V(CC|DD|EE|BUS|BAT|SYS|IN|OUT|USB|CORE|MOT)[A-Z]{0,2}\d*|\+BATT?)(_(IN|OUT|RAW|SW|USB|MCU|\d+V\d*))?$`),
		input:         regexp.MustCompile(`(?i)^(P?V_?IN?|IN)\d?$`),
		output:        regexp.MustCompile(`(?i)^(V_?O(UT)?|OUT|SW|LX|PH)\d?$`),
		lowResistance: regexp.MustCompile(`(?i)^(0([.,R]\d*)?\s*[RΩE]?|R\d+|\d+(\.\d+)?\s*(?-i:m)[RΩ]?)(\s*ohms?)?([\s/_].*)?$`),
		sidePins:      regexp.MustCompile(`^(G|B|GATE)\d?$`),
	}
	var queue []string
	add := func(name string) {
		if !p.rails[name] && !isGround(name) && !isUnconnected(name) {
			p.rails[name], queue = true, append(queue, name)
		}
	}
	for name, ties := range k.nets {
		if k.supplies[leaf(name)] || p.supply.MatchString(leaf(name)) || slices.ContainsFunc(ties, func(t tie) bool {
			return strings.HasPrefix(t.kind(), "power_") && !isGround(t.Name) || p.drives(t)
		}) {
			add(name)
		}
	}
	// A net beyond a fuse, bead, inductor or shunt carries power too, though it often has no name.
	for ; len(queue) > 0; queue = queue[1:] {
		for _, t := range k.nets[queue[0]] {
			if far := k.farSide(t); far != "" && (isOneOf(t.Ref, "F FB L FL NT") || family(t.Ref) == "R" && p.lowResistance.MatchString(k.parts[t.Ref].Value) && p.decoupled(far)) {
				add(far)
			}
		}
	}
	return p
}

func (p *powerTree) decoupled(name string) bool {
	return slices.ContainsFunc(p.nets[name], func(t tie) bool { return family(t.Ref) == "C" && isGround(p.farSide(t)) })
}

// drives reports a power output. Many regulators' symbols say so only by their pins' names.
func (p *powerTree) drives(t tie) bool {
	if t.kind() == "power_out" {
		return !isGround(t.Name)
	}
	return p.output.MatchString(t.Name) && slices.ContainsFunc(p.pins[t.Ref], func(other tie) bool {
		return p.input.MatchString(other.Name) && (other.kind() == "power_in" || strings.HasPrefix(strings.ToUpper(other.Name), "V"))
	})
}

// netsOf returns the nets, other than except, on those pins of a part that keep accepts.
func (p *powerTree) netsOf(ref, except string, keep func(tie) bool) []string {
	var nets []string
	for _, t := range p.pins[ref] {
		if t.net != except && !isGround(t.net) && !isUnconnected(t.net) && !slices.Contains(nets, t.net) && keep(t) {
			nets = append(nets, t.net)
		}
	}
	return nets
}

func (p *powerTree) draws(t tie) bool {
	return !p.drives(t) && (t.kind() == "power_in" || p.input.MatchString(t.Name) || p.supply.MatchString(t.Name))
}

// role says what a part does on a rail, given its pins there.
func (p *powerTree) role(rail string, ties []tie) (role, text string) {
	ref, far := ties[0].Ref, p.farSide(ties[0])
	var pins []string
	for _, t := range ties {
		pins = append(pins, t.String())
	}
	text = p.label(ref) + " pin " + some(pins, 6)
	switch {
	case family(ref) == "C" && far != "" && isGround(far):
		return "decoupling", p.label(ref)
	case isOneOf(ref, "J P CN CON USB BT BAT"):
		return "connectors and batteries (source or load)", text
	case slices.ContainsFunc(ties, p.drives):
		if from := p.netsOf(ref, rail, p.draws); len(from) > 0 {
			text += ", fed from " + strings.Join(from, " and ")
		}
		return "sources", text
	case far != "" && far != rail && p.rails[far] && family(ref) != "C":
		return "in series", text + " → " + far
	case far != "":
		return "other", text + " → " + far
	case slices.ContainsFunc(ties, p.draws):
		if to := p.netsOf(ref, rail, p.drives); len(to) > 0 {
			return "regulators fed", text + " → " + strings.Join(to, " and ")
		}
		return "loads", text
	}
	carries := func(t tie) bool { return p.rails[t.net] && !p.sidePins.MatchString(t.Name) }
	if to := p.netsOf(ref, rail, carries); len(to) > 0 && isOneOf(ref, "Q D SW S JP FL L") && slices.ContainsFunc(ties, carries) {
		return "in series", text + " → " + strings.Join(to, " and ")
	}
	return "other", text
}

func (p *powerTree) describe() []string {
	lines := []string{"Power tree, inferred from pin types and names: confirm what matters by net or part, and in the datasheets."}
	if len(p.rails) == 0 {
		lines = append(lines, "No rails were recognised.")
	}
	for _, rail := range slices.SortedFunc(maps.Keys(p.rails), natural) {
		roles := map[string][]string{}
		for ties := p.nets[rail]; len(ties) > 0; {
			n := 1
			for n < len(ties) && ties[n].Ref == ties[0].Ref {
				n++
			}
			role, text := p.role(rail, ties[:n])
			roles[role], ties = append(roles[role], text), ties[n:]
		}
		lines = append(lines, rail)
		for _, role := range []string{"sources", "connectors and batteries (source or load)", "in series", "regulators fed", "loads", "decoupling", "other"} {
			if texts := roles[role]; len(texts) > 0 {
				lines = append(lines, fmt.Sprintf("  %s: %s", role, strings.Join(texts, "; ")))
			} else if role == "decoupling" {
				lines = append(lines, "  decoupling: no capacitor to ground")
			} else if role == "sources" && len(roles["in series"])+len(roles["connectors and batteries (source or load)"]) == 0 {
				lines = append(lines, "  sources: none recognised")
			}
		}
	}

	var grounds, others, loose []string
	for _, name := range p.netNames() {
		switch ties := p.nets[name]; {
		case isUnconnected(name):
			if t := ties[0]; t.kind() == "power_in" {
				loose = append(loose, p.mention(t))
			}
		case isGround(name):
			grounds = append(grounds, fmt.Sprintf("%s (%s)", name, count(len(ties), "pin")))
		case !p.rails[name]:
			others = append(others, name)
		}
	}
	if len(loose) > 0 {
		lines = append(lines, "Power inputs that are not connected: "+some(loose, 40))
	}
	return append(lines, "Grounds: "+cmp.Or(some(grounds, 20), "none recognised"), "Other nets: "+cmp.Or(some(others, 400), "none"))
}
