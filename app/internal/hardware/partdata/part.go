// Package partdata says what is known of a part, from three layers: KiCad's libraries, the built-in
// families, and the project's cards. A later layer wins. The last two have one TOML format, which the tags here give.
package partdata

import (
	"strings"

	"fanout/helpers/say"
)

// Part is what is known of one part. Figures are in volts, amperes, ohms, farads, henries and hertz, and zero is unknown.
// A list of pins has their names, in which * stands for any text: "VDD*".
type Part struct {
	// Name is that of the family or the part, for messages.
	Name string `toml:"name,omitempty"`
	Kind Kind   `toml:"kind,omitempty"`
	// Board says that it is a board which plugs in, and so has its own capacitors, clock and regulator.
	Board bool `toml:"board,omitempty"`
	// Source is that of every fact which has none of its own.
	Source

	Pinouts   []Pinout   `toml:"pinout,omitempty"`
	Supplies  []Supply   `toml:"supply,omitempty"`
	Outputs   []Output   `toml:"output,omitempty"`
	Pins      []Pin      `toml:"pin,omitempty"`
	Functions []Function `toml:"functions,omitempty"`
	Crystals  []Crystal  `toml:"crystal,omitempty"`
	Needs     []Need     `toml:"needs,omitempty"`
	Loads     []Load     `toml:"load,omitempty"`
	Currents  []Current  `toml:"current,omitempty"`
	Addresses []Address  `toml:"i2c,omitempty"`
	Ratings   []Rating   `toml:"rating,omitempty"`
	Draws     []Draw     `toml:"draw,omitempty"`
	Antennas  []Antenna  `toml:"antenna,omitempty"`
	Speeds    []Speed    `toml:"usb,omitempty"`

	// Number is the one that it was known by.
	Number string `toml:"-"`
	// Ordered is the package that the end of its number stands for, if that is known.
	Ordered string `toml:"-"`
	// Valued is what its value is known as, if that is another number.
	Valued *Part `toml:"-"`
	// Carded is what the project's cards alone say of it, if they say anything.
	Carded *Part `toml:"-"`
	// Pads has the numbers of its footprint's pads, if that is one of KiCad's.
	Pads map[string]bool `toml:"-"`
}

// Kind is what a part is.
type Kind string

// The kinds. A resistor array is a Resistor with more pins, and a net tie a Jumper.
const (
	Resistor     Kind = "resistor"
	Capacitor    Kind = "capacitor"
	Inductor     Kind = "inductor"
	Bead         Kind = "bead"
	Choke        Kind = "choke"
	Fuse         Kind = "fuse"
	Jumper       Kind = "jumper"
	Switch       Kind = "switch"
	Connector    Kind = "connector"
	TestPoint    Kind = "test-point"
	Cell         Kind = "cell"
	Resonator    Kind = "crystal"
	Oscillator   Kind = "oscillator"
	Diode        Kind = "diode"
	Zener        Kind = "zener"
	TVS          Kind = "tvs"
	ESD          Kind = "esd"
	LED          Kind = "led"
	SmartLED     Kind = "smart-led"
	NPN          Kind = "npn"
	PNP          Kind = "pnp"
	NFET         Kind = "nfet"
	PFET         Kind = "pfet"
	Coil         Kind = "coil"
	Optocoupler  Kind = "optocoupler"
	MCU          Kind = "mcu"
	Linear       Kind = "linear"
	Buck         Kind = "buck"
	Boost        Kind = "boost"
	BuckBoost    Kind = "buck-boost"
	Charger      Kind = "charger"
	LoadSwitch   Kind = "load-switch"
	Reference    Kind = "reference"
	OpAmp        Kind = "op-amp"
	Comparator   Kind = "comparator"
	LevelShifter Kind = "level-shifter"
	Transceiver  Kind = "transceiver"
	Bridge       Kind = "bridge"
	Flash        Kind = "flash"
	Chip         Kind = "chip"
	Other        Kind = "other"
)

// Source is where a fact is from: a document, a library's symbol or a card.
type Source struct {
	From string `toml:"source,omitempty"`
	Page int    `toml:"page,omitempty"`
	// Unconfirmed marks a fact that was not compared with its source. A finding that rests on one is at most a warning.
	Unconfirmed bool `toml:"unconfirmed,omitempty"`
}

// A fact that is read from a part's number is From its maker's name, or anyMaker, followed by numbering.
const (
	anyMaker  = "the maker"
	numbering = "'s part numbering"
)

// Text words it for a finding.
func (s Source) Text() say.Text {
	words := say.Plain(s.From)
	if maker, numbered := strings.CutSuffix(s.From, numbering); numbered && maker == anyMaker {
		words = say.F("the maker's part numbering")
	} else if numbered {
		words = say.F("%s's part numbering", maker)
	}
	if s.Page > 0 {
		words = say.F("%s, page %d", words, s.Page)
	}
	if s.Unconfirmed {
		return say.F("%s (not confirmed at the source)", words)
	}
	return words
}

// Pinout is the real part's pins in one package.
type Pinout struct {
	// Packages are names that its footprint may have, such as SOT-23-5.
	Packages []string `toml:"packages,omitempty"`
	// Only says that the part's number is for these packages alone.
	Only bool `toml:"only,omitempty"`
	// Names has each pin's name by its number.
	Names map[string]string `toml:"names"`
	Source
}

// Supply is the range of some supply pins. Absolute is the most that they survive.
type Supply struct {
	Pins     []string `toml:"pins"`
	Min      float64  `toml:"min,omitempty"`
	Max      float64  `toml:"max,omitempty"`
	Absolute float64  `toml:"absolute,omitempty"`
	// Logic says that it sets the level of the part's signals.
	Logic bool `toml:"logic,omitempty"`
	Source
}

