package rules

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
)

// ledsFaceTheRightWay finds an LED whose anode can never be above its cathode.
func ledsFaceTheRightWay(r *review) {
	var reversed repeats
	split := r.splitSupply()
	for _, p := range r.Of(partdata.LED, partdata.Optocoupler) {
		for _, j := range p.Junctions() {
			above, below := onBoard(j.Anode, upstream), onBoard(j.Cathode, downstream)
			if len(above) == 0 || len(below) == 0 || j.Anode.Net == j.Cathode.Net {
				continue
			}
			sunk := !slices.ContainsFunc(above, func(t terminus) bool { return !t.onlySinks() }) &&
				!slices.ContainsFunc(below, func(t terminus) bool {
					return belowGround(t.net) || t.pin != nil && (split && !t.onMCU() || t.pin.Part.Is(partdata.Connector) && p.Is(partdata.Optocoupler))
				}) &&
				// An open-drain pin may have a pull-up that leads through something else.
				(above[0].pin == nil || slices.ContainsFunc(below, func(t terminus) bool { return !t.net.Ground }))
			if !sunk && !heldHigh(below, above) {
				continue
			}
			certain := false
			if len(above) == 1 && len(below) == 1 && above[0].pin == nil && below[0].pin == nil {
				_, certain = inverted(above[0].net, below[0].net)
			}
			reversed.add(fmt.Sprint(p.Kind, sunk), fault{
				certain: certain, parts: slices.Concat(parts(p), above[0].involved(), below[0].involved()), nets: nets(j.Anode.Net, j.Cathode.Net),
				says: say.F("The LED of %s has its anode towards %s and its cathode towards %s, so it never lights.", p.Ref, above[0].label(), below[0].label()),
				fix:  say.F("Turn %s round.", p.Ref),
			})
		}
	}
	reversed.report(r)
}

// heldHigh reports whether a cathode leads only to positive rails, and the anode to nothing that is higher.
func heldHigh(below, above []terminus) bool {
	for _, low := range below {
		if low.pin != nil || !aboveGround(low.net) {
			return false
		}
		floor, known := low.net.Volts()
		for _, high := range above {
			volts, highKnown := high.net.Volts()
			switch {
			case high.net == low.net, high.onlySinks():
			case high.pin == nil && (!known || !highKnown || volts > floor+1):
				return false
			case high.pin != nil && (high.pin.Part.Is(partdata.Connector, partdata.Other, partdata.PNP, partdata.PFET, partdata.OpAmp, partdata.Boost, partdata.Buck) || known && floor < 2.5):
				return false
			}
		}
	}
	return true
}

// drive is the voltage that an end of an LED's path is brought to, and the resistance that the driver adds.
func drive(t terminus, way stream) (volts, ohms float64, known bool) {
	q, switched := switching(t.pin)
	switch {
	case t.ohms < 0:
	case t.pin == nil:
		volts, known = t.net.Volts()
	case t.onMCU() && way == upstream:
		return portVolts(t.pin), portOhms, true
	case t.onMCU():
		return 0, portOhms, true
	case switched && q.Is(partdata.PNP, partdata.PFET) == (way == upstream):
		volts, known = q.Common.Net.Volts()
	case way == downstream && t.pin.Part.Is(partdata.Charger, partdata.Bridge, partdata.Comparator):
		return 0, portOhms, true
	case t.ohms < 1 && way == upstream && t.via == nil, !isLogic(t.pin):
	case way == upstream:
		return portVolts(t.pin), portOhms, !opensDrain(t.pin)
	default:
		return 0, portOhms, true
	}
	return volts, 0, known
}

// isLogic reports whether a pin is one that a chip may drive high or low, without limiting the current as an LED driver does.
func isLogic(pin *circuit.Pin) bool {
	p := pin.Part
	return p.Is(partdata.Chip, partdata.Bridge, partdata.Transceiver, partdata.LevelShifter) && !p.Regulates() && pin.Type != "input" && !strings.HasPrefix(pin.Type, "power") &&
		!pin.TakesPower() && !pin.TakesGround() && !pin.Is("*LED*", "RGB*", "CAN[HL]") && !p.Mentions("led.,driver,constant current,darlington")
}

// ends returns a part's LEDs. One whose polarity is unknown, or that works both ways, is given both ways round.
func ends(p *circuit.Part) []circuit.Junction {
	if junctions := p.Junctions(); junctions != nil {
		return junctions
	} else if len(p.Pins) == 2 || len(p.Pins) == 4 && p.Is(partdata.Optocoupler) {
		return []circuit.Junction{{Part: p, Anode: p.Pins[0], Cathode: p.Pins[1]}, {Part: p, Anode: p.Pins[1], Cathode: p.Pins[0]}}
	}
	return nil
}

const powerLEDs = "ir.,infrared,sfh,tsal,vsmy,cree,high power,1w.,3w.,2835,3535,5730,flash,uv.,backlight"

