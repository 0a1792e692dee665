// Package pinrules compares the pins that a firmware assigns with a controller's nets. A rule is one function and one row.
package pinrules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/firmware"
	"fanout/app/internal/hardware/partdata"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// all has the rules. A statement gets one finding, from the first rule that faults it.
var all = []struct {
	name  string
	judge func(*review)
}{
	{"pin-missing", pinsExist},
	{"pins-crossed", linesAreNotCrossed},
	{"pins-crossed", namesAreNotCrossed},
	{"pins-crossed", rowsAreNotColumns},
	{"pin-wrong-net", labelsHaveOnePin},
	{"pin-used-twice", pinsHaveOneUse},
	{"pin-unconnected", pinsAreConnected},
	{"pin-wrong-net", linesAreOnTheirNets},
	{"pin-lacks-function", pinsHaveTheirFunctions},
	{"pin-lacks-function", pinsAreFreeToDrive},
	{"pin-fights-output", outputsDoNotFight},
	{"pin-wrong-net", namesAreOnTheirNets},
	{"pins-crossed", linesAreNotDisplaced},
}

// Names lists the rules.
func Names() (names []string) {
	for _, rule := range all {
		names = append(names, rule.name)
	}
	return lo.Uniq(names)
}

// Pair is a controller with the firmware that runs on it.
type Pair struct {
	MCU     *circuit.Part
	Target  firmware.Target
	Reading firmware.Reading
	// Given has the pins that the user has given to the firmware's own numbers.
	Given map[string]*circuit.Pin
}

// Result is what came of a Pair.
type Result struct {
	// Findings have as their ID what a waiver must go on matching.
	Findings []design.Finding
	Notes    []say.Text
	// Rows has each pin that the firmware assigns or the board wires, and Faults the indexes of the findings about each.
	Rows   []design.PinRow
	Faults [][]int
	// Compared counts the controller's pins that the firmware assigns.
	Compared int
}

// use is a statement of the firmware's, with the pin that it means.
type use struct {
	firmware.Assignment
	// pin is nil if the controller has no such port.
	pin  *circuit.Pin
	port string
	// phrases are its name and its function, and line the line of a bus that they stand for.
	phrases []phrase
	line    circuit.Line
	// ordinal says that the number in its name may be no more than its place in a list.
	ordinal bool
	faults  []int
}

// title is what the firmware calls it.
func (u *use) title() string { return cmp.Or(u.Name, u.Function, u.Pin) }

func (u *use) place() string { return fmt.Sprintf("%s:%d", u.File, u.Line) }

// review is the rules at work on a Pair.
type review struct {
	*circuit.Circuit
	Result
	mcu    *controller
	target firmware.Target
	// uses have a pin, and lost have none.
	uses, lost []*use
	wires      map[*circuit.Pin]*wire
	rule       string
}

// Check runs every rule.
func Check(c *circuit.Circuit, pair Pair) Result {
	r := &review{Circuit: c, mcu: newController(pair.MCU, pair.Target), target: pair.Target, wires: map[*circuit.Pin]*wire{}}
	for _, pin := range r.mcu.Pins {
		r.wires[pin] = wireAt(pin)
	}
	for _, a := range pair.Reading.Assignments {
		u := &use{Assignment: a, line: lineOf(a), phrases: phrasesOf(a), ordinal: strings.HasSuffix(a.Name, "]") || pair.Target.Style == "Zephyr" || pair.Target.Style == "QMK"}
		if u.pin, u.port = r.mcu.find(a); pair.Given[labelOf(a.Pin)] != nil {
			u.pin = pair.Given[labelOf(a.Pin)]
		}
		if u.pin != nil {
			r.uses = append(r.uses, u)
		} else {
			r.lost = append(r.lost, u)
		}
	}
	r.Compared = len(lo.UniqBy(r.uses, func(u *use) *circuit.Pin { return u.pin }))
	r.renumber()
	for _, rule := range all {
		r.rule = rule.name
		rule.judge(r)
	}
	r.note(say.F("Could not be resolved"), lo.Map(pair.Reading.Unresolved, func(u firmware.Unresolved, _ int) say.Text {
		return say.F("%s at %s:%d (%s)", u.Name, u.File, u.Line, u.Why)
	}))
	r.tabulate()
	return r.Result
}

// Given returns the key of Pair.Given for a pin as the firmware writes it, and the part's pin with a port, a label, a name or a number.
func Given(p *circuit.Part, written, meant string) (key string, pin *circuit.Pin) {
	meant = strings.ToUpper(meant)
	port, _ := circuit.PortOf(meant)
	return labelOf(strings.ToUpper(written)), cmp.Or(newController(p, firmware.Target{}).named(cmp.Or(port, meant)), p.Numbered(meant), p.Pin(meant))
}

