package rules

import (
	"slices"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
)

// enableOf returns how a pin turns its chip on, by its data or else its name. Level is empty if it is no enable, and defined
// if its sense is unknown. The resets and straps of other chips than power parts, and all that their data tells, are another rule's.
func enableOf(pin *circuit.Pin) partdata.Pin {
	p := pin.Part
	converts := p.Regulates() && !p.Is(partdata.MCU) || p.Is(partdata.LoadSwitch, partdata.Charger)
	sleeps := pin.Is("SHDN", "NSHDN", "SHUTDOWN", "SD")
	named := pin.Is("EN", "ENABLE", "ENN", "NEN", "CHIP_EN", "CHIP_PU", "CH_PD") || pin.Is("OE") && !pin.Low || converts && (sleeps || pin.Is("ENA", "CE", "ON", "INH", "RUN", "EN[12]"))
	if !named || !p.Active() || p.Is(partdata.Oscillator) || pin.Type == "output" || pin.Type == "open_collector" {
		return partdata.Pin{}
	}
	for _, known := range pin.Behaviour() {
		if known.Level != "" && converts {
			return known
		} else if known.Level != "" {
			return partdata.Pin{}
		}
	}
	barred := pin.Low || pin.Is("N*", "ENN")
	switch {
	case !converts && !p.Is(partdata.MCU) && (BringsCapacitors(p) || len(pin.Names) > 1), p.Is(partdata.Charger), pin.Is("EN[12]"), p.Is(partdata.LoadSwitch) && p.Mentions("ideal diode,lm66"):
		return partdata.Pin{}
	case sleeps && barred:
		return partdata.Pin{Level: "high"}
	case barred:
		return partdata.Pin{Level: "low"}
	case sleeps, pin.Is("ON", "INH") && !p.Is(partdata.LoadSwitch):
	case p.Regulates(), p.Is(partdata.MCU), p.Is(partdata.LevelShifter) && p.Pin("*DIR*") == nil:
		return partdata.Pin{Level: "high"}
	}
	// Many symbols leave out the bar.
	return partdata.Pin{Level: "defined"}
}

// holders is what acts on an enable pin, through any resistors.
type holders struct {
	// driven says that something can move it either way, and sinks are the parts that can only pull it down.
	driven          bool
	sinks, resistor []*circuit.Part
	nets, rails     []*circuit.Net
}

func (r *review) holdersOf(pin *circuit.Pin) (h holders) {
	if pin.Net.Power() {
		return holders{rails: nets(pin.Net)}
	}
	h.nets = nets(pin.Net)
	for i := 0; i < len(h.nets); i++ {
		h.driven = h.driven || unfitted(r, h.nets[i], partdata.Connector) != nil || h.nets[i].Supply
		for _, other := range h.nets[i].Pins {
			switch p, far := other.Part, other.Far(); {
			case other == pin, p.Is(partdata.Capacitor, partdata.TestPoint, partdata.TVS, partdata.Zener), enableOf(other).Level != "" && enableOf(other).Pull == "":
			case p.Is(partdata.Resistor) && far != nil:
				if h.resistor = append(h.resistor, p); far.Net.Power() {
					h.rails = append(h.rails, far.Net)
				} else if !slices.Contains(h.nets, far.Net) {
					h.nets = append(h.nets, far.Net)
				}
			case onlySinks(other):
				h.sinks = append(h.sinks, p)
			default:
				h.driven = true
			}
		}
	}
	return h
}

func onlySinks(pin *circuit.Pin) bool {
	p := pin.Part
	grounded := func(pins []*circuit.Pin) bool {
		return len(pins) > 0 && !slices.ContainsFunc(pins, func(o *circuit.Pin) bool { return o.Net != pin.Net && !o.Net.Ground && !o.Net.Open() })
	}
	return opensDrain(pin) || p.Is(partdata.Switch) && grounded(p.Pins) || p.Is(partdata.NFET, partdata.NPN) && pin.Is("D", "C") && grounded(p.Named("S", "E"))
}