// sensedCurrents finds a driver whose sense resistor asks for far more than its small LEDs take. No driver holds less than 0.1 V there.
func (r *review) sensedCurrents() {
	for _, n := range r.Nets {
		i := slices.IndexFunc(n.Pins, func(pin *circuit.Pin) bool { return pin.Part.Active() && pin.Is("FB", "VFB", "CS", "ISENSE") })
		leds, resistors := partsOn(n, partdata.LED), n.Links(partdata.Resistor)
		if i < 0 || n.Power() || leds == nil || len(resistors) != 1 || !resistors[0].Far.Net.Ground || !leds[0].Mentions("0402,0603,0805,1206,d3,d5,3mm,5mm") {
			continue
		}
		driver, held := n.Pins[i].Part, 0.1
		if len(driver.Data.Outputs) > 0 {
			held = max(held, driver.Data.Outputs[0].Reference)
		}
		if ohms, known := resistors[0].Amount(); known && held/max(ohms, 0.001) > 0.12*float64(len(leds)) {
			r.found(fault{
				parts: append(parts(resistors[0].Part, driver), leds...), nets: nets(n),
				says: say.F("%s asks %s for at least %s / %s = %s, which is far too much for an LED as small as %s.", resistors[0].Ref, driver.Ref, design.Volts(held), design.Ohms(ohms), design.Amps(held/max(ohms, 0.001)), leds[0].Ref),
				fix:  say.F("Work %s out again from the LEDs' current and the reference of %s.", resistors[0].Ref, driver.Ref),
			})
		}
	}
}

// onBoard is the ends of the paths from a pin, without a connector whose net the board itself drives.
func onBoard(pin *circuit.Pin, way stream) []terminus {
	return slices.DeleteFunc(termini(pin, way), func(t terminus) bool {
		return t.pin != nil && t.pin.Part.Is(partdata.Connector) && slices.ContainsFunc(t.net.Pins, func(other *circuit.Pin) bool {
			q, switched := switching(other)
			return isPort(other) || switched && q.Common.Net.Power()
		})
	})
}

// drivers leaves out, too, a port that only shunts an LED which a resistor feeds.
func (r *review) drivers(pin *circuit.Pin, way stream) []terminus {
	ends := onBoard(pin, way)
	if len(ends) == 1 && ends[0].pin != nil {
		if mate := r.mate(ends[0].pin); mate != nil {
			near := ends[0]
			ends = termini(mate, way)
			for i := range ends {
				ends[i].ohms, ends[i].drop, ends[i].via = ends[i].ohms+near.ohms, ends[i].drop+near.drop, slices.Concat(near.via, ends[i].via)
			}
		}
	}
	fed := slices.ContainsFunc(ends, func(t terminus) bool {
		return t.pin == nil && t.net.Ground == (way == downstream) && t.ohms > 0 && t.ohms <= 10e3
	})
	return slices.DeleteFunc(ends, func(t terminus) bool { return fed && t.onMCU() && t.ohms < 100 })
}

// mate returns the pin that a connector's plugs into, where two boards are drawn as one: it has the same number, on a net of the same name in another sheet.
func (r *review) mate(pin *circuit.Pin) *circuit.Pin {
	for _, p := range r.Parts {
		if i := slices.Index(pin.Part.Pins, pin); p != pin.Part && p.Is(partdata.Connector) && pin.Part.Is(partdata.Connector) && len(p.Pins) == len(pin.Part.Pins) {
			if other := p.Pins[i]; other.Net != pin.Net && design.Leaf(other.Net.Name) == design.Leaf(pin.Net.Name) {
				return other
			}
		}
	}
	return nil
}

// driving picks, of the ends that are as near as the first, one whose level is known.
func driving(ends []terminus, way stream) terminus {
	for _, t := range ends {
		if _, _, known := drive(t, way); known && t.ohms == ends[0].ohms {
			return t
		}
	}
	return ends[0]
}

