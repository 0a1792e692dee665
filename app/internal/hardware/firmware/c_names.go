package firmware

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/plain"
)

// cWords cuts LED_PIN, ledPin or kLEDPin2 into upper-case words, without their closing digits.
func cWords(name string) (words []string) {
	lower := func(i int) bool { return i < len(name) && name[i] >= 'a' && name[i] <= 'z' }
	upper := func(i int) bool { return name[i] >= 'A' && name[i] <= 'Z' }
	start := 0
	for i := 0; i <= len(name); i++ {
		gap := i == len(name) || !lower(i) && !upper(i) && !isDigit(name[i])
		if gap || i > start && upper(i) && (lower(i-1) || lower(i+1)) {
			if word := strings.TrimRight(name[start:i], "0123456789"); word != "" {
				words = append(words, strings.ToUpper(word))
			}
			if start = i; gap {
				start++
			}
		}
	}
	return words
}

func cSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	cPinWords = cSet("PIN PINS GPIO GPIOS")
	// cBusWords name a pin when they end a name, and cFlagWords do so in a build's flags, which set up libraries.
	cBusWords  = cSet("SDA SCL MOSI MISO SCK SCLK IO")
	cFlagWords = cSet("CS DC RST BL TX RX CLK")
	// cQuantities make a name that of something about a pin, or of a passcode.
	cQuantities = cSet(`COUNT CNT TOTAL MAX MIN MASK MSK BITMASK BITS SEL POS SHIFT OFFSET INDEX IDX SIZE LEN LENGTH DIGITS WIDTH FREQ FREQUENCY HZ KHZ
		MHZ BAUD BAUDRATE RATE MS US TIME TIMEOUT DELAY INTERVAL PERIOD DEBOUNCE THRESHOLD STATE LEVEL VALUE VAL POLARITY ACTIVE INVERT INVERTED
		TYPE FUNC FUNCTION AF MUX PINMUX CFG CONF FLAG FLAGS REG REGISTER ADDR CMD PORT BANK IRQN PRIORITY PRIO STRENGTH ERR INVALID UNUSED NONE NO
		UNDEFINED HAS USE USES ENABLED DISABLED SUPPORT SUPPORTED CODE PASS PASSCODE PASSKEY PASSWORD SECRET PAIRING SECURITY UNLOCK PUK RETRIES ATTEMPTS TRIES`)
	// cSettings do so when nothing else is in the name but the word for a pin.
	cSettings = cSet(`INPUT OUTPUT IN OUT HIGH LOW ON OFF SET RESET CLEAR TOGGLE MODE DIR PULL PULLUP PULLDOWN UP DOWN ANALOG SPEED NUM NUMBER OF N
		DEFAULT BLE BT BLUETOOTH SIM GSM USER ADMIN MASTER ACCESS STATIC BASE FIRST LAST RISING FALLING EDGE`)
	cExpander = plain.Pattern(`(?i)expander|ioexp|exio|(^|_)(exp|iox|mcp|pcf|tca|pca|virtual)(\d|_|$)|mcp23|pcf857|[pt]ca[69][45]|aw9523|sx150|xl95|hc595|seesaw`)
	// cLinkWords name the pins by which the MCU reaches an expander.
	cLinkWords = cSet("INT INTA INTB IRQ RST RESET CS SS SDA SCL MOSI MISO SCK")
)

func hasWord(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}

// namesPin reports whether a name, by itself, says that its number is one of the MCU's pins.
func namesPin(name string) bool {
	words := cWords(name)
	rest := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return cPinWords[word] })
	switch {
	case len(words) == 0 || hasWord(words, cQuantities) || words[0] == "NUM" || words[0] == "N":
		return false
	case len(rest) == len(words) && !cBusWords[words[len(words)-1]] && (len(words) > 1 || !strings.HasSuffix(name, "PIN")):
		return false
	case len(rest) > 0 && !slices.ContainsFunc(rest, func(word string) bool { return !cSettings[word] }):
		return false
	case len(rest) < len(words) && !cPinWords[words[0]] && len(words) > 2 && cPinWords[words[len(words)-2]] && cSettings[words[len(words)-1]] && words[len(words)-1] != "NUM":
		return false // LED_PIN_MODE, where MODE_PIN is a pin
	}
	return len(rest) > 0 && !ofExpander(name)
}

func ofExpander(name string) bool {
	return cExpander().MatchString(name) && !hasWord(cWords(name), cLinkWords)
}

var (
	cDevices = cSet("TFT LCD OLED EPD EINK DISPLAY TOUCH SD SDCARD SPI I2S UART SERIAL LORA RFM RADIO ETH CAN GPS MODEM RFID NFC")
	cSignals = cSet("CS SS NSS DC RST RESET BL BUSY IRQ DIO TX RX TXD RXD CLK DIN DOUT BCK BCLK LRC LRCK LRCLK WS MCLK")
)

// namesDevicePin is for a device and one of its signals, such as TFT_CS or I2S_DOUT.
func namesDevicePin(name string) bool {
	words := cWords(name)
	return len(words) == 2 && cDevices[words[0]] && cSignals[words[1]]
}

// namesLibraryPin is for a flag such as TFT_CS.
func namesLibraryPin(name string) bool {
	words := cWords(name)
	return len(words) > 1 && cFlagWords[words[len(words)-1]] && !hasWord(words, cQuantities) && words[0] != "DEBUG" && words[0] != "ENABLE" && words[0] != "DISABLE"
}
