package firmware

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// iocValue is a value of an .ioc file, which is a Java properties file.
type iocValue struct {
	text string
	line int
}

var (
	// iocPad matches the names of pads, such as PA5, PC14-OSC32_IN, PA13 (JTMS/SWDIO), PC2_C and PA11 [PA9].
	iocPad    = plain.Pattern(`^(P[A-Z]\d{1,2})(_C\b)?(?:\s*\[(P[A-Z]\d{1,2})\])?`)
	iocEscape = plain.Pattern(`\\(u[0-9a-fA-F]{4}|.)`)
	iocEntry  = plain.Pattern(`^\s*((?:\\.|[^\\=#!])(?:\\.|[^\\=])*)=(.*)`)
)

func parseIOC(content string) map[string]iocValue {
	unescape := func(s string) string {
		return iocEscape().ReplaceAllStringFunc(strings.TrimSpace(s), func(escape string) string {
			if code, err := strconv.ParseUint(escape[2:], 16, 16); err == nil && escape[1] == 'u' {
				return string(rune(code))
			}
			return escape[1:]
		})
	}
	values := map[string]iocValue{}
	for i, line := range strings.Split(content, "\n") {
		if m := iocEntry().FindStringSubmatch(line); m != nil {
			values[unescape(m[1])] = iocValue{unescape(m[2]), i + 1}
		}
	}
	return values
}

func iocChip(values map[string]iocValue) string {
	return cmp.Or(values["Mcu.UserName"].text, values["Mcu.CPN"].text, values["Mcu.Name"].text)
}

// cubeMXTarget reads the file at once, since that is what names the chip.
func (p *project) cubeMXTarget(path string) Target {
	content, err := p.text(path)
	values, file := parseIOC(content), p.name(path)
	target := Target{Dir: p.name(filepath.Dir(path)), Variant: stemOf(path), Style: "STM32CubeMX", Chip: iocChip(values)}
	if board := values["board"].text; board != "custom" {
		target.Board = board
	}
	if err == nil && target.Chip == "" {
		err = say.Errorf("%s names no microcontroller; open it in STM32CubeMX and save it again", file)
	}
	target.Read = func() (Reading, error) { return p.withHeader(readIOC(file, values), filepath.Dir(path)), err }
	return target
}

// withHeader adds the labels that the generated main.h has on another pin, since that file is what is compiled.
func (p *project) withHeader(r Reading, dir string) Reading {
	for _, path := range p.existing(filepath.Join(dir, "Core", "Inc", "main.h"), filepath.Join(dir, "Inc", "main.h")) {
		header, _ := (&cBuild{p: p, dir: dir, named: []string{path}}).read(cTree{})
		for _, a := range header.Assignments {
			if a.Name = strings.TrimSuffix(a.Name, "_Pin"); slices.ContainsFunc(r.Assignments, func(b Assignment) bool { return b.Name == a.Name }) &&
				!slices.ContainsFunc(r.Assignments, func(b Assignment) bool { return b.Name == a.Name && strings.TrimSuffix(b.Pin, "_C") == a.Pin }) {
				a.Used = true
				r.Assignments = append(r.Assignments, a)
			}
		}
	}
	return r
}

func readIOC(file string, values map[string]iocValue) (r Reading) {
	pads := map[string]bool{}
	for key := range values {
		for _, suffix := range []string{".Signal", ".GPIO_Label"} {
			if pad, ok := strings.CutSuffix(key, suffix); ok && iocPad().MatchString(pad) {
				pads[pad] = true
			}
		}
	}
	for _, pad := range slices.Sorted(maps.Keys(pads)) {
		signal, label := values[pad+".Signal"], values[pad+".GPIO_Label"]
		// What follows a label in brackets is a comment.
		name, _, _ := strings.Cut(label.text, "[")
		a := Assignment{Source: Source{file, cmp.Or(label.line, signal.line)}, Pin: iocPin(pad), Name: strings.TrimSpace(name)}
		openDrain := slices.ContainsFunc([]string{"GPIO_ModeDefaultOutputPP", "GPIO_ModeDefaultPP", "GPIO_ModeDefaultOD", "GPIO_Mode"}, func(key string) bool {
			return strings.HasSuffix(values[pad+"."+key].text, "_OD")
		})
		function, mode := iocShared(values, signal.text)
		mode = cmp.Or(mode, values[pad+".Mode"].text)
		a.Used = true
		switch {
		case function == "" || function == "GPIO_Analog": // which is also how a spare pin is parked
			a.Used = false
		case function == "GPIO_Output":
			a.Drive = Output
		case function == "GPIO_Input" || strings.HasPrefix(function, "GPIO_EXTI") || strings.HasPrefix(function, "GPXTI"):
			a.Drive = Input
		case strings.HasPrefix(mode, "PWM Generation"):
			a.Function, a.Drive = function, Output
		default:
			a.Function = function
		}
		if openDrain && a.Used && a.Drive != Input {
			a.Drive = OpenDrain
		}
		if a.Used || a.Name != "" {
			r.Assignments = append(r.Assignments, a)
		}
	}
	slices.SortStableFunc(r.Assignments, func(a, b Assignment) int { return a.Line - b.Line })
	return r
}

// iocPin names the pad. PA9 [PA11] is the pad of PA11, remapped, and a chip may have a pad PA9 too.
func iocPin(pad string) string {
	m := iocPad().FindStringSubmatch(pad)
	if m[3] == "PA11" || m[3] == "PA12" {
		return m[3]
	}
	return m[1] + m[2]
}

// iocShared looks up a signal that several peripherals can share, such as S_TIM2_CH1_ETR or ADCx_IN0, and gives its first user.
func iocShared(values map[string]iocValue, signal string) (function, mode string) {
	if user := values["SH."+signal+".0"].text; user != "" {
		function, mode, _ = strings.Cut(user, ",")
		function, _, _ = strings.Cut(function, "+")
		return function, mode
	}
	return strings.Replace(strings.TrimPrefix(signal, "S_"), "ADCx_", "ADC_", 1), ""
}