// ledCurrentsAreSane finds an LED, or an optocoupler's, that gets far too much current or far too little.
func ledCurrentsAreSane(r *review) {
	r.sensedCurrents()
	var wrong repeats
	for _, p := range r.Of(partdata.LED, partdata.Optocoupler) {
		for _, j := range ends(p) {
			above, below := r.drivers(j.Anode, upstream), r.drivers(j.Cathode, downstream)
			if len(above) == 0 || len(below) == 0 || above[0].onMCU() && below[0].onMCU() && above[0].ohms+below[0].ohms < 100 {
				continue
			}
			from, to := driving(above, upstream), driving(below, downstream)
			high, highOhms, highKnown := drive(from, upstream)
			low, lowOhms, lowKnown := drive(to, downstream)
			resistors, drop := from.ohms+to.ohms, forwardDrop(p)+from.drop+to.drop
			// A rail of unknown voltage is taken to be the lowest that it is built for, and no lower than a logic rail.
			guessed := !highKnown && from.pin == nil && aboveGround(from.net) && resistors >= 1
			if guessed {
				high, highKnown = max(3.3, expected(from.net, p).volts), true
			}
			// What is beyond a connector is taken to be a port, if the LED has a resistor and so is not driven by a current.
			offBoard := func(t terminus) bool {
				return t.pin != nil && t.pin.Part.Is(partdata.Connector) && resistors >= 1 && resistors <= 15 && p.Is(partdata.LED) && !p.Mentions(powerLEDs)
			}
			if lowKnown && to.pin == nil && offBoard(from) {
				high, highOhms, highKnown, guessed = 3.3, portOhms, true, true
			} else if highKnown && from.pin == nil && offBoard(to) {
				lowOhms, lowKnown, guessed = portOhms, true, true
			}
			// A chip that is given no resistor may limit the current itself.
			limited := resistors < 1 && slices.ContainsFunc([]terminus{from, to}, func(t terminus) bool { return t.pin != nil && !t.onMCU() && isLogic(t.pin) })
			if !highKnown || !lowKnown || high <= low || limited {
				continue
			}
			sharing := 0
			for _, link := range j.Anode.Net.Links(partdata.LED) {
				if link.Far.Net == j.Cathode.Net {
					sharing++
				}
			}
			ohms := resistors + highOhms + lowOhms
			amps := (high - low - drop) / math.Max(ohms, 1) / float64(max(sharing, 1))
			f := fault{parts: slices.Concat(parts(p), from.involved(), to.involved()), nets: nets(j.Anode.Net, j.Cathode.Net)}
			sum := say.F("(%s − %s) / %s = %s", design.Volts(high-low), design.Volts(drop), design.Ohms(ohms), design.Amps(amps*float64(max(sharing, 1))))
			f.fix = say.F("Give it about %s in series, for 5 mA.", design.Ohms(math.Max(math.Round((high-low-drop)/0.005/10)*10, 47)))
			most, least := 0.035, 30e-6
			if p.Is(partdata.Optocoupler) {
				most, least = 0.05, 0.3e-3
			}
			if p.Is(partdata.LED) && highOhms+lowOhms == 0 && p.Mentions(powerLEDs) {
				most = 1.5
			} else if highOhms+lowOhms > 0 && resistors < 33 && (from.onMCU() || to.onMCU() || resistors <= 15) {
				most = 0.02
			}
			switch {
			case (resistors < 5 || resistors <= 10 && amps <= most && highOhms+lowOhms > 0 && !guessed) && most < 1 && high-low > drop-0.2:
				f.says = say.F("The LED of %s is between %s and %s with only %s in series, so nothing limits its current from %s.", p.Ref, from.label(), to.label(), design.Ohms(resistors), design.Volts(high-low))
			case amps > most:
				f.says = say.F("The LED of %s draws about %s, and more than %s is too much for it or for its driver.", p.Ref, sum, design.Amps(most))
			case guessed:
				continue
			case high-low < drop-0.6 && len(p.Pins) == 2:
				f.says, f.fix = say.F("The LED of %s needs about %s and is given %s, so it stays dark.", p.Ref, design.Volts(drop), design.Volts(high-low)), say.F("Supply it from a higher rail.")
			case amps > 0 && amps < least && resistors > 4700 && len(above) == 1 && len(below) == 1:
				f.says = say.F("The LED of %s draws only %s, which is too little for it to work.", p.Ref, sum)
			default:
				continue
			}
			wrong.add(fmt.Sprint(p.Kind, resistors, high-low), f)
		}
	}
	wrong.report(r)
}

// ledChainsAreDriven finds a smart LED whose data input has no driver, or whose output meets another.
func ledChainsAreDriven(r *review) {
	for _, p := range r.Of(partdata.SmartLED) {
		for _, line := range [][2][]string{{{"DIN", "DI", "SDI"}, {"DOUT", "DO", "SDO"}}, {{"CIN", "CI", "CKI"}, {"COUT", "CO", "CKO"}}} {
			in, out := p.Pin(line[0]...), p.Pin(line[1]...)
			if in == nil || out == nil {
				continue
			}
			var inputs, outputs []*circuit.Part
			driven := false
			for _, t := range termini(in, upstream) {
				if t.pin != nil && t.pin.Part.Is(partdata.SmartLED) && t.pin.Is(line[0]...) {
					inputs = append(inputs, t.pin.Part)
				} else if t.pin != nil && t.pin != out {
					driven = true
				}
			}
			for _, pin := range out.Net.Pins {
				// One with the same input is a second place for it, as on a board that is built either way up.
				if twin := pin.Part.Pin(line[0]...); pin.Part.Is(partdata.SmartLED) && pin.Is(line[1]...) && (twin == nil || twin.Net != in.Net) {
					outputs = append(outputs, pin.Part)
				}
			}
			first := func(others []*circuit.Part) bool { return others == nil || p.Ref < others[0].Ref }
			if outputs != nil && first(outputs) {
				r.found(fault{
					certain: true, parts: append(parts(p), outputs...), nets: nets(out.Net),
					says: say.F("%s is joined to the output of %s, so the two drive against each other.", out.Label(), outputs[0].Ref),
					fix:  say.F("Lead each LED's output to the next one's input."),
				})
			} else if !driven && first(inputs) && outputs == nil {
				r.found(fault{
					parts: append(parts(p), inputs...), nets: nets(in.Net),
					says: say.F("Nothing drives %s, so the chain is dark from there on.", in.Label()),
					fix:  say.F("Lead each LED's output to the next one's input."),
				})
			}
		}
	}
}
