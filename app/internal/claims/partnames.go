package claims

import "strings"

// The lists hold the letters before a name's first digit.
const (
	designators = " R C L D Q U J P K F T X Y S M E W V A B H N G Z TP SW FB JP CN CON RN RV VR IC LED BT MH FID XTAL DZ ZD CR TVS NT "
	packages    = " SOT TSOT SOD SOIC SO SOP SSOP TSSOP HTSSOP MSOP VSSOP TSOP QFN VQFN WQFN UQFN HVQFN UFQFPN DFN UDFN WDFN TDFN SON WSON USON VSON QFP LQFP TQFP BGA FBGA UFBGA TFBGA LFBGA" +
		" DSBGA CSP WLCSP LFCSP LGA DIP PDIP SIP PLCC TO DO SC SMD EIA DPAK "
	standards = " USB RS IEC ISO IEEE EN UL IPC JESD JEDEC MIL AEC CISPR FCC ANSI ASTM DIN JIS RFC CVE CWE UTF SHA MD AES RSA CRC ECC HMAC ED BASE IP IPV DDR LPDDR PCIE HDMI SMBUS FR AWG RJ CAT" +
		" RGB ARGB YUV BT BLE WPA TLS HTTP RV ARM ARMV AARCH AMD WIN FAT INT UINT FLOAT CP GPT RAL NEMA SAE TIA TG ITU ASIL "
	signals = " GPIO IO GP PIN PAD NET BIT REG ADDR IRQ EXTI CH AIN VDD VCC VSS VIN VOUT VBAT VBUS VREF VSYS GND PWR CLK SYSCLK UART USART LPUART SPI TIM PWM DMA COM PORT BANK "
	papers  = " AN RM UM PM TN ES APP REV VER REQ ADR ISSUE BUG TASK TODO TEST STEP PR ID FF FY ERR "
	// families have part numbers with only two digits, like most pins and nets.
	families = " BAT BAV BAS BAW BSS BCP BCX SS SHT AHT DHT HTU ESP NRF TMP LM OP REF SMAJ SMBJ ATTINY ATMEGA SAMD ICE STM PIC "
)

var (
	mixedCase = lazy(`^(?:nRF|nPM|ATmega|ATtiny|ATxmega|dsPIC|iCE|Si)\d`)
	// A number that starts with digits has letters and then more digits: 1N4148, 74HC595.
	digitsFirst = lazy(`^\d+(?:[A-Z]{2,}\d\d|[A-Z]{2,}\d[A-Z]\d\d|N\d{3}|[A-Z]\d{4}[A-Z])`)
	otherDigits = lazy(`^\d+(?:BASE|MHZ|KHZ|AWG|VDC|VAC|MM|X\d)|^\d{8}T\d|^0X[0-9A-F]+$`)
	hexLike     = lazy(`^[0-9A-F-]{6,}H?$`)
	hexLikePart = lazy(`^(?:AD[AC]?|DAC|BC|CC|CD|FDC|BA|BD)\d{3,5}[A-F]{0,3}(?:-|$)`)
	// Ranges of designators, pins of them, and ports: R101-R105, U12.14, PA10-PA15.
	place = lazy(`^P[A-K]?\d{1,2}(?:[-.](?:P[A-K]?)?\d{1,2})*$|^[A-Z]{1,3}\d{1,4}(?:-[A-Z]{0,3}\d{1,3}|\.[A-Z]*\d*)+$`)
)

// isPart tells a manufacturer's part number from the other names of that shape.
// In doubt it says no. lcsc says that the sentence is about LCSC's numbers.
func isPart(name string, lcsc bool) bool {
	upper := strings.ToUpper(name)
	if len(name) < 4 || len(name) > 40 || upper != name && (!mixedCase().MatchString(name) || name[len(name)-1] >= 'a') {
		return false
	}
	first, rest, _ := strings.Cut(upper, "-")
	stem := first[:len(first)-len(strings.TrimLeft(first, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))]
	_, run := number(first[len(stem):])
	bare := len(stem)+run == len(first)
	switch {
	case stem == "C" && bare && rest == "":
		return run >= 5 || run == 4 && lcsc && name[1] != '0' && !listed(" 1206 1210 1812 2010 2512 ", name[1:])
	case hexLike().MatchString(upper) && !hexLikePart().MatchString(upper):
		return false
	case stem == "":
		return digitsFirst().MatchString(first) && !otherDigits().MatchString(first)
	case stem == "CP" && run == 4 && first[2] == '2', stem == "USB" && run == 4, stem == "SHT", stem == "IP" && run == 4:
		return true
	case listed(packages, stem) && (run <= 3 || stem != "SC") || listed(standards, stem) || listed(signals, stem) || listed(papers, stem):
		return false
	case run == 0:
		return len(stem) >= 2 && stem == first && !listed(" NON PRE ", stem) && afterBrand(rest)
	case listed(designators, stem) && (bare || run < 4 && digits(first) < 4 || place().MatchString(upper)):
		return false
	case place().MatchString(upper) && run < 3 && !listed(families, stem), len(stem) <= 3 && len(first) <= 6 && (stem[0] == 'P' || stem[0] == 'V') && strings.Contains(first[len(stem):], "V"):
		return false
	case strings.Contains(first, "."):
		return run >= 3 || listed(families, stem)
	}
	return digits(first) >= 3 && len(first) >= 5 || run >= 2 && listed(families, stem) || len(stem) >= 3 && digits(upper) >= 3 && digitsLast(rest)
}

func digits(text string) (count int) {
	for i := range len(text) {
		if digit(text[i]) {
			count++
		}
	}
	return count
}

// digitsLast reports whether a suffix is a code such as the 2SC6 of USBLC6-2SC6, and not a range's end.
func digitsLast(suffix string) bool {
	return len(suffix) >= 4 && digit(suffix[0]) && digits(suffix) < len(suffix) && suffix[1] != 'V'
}

var (
	shortModel = lazy(`^[A-Z]{2,3}\d\d$`)
	sizedValue = lazy(`^[A-Z]\d{4}-\d+[A-Z]`)
)

// afterBrand judges what follows a word and a hyphen. DEMO-LDO200, HC-SR04 and
// DEMO-C0603-10U are parts; REQ-102 and MCU-PA10 are not.
func afterBrand(rest string) bool {
	model, _, _ := strings.Cut(rest, "-")
	if shortModel().MatchString(model) && !place().MatchString(model) {
		// The brand makes up for the third digit that a name needs alone.
		model += "0"
	}
	return isPart(model, false) || sizedValue().MatchString(rest)
}
