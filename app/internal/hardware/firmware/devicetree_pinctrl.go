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

var (
	// stm32State matches the labels of ST's states, such as usart1_tx_pa9 or spi1_sck_master_remap1_pb3.
	stm32State   = plain.Pattern(`^(\w+)_(p[a-z]\d{1,2}(?:_c)?)$`)
	stm32Wording = plain.Pattern(`_(remap\d?|master|slave|pwm(_in|_out)?)`)
	// pinmuxMacro matches Raspberry Pi's UART0_TX_P0, Espressif's UART0_TX_GPIO21 and WCH's USART1_TX_PD5_0.
	pinmuxMacro = plain.Pattern(`^(\w+)_(?:(?:P|GPIO)(\d+)|(P[A-F]\d+)_\d)$`)
	// samMacro matches Microchip's PA10C_SERCOM0_PAD2.
	samMacro = plain.Pattern(`^(P[A-F]\d+)[A-Z]_(\w+)$`)
	// pinProperty matches what Nordic's and Espressif's peripherals had before there was pinctrl.
	pinProperty = plain.Pattern(`^(sda|scl|tx|rx|rts|cts|sck|sclk|mosi|miso|csn|ch\d)-pin$`)
	dtSignal    = plain.Pattern(`^(I2C|I2S|[A-Z]+)(\d*)(?:_(\w+))?$`)
)

// routed reads a property that may route a peripheral to pins.
func (r *dtReader) routed(n *dtNode, prop *dtProperty, used bool) {
	if len(prop.cells) == 0 {
		return
	}
	first := prop.cells[0]
	switch old := pinProperty().FindStringSubmatch(prop.name); {
	// A peripheral's other states, such as sleep, have the same pins.
	case prop.name == fmt.Sprint("pinctrl-", max(0, slices.Index(n.strings("pinctrl-names"), "default"))):
		for _, cell := range prop.cells {
			r.state(n.label(), cell, used)
		}
	case old != nil && n.outside:
		a := Assignment{Source: first.Source, Function: signalName(n.label() + "_" + old[1]), Used: used}
		if pin, ok := dtNumber(first.tokens); !ok {
			r.unknown(a.Source, prop.name, first.String())
		} else if pin < 0xff { // which, like all ones, is no pin
			a.Pin = r.port(pin/32, pin%32)
			r.add(a, first)
		}
	case prop.name == "zephyr,input-positive" || prop.name == "zephyr,input-negative":
		if _, input, ok := strings.Cut(first.String(), "ADC_AIN"); ok && strings.HasPrefix(first.String(), "NRF_") {
			channel, _ := strconv.Atoi(input)
			r.add(Assignment{Source: first.Source, Pin: r.analog(channel), Function: "ADC", Used: used}, first)
		}
	// ZMK's driver, and Espressif's, take a channel for the input of that number.
	case prop.name == "io-channels" && n.is("zmk,battery-voltage-divider") && len(prop.cells) == 2,
		prop.name == "reg" && strings.HasPrefix(r.chip, "esp32") && n.parent != nil && n.parent.outside && strings.HasPrefix(n.parent.label(), "adc"):
		cell := prop.cells[len(prop.cells)-1]
		a := Assignment{Source: cell.Source, Function: "ADC", Used: used}
		if channel, ok := dtNumber(cell.tokens); ok && (n.parent == nil || n.parent.label() != "adc1") {
			a.Pin = r.analog(channel)
		}
		r.add(a, cell)
	}
}

// add notes an assignment, or that its pin could not be told.
func (r *dtReader) add(a Assignment, cell dtCell) {
	if a.Pin == "" {
		r.Unresolved = append(r.Unresolved, Unresolved{a.Source, cmp.Or(a.Function, cell.String()), say.F("the project's files do not tell which pin %s is", cell.String())})
	} else {
		r.Assignments = append(r.Assignments, a)
	}
}

// analog is the pin of a channel of the first converter.
func (r *dtReader) analog(channel int) string {
	family := r.chip
	if strings.HasPrefix(family, "nrf") && family != "nrf54l15" {
		family = family[:min(5, len(family))]
	}
	if pins := analogInputs[family+"/1"]; channel >= 0 && channel < len(pins) {
		return r.port(pins[channel]/32, pins[channel]%32)
	}
	return ""
}

func (r *dtReader) noteStates(n *dtNode) {
	for _, prop := range n.props {
		for _, cell := range prop.cells {
			if strings.HasPrefix(prop.name, "pinctrl-") {
				r.states[r.tree.labels[cell.ref]] = true
			}
		}
	}
}

// redefinedStates reads the states that an overlay gives for a peripheral of its board's, which may or may not be enabled.
func (r *dtReader) redefinedStates() {
	r.tree.root.each(func(n *dtNode) {
		if owner, ok := strings.CutSuffix(n.label(), "_default"); ok && !r.states[n] {
			r.groups(owner, n, false)
		}
	})
}

