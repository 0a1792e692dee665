package rules

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
)

// stream is the way in which a current is followed: back to where it comes from, or on to where it goes.
type stream int

const (
	upstream stream = iota
	downstream
)

// turningOn is the way from a gate or a base to what turns its transistor on.
func turningOn(q circuit.Transistor) stream {
	if q.Is(partdata.NPN, partdata.NFET) {
		return upstream
	}
	return downstream
}

// terminus is where a path for direct current ends: at a rail or a ground, or else at the pin of an active part.
type terminus struct {
	net *circuit.Net
	pin *circuit.Pin
	// ohms and drop are those of the resistors and the diodes in via. ohms is negative if a value is unknown.
	ohms, drop float64
	via        []*circuit.Part
}

// termini follows direct current from a pin, through passives and through diodes that face its way. The path of least resistance comes first.
func termini(from *circuit.Pin, way stream) (ends []terminus) {
	seen := map[*circuit.Net]bool{}
	for queue := []terminus{{net: from.Net}}; len(queue) > 0 && len(seen) < 24; {
		slices.SortStableFunc(queue, func(a, b terminus) int { return int(a.ohms - b.ohms) })
		at := queue[0]
		if queue = queue[1:]; seen[at.net] {
			continue
		} else if seen[at.net] = true; at.net.Power() {
			ends = append(ends, at)
			continue
		}
		for _, pin := range at.net.Pins {
			p := pin.Part
			onward := func(to *circuit.Pin, ohms, drop float64) {
				queue = append(queue, terminus{net: to.Net, ohms: at.ohms + ohms, drop: at.drop + drop, via: append(slices.Clip(at.via), p)})
			}
			switch junctions := p.Junctions(); {
			case pin == from, p == from.Part && junctions != nil, p.Is(partdata.Capacitor, partdata.TestPoint, partdata.TVS, partdata.ESD):
			case p.Is(partdata.Resistor) && pin.Far() != nil:
				ohms, known := p.Amount()
				if !known {
					ohms = -1e12
				}
				onward(pin.Far(), ohms, 0)
			case p.Is(partdata.Bead, partdata.Fuse, partdata.Inductor, partdata.Jumper, partdata.Switch) && pin.Far() != nil:
				onward(pin.Far(), 0, 0)
			case slices.ContainsFunc(junctions, func(j circuit.Junction) bool { return j.Anode == pin || j.Cathode == pin }) && !p.Is(partdata.Zener):
				for _, j := range junctions {
					if way == upstream && j.Cathode == pin {
						onward(j.Anode, 0, forwardDrop(p))
					} else if way == downstream && j.Anode == pin {
						onward(j.Cathode, 0, forwardDrop(p))
					}
				}
			default:
				ends = append(ends, terminus{at.net, pin, at.ohms, at.drop, at.via})
			}
		}
	}
	return ends
}

// forwardDrop is the usual voltage across a diode that conducts.
func forwardDrop(p *circuit.Part) float64 {
	switch {
	case p.Is(partdata.Optocoupler), p.Is(partdata.LED) && p.Mentions("ir.,infrared"):
		return 1.2
	case p.Is(partdata.LED) && p.Mentions("blue,white,uv."):
		return 2.8
	case p.Is(partdata.LED):
		return 1.9
	}
	return 0.5
}

// onMCU reports whether the path ends at a microcontroller's pin.
func (t terminus) onMCU() bool { return t.pin != nil && isPort(t.pin) }

// isPort reports whether a pin is a signal pin of a microcontroller, or a general one of a module or an expander.
func isPort(pin *circuit.Pin) bool {
	general := pin.Part.Is(partdata.Chip) && len(pin.Part.Pins) >= 16 && (pin.Type == "bidirectional" || pin.Is("GP*", "IO*")) && !pin.Part.Mentions("driver,led.,monitor,switch,multiplex")
	return (pin.Part.Is(partdata.MCU) || general) && !strings.HasPrefix(pin.Type, "power") && !pin.Is("V*", "*VDD*", "*VCC*", "*3V3*", "*5V*", "RAW", "BAT*", "B+", "*GND*")
}

