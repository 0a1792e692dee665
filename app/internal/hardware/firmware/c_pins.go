package firmware

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// cPin is what an expression means as a pin. The zero value is one that could not be worked out.
type cPin struct {
	name    string
	arduino bool
	// plain says that it is written as a pin, such as PA5, and so is one wherever it stands.
	plain bool
	// none is for -1 and NC. The others say why it has no name.
	none, portless, unsure, several bool
}

var (
	cPortPin   = plain.Pattern(`^(?:PIN_)?P([A-K])_?([0-2]?\d|3[01])(?:_ALT\d)?$`)
	cNordicPin = plain.Pattern(`^P([01])_([0-2]?\d|3[01])$`)
	cBoardPin  = plain.Pattern(`^(?:\w+::)*(?:PIN_)?([AD]\d\d?)$`)
	cPortName  = plain.Pattern(`^(?:GPIO|PORT|DDR|PIN|VPORT|GPIO_PORT_?|gpioPort)([A-K])(?:_BASE)?$`)
	cBitName   = plain.Pattern(`^(?:(?:LL_)?GPIO_(?:PIN|Pin|PINS)_|GPIO|PIN)(\d\d?)(?:_bm)?$`)
	cAVRBit    = plain.Pattern(`^(?:P|PORT|DD|PIN)[A-L]([0-7])$`)
	cNoPin     = cSet("NC GPIO_NUM_NC NOT_A_PIN NO_PIN PIN_NONE UART_PIN_NO_CHANGE I2S_PIN_NO_CHANGE I2S_GPIO_UNUSED U8X8_PIN_NONE RADIOLIB_NC GFX_NOT_DEFINED NULL nullptr true false")
)

// follow replaces a constant's name by its value, again and again. It reports whether any step is unsure.
func (r *cReader) follow(tokens []token, at int) (_ []token, _ int, unsure bool) {
	for range 20 {
		unsure, tokens = unsure || anyUnsure(tokens), bare(tokens)
		d := r.lookup(qualified(tokens), at)
		if !r.fixed(d) {
			break
		}
		tokens, at, unsure = d.value, d.at, unsure || d.unsure
	}
	return tokens, at, unsure
}

// pin works out an expression that stands for one pin.
func (r *cReader) pin(tokens []token, at int) cPin {
	tokens, at, unsure := r.follow(tokens, at)
	if unsure {
		return cPin{unsure: true}
	} else if name := qualified(tokens); name != "" {
		if r.lookup(name, at) != nil {
			return cPin{}
		}
		return pinNamed(name)
	} else if v := r.integer(tokens, at); v.known {
		return r.pinNumbered(v.n)
	}
	// What is left is a port and a pin together: {GPIOA, 5}, PAL_LINE(GPIOA, 5) or the bare pair.
	maker, list := "", tokens
	if len(tokens) > 1 && tokens[0].word() && tokens[1].text != "," {
		maker, list = tokens[0].text, tokens[1:]
	} else if textAt(tokens, 0) != "{" {
		list = slices.Concat([]token{{text: "("}}, tokens, []token{{text: ")"}})
	}
	items, size := cutList(list)
	if size != len(list) || len(items) < 2 {
		return cPin{}
	}
	port, bit := r.port(items[0], at), r.bit(items[1], at)
	if letter := spell(items[0]); isPortLetter(letter) && bit >= 0 && hasWord(cWords(maker), cPinWords) {
		return portPin(letter, bit) // as in GPIO_PIN(A, 5)
	} else if len(items) > 2 {
		return cPin{}
	}
	if n := r.integer(items[0], at); (maker == "NRF_GPIO_PIN_MAP" || maker == "_PINNUM") && n.known && bit >= 0 {
		return cPin{name: fmt.Sprintf("P%d.%02d", n.n, bit), plain: true}
	} else if port != "" && bit >= 0 && (maker == "" || cTakesBit().MatchString(maker)) {
		return portPin(port, bit)
	}
	return cPin{}
}

func isPortLetter(s string) bool { return len(s) == 1 && s >= "A" && s <= "K" }

