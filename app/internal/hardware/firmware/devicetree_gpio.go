package firmware

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// dtReader finds the pins in a devicetree.
type dtReader struct {
	Reading
	tree *devicetree
	chip string
	// whole says that the tree has its board's file, and not just overlays of a board that is not at hand.
	whole bool
	// states are the nodes that some peripheral names as a state of its pins.
	states map[*dtNode]bool
	// leds are the places in Assignments of plain LEDs.
	leds []int
}

func readDevicetree(tree *devicetree, chip string, whole bool) Reading {
	r := &dtReader{tree: tree, chip: strings.ToLower(chip), whole: whole, states: map[*dtNode]bool{}}
	r.visit(tree.root, true)
	if !whole {
		r.redefinedStates()
	}
	// Boards offer an LED both plainly and by PWM, and the application takes one.
	for _, i := range r.leds {
		led := &r.Assignments[i]
		led.Used = led.Used && !slices.ContainsFunc(r.Assignments, func(a Assignment) bool {
			return a.Pin == led.Pin && (a.Function == "PWM" || strings.HasPrefix(a.Function, "TIM"))
		})
	}
	for _, t := range tree.unread {
		r.unknown(t.Source, t.text, t.text)
	}
	return r.Reading
}

func (r *dtReader) unknown(at Source, name, what string) {
	r.Unresolved = append(r.Unresolved, Unresolved{at, name, say.F("%s is not defined in the project's files", what)})
}

func (r *dtReader) visit(n *dtNode, used bool) {
	switch status := n.prop("status"); {
	case status == nil:
		// An SoC's peripherals start disabled, and an application's overlay may yet enable one.
		used = used && (!r.whole || !n.outside || n.prop("pinctrl-0") == nil)
	case status.unsure:
		used = false
	case !slices.Contains(status.strings, "okay") && !slices.Contains(status.strings, "ok"):
		n.each(r.noteStates)
		return
	}
	r.noteStates(n)
	for _, prop := range n.props {
		if prop.name == "gpios" || strings.HasSuffix(prop.name, "-gpios") {
			r.gpios(n, prop, used && !prop.unsure)
		} else {
			r.routed(n, prop, used && !prop.unsure)
		}
	}
	for _, child := range n.children {
		r.visit(child, used)
	}
}

func dtNumber(tokens []token) (int, bool) {
	v := evaluate(tokens, func(string, [][]token) number { return number{} })
	return int(v.n), v.known && v.n >= 0
}

// specifiers cuts cells into references, each with the cells that follow it.
func specifiers(cells []dtCell) (list [][]dtCell) {
	for _, cell := range cells {
		if cell.ref != "" {
			list = append(list, []dtCell{cell})
		} else if len(list) > 0 {
			list[len(list)-1] = append(list[len(list)-1], cell)
		}
	}
	return list
}

var (
	dtOutputs = plain.Pattern(`^(cs|dc|cmd-data|reset|enable|standby|supply|power|control|de|re|step|dir)$`)
	dtInputs  = plain.Pattern(`^(int\d?|irq|drdy|alert|busy|cd|input)$`)
)

func (r *dtReader) gpios(n *dtNode, prop *dtProperty, used bool) {
	list := specifiers(prop.cells)
	if n.prop("gpio-hog") != nil && n.parent != nil { // whose controller is its parent
		for pair := range slices.Chunk(prop.cells, 2) {
			list = append(list, append([]dtCell{{Source: pair[0].Source, ref: n.parent.label()}}, pair...))
		}
	}
	role := strings.TrimSuffix(strings.TrimSuffix(prop.name, "gpios"), "-")
	for i, cells := range list {
		a := Assignment{Source: cells[0].Source, Name: gpioName(n, role, i, len(list)), Used: used}
		switch flags := fmt.Sprint(cells[1:]); {
		case strings.Contains(flags, "GPIO_OPEN_DRAIN"):
			a.Drive = OpenDrain
		case n.parent.is("gpio-leds"), dtOutputs().MatchString(role), n.prop("output-high") != nil, n.prop("output-low") != nil:
			a.Drive = Output
		// Without a key's code, gpio-keys is often just a way to name a pin.
		case n.parent.is("gpio-keys") && n.prop("zephyr,code") != nil, dtInputs().MatchString(role), n.prop("input") != nil:
			a.Drive = Input
		}
		if r.gpio(&a, cells, 0) {
			if n.parent.is("gpio-leds") {
				r.leds = append(r.leds, len(r.Assignments))
			}
			r.Assignments = append(r.Assignments, a)
		}
	}
}