// involved lists the parts on the path, and the one at its end.
func (t terminus) involved() []*circuit.Part {
	if t.pin == nil {
		return t.via
	}
	return append(slices.Clip(t.via), t.pin.Part)
}

// label names the end for a message.
func (t terminus) label() string {
	if t.pin == nil {
		return t.net.Name
	}
	return t.pin.Label()
}

// switching returns the transistor whose drain or collector a pin is.
func switching(pin *circuit.Pin) (circuit.Transistor, bool) {
	if pin != nil {
		for _, t := range pin.Part.Transistors() {
			if t.Output == pin {
				return t, true
			}
		}
	}
	return circuit.Transistor{}, false
}

// onlySinks reports whether the path ends at a ground, or at a pin that can only pull towards one.
func (t terminus) onlySinks() bool {
	if t.pin == nil {
		return t.net.Ground
	} else if q, ok := switching(t.pin); ok {
		return q.Is(partdata.NPN, partdata.NFET) && q.Common.Net.Ground
	}
	return opensDrain(t.pin)
}

// belowGround reports whether a net is a negative rail, by its voltage, its name, or the pins that it supplies.
func belowGround(n *circuit.Net) bool {
	if volts, known := n.Volts(); known {
		return volts < 0
	}
	name := design.Leaf(n.Name)
	return strings.HasPrefix(name, "-") || n.Rail != nil && strings.HasSuffix(name, "-") || n.Mentions("vee,vneg,neg.,vgl,prevgl,vn.") ||
		slices.ContainsFunc(n.Pins, func(pin *circuit.Pin) bool { return pin.Is("V-", "VEE", "VS-", "VNEG", "VGL", "CPVSS") })
}

// aboveGround reports whether a net is a positive rail.
func aboveGround(n *circuit.Net) bool { return n.Rail != nil && !belowGround(n) }

// splitSupply reports whether the board has a negative rail, so that a signal may be below ground.
func (r *review) splitSupply() bool {
	return slices.ContainsFunc(r.Nets, func(n *circuit.Net) bool { return n.Rail != nil && belowGround(n) })
}

// inverted reports whether a net that should be the higher of two is a ground or a rail below the other, and whether that is certain.
func inverted(high, low *circuit.Net) (is, certain bool) {
	upper, upperKnown := high.Volts()
	lower, lowerKnown := low.Volts()
	if upperKnown && lowerKnown {
		return upper < lower-0.7, (high.Ground || high.Rail.Certain) && (low.Ground || low.Rail.Certain)
	}
	return high.Ground && aboveGround(low) || high.Rail != nil && belowGround(high) && (low.Ground || aboveGround(low)), false
}

// portVolts is the level that a port drives. Where that is unknown, it is the part's lowest usual supply, or else 3.3 V.
func portVolts(port *circuit.Pin) (volts float64) {
	if rail := port.Logic(); rail != nil && rail.Rail != nil && rail.Rail.Volts > 0 && rail.Rail.Volts < 5.6 {
		return rail.Rail.Volts
	}
	p := port.Part
	for _, pin := range p.Named("*VDD*", "*VCC*", "3V3", "+3V3") {
		if v, _ := pin.Net.Volts(); v > 1.7 && v < 5.6 && (volts < 2.5 || v > 2.5 && v < volts) {
			volts = v
		}
	}
	if volts == 0 && p.Mentions("uno.,nano v,mega2560,leonardo") {
		return 5
	} else if volts == 0 {
		return 3.3
	}
	return volts
}

// portOhms is about the resistance of a microcontroller's output.
const portOhms = 25

// feed is how surely something supplies a net.
type feed int

const (
	unfed feed = iota
	maybeFed
	// relayed is a sure supply behind a diode.
	relayed
	surelyFed
)

