package firmware

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/plain"
)

type cUseKey struct {
	def  *cDef
	name string
	pin  cPin
	// function tells apart the uses of a pin that is a bare number, which each have their own line.
	function string
}

// cUse is all that the code does with a pin under one name. Its place is where the pin is written.
type cUse struct {
	cUseKey
	Source
	functions []string
	drives    []Drive
	idle      bool
	// firm says that a call takes it, where others are only put in a struct.
	firm bool
}

// cJob is what one statement does with a pin, and what it calls a pin that has no name.
type cJob struct {
	function string
	drive    Drive
	name     string
	stored   bool
	// chosen says that the program picks between this pin and another as it runs.
	chosen bool
}

func (r *cReader) note(d *cDef, tokens []token, pin cPin, job cJob) {
	key, at := cUseKey{d, job.name, pin, job.function}, tokens[0].Source
	if d != nil {
		key.name, key.function, at = d.name, "", r.placeOf(d)
	} else if pin.name == "" {
		key.name = spell(tokens[:min(len(tokens), 12)])
	}
	key.pin.plain = false
	use := r.byKey[key]
	if use == nil {
		use = &cUse{cUseKey: key, Source: at, idle: true}
		r.byKey[key], r.uses = use, append(r.uses, use)
	}
	use.firm, use.idle = use.firm || !job.stored && !job.chosen, use.idle && job.chosen
	if job.function != "" && !slices.Contains(use.functions, job.function) {
		use.functions = append(use.functions, job.function)
	}
	if job.drive != "" && !slices.Contains(use.drives, job.drive) {
		use.drives = append(use.drives, job.drive)
	}
}

// use notes an expression that is surely one of the MCU's pins.
func (r *cReader) use(tokens []token, at int, job cJob) {
	if len(tokens) == 0 {
		return
	}
	if textAt(tokens, 0) == "this" && textAt(tokens, 1) == "->" && len(tokens) > 2 {
		tokens = tokens[2:]
	}
	d := r.definition(tokens, at)
	if element := bare(tokens); d == nil && textAt(element, 1) == "[" && textAt(element, len(element)-1) == "]" {
		if array := r.lookup(element[0].text, at); r.fixed(array) && r.depth < 5 && !r.code[at].unsure {
			index := r.integer(element[2:len(element)-1], at)
			r.depth++
			for i, item := range array.items {
				if index.known && index.n != int64(i) {
					continue
				} else if r.definition(item.value, item.at) != nil {
					r.use(item.value, item.at, job)
				} else if pin := r.pinOf(item); pin.name != "" {
					r.note(item, item.value, pin, job)
				}
			}
			r.depth--
		}
		return
	}
	pin := r.pin(tokens, at)
	if pin == (cPin{}) {
		r.useChoices(d, tokens, at, job)
	}
	if d != nil {
		// A variable holds whatever it is given, and a use that may not be compiled proves nothing.
		if pin = r.pinOf(d); !r.fixed(d) || r.code[at].unsure || pin.name == "" && !d.constant {
			return
		}
	} else if name := qualified(bare(tokens)); pin.name == "" && len(bare(tokens)) > 0 &&
		(name == "" && !isDigit(bare(tokens)[0].text[0]) || name != strings.ToUpper(name) || !pin.unsure && len(bare(tokens)) > 1) {
		return
	}
	// On many boards analogRead(0) reads A0.
	if job.function == "ADC" && pin.arduino && len(pin.name) == 1 && pin.name < "8" {
		if pin.name = "A" + pin.name; r.family != cAVR {
			pin = cPin{}
		}
	}
	r.note(d, tokens, pin, job)
}