// enables finds a chip whose enable pin floats, or holds it off for good.
func enables(r *review) {
	for _, p := range r.Parts {
		for _, pin := range p.Pins {
			if known := enableOf(pin); known.Level != "" && !r.diagnosed(p, "regulator-pins") {
				r.judgeEnable(pin, known)
			}
		}
	}
}

func (r *review) judgeEnable(pin *circuit.Pin, known partdata.Pin) {
	p, h := pin.Part, r.holdersOf(pin)
	if h.driven {
		return
	}
	f := fault{parts: slices.Concat(parts(p), h.resistor, h.sinks), nets: slices.Concat(nets(pin.Net), h.rails), source: known.Source, certain: known.From != ""}
	for _, n := range h.nets {
		f.parts = append(f.parts, unfitted(r, n, partdata.Resistor)...)
	}
	if f.fix = say.F("Pull %s up to the supply, or drive it.", pin.Label()); known.Level == "low" {
		f.fix = say.F("Pull %s down to ground, or drive it.", pin.Label())
	}
	up := slices.ContainsFunc(h.rails, func(n *circuit.Net) bool { return !n.Ground })
	down := slices.ContainsFunc(h.rails, func(n *circuit.Net) bool { return n.Ground })
	level, solved := pin.Net.Level()
	inverting := slices.ContainsFunc(returns(p), func(n *circuit.Net) bool { return !n.Ground })
	switch high, low := known.Level == "high", known.Level == "low"; {
	case inverting, low && h.sinks != nil:
		return
	case h.rails == nil:
		// With no data, a pin that is left open is taken to have a pull inside, which small linear regulators seldom have.
		open := len(pin.Net.Pins) == 1+len(partsOn(pin.Net, partdata.TestPoint)) && !r.sparePullUp(pin.Net)
		if known.Pull == "up" && !low || known.Pull == "down" && !high || known.From == "" && (open && (!p.Is(partdata.Linear) || !p.Mentions("sot,tsot,dfn,wson,sc 70")) || BringsCapacitors(p)) {
			return
		} else if f.says = say.F("Nothing drives or pulls the enable %s, so %s may never turn on.", pin.Label(), p.Ref); h.sinks != nil {
			f.says = say.F("%s can only pull the enable %s low, and nothing pulls it up, so %s may never turn on.", h.sinks[0].Ref, pin.Label(), p.Ref)
		}
	case high && !up && (known.Pull != "up" || !solved || level.Ohms < 200e3):
		f.says = say.F("The enable %s is held low, so %s never turns on.", pin.Label(), p.Ref)
	case low && !down:
		f.says = say.F("The enable %s is active when low, and is held high, so %s never turns on.", pin.Label(), p.Ref)
	case high && down && solved && level.Max > 0 && level.Max < max(known.High, 0.9):
		f.says, f.certain = say.F("The divider on the enable %s gives only %s, so %s does not turn on.", pin.Label(), design.Volts(level.Max), p.Ref), false
	case high && known.Pull != "up" && p.Is(partdata.Linear, partdata.Buck, partdata.LoadSwitch) && !slices.ContainsFunc(h.rails, func(n *circuit.Net) bool { return !n.Ground && !fedOnlyBy(n, p) }):
		f.says, f.fix = say.F("The enable %s is pulled up to the output of %s itself, so it never starts.", pin.Label(), p.Ref), say.F("Pull %s up to the input.", pin.Label())
	default:
		return
	}
	r.found(f)
}

// sparePullUp reports whether the only resistor that is drawn on a net is one to a rail, and is not fitted.
func (r *review) sparePullUp(n *circuit.Net) bool {
	spare := unfitted(r, n, partdata.Resistor)
	return len(spare) == 1 && slices.ContainsFunc(spare[0].Part.Pins, func(pin design.Pin) bool { return r.Net(pin.Net).Rail != nil })
}

func fedOnlyBy(n *circuit.Net, p *circuit.Part) bool {
	return len(n.Rail.Feeds) > 0 && !slices.ContainsFunc(p.Pins, func(in *circuit.Pin) bool { return in.Net == n && in.TakesPower() }) &&
		!slices.ContainsFunc(n.Rail.Feeds, func(feed circuit.Rail) bool {
			return !slices.Contains(feed.From, p) && !slices.Contains(feed.Through, p)
		})
}