func portPin(port string, bit int) cPin {
	return cPin{name: "P" + port + strconv.Itoa(bit), plain: true}
}

func pinNamed(name string) cPin {
	if cNoPin[name] || strings.HasSuffix(name, "_PIN_NOT_USED") || strings.HasSuffix(name, "_DISCONNECTED") {
		return cPin{none: true}
	} else if n, ok := strings.CutPrefix(name, "GPIO_NUM_"); ok && n != "" && isDigit(n[0]) {
		return cPin{name: "GPIO" + n, plain: true}
	} else if m := cPortPin().FindStringSubmatch(name); m != nil {
		bit, _ := strconv.Atoi(m[2])
		return portPin(m[1], bit)
	} else if m := cNordicPin().FindStringSubmatch(name); m != nil {
		return cPin{name: fmt.Sprintf("P%s.%02s", m[1], m[2]), plain: true}
	} else if m := cBoardPin().FindStringSubmatch(name); m != nil {
		return cPin{name: m[1], arduino: true}
	}
	return cPin{portless: cBitName().MatchString(name)}
}

func (r *cReader) pinNumbered(n int64) cPin {
	switch {
	case n < 0 || n == 99 || n == 0xff || n == 0xffff || n == 0xffffffff:
		return cPin{none: true}
	case n > 99:
		return cPin{}
	case r.family == cGPIO:
		return cPin{name: fmt.Sprintf("GPIO%d", n)}
	case r.arduino:
		return cPin{name: strconv.FormatInt(n, 10), arduino: true}
	case r.family == cNordic:
		return cPin{name: fmt.Sprintf("P%d.%02d", n/32, n%32)}
	}
	return cPin{portless: true}
}

// port gives the letter of GPIOA, PORTB or the like.
func (r *cReader) port(tokens []token, at int) string {
	tokens, _, unsure := r.follow(tokens, at)
	if textAt(tokens, 0) == "&" {
		tokens = tokens[1:]
	}
	if len(tokens) == 1 && !unsure {
		if m := cPortName().FindStringSubmatch(tokens[0].text); m != nil {
			return m[1]
		}
	}
	return ""
}

// mask gives the pin of GPIO_PIN_5, GPIO5, 1 << 5 or _BV(5), and the expression for its number, if it has one. It is -1 for others.
func (r *cReader) mask(tokens []token, at int) (bit int, inner []token) {
	tokens, at, unsure := r.follow(tokens, at)
	if inner = shifted(tokens); unsure {
		return -1, nil
	} else if inner != nil {
		return r.bitNumber(inner, at), inner
	} else if m := cBitName().FindStringSubmatch(qualified(tokens)); m != nil {
		bit, _ = strconv.Atoi(m[1])
		return bit, nil
	}
	return -1, nil
}

// shifted returns the n of 1 << n, BIT(n) or _BV(n).
func shifted(tokens []token) []token {
	tokens = bare(tokens)
	if first := textAt(tokens, 0); strings.TrimRight(first, "uUlL") == "1" && textAt(tokens, 1) == "<<" {
		return tokens[2:]
	} else if (first == "BIT" || first == "BIT64" || first == "_BV" || first == "bit") && textAt(tokens, 1) == "(" {
		return tokens[1:]
	}
	return nil
}

func (r *cReader) bitNumber(tokens []token, at int) int {
	if v := r.integer(tokens, at); v.known && v.n >= 0 && v.n < 32 {
		return int(v.n)
	} else if tokens, _, unsure := r.follow(tokens, at); !unsure {
		if m := cAVRBit().FindStringSubmatch(qualified(tokens)); m != nil {
			return int(m[1][0] - '0')
		}
	}
	return -1
}

// bit gives a pin's number in its port, from a mask or a number. One in hexadecimal is a mask.
func (r *cReader) bit(tokens []token, at int) int {
	if bit, _ := r.mask(tokens, at); bit >= 0 {
		return bit
	} else if value, _, _ := r.follow(tokens, at); len(value) == 1 && strings.HasPrefix(strings.ToLower(value[0].text), "0x") {
		if v := r.integer(tokens, at); v.known && bits.OnesCount64(uint64(v.n)) == 1 {
			return bits.TrailingZeros64(uint64(v.n))
		}
		return -1
	}
	return r.bitNumber(tokens, at)
}