// useChoices notes both pins of left ? LEFT_TX : RIGHT_TX, neither of which is surely used.
func (r *cReader) useChoices(d *cDef, tokens []token, at int, job cJob) {
	if r.fixed(d) {
		tokens, job.name = lo.Ternary(d.body != nil, d.body, d.value), d.name
	}
	tokens, job.chosen = bare(tokens), true
	ask := slices.IndexFunc(tokens, func(t token) bool { return t.text == "?" })
	otherwise := slices.IndexFunc(tokens, func(t token) bool { return t.text == ":" })
	nested := func(t token) bool { return t.text == "(" }
	closing := func(t token) bool { return t.text == ")" }
	if ask < 0 || otherwise < ask || r.depth > 5 || lo.CountBy(tokens[:otherwise], nested) != lo.CountBy(tokens[:otherwise], closing) {
		return
	}
	r.depth++
	r.use(tokens[ask+1:otherwise], at, job)
	r.use(tokens[otherwise+1:], at, job)
	r.depth--
}

// offer notes an expression that is handed to something unknown, if it looks like a pin.
func (r *cReader) offer(tokens []token, at int, job cJob) {
	if len(tokens) == 0 || len(tokens) > 16 || r.code[at].unsure {
		return
	}
	if d := r.definition(tokens, at); d != nil {
		if found := r.byName(d); len(found) == 1 && found[0] == d && r.pinOf(d).name != "" {
			r.use(tokens, at, job)
		}
	} else if len(bare(tokens)) == 1 && tokens[len(tokens)-1].word() && r.pin(tokens, at).plain {
		r.use(tokens, at, job)
	}
}

// useMask notes the pins of a mask such as A_Pin | GPIO_PIN_3. Without a port, it is of all the chip's pins.
func (r *cReader) useMask(port string, tokens []token, at int, job cJob) {
	if r.code[at].unsure || r.depth > 5 {
		return
	}
	d := r.definition(tokens, at)
	value, from, _ := r.follow(tokens, at)
	if parts := splitMask(value); len(parts) > 1 {
		// A macro's own tokens still tell which macros they came from.
		if d != nil && r.fixed(d) && len(splitMask(bare(d.value))) == len(parts) {
			parts = splitMask(bare(d.value))
		}
		r.depth++
		for _, part := range parts {
			r.useMask(port, part, from, job)
		}
		r.depth--
		return
	}
	if port == "" {
		if r.fixed(d) {
			value = d.value
		}
		r.use(shifted(value), from, job)
	} else if bit, inner := r.mask(tokens, at); bit >= 0 {
		if d == nil && inner != nil {
			d = r.definition(inner, at)
		}
		r.note(d, tokens, portPin(port, bit), job)
	}
}

