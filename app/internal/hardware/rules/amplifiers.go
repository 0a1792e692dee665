package rules

import (
	"math"
	"slices"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
)

// feedbackIsNegative finds an op-amp whose output leads back only to its non-inverting input.
func feedbackIsNegative(r *review) {
	for _, p := range r.Of(partdata.OpAmp) {
		for _, a := range p.Amplifiers() {
			if a.Output.Net.Power() && a.Output.Net != a.Plus.Net || a.Plus.Net.Ground || leadsBack(a.Output.Net, a.Minus.Net, a.Plus.Net) {
				continue
			}
			if through, positive := positiveFeedback(a); positive {
				r.found(fault{
					certain: through == nil, parts: append(parts(p), through...), nets: nets(a.Output.Net, a.Plus.Net, a.Minus.Net),
					says: say.F("The output %s is fed back to %s and not to %s, so the op-amp latches at a rail.", a.Output.Label(), a.Plus.Label(), a.Minus.Label()),
					fix:  say.F("Exchange the nets of %s and %s.", a.Plus.Label(), a.Minus.Label()),
				})
			}
		}
	}
}

// leadsBack reports whether a few small parts lead from one net to another, around a third and around the supplies.
func leadsBack(from, to, around *circuit.Net) bool {
	reached := []*circuit.Net{from}
	for i := 0; i < len(reached) && i < 40; i++ {
		if reached[i] == to {
			return true
		} else if reached[i] == around {
			continue
		}
		for _, pin := range reached[i].Pins {
			next := pin.Part.Pins
			if far := pin.Far(); far != nil {
				next = []*circuit.Pin{far}
			} else if len(next) > 3 && !pin.Part.Is(partdata.Switch, partdata.Other) {
				continue
			}
			for _, far := range next {
				if !far.Net.Power() && !slices.Contains(reached, far.Net) {
					reached = append(reached, far.Net)
				}
			}
		}
	}
	return false
}

// positiveFeedback returns the parts that lead from the output to the non-inverting input, unless they look like a comparator's hysteresis.
func positiveFeedback(a circuit.Amplifier) (through []*circuit.Part, positive bool) {
	if a.Output.Net == a.Plus.Net {
		return nil, true
	}
	for _, pin := range a.Output.Net.Signal().Pins() {
		for _, q := range pin.Part.Transistors() {
			if q.Control == pin && !q.Common.Net.Power() && slices.Contains(q.Common.Net.Signal(), a.Plus.Net) {
				return parts(q.Part), true
			}
		}
	}
	feedback, input, filtered := 0.0, math.Inf(1), false
	for _, link := range a.Plus.Net.Links(partdata.Resistor, partdata.Capacitor) {
		ohms, _ := link.Amount()
		if link.Far.Net == a.Output.Net {
			through = append(through, link.Part)
			if filtered = filtered || link.Is(partdata.Capacitor); link.Is(partdata.Resistor) {
				feedback = ohms
			}
		} else if link.Is(partdata.Resistor) {
			input = math.Min(input, ohms)
		}
	}
	measured := slices.ContainsFunc(a.Output.Net.Signal(), func(n *circuit.Net) bool { return n.Mentions("adc,sense,isens,current,audio,amp") })
	// A difference amplifier has the feedback resistor's twin on its other input.
	twinned := slices.ContainsFunc(a.Minus.Net.Links(partdata.Resistor), func(l circuit.Link) bool {
		ohms, _ := l.Amount()
		return ohms == feedback
	})
	return through, through != nil && !a.Plus.Net.Power() && !drivesIntegrator(a) && (filtered || measured || twinned || feedback < 20*input)
}

// drivesIntegrator reports whether the op-amp is the Schmitt trigger of a triangle oscillator.
func drivesIntegrator(a circuit.Amplifier) bool {
	for _, link := range a.Plus.Net.Links(partdata.Resistor) {
		for _, pin := range link.Far.Net.Pins {
			for _, other := range pin.Part.Amplifiers() {
				back := func(l circuit.Link) bool { return l.Far.Net == pin.Net }
				if other != a && other.Output == pin && slices.ContainsFunc(other.Minus.Net.Links(partdata.Capacitor), back) && !slices.ContainsFunc(other.Minus.Net.Links(partdata.Resistor), back) {
					return true
				}
			}
		}
	}
	return false
}

// comparatorsArePulledUp finds an open-drain comparator whose output nothing can raise.
func comparatorsArePulledUp(r *review) {
	for _, p := range r.Of(partdata.Comparator) {
		for _, a := range p.Amplifiers() {
			open := opensDrain(a.Output) || slices.ContainsFunc(p.Data.Pins, func(b partdata.Pin) bool { return b.Drive == "open-drain" })
			if !open || a.Output.Net.Open() {
				continue
			}
			ends := termini(a.Output, upstream)
			if !slices.ContainsFunc(ends, func(t terminus) bool {
				return t.pin == nil && !t.net.Ground && t.ohms < 220e3 || t.pin != nil && (t.pin.Part.Is(partdata.Connector, partdata.Coil, partdata.PNP, partdata.Other) || t.pin.Type == "output" && t.pin.Part != p)
			}) {
				f := fault{
					parts: parts(p), nets: nets(a.Output.Net),
					says: say.F("%s can only pull low, and no resistor pulls %s up.", a.Output.Label(), a.Output.Net.Name),
					fix:  say.F("Add a pull-up of about 10 kΩ, unless the input that reads it has its own."),
				}
				for _, t := range ends {
					f.parts = append(f.parts, t.involved()...)
				}
				r.found(f)
			}
		}
	}
}