// state reads what a peripheral's pinctrl-0 refers to.
func (r *dtReader) state(owner string, cell dtCell, used bool) {
	node := r.tree.labels[cell.ref]
	if node != nil && r.groups(owner, node, used) {
		return
	}
	a := Assignment{Source: cell.Source, Used: used}
	if m := stm32State().FindStringSubmatch(cell.ref); m != nil {
		a.Pin, a.Function = r.remapped(strings.ToUpper(m[2])), stm32Function(m[1])
		if node != nil && node.prop("drive-open-drain") != nil {
			a.Drive = OpenDrain
		}
	}
	r.add(a, cell)
}

func stm32Function(words string) string {
	if words == "analog" {
		return ""
	}
	return strings.ToUpper(stm32Wording().ReplaceAllString(words, ""))
}

// remapped gives the pad that an STM32G0 or C0 has PA9 or PA10 on.
func (r *dtReader) remapped(pin string) string {
	pad := map[string]string{"PA9": "PA11", "PA10": "PA12"}[pin]
	if n := r.tree.labels["pinctrl"]; pad != "" && n != nil && n.prop("remap-"+strings.ToLower(pad)) != nil {
		return pad
	}
	return pin
}

// groups reads the pins in and below a state, and reports whether it lists any.
func (r *dtReader) groups(owner string, state *dtNode, used bool) (found bool) {
	state.each(func(group *dtNode) {
		if len(r.Assignments)+len(r.Unresolved) > maxStatements {
			return
		}
		for _, cell := range slices.Concat(group.cells("psels"), group.cells("pinmux")) {
			found = true
			a := Assignment{Source: cell.Source, Used: used && !anyUnsure(cell.tokens)}
			if group.prop("drive-open-drain") != nil {
				a.Drive = OpenDrain
			}
			if textAt(cell.tokens, 0) != "NRF_PSEL_DISCONNECTED" {
				a.Pin, a.Function = r.pinmux(owner, state, cell)
				r.add(a, cell)
			}
		}
	})
	return found
}

// pinmux goes by the name and arguments of the vendor's macro, whose header is in Zephyr.
func (r *dtReader) pinmux(owner string, state *dtNode, cell dtCell) (pin, function string) {
	tokens := bare(cell.tokens)
	name := textAt(tokens, 0)
	var args [][]token
	if len(tokens) > 1 {
		args, _ = cutList(tokens[1:])
	}
	numbers := func(first int) (port, pin int, ok bool) {
		port, hasPort := dtNumber(args[first])
		pin, hasPin := dtNumber(args[first+1])
		return port, pin, hasPort && hasPin
	}
	switch m, sam := pinmuxMacro().FindStringSubmatch(name), samMacro().FindStringSubmatch(name); {
	case name == "NRF_PSEL" && len(args) == 3:
		kind, signal, _ := strings.Cut(spell(args[0]), "_")
		function = signalName(kind + owner[len(strings.TrimRight(owner, "0123456789")):] + "_" + signal)
		if port, n, ok := numbers(1); ok {
			pin = fmt.Sprintf("P%d.%02d", port, n)
		}
	case strings.HasPrefix(name, "STM32") && len(args) >= 3:
		if m := stm32State().FindStringSubmatch(state.label()); m != nil {
			function = stm32Function(m[1])
		}
		if port, n, ok := numbers(0); ok && port >= 'A' && port <= 'Z' {
			pin = r.remapped(fmt.Sprintf("P%c%d", port, n))
		}
	case m != nil && m[2] != "":
		return "GPIO" + m[2], signalName(m[1])
	case m != nil:
		return m[3], signalName(m[1])
	case sam != nil:
		return sam[1], sam[2]
	}
	return pin, function
}

// signalName turns a vendor's word for a signal, such as TWIM0_SDA or SPIM2_SCLK, into the usual one.
func signalName(vendors string) string {
	m := dtSignal().FindStringSubmatch(strings.ToUpper(vendors))
	if m == nil {
		return ""
	}
	kind, signal := m[1], m[3]
	switch kind {
	case "PWM", "LEDC", "MCPWM":
		return "PWM"
	case "ADC":
		return "ADC"
	case "PIO":
		return ""
	case "TWIM", "TWIS":
		kind = "I2C"
	case "TWAI":
		kind = "CAN"
	case "SPI", "SPIM", "SPIS":
		kind, signal = "SPI", cmp.Or(map[string]string{"RX": "MISO", "TX": "MOSI", "SCLK": "SCK", "CSN": "CS", "CSEL": "CS"}[signal], signal)
	}
	return strings.TrimSuffix(kind+m[2]+"_"+signal, "_")
}