// fault is what a rule found.
type fault struct {
	// certain makes it an error.
	certain bool
	// uses are the statements at fault. It is shown at the first.
	uses []*use
	// others are the pins that show it, beside those of the uses.
	others    []*circuit.Pin
	says, fix say.Text
	source    partdata.Source
}

func (r *review) found(f fault) {
	first, at := f.uses[0], r.mcu.At
	finding := design.Finding{Severity: design.Warning, Rule: r.rule, Message: f.says, Fix: f.fix, Source: f.source.Text(), Refs: []string{r.mcu.Ref}, File: first.File, Line: first.Line}
	if at != (design.Place{}) {
		finding.At = &at
	}
	if f.certain && !f.source.Unconfirmed && Suits(r.mcu.Part, r.target) {
		finding.Severity = design.Error
	}
	var pins []*circuit.Pin
	for _, u := range f.uses {
		finding.ID += u.title() + " " + u.port + " "
		pins = append(pins, u.pin)
	}
	for _, pin := range lo.Compact(append(pins, f.others...)) {
		if finding.Refs = append(finding.Refs, pin.Ref); !design.IsUnconnected(pin.Net.Name) {
			finding.Nets = append(finding.Nets, pin.Net.Name)
		}
		for _, other := range lo.Ternary(pin.Net.Power(), nil, pin.Net.Pins) {
			finding.ID += other.Ref + "." + other.Number + " "
		}
	}
	finding.Refs, finding.Nets = lo.Uniq(finding.Refs), lo.Uniq(finding.Nets)
	// The firmware may say the same again elsewhere.
	for _, u := range slices.Concat(r.uses, r.lost) {
		if slices.ContainsFunc(f.uses, func(v *use) bool {
			return v.port == u.port && (v.title() == u.title() || u.Name == "" && v.line == u.line)
		}) {
			u.faults = append(u.faults, len(r.Findings))
		}
	}
	r.Findings = append(r.Findings, finding)
}

// sound yields the uses that no rule has faulted yet.
func (r *review) sound(yield func(*use) bool) {
	for _, u := range r.uses {
		if u.faults == nil && !yield(u) {
			return
		}
	}
}

// note says what is true of some statements, if there are any.
func (r *review) note(what say.Text, items []say.Text) {
	if len(items) > 0 {
		r.Notes = append(r.Notes, say.F("%s: %s.", what, design.Some(lo.UniqBy(items, say.Text.String), 8)))
	}
}

func (u *use) mention() say.Text {
	if u.title() == u.Pin {
		return say.F("%s at %s", u.Pin, u.place())
	}
	return say.F("%s (%s) at %s", u.title(), u.Pin, u.place())
}

// label is a pin as both the firmware and the schematic know it: PA5 (U1.15).
func (u *use) label() string { return fmt.Sprintf("%s (%s.%s)", u.port, u.pin.Ref, u.pin.Number) }

// portOf is the firmware's likeliest word for a pin.
func (r *review) portOf(pin *circuit.Pin) string {
	if i := slices.IndexFunc(r.uses, func(u *use) bool { return u.pin == pin }); i >= 0 {
		return r.uses[i].port
	}
	keys := lo.Keys(lo.PickBy(r.mcu.pins, func(_ string, pins []*circuit.Pin) bool { return slices.Contains(pins, pin) }))
	slices.Sort(keys)
	return cmp.Or(pin.Port, lo.LastOrEmpty(keys))
}

func (r *review) tabulate() {
	add := func(row design.PinRow, uses []*use) {
		var faults []int
		row.Part, row.Names = r.mcu.Ref, []string{}
		for _, u := range uses {
			if row.Function, faults = cmp.Or(row.Function, u.Function), append(faults, u.faults...); u.Name != "" && !slices.Contains(row.Names, u.Name) {
				row.Names = append(row.Names, u.Name)
			}
			row.File, row.Line = uses[0].File, uses[0].Line
		}
		r.Rows, r.Faults = append(r.Rows, row), append(r.Faults, faults)
	}
	ports := lo.SliceToMap(r.mcu.Pins, func(pin *circuit.Pin) (*circuit.Pin, string) { return pin, r.portOf(pin) })
	for _, pin := range slices.SortedStableFunc(slices.Values(r.mcu.Pins), func(a, b *circuit.Pin) int { return text.Natural(ports[a], ports[b]) }) {
		uses := lo.Filter(r.uses, func(u *use, _ int) bool { return u.pin == pin })
		if wired := !design.IsUnconnected(pin.Net.Name); len(uses) > 0 || wired && ports[pin] != "" {
			add(design.PinRow{Pin: pin.Number, Port: ports[pin], Net: lo.Ternary(wired, pin.Net.Name, "")}, uses)
		}
	}
	for _, uses := range lo.PartitionBy(r.lost, func(u *use) string { return u.port }) {
		if slices.ContainsFunc(uses, func(u *use) bool { return u.faults != nil }) {
			add(design.PinRow{Port: uses[0].port}, uses)
		}
	}
}
