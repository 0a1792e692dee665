package firmware

import (
	"cmp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/plain"
)

// pioPlatforms has what each platform's numbers mean, the macros that it defines, and how the macros start that only it can define.
var pioPlatforms = []struct {
	name           string
	family         cFamily
	macros, starts string
}{
	{"espressif32", cGPIO, "ESP32 ESP_PLATFORM ARDUINO_ARCH_ESP32", "ARDUINO_ESP32 CONFIG_IDF_TARGET"},
	{"espressif8266", cGPIO, "ESP8266 ARDUINO_ARCH_ESP8266", "ARDUINO_ESP8266"},
	{"raspberrypi", cGPIO, "ARDUINO_ARCH_RP2040", "ARDUINO_RASPBERRY_PI"},
	{"atmelavr", cAVR, "__AVR__ ARDUINO_ARCH_AVR", "__AVR ARDUINO_AVR"},
	{"atmelmegaavr", cAVR, "__AVR__", "__AVR ARDUINO_AVR"},
	{"ststm32", cUnknown, "", "STM32 ARDUINO_ARCH_STM32"},
	{"nordicnrf5", cNordic, "", "NRF5 ARDUINO_ARCH_NRF5"},
	{"atmelsam", cUnknown, "", "__SAM ARDUINO_SAM ARDUINO_ARCH_SAM"},
	{"teensy", cUnknown, "", "CORE_TEENSY TEENSY ARDUINO_TEENSY __IMXRT __MK __AVR"},
}

// pioChips has the chips of the commonest boards whose names do not tell.
var pioChips = map[string]string{
	"uno": "atmega328p", "nanoatmega328": "atmega328p", "nanoatmega328new": "atmega328p", "megaatmega2560": "atmega2560",
	"leonardo": "atmega32u4", "micro": "atmega32u4", "esp32dev": "esp32", "esp32doit-devkit-v1": "esp32", "nodemcu-32s": "esp32",
}

var (
	espChip = plain.Pattern(`esp32-?([schp]\d)\b`)
	avrChip = plain.Pattern(`^at(mega|tiny)(\d+[a-z]{0,2}\d?)$`)
)

// setPlatform defines what the compiler and the core do for a platform and its chip.
func (b *cBuild) setPlatform(platform string) {
	board := strings.ToLower(strings.ReplaceAll(b.board, "_", "-"))
	if match := espChip().FindStringSubmatch(board); match != nil {
		b.chip = cmp.Or(b.chip, "esp32"+match[1])
	}
	b.chip = cmp.Or(b.chip, pioChips[board], avrChip().FindString(board))
	own, known := []string{"PLATFORMIO", "ARDUINO"}, false
	var mine, others []string
	for _, p := range pioPlatforms {
		if starts := strings.Fields(p.macros + " " + p.starts); strings.Contains(platform, p.name) {
			known, b.family, own, mine = true, p.family, append(own, strings.Fields(p.macros)...), starts
		} else {
			others = append(others, starts...)
		}
	}
	// This board numbers its pins as other Nanos do, not as its chip does.
	if b.board == "arduino_nano_esp32" {
		b.family = cUnknown
	}
	for _, name := range own {
		// The value of a version is not known, only that it is defined.
		if b.arduino || !strings.HasPrefix(name, "ARDUINO") {
			b.flags = append(b.flags, cFlag{name: name, value: "__version()", setting: true})
		}
	}
	chips, chip := "", ""
	if match := avrChip().FindStringSubmatch(b.chip); match != nil {
		chips, chip = "__AVR_AT", "__AVR_AT"+match[1]+strings.ToUpper(match[2])+"__"
	} else if strings.HasPrefix(b.chip, "esp32") {
		chips, chip = "CONFIG_IDF_TARGET_ESP", "CONFIG_IDF_TARGET_"+strings.ToUpper(b.chip)
	}
	if chip != "" {
		b.flags = append(b.flags, cFlag{name: chip, value: "1", setting: true})
	}
	b.undefined = append(b.undefined, func(name string) bool {
		starts := func(start string) bool { return strings.HasPrefix(name, start) }
		return chip != "" && starts(chips) || known && slices.ContainsFunc(others, starts) && !slices.ContainsFunc(mine, starts)
	})
}
