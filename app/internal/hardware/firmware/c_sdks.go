package firmware

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/plain"
)

// In cCalls, an argument is a pin that is routed to the signal named, or one of these.
const (
	cAny    = ""  // a pin, with no more said
	cNot    = "-" // no pin
	cMode   = "?" // a pin, whose drive the next argument gives
	cInput  = "<"
	cOutput = ">"
)

// cCalls has the SDKs' functions and classes that take pins, with what each argument is.
var cCalls = map[string][]string{
	// Arduino
	"pinMode": {cMode}, "digitalWrite": {cAny}, "digitalRead": {cAny}, "digitalWriteFast": {cAny}, "digitalReadFast": {cAny}, "digitalToggle": {cAny},
	"analogRead": {"ADC"}, "analogReadMilliVolts": {"ADC"}, "analogWrite": {"PWM"}, "dacWrite": {"DAC"}, "touchRead": {cAny}, "tone": {cAny}, "pulseIn": {cAny},
	"digitalPinToInterrupt": {cAny}, "shiftOut": {cAny, cAny}, "shiftIn": {cAny, cAny}, "ledcAttachPin": {"PWM"}, "ledcAttach": {"PWM"}, "ledcAttachChannel": {"PWM"},
	"SoftwareSerial": {cInput, cOutput}, "OneWire": {cAny}, "Adafruit_NeoPixel": {cNot, cOutput},
	// ESP-IDF
	"gpio_set_direction": {cMode}, "gpio_set_level": {cAny}, "gpio_get_level": {cAny}, "gpio_reset_pin": {cAny}, "gpio_set_pull_mode": {cAny},
	"gpio_isr_handler_add": {cAny}, "uart_set_pin": {cNot, "UART_TX", "UART_RX", "UART_RTS", "UART_CTS"}, "TWAI_GENERAL_CONFIG_DEFAULT": {"CAN_TX", "CAN_RX"},
	// Pico SDK
	"gpio_init": {cAny}, "gpio_set_dir": {cMode}, "gpio_put": {cAny}, "gpio_get": {cAny}, "gpio_pull_up": {cAny}, "gpio_pull_down": {cAny},
	"adc_gpio_init": {"ADC"}, "pio_gpio_init": {cNot, cAny}, "pwm_set_gpio_level": {"PWM"}, "gpio_set_irq_enabled_with_callback": {cAny},
	// nRF5 SDK
	"nrf_gpio_cfg_output": {cOutput}, "nrf_gpio_cfg_input": {cInput}, "nrf_gpio_pin_set": {cAny}, "nrf_gpio_pin_clear": {cAny}, "nrf_gpio_pin_read": {cAny},
	// ch32fun
	"funPinMode": {cMode}, "funDigitalWrite": {cAny}, "funDigitalRead": {cAny},
	// Mbed OS
	"DigitalOut": {cOutput}, "DigitalIn": {cInput}, "InterruptIn": {cInput}, "DigitalInOut": {cAny}, "AnalogIn": {"ADC"}, "AnalogOut": {"DAC"}, "PwmOut": {"PWM"},
	"I2C": {"I2C_SDA", "I2C_SCL"}, "SPI": {"SPI_MOSI", "SPI_MISO", "SPI_SCK"}, "CAN": {"CAN_RX", "CAN_TX"},
	"BufferedSerial": {"UART_TX", "UART_RX"}, "UnbufferedSerial": {"UART_TX", "UART_RX"},
}

// cFields has the members of ESP-IDF's structs that hold a pin.
var cFields = map[string]string{
	"sda_io_num": "I2C_SDA", "scl_io_num": "I2C_SCL", "mosi_io_num": "SPI_MOSI", "miso_io_num": "SPI_MISO", "sclk_io_num": "SPI_SCK",
	"spics_io_num": "", "quadwp_io_num": "", "quadhd_io_num": "", "gpio_num": "", "strip_gpio_num": "", "cs_gpio_num": "", "dc_gpio_num": "", "reset_gpio_num": "",
	"mck_io_num": "", "bck_io_num": "", "ws_io_num": "", "data_out_num": "", "data_in_num": "",
}

// cMethods has the methods of Arduino's buses and commonest libraries.
var cMethods = map[string][]string{
	"I2C.begin": {"I2C_SDA", "I2C_SCL"}, "I2C.setPins": {"I2C_SDA", "I2C_SCL"}, "I2C.setSDA": {"I2C_SDA"}, "I2C.setSCL": {"I2C_SCL"},
	"SPI.begin": {"SPI_SCK", "SPI_MISO", "SPI_MOSI", cAny}, "SPI.setSCK": {"SPI_SCK"}, "SPI.setSCLK": {"SPI_SCK"}, "SPI.setCS": {cAny},
	"SPI.setMOSI": {"SPI_MOSI"}, "SPI.setTX": {"SPI_MOSI"}, "SPI.setMISO": {"SPI_MISO"}, "SPI.setRX": {"SPI_MISO"},
	"LoRa.setPins": {cAny, cAny, cAny}, "Servo.attach": {cOutput},
	"UART.begin": {cNot, cNot, "UART_RX", "UART_TX"}, "UART.setPins": {"UART_RX", "UART_TX"},
	"UART.setTX": {"UART_TX"}, "UART.setTx": {"UART_TX"}, "UART.setRX": {"UART_RX"}, "UART.setRx": {"UART_RX"},
}

