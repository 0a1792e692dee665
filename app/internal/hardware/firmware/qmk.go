package firmware

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// qmkSettings gives the name in config.h of each key of info.json that holds pins. Lists add nothing to a key.
var qmkSettings = map[string]string{
	"matrix_pins.rows": "MATRIX_ROW_PINS", "split.matrix_pins.right.rows": "MATRIX_ROW_PINS_RIGHT",
	"matrix_pins.cols": "MATRIX_COL_PINS", "split.matrix_pins.right.cols": "MATRIX_COL_PINS_RIGHT",
	"matrix_pins.direct": "DIRECT_PINS", "split.matrix_pins.right.direct": "DIRECT_PINS_RIGHT",
	"encoder.rotary.pin_a": "ENCODER_A_PINS", "split.encoder.right.rotary.pin_a": "ENCODER_A_PINS_RIGHT",
	"encoder.rotary.pin_b": "ENCODER_B_PINS", "split.encoder.right.rotary.pin_b": "ENCODER_B_PINS_RIGHT",
	"dip_switch.pins": "DIP_SWITCH_PINS", "split.dip_switch.right.pins": "DIP_SWITCH_PINS_RIGHT",
	"ws2812.pin": "WS2812_DI_PIN", "rgblight.pin": "WS2812_DI_PIN", "apa102.data_pin": "APA102_DI_PIN", "apa102.clock_pin": "APA102_CI_PIN",
	"backlight.pin": "BACKLIGHT_PIN", "backlight.pins": "BACKLIGHT_PINS", "audio.pins": "AUDIO_PINS",
	"split.soft_serial_pin": "SOFT_SERIAL_PIN", "split.serial.pin": "SOFT_SERIAL_PIN", "split.handedness.pin": "SPLIT_HAND_PIN",
	"indicators.caps_lock": "LED_CAPS_LOCK_PIN", "indicators.num_lock": "LED_NUM_LOCK_PIN", "indicators.scroll_lock": "LED_SCROLL_LOCK_PIN",
	"indicators.compose": "LED_COMPOSE_PIN", "indicators.kana": "LED_KANA_PIN", "ps2.clock_pin": "PS2_CLOCK_PIN", "ps2.data_pin": "PS2_DATA_PIN",
}

var (
	qmkRenamed  = strings.NewReplacer("ENCODERS_PAD_A", "ENCODER_A_PINS", "ENCODERS_PAD_B", "ENCODER_B_PINS", "RGB_DI_PIN", "WS2812_DI_PIN")
	qmkSetting  = plain.Pattern(`_PINS?(_RIGHT|_ALT|_[AB])?$`)
	qmkPin      = plain.Pattern(`^(?:([A-L]\d{1,2})|GP(\d{1,2}))$`)
	qmkBus      = plain.Pattern(`^(I2C|SPI)\d?(_(?:SDA|SCL|SCK|MOSI|MISO))_PIN$`)
	qmkOutput   = plain.Pattern(`^(WS2812|APA102|BACKLIGHT|LED_\w+_LOCK|LED_COMPOSE|LED_KANA)_`)
	qmkRule     = plain.Pattern(`(?m)^\s*(MCU|CUSTOM_MATRIX)\s*[:?]?=\s*(\w+)`)
	qmkKeyboard = plain.Pattern(`\b(matrix_pins|keyboard_name|diode_direction|development_board|MATRIX_ROWS|MATRIX_ROW_PINS|DIRECT_PINS)\b`)
)

// isKeyboard tells QMK's files from others of the same names.
func (p *project) isKeyboard(dir string, has map[string]bool) bool {
	return has["keyboard.json"] && (has["keymaps"] || has["rules.mk"] || has["config.h"]) ||
		slices.ContainsFunc([]string{"keyboard.json", "info.json", "config.h"}, func(name string) bool {
			if !has[name] || name == "config.h" && !has["rules.mk"] {
				return false
			}
			content, _ := p.text(filepath.Join(dir, name))
			return qmkKeyboard().MatchString(content)
		})
}

// qmkTargets lists the keyboards in and below a folder. One with revisions below it is only their common part.
func (p *project) qmkTargets(dir string) (targets []Target) {
	p.files.Walk(dir, func(path string, entry fs.DirEntry) bool {
		if entry.IsDir() && entry.Name() != "keymaps" {
			targets = append(targets, p.qmkTargets(path)...)
		}
		return false
	})
	if p.files.Has(filepath.Join(dir, "keyboard.json")) || targets == nil && len(p.existing(filepath.Join(dir, "info.json"), filepath.Join(dir, "rules.mk"))) > 0 {
		targets = append(p.keyboardTargets(dir), targets...)
	}
	return targets
}

// keyboard is what QMK's build knows of one.
type keyboard struct {
	// pins holds each setting's values, by its name in config.h.
	pins map[string][]token
	// info holds the last value of the other keys, with those of rules.mk.
	info map[string]string
}

// keyboardTargets gives one build, or two if a split keyboard's halves differ.
func (p *project) keyboardTargets(dir string) (targets []Target) {
	k, err := p.loadKeyboard(dir)
	halves := []string{""}
	if slices.ContainsFunc(slices.Collect(maps.Keys(k.pins)), func(name string) bool { return strings.HasSuffix(name, "_RIGHT") }) {
		halves = []string{"left", "right"}
	}
	for _, half := range halves {
		targets = append(targets, Target{
			Dir: p.name(dir), Variant: half, Style: "QMK", Chip: cmp.Or(k.info["MCU"], k.info["processor"]), Board: k.info["development_board"],
			Read: func() (Reading, error) { return k.read(half == "right"), err },
		})
	}
	return targets
}