// supplyOf looks at a net and at what fuses, beads, switches and shunts join to it, without some parts.
// It returns how surely that is supplied, by which part, and a chip that draws from it.
func supplyOf(n *circuit.Net, without ...*circuit.Part) (fed feed, source, load *circuit.Part) {
	joined := []*circuit.Net{n}
	for i := 0; i < len(joined); i++ {
		for _, pin := range joined[i].Pins {
			p, by := pin.Part, unfed
			ohms, _ := p.Amount()
			switch {
			case slices.Contains(without, p), p.Is(partdata.Capacitor, partdata.TestPoint, partdata.TVS, partdata.ESD, partdata.LED, partdata.Zener), p.Is(partdata.Resistor) && ohms > 22:
			case p.Is(partdata.Jumper) && p.Bridged() == nil && len(without) > 0 && bypasses(pin, without[0]):
			case p.Is(partdata.Resistor, partdata.Bead, partdata.Fuse, partdata.Inductor, partdata.Jumper, partdata.Switch):
				for _, far := range p.Pins {
					if bridged := p.Bridged(); bridged != nil && (!slices.Contains(bridged, pin) || !slices.Contains(bridged, far)) {
						continue
					} else if (pin.Far() == nil || far == pin.Far()) && !far.Net.Ground && !slices.Contains(joined, far.Net) {
						joined = append(joined, far.Net)
					}
				}
			case p.Is(partdata.Diode):
				junctions := p.Junctions()
				into := slices.IndexFunc(junctions, func(j circuit.Junction) bool { return j.Cathode == pin && !j.Anode.Net.Ground })
				if junctions == nil || into >= 0 {
					by = maybeFed
				}
				if into >= 0 && len(without) == 1 {
					if behind, origin, _ := supplyOf(junctions[into].Anode.Net, without[0], p); behind == surelyFed {
						by, p = relayed, origin
					}
				}
			case p.Is(partdata.NFET, partdata.PFET, partdata.NPN, partdata.PNP):
				if !pin.Is("G", "B", "G[12]*", "B[12]*") {
					by = maybeFed
				}
			case p.Is(partdata.Connector) && pin.Is("VBUS*") && !p.Mentions("usb a.,host,type a."), p.Is(partdata.Connector) && p.Mentions("barrel,dc jack,jack dc,xt30,xt60"), p.Is(partdata.Cell):
				by = surelyFed
			case p.Is(partdata.Connector, partdata.Other, partdata.Choke, partdata.Coil), p.Is(partdata.MCU) && pin.Is("VBUS", "*5V*", "VSYS", "RAW", "*3V3*", "*3.3V*") && pin.Type != "power_out":
				by = maybeFed
			case pin.Type == "power_out", pin.Is("*OUT*", "VO", "SW*", "LX*", "PH", "SYS"), p.Is(partdata.Charger) && pin.Is("*BAT*"):
				by = surelyFed
			case pin.Is("*VDD*", "*VCC*", "VIN*", "PVIN", "IN", "VI", "VM", "VS", "V+", "VBAT"), pin.Type == "power_in" && pin.TakesPower() && !pin.Is("*BUS*", "*USB*"):
				load = p
			case pin.Type == "output", pin.Type == "bidirectional", len(pin.Names) == 0:
				by = maybeFed
			}
			if by > fed {
				fed, source = by, p
			}
		}
	}
	return fed, source, load
}

// bypasses reports whether a jumper, seen from one pin, lies across a part with two ends.
func bypasses(pin *circuit.Pin, p *circuit.Part) bool {
	return pin.Far() != nil && len(p.Pins) == 2 && slices.ContainsFunc(p.Pins, func(end *circuit.Pin) bool { return end.Net == pin.Net && end.Far().Net == pin.Far().Net })
}

// repeats gathers the faults of one sort, so that ten LEDs which are wrong alike give one finding.
type repeats struct {
	first []fault
	keys  []string
}

func (g *repeats) add(key string, f fault) {
	if i := slices.Index(g.keys, key); i >= 0 {
		g.first[i].parts, g.first[i].nets = slices.Concat(g.first[i].parts, f.parts), slices.Concat(g.first[i].nets, f.nets)
		return
	}
	g.first, g.keys = append(g.first, f), append(g.keys, key)
}

func (g *repeats) report(r *review) {
	for _, f := range g.first {
		var others []string
		for _, p := range f.parts {
			if p != nil && p != f.parts[0] && p.Kind == f.parts[0].Kind && !slices.Contains(others, p.Ref) {
				others = append(others, p.Ref)
			}
		}
		if others != nil {
			f.says = say.F("%s The same goes for %s.", f.says, design.Some(others, 12))
		}
		r.found(f)
	}
}