// Draw is the current that a part takes from its supply when it works hardest.
type Draw struct {
	Amps float64 `toml:"amps"`
	Source
}

// Output is a rail that the part makes: at Volts, or else at what a divider sets that holds Feedback at Reference.
// Pins of a switching regulator are its switch pins, unless it has an output pin.
type Output struct {
	Pins      []string `toml:"pins"`
	Volts     float64  `toml:"volts,omitempty"`
	Feedback  []string `toml:"feedback,omitempty"`
	Reference float64  `toml:"reference,omitempty"`
	// Floating says that Reference is held between the output and Feedback, as in an LM317.
	Floating bool    `toml:"floating,omitempty"`
	Amps     float64 `toml:"amps,omitempty"`
	Dropout  float64 `toml:"dropout,omitempty"`
	Source
}

// Pin is how some signal pins behave, and what they need.
type Pin struct {
	Pins []string `toml:"pins"`
	// Pull is up or down, for a pull inside the part that is on from reset, and none if firmware cannot turn one on either.
	Pull string `toml:"pull,omitempty"`
	// Level is what the pin must be at for the part to start: high, low, or defined if either will do. Why says what happens if not.
	Level string `toml:"level,omitempty"`
	Why   string `toml:"why,omitempty"`
	// MayFloat says that only a pull to the other level is a mistake.
	MayFloat bool `toml:"may_float,omitempty"`
	// Reserved names the memory that takes the pin for itself: flash or PSRAM.
	Reserved string `toml:"reserved,omitempty"`
	// Drive is open-drain, output, or none for a pin that can only be an input.
	Drive string `toml:"drive,omitempty"`
	// Tolerates is the most that it may be given, if that is more than its supply. High is the least that it reads as high, and HighRatio that as a share of the supply.
	Tolerates float64 `toml:"tolerates,omitempty"`
	High      float64 `toml:"high,omitempty"`
	HighRatio float64 `toml:"high_ratio,omitempty"`
	// USBPullUp says that as USB's D+ it needs its pull-up outside the part.
	USBPullUp bool `toml:"usb_pull_up,omitempty"`
	Source
}

// Function has what pins can do, by pin: GPIO0 = ["UART0_TX", "I2C0_SDA"].
type Function struct {
	Of map[string][]string `toml:"of"`
	// Aliases gives a name to the pins that symbols call otherwise: GPIO36 = ["SENSOR_VP"].
	Aliases map[string][]string `toml:"aliases,omitempty"`
	// Complete names the buses, such as USB or I2C, for which no other pin will do.
	Complete []string `toml:"complete,omitempty"`
	Source
}

// Crystal is an oscillator's pins, and the frequencies that it takes: those listed, or else the range.
type Crystal struct {
	Pins  []string  `toml:"pins"`
	Hertz []float64 `toml:"hertz,omitempty"`
	Min   float64   `toml:"min,omitempty"`
	Max   float64   `toml:"max,omitempty"`
	// USB has the frequencies with which USB, or the USB bootloader, works.
	USB []float64 `toml:"usb,omitempty"`
	// Required says that the part does not run without it, and Loaded that it has load capacitors inside.
	Required bool `toml:"required,omitempty"`
	Loaded   bool `toml:"loaded,omitempty"`
	Source
}

// Need is a part that must be between some pins and others, or ground if To is empty. Min and Max bound its value.
type Need struct {
	Pins []string `toml:"pins"`
	To   []string `toml:"to,omitempty"`
	Part Kind     `toml:"part"`
	Min  float64  `toml:"min,omitempty"`
	Max  float64  `toml:"max,omitempty"`
	Source
}

// Load is what some supply pins draw: Amps while the part works, and Peak in bursts.
type Load struct {
	Pins []string `toml:"pins"`
	Amps float64  `toml:"amps"`
	Peak float64  `toml:"peak,omitempty"`
	Source
}

// Current is one that a resistor from a pin to ground sets, to Factor over its resistance.
type Current struct {
	Pins   []string `toml:"pins"`
	Factor float64  `toml:"factor"`
	Max    float64  `toml:"max,omitempty"`
	Source
}

// Address is an I2C address. Each of Straps, when high, adds its bit, from the lowest. A strap may have several names, with / between,
// and is empty for a bit that no pin sets.
type Address struct {
	Base   int      `toml:"address"`
	Straps []string `toml:"straps,omitempty"`
	Source
}

// Rating is a passive's or a discrete part's own figures. Value is in its kind's unit, and is the voltage of a Zener diode or the stand-off of a TVS.
type Rating struct {
	Value     float64 `toml:"value,omitempty"`
	Tolerance float64 `toml:"tolerance,omitempty"`
	Volts     float64 `toml:"volts,omitempty"`
	Amps      float64 `toml:"amps,omitempty"`
	Watts     float64 `toml:"watts,omitempty"`
	Package   string  `toml:"package,omitempty"`
	// Gate is the most that a FET survives from gate to source, and Threshold the most at which it starts to conduct.
	Gate      float64 `toml:"gate,omitempty"`
	Threshold float64 `toml:"threshold,omitempty"`
	Source
}

// Antenna is where a module has its own. It lies on the line from the second of two Pads through the first, between
// Start and End millimetres beyond the first, and is centred on the module. External says that it has a socket in place of one.
type Antenna struct {
	Pads     []string `toml:"pads,omitempty"`
	Start    float64  `toml:"start,omitempty"`
	End      float64  `toml:"end,omitempty"`
	Width    float64  `toml:"width,omitempty"`
	External bool     `toml:"external,omitempty"`
	Source
}

// Speed is the most that a part's USB carries, in bits a second.
type Speed struct {
	Bits float64 `toml:"bits"`
	Source
}