// loadKeyboard lets a folder override those above it, and any config.h override the JSON.
func (p *project) loadKeyboard(dir string) (keyboard, error) {
	k := keyboard{map[string][]token{}, map[string]string{}}
	folders := []string{dir}
	for up := filepath.Dir(dir); len(folders) < 5 && up != folders[0] && whole.Within(p.dir, up); up = filepath.Dir(up) {
		folders = slices.Insert(folders, 0, up)
	}
	c := newPreprocessor(p)
	c.foreign = func(name string) bool { return !qmkSetting().MatchString(name) }
	for _, folder := range folders {
		files := p.existing(filepath.Join(folder, "info.json"), filepath.Join(folder, "keyboard.json"), filepath.Join(folder, "rules.mk"), filepath.Join(folder, "config.h"))
		for _, path := range files {
			if err := k.load(c, path); err != nil {
				return k, err
			}
		}
	}
	for name, m := range c.macros {
		if name = qmkRenamed.Replace(name); name == "DIODE_DIRECTION" {
			k.info["diode_direction"] = spell(m.body)
		} else if qmkSetting().MatchString(name) && m.params == nil && name != "UNUSED_PINS" && len(m.body) > 0 {
			k.pins[name] = qmkValues(c.expand(m.body), m.unsure)
		}
	}
	return k, c.err
}

func (k keyboard) load(c *preprocessor, path string) error {
	if filepath.Ext(path) == ".h" {
		_, err := c.read(path)
		return err
	}
	content, err := c.p.text(path)
	if err != nil {
		return err
	} else if filepath.Ext(path) == ".mk" {
		for _, m := range qmkRule().FindAllStringSubmatch(content, -1) {
			k.info[m[1]] = m[2]
		}
		return nil
	}
	values, err := parseHjson(c.p.name(path), content)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if name := qmkSettings[key]; name != "" {
			k.pins[name] = values[key]
		} else {
			k.info[key] = textAt(values[key], 0)
		}
	}
	return err
}

// qmkValues makes one token of each value in a macro, which may be a list of lists.
func qmkValues(body []token, unsure bool) (values []token) {
	body = bare(body)
	if items, size := cutList(body); textAt(body, 0) == "{" && size == len(body) {
		for _, item := range items {
			values = append(values, qmkValues(item, unsure)...)
		}
	} else if len(body) > 0 {
		values = []token{{Source: body[0].Source, text: spell(body), unsure: unsure || anyUnsure(body)}}
	}
	return values
}

// half gives the settings of one half.
func (k keyboard) half(right bool) map[string][]token {
	settings := map[string][]token{}
	for _, name := range slices.Sorted(maps.Keys(k.pins)) { // in which a setting comes before its _RIGHT
		if base, isRight := strings.CutSuffix(name, "_RIGHT"); right || !isRight {
			settings[base] = k.pins[name]
		}
	}
	return settings
}

func (k keyboard) read(right bool) (r Reading) {
	settings, builtIn := k.half(right), slices.Collect(maps.Values(qmkSettings))
	custom := k.info["matrix_pins.custom"] == "true" || k.info["matrix_pins.custom_lite"] == "true" || cmp.Or(k.info["CUSTOM_MATRIX"], "no") != "no"
	seen := map[string]bool{}
	for _, setting := range slices.Sorted(maps.Keys(settings)) {
		for i, value := range settings[setting] {
			a := k.describe(setting, i, len(settings[setting]))
			a.Source, a.Used = value.Source, !value.unsure && slices.Contains(builtIn, setting)
			// Encoders may share a pin, and so may the lines of a matrix that has its own code.
			if kind, _, _ := strings.Cut(setting, "_"); kind == "ENCODER" || kind == "MATRIX" && custom {
				a.Used, seen[kind+value.text] = a.Used && !seen[kind+value.text], true
			}
			switch m := qmkPin().FindStringSubmatch(value.text); {
			case value.text == "NO_PIN" || value.text == "null":
				continue
			case m == nil:
				r.Unresolved = append(r.Unresolved, Unresolved{a.Source, a.Name, say.F("%s is not one of QMK's names for a pin", value.text)})
				continue
			case m[1] != "":
				a.Pin = "P" + m[1]
			default:
				a.Pin = "GPIO" + m[2]
			}
			r.Assignments = append(r.Assignments, a)
		}
	}
	return r
}

// describe names the pin at one place of a setting, and says what QMK does with it.
func (k keyboard) describe(setting string, i, count int) Assignment {
	a := Assignment{Name: setting}
	if list, ok := strings.CutSuffix(setting, "_PINS"); ok {
		if a.Name = strings.TrimPrefix(list, "MATRIX_"); count > 1 || a.Name != list {
			a.Name += strconv.Itoa(i)
		}
	}
	switch bus := qmkBus().FindStringSubmatch(setting); {
	case bus != nil: // I2C1_SDA_PIN is so named whichever bus it is on
		a.Function = bus[1] + bus[2]
	case qmkOutput().MatchString(setting):
		a.Drive = Output
	// The side that the diodes point to is pulled low in turn, and is an input otherwise.
	case setting == "MATRIX_"+strings.TrimPrefix(strings.TrimPrefix(cmp.Or(k.info["diode_direction"], "COL2ROW"), "COL2"), "ROW2")+"_PINS":
		a.Drive = OpenDrain
	case strings.HasPrefix(setting, "MATRIX_"), strings.HasPrefix(setting, "ENCODER_"), setting == "DIRECT_PINS", setting == "DIP_SWITCH_PINS":
		a.Drive = Input
	}
	return a
}