var cPinPart = plain.Pattern(`(?i)(gpio_?)?pin|_bit$`)

// paired gives the pin of LED_Pin, if there is an LED_GPIO_Port or the like.
func (r *cReader) paired(d *cDef) (pin cPin, ok bool) {
	span := cPinPart().FindAllStringIndex(d.name, -1)
	if span == nil || r.family == cGPIO {
		return pin, false
	}
	before, after := d.name[:span[len(span)-1][0]], d.name[span[len(span)-1][1]:]
	if strings.HasSuffix(strings.ToUpper(d.name), "_BIT") {
		before += "_"
	}
	for _, tail := range []string{after, ""} {
		for _, word := range []string{"GPIO_Port", "GPIO_PORT", "PORT", "Port", "port", "GPIO", "BANK", "DDR"} {
			other := r.lookup(before+word+tail, d.at)
			if !r.fixed(other) || before+tail == "" {
				continue
			}
			port, bit := r.port(other.value, other.at), r.bit(d.value, d.at)
			if letter := qualified(other.value); isPortLetter(letter) {
				port = letter
			}
			if other.unsure || anyUnsure(other.value) {
				return cPin{unsure: true}, true
			} else if port != "" && bit >= 0 {
				return portPin(port, bit), true
			}
		}
	}
	return pin, false
}

// pinOf works out a definition.
func (r *cReader) pinOf(d *cDef) cPin {
	if d.unsure {
		return cPin{unsure: true}
	}
	pin := r.pin(d.value, d.at)
	if paired, ok := r.paired(d); ok && !pin.plain && !pin.none {
		return paired
	}
	return pin
}

// byName lists a definition, or its elements, if it looks like a pin though no known call takes it.
func (r *cReader) byName(d *cDef) (pins []*cDef) {
	if d.quiet || d.expander || !r.fixed(d) || d.end > 0 && !d.constant && d.items == nil || len(d.value) == 0 || d.value[0].text[0] == '"' {
		return nil
	}
	// A list such as 1, 2, 3 is read where it fills an array.
	if d.passed && textAt(d.value, 1) == "," && isDigit(d.value[0].text[0]) {
		return nil
	}
	inPins := len(cWords(d.space)) > 0 && d.end == 0 && namesPin(d.space+"_X") && !cExpander().MatchString(d.space) && namesPin(d.name+"_X_PIN")
	named := (namesPin(d.name) || inPins || d.flag && namesLibraryPin(d.name) && spell(d.value) != "1") && (d.passed || !d.counted)
	named = named || namesDevicePin(d.name) && d.constant && d.passed && !d.counted && (r.arduino || r.family == cGPIO)
	// A register's value is written in hexadecimal or as a shift, and a pin's number is not.
	if value := strings.ToLower(textAt(bare(d.value), 0)); strings.HasPrefix(value, "0x") || strings.HasPrefix(value, "0b") || r.family == cGPIO && shifted(d.value) != nil {
		named = false
	}
	if named && d.items != nil && !r.pin(d.value, d.at).plain {
		// Elements that have names of their own are listed under those.
		return slices.DeleteFunc(slices.Clone(d.items), func(item *cDef) bool {
			return r.definition(item.value, d.at) != nil || r.pinOf(item).name == ""
		})
	}
	// A chip's own header names each pin after itself.
	if pinNamed(d.name) != (cPin{}) && !cBoardPin().MatchString(d.name) {
		return nil
	} else if named || len(d.value) < 16 && !ofExpander(d.name) && (r.pin(d.value, d.at).plain || r.isPaired(d)) {
		return []*cDef{d}
	}
	return nil
}

func (r *cReader) isPaired(d *cDef) bool {
	if r.named[strings.TrimSuffix(d.name, "_BIT")+"_PORT"] == nil && !strings.HasSuffix(strings.ToUpper(d.name), "PIN") {
		return false
	}
	_, ok := r.paired(d)
	return ok
}