// gpioName is such as led0, bme280_int, or a keyboard's row2.
func gpioName(n *dtNode, role string, i, count int) string {
	owner := n.label()
	if role == "cs" { // a bus lists its devices' chip selects in the order of their addresses
		for _, device := range n.children {
			if reg := device.cells("reg"); len(reg) == 1 {
				if at, ok := dtNumber(reg[0].tokens); ok && at == i {
					owner, count = device.label(), 1
				}
			}
		}
	}
	if owner == "zephyr,user" || role == "row" || role == "col" {
		owner = ""
	}
	name := cmp.Or(strings.Trim(owner+"_"+role, "_"), "gpios")
	if count > 1 {
		name += strconv.Itoa(i)
	}
	return strings.ReplaceAll(name, "-", "_")
}

var dtController = plain.Pattern(`^(?:(?:gpio|port|pio)([a-z])|gpio(\d{1,2})(_lo|_hi)?)$`)

// gpio fills in the pin that a specifier names, and reports whether it is one of the controller's.
func (r *dtReader) gpio(a *Assignment, cells []dtCell, depth int) bool {
	if len(cells) < 2 {
		r.Unresolved = append(r.Unresolved, Unresolved{a.Source, a.Name, say.F("%s is followed by no pin", cells[0].String())})
		return false
	}
	label, node := cells[0].ref, r.tree.labels[cells[0].ref]
	if node != nil && node.prop("gpio-map") != nil && depth < 8 {
		return r.mapped(a, node, cells[1], depth)
	} else if node != nil && !node.outside && (node.parent == nil || node.parent.name != "soc") {
		return false // an expander's or a shift register's
	}
	pin, ok := dtNumber(cells[1].tokens)
	if !ok {
		r.unknown(a.Source, a.Name, cells[1].String())
		return false
	}
	if m := dtController().FindStringSubmatch(label); m == nil {
		a.Pin = connectorPin(label, pin)
		a.Arduino = true
	} else if m[1] != "" {
		a.Pin = fmt.Sprintf("P%s%d", strings.ToUpper(m[1]), pin)
	} else {
		port, _ := strconv.Atoi(m[2])
		if m[3] == "_hi" {
			port++
		}
		a.Pin = r.port(port, pin)
	}
	if a.Pin == "" {
		r.Unresolved = append(r.Unresolved, Unresolved{a.Source, a.Name, say.F("the project's files do not tell which pin %s is", fmt.Sprintf("&%s %d", label, pin))})
	}
	return a.Pin != ""
}

// mapped follows a connector's gpio-map, whose rows are a pin, its flags, and a specifier.
func (r *dtReader) mapped(a *Assignment, connector *dtNode, pin dtCell, depth int) bool {
	want, known := dtNumber(pin.tokens)
	rows := connector.cells("gpio-map")
	for i := 2; i+1 < len(rows); i++ {
		if have, ok := dtNumber(rows[i-2].tokens); rows[i].ref != "" && (ok && known && have == want || rows[i-2].String() == pin.String()) {
			return r.gpio(a, rows[i:i+2], depth+1)
		}
	}
	r.Unresolved = append(r.Unresolved, Unresolved{a.Source, a.Name, say.F("the connector %s has no pin %s", connector.label(), pin.String())})
	return false
}

// port names a pin of a numbered port as the chip's maker does. It is empty for a chip that is not known.
func (r *dtReader) port(port, pin int) string {
	switch {
	case strings.HasPrefix(r.chip, "nrf"):
		return fmt.Sprintf("P%d.%02d", port, pin)
	case strings.HasPrefix(r.chip, "rp2"), strings.HasPrefix(r.chip, "esp32"):
		return fmt.Sprint("GPIO", 32*port+pin)
	}
	return ""
}

// connectorPin is the Arduino name of a standard connector's pin, which is the same whatever board provides it.
func connectorPin(label string, pin int) string {
	switch {
	case label == "pro_micro" && pin >= 18 && pin <= 21:
		return fmt.Sprint("A", pin-18)
	case label == "pro_micro_a", label == "arduino_header" && pin < 6:
		return fmt.Sprint("A", pin)
	case label == "arduino_header":
		return fmt.Sprint("D", pin-6)
	case label == "pro_micro", label == "pro_micro_d", label == "xiao_d":
		return fmt.Sprint("D", pin)
	}
	return ""
}