var cBuses = map[string]string{"Wire": "I2C", "TwoWire": "I2C", "SPI": "SPI", "SPIClass": "SPI", "Serial": "UART", "HardwareSerial": "UART", "LoRa": "LoRa", "Servo": "Servo"}

func (r *cReader) knownMethod(object, typ, name string, args [][]token, at int) bool {
	bus := cmp.Or(cBuses[typ], cBuses[strings.TrimRight(object, "0123456789")])
	roles := cMethods[bus+"."+name]
	if name == "begin" && bus == "I2C" && len(args) == 4 {
		args = args[1:] // a target's address comes first
	} else if name == "begin" && (len(args) < 2 || bus == "I2C" && cNoPin[spell(args[1])]) {
		return roles != nil
	}
	r.useArguments(roles, args, at, cJob{})
	return roles != nil
}

func (r *cReader) useArguments(roles []string, args [][]token, at int, base cJob) {
	for i, role := range roles[:min(len(roles), len(args))] {
		job := base
		if len(roles) > 1 {
			job.name = ""
		}
		switch role {
		case cNot:
			continue
		case cMode:
			if i+1 < len(args) {
				job.drive = r.drive(args[i+1], at)
			}
		case cInput:
			job.drive = Input
		case cOutput:
			job.drive = Output
		default:
			job.function = role
		}
		r.use(args[i], at, job)
	}
}

var cPicoFunction = plain.Pattern(`^GPIO_FUNC_(I2C|SPI|UART|PWM)$`)

func (r *cReader) knownCall(name string, args [][]token, at int, job cJob) bool {
	switch {
	case name == "gpio_set_function" && len(args) == 2:
		if m := cPicoFunction().FindStringSubmatch(spell(args[1])); m != nil {
			job.function = m[1]
		}
		r.use(args[0], at, job)
	case name == "LiquidCrystal" && len(args) > 5: // its namesake for I2C takes an address
		r.useArguments(slices.Repeat([]string{cAny}, len(args)), args, at, job)
	case name == "gpio_config":
		r.useMask("", r.fields["pin_bit_mask"], at, cJob{drive: r.drive(r.fields["mode"], at)})
		r.fields["pin_bit_mask"] = nil
	case name == "adc1_config_channel_atten" || name == "adc2_config_channel_atten" || name == "adc1_get_raw":
		r.useChannel(name[3:4], args[0], at)
	case name == "adc_oneshot_config_channel" && len(args) > 1:
		unit, _, _ := r.follow(r.fields["unit_id"], at)
		r.useChannel(strings.TrimPrefix(spell(unit), "ADC_UNIT_"), args[1], at)
	// Other SDKs have functions of these names that take a port or an index.
	case cCalls[name] == nil || strings.HasPrefix(name, "gpio_") && r.family != cGPIO:
		return false
	default:
		r.useArguments(cCalls[name], args, at, job)
	}
	return true
}

var cPicoDefault = plain.Pattern(`^PICO_DEFAULT_((?:UART|I2C|SPI)_[A-Z]+)_PIN$`)

// picoDefault is the signal that one of the Pico SDK's names for a board's pins stands for.
func picoDefault(name string) string {
	if m := cPicoDefault().FindStringSubmatch(name); m != nil {
		return signalName(m[1])
	}
	return ""
}

func (r *cReader) useChannel(unit string, tokens []token, at int) {
	d := r.definition(tokens, at)
	if len(tokens) == 0 || r.code[at].unsure || d != nil && !r.fixed(d) {
		return
	}
	value, _, unsure := r.follow(tokens, at)
	_, digits, named := strings.Cut(spell(value), "_CHANNEL_")
	if !named {
		digits = spell(value)
	}
	pin, pins := cPin{unsure: unsure}, analogInputs[r.chip+"/"+unit]
	if n, err := strconv.Atoi(digits); err == nil && n >= 0 && n < len(pins) && !unsure {
		pin.name = fmt.Sprintf("GPIO%d", pins[n])
	}
	r.note(d, tokens, pin, cJob{function: "ADC"})
}

func (r *cReader) drive(mode []token, at int) Drive {
	mode, _, unsure := r.follow(mode, at)
	if unsure || slices.ContainsFunc(mode, func(t token) bool { return t.text == "?" }) {
		return ""
	}
	// The Pico SDK's direction is a bool.
	if drive, ok := map[string]Drive{"true": Output, "false": Input}[spell(mode)]; ok {
		return drive
	}
	return driveOf(spell(mode))
}

// driveOf reads a mode's name, such as INPUT_PULLUP, GPIO_OUT or GPIO_MODE_OUTPUT_OD.
func driveOf(mode string) Drive {
	words := cWords(mode)
	has := func(wanted ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
	}
	switch {
	case has("AF", "ALTFN", "ALTERNATE", "ANALOG", "AIN"):
		return ""
	case has("OUTPUT", "OUT") && has("OD", "OPENDRAIN", "DRAIN"):
		return OpenDrain
	case has("OUTPUT", "OUT"):
		return Output
	case has("INPUT", "IN", "IT", "IPU", "IPD"):
		return Input
	}
	return ""
}