// idleUse is a definition that nothing is seen to use. If its name has other values too, as in a struct for each revision, none is taken.
func (r *cReader) idleUse(d *cDef) *cUse {
	use := &cUse{cUseKey: cUseKey{def: d, name: d.name, pin: r.pinOf(d)}, Source: r.placeOf(d), idle: true}
	if function := picoDefault(d.name); function != "" {
		use.functions = []string{function}
	}
	if !use.pin.none && !use.pin.unsure && slices.ContainsFunc(r.named[d.name], func(other *cDef) bool {
		return other != d && other.end == 0 && !other.quiet && r.fixed(other) && r.pinOf(other).name != use.pin.name
	}) {
		use.pin = cPin{several: true}
	}
	return use
}

// placeOf is where a definition's number is written, which for a name of a Kconfig setting is that setting.
func (r *cReader) placeOf(d *cDef) Source {
	if setting := r.macros[d.alias]; setting != nil && setting.flag && setting.quiet && setting.Line > 0 {
		return setting.Source
	}
	return d.Source
}

// reading lists each use, and each definition that has none.
func (r *cReader) reading() (out Reading) {
	used, firm := map[*cDef]bool{}, map[string]bool{}
	for _, use := range r.uses {
		used[use.def], firm[use.pin.name] = use.def != nil, firm[use.pin.name] || use.firm
	}
	uses := r.uses
	for _, d := range r.defs {
		for _, d := range r.byName(d) {
			if !used[d] {
				uses = append(uses, r.idleUse(d))
			}
		}
	}
	out.Unresolved = r.unread
	for _, use := range uses {
		switch pin := use.pin; {
		case pin.none:
		case pin.name == "":
			out.Unresolved = append(out.Unresolved, Unresolved{use.Source, use.name, use.why()})
		default:
			// Two names of which one stands for the other are one use.
			alias := use.def != nil && len(use.def.value) > 0 && used[cmp.Or(r.macros[use.def.alias], r.definition(use.def.value, use.def.at))]
			// Options that name a pin which has another job may be those of something that is never started.
			spare := !use.firm && firm[pin.name]
			a := Assignment{Source: use.Source, Pin: pin.name, Arduino: pin.arduino, Name: use.name, Used: !use.idle && !alias && !spare && r.mains < 2}
			if len(use.drives) == 1 {
				a.Drive = use.drives[0]
			}
			if use.functions == nil {
				out.Assignments = append(out.Assignments, a)
			}
			for _, a.Function = range use.functions {
				out.Assignments = append(out.Assignments, a)
			}
		}
	}
	order := func(a, b Source) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) }
	slices.SortStableFunc(out.Assignments, func(a, b Assignment) int { return order(a.Source, b.Source) })
	slices.SortStableFunc(out.Unresolved, func(a, b Unresolved) int { return order(a.Source, b.Source) })
	// Several files may repeat one name for one setting.
	inUse := lo.Keyify(out.Assignments)
	out.Assignments = lo.Reject(lo.Uniq(out.Assignments), func(a Assignment, _ int) bool {
		return !a.Used && slices.ContainsFunc([]Drive{"", Input, Output, OpenDrain}, func(drive Drive) bool {
			a.Used, a.Drive = true, drive
			return lo.HasKey(inUse, a)
		})
	})
	out.Unresolved = slices.CompactFunc(out.Unresolved, func(a, b Unresolved) bool { return a.Source == b.Source && a.Name == b.Name })
	return out
}

func (u *cUse) why() say.Text {
	switch {
	case u.pin.unsure:
		return say.F("it is under a condition that could not be decided")
	case u.pin.several:
		return say.F("its name has several values")
	case u.pin.portless:
		return say.F("its port is not known")
	case u.def == nil:
		return say.F("the project's files do not tell which pin %s is", u.name)
	}
	return say.F("its value, %s, could not be worked out", spell(u.def.value[:min(len(u.def.value), 12)]))
}