func splitMask(tokens []token) (parts [][]token) {
	depth, start := 0, 0
	for i, t := range tokens {
		if t.text == "(" {
			depth++
		} else if t.text == ")" {
			depth--
		} else if t.text == "|" && depth == 0 {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}

var cArithmetic = cSet("== != < > <= >= * / % [ case")

// findUses goes through the code twice: for how each name is treated, and then for calls and assignments.
func (r *cReader) findUses() {
	code := r.code
	for i, t := range code {
		d, end := r.macros[t.macro], i+1
		if d != nil && (i == 0 || code[i-1].macro != t.macro) {
			end = i + len(d.value)
		} else if d = nil; t.word() && len(r.named[t.text]) == 1 && r.named[t.text][0].at != i {
			d = r.named[t.text][0]
		}
		if before, after := textAt(code, i-1), textAt(code, end); d == nil {
			continue
		} else if cArithmetic[before] && (before != "<" || after != "," && after != ">") || cArithmetic[after] && after != "[" && (after != ">" || before != ",") {
			d.counted = true
		} else {
			d.passed = true
		}
	}
	for _, expanders := range []bool{true, false} {
		for i, t := range code {
			if i%4096 == 0 && r.p.ctx.Err() != nil {
				return
			} else if !t.word() {
				continue
			}
			switch next := textAt(code, i+1); {
			case next == "(" || next == "{" && i > 0 && code[i-1].word() && !cNotTypes[code[i-1].text]:
				if expanders {
					r.markExpander(i)
				} else {
					r.call(i)
				}
			case expanders:
			case next == "=" && (textAt(code, i-1) == "." || textAt(code, i-1) == "->"):
				r.field(i, cExpression(code[i+2:]))
			case (next == "|=" || next == "=") && len(t.text) == 4 && strings.HasPrefix(t.text, "DDR"):
				r.useMask(t.text[3:], cExpression(code[i+2:]), i, cJob{drive: Output})
			case next == "&=" && textAt(code, i+2) == "~" && len(t.text) == 4 && strings.HasPrefix(t.text, "DDR"):
				r.useMask(t.text[3:], cExpression(code[i+3:]), i, cJob{drive: Input})
			case next == "<" && t.text == "addLeds" && textAt(code, i+3) == ",": // FastLED's, whose second parameter is the data pin
				if end := slices.IndexFunc(code[i+4:min(i+16, len(code))], func(t token) bool { return t.text == "," || t.text == ">" }); end > 0 {
					r.use(code[i+4:i+4+end], i, cJob{drive: Output})
				}
			}
		}
	}
}

// receiver is the object whose method is called at i, and its type if that is known.
func (r *cReader) receiver(i int) (name, typ string) {
	if before := textAt(r.code, i-1); before != "." && before != "->" {
		return "", ""
	} else if name = textAt(r.code, i-2); len(r.named[name]) > 0 {
		typ = r.named[name][0].typ
	}
	return name, typ
}

// markExpander notes the names that a call gives to an I/O expander, such as mcp.digitalWrite(RELAY_PIN, HIGH).
func (r *cReader) markExpander(i int) {
	name := r.code[i].text
	object, typ := r.receiver(i)
	lower := strings.ToLower(name)
	acts := strings.Contains(lower, "write") || strings.Contains(lower, "read") || strings.Contains(lower, "mode") || strings.Contains(lower, "set") || strings.Contains(lower, "get")
	if acts && (object != "" && (cCalls[name] != nil || name == "pinMode") || cExpander().MatchString(name+"_"+object+"_"+typ)) {
		args, _ := cutList(r.code[i+1:])
		for _, arg := range args {
			if d := r.definition(arg, i); d != nil {
				d.expander = true
			}
		}
	}
}

var (
	// cTakesBit matches what takes a port and a pin's number, where others take a port and a mask.
	cTakesBit = plain.Pattern(`(?i)pin(::init)?$|pad|line$|^bit(set|clear|read|write)$|^[sc]bi$|^GPIO_Pin(Mode|Out|In)`)
	cNoUse    = plain.Pattern(`(?i)print|log|assert|debug|^(if|while|for|switch|return|sizeof|String|bi_.*|min|max)$`)
)

func (r *cReader) call(i int) {
	args, size := cutList(r.code[i+1:])
	if r.code[i].text == "main" && textAt(r.code, i+1+size) == "{" && !r.code[i].unsure {
		r.mains++
	}
	if size == 0 || len(args) == 0 {
		return
	}
	name, job := r.code[i].text, cJob{}
	object, typ := r.receiver(i)
	if before := textAt(r.code, i-1); i > 0 && r.code[i-1].word() && !cNotTypes[before] {
		name, job.name = before, name // an object's declaration
	} else if member := r.named[name]; (before == ":" || before == ",") && len(member) == 1 && cCalls[member[0].typ] != nil {
		name, job.name = member[0].typ, name // a member, as a constructor sets it up
	}
	if object == "" && r.knownCall(name, args, i, job) || object != "" && r.knownMethod(object, typ, name, args, i) {
		return
	} else if textAt(r.code, i-1) == "::" {
		name = textAt(r.code, i-2) + "::" + name
	}
	for n, arg := range args {
		if len(arg) == 0 || n+1 < len(args) && r.portCall(name, arg, args[n+1:], i, job) {
			return
		}
	}
	for _, arg := range args {
		if (len(arg) == 1 && arg[0].word() || len(arg) > 0 && (arg[0].macro != nil || len(arg) < 7)) && r.mayBePin(arg, i) && !cNoUse().MatchString(name) {
			r.offer(arg, i, job)
		}
	}
}

// mayBePin is a quick test that spares most arguments the full one.
func (r *cReader) mayBePin(arg []token, at int) bool {
	if d := r.definition(arg, at); d != nil {
		return r.fixed(d)
	}
	last := arg[len(arg)-1].text
	return last[0] == 'P' || last[0] == 'G'
}

// portCall reads a call that is given a port, and after it some of its pins.
func (r *cReader) portCall(name string, first []token, rest [][]token, at int, job cJob) bool {
	if len(first) > 5 || r.code[at].unsure {
		return false
	}
	port := r.port(first, at)
	if port == "" || len(rest[0]) == 0 {
		return false
	}
	pins := rest[0]
	switch {
	case strings.HasSuffix(name, "GPIO_Init"):
		pins, r.fields["Pin"], r.fields["GPIO_Pin"] = slices.Concat(r.fields["Pin"], r.fields["GPIO_Pin"]), nil, nil
		mode := spell(r.fields["Mode"]) + spell(r.fields["GPIO_Mode"]) + " " + spell(r.fields["OutputType"]) + spell(r.fields["GPIO_OType"])
		if job.drive = driveOf(mode); strings.Contains(mode, "ANALOG") {
			return true // which is also how unused pins are parked
		}
	case name == "gpio_mode_setup" || name == "gpio_set_mode":
		// With gpio_mode_setup, another call chooses between push-pull and open drain.
		pins, job.drive = rest[len(rest)-1], driveOf(spell(slices.Concat(rest[:len(rest)-1]...)))
	case name == "gpio_set_output_options":
		if pins = rest[len(rest)-1]; strings.HasSuffix(spell(rest[0]), "_OD") {
			job.drive = OpenDrain
		}
	case name == "gpio_set_af":
		pins = rest[len(rest)-1]
	case cTakesBit().MatchString(name):
		if bit, _ := r.mask(pins, at); bit < 0 && r.integer(pins, at).known || bit < 0 && r.bitNumber(pins, at) >= 0 {
			// ST's functions, such as HAL_GPIO_WritePin, take masks.
			if bit = r.bit(pins, at); bit >= 0 && !strings.Contains(name, "_GPIO_") {
				r.note(r.definition(pins, at), pins, portPin(port, bit), job)
			}
			return true
		}
	}
	r.useMask(port, pins, at, job)
	return true
}

// portBeside gives the port of the member tx_pin at i, from a tx_port in the same braces.
func (r *cReader) portBeside(i int) string {
	want := cPinPart().ReplaceAllString(r.code[i].text, "port")
	for _, step := range []int{-1, 1} {
		for at := i + step; at > max(i-60, 0) && at < min(i+60, len(r.code)) && r.code[at].text != "{" && r.code[at].text != "}"; at += step {
			if strings.EqualFold(r.code[at].text, want) && textAt(r.code, at+1) == "=" {
				return r.port(cExpression(r.code[at+2:]), at)
			}
		}
	}
	return ""
}

// field reads what is given to a struct's member.
func (r *cReader) field(i int, value []token) {
	name := r.code[i].text
	if r.fields[name] = value; r.code[i].unsure {
		r.fields[name] = nil
	}
	function, known := cFields[name]
	near := r.code[max(i-60, 0):i]
	if name == "gpio_num" && slices.ContainsFunc(near, func(t token) bool { return t.text == "ledc_channel_config_t" }) {
		function = "PWM"
	}
	switch {
	case len(value) == 0 || name == "Pin" || name == "GPIO_Pin":
	case known && r.family == cGPIO:
		r.use(value, i, cJob{function: function})
	case namesPin(name) && len(value) == 1 && value[0].macro == nil && cBitName().MatchString(value[0].text) && r.family != cGPIO:
		if port := r.portBeside(i); port != "" {
			r.useMask(port, value, i, cJob{name: name, stored: true})
		} else {
			r.use(value, i, cJob{})
		}
	case len(value) == 1 && isDigit(value[0].text[0]) && value[0].macro == nil:
		if len(value[0].text) < 3 && value[0].text != "0" && value[0].text != "1" && namesPin(name) && r.pin(value, i).name != "" {
			r.use(value, i, cJob{name: name, stored: true})
		}
	case r.mayBePin(value, i):
		r.offer(value, i, cJob{name: name, stored: true})
	}
}
