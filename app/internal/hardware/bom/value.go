package bom

import (
	"strconv"
	"strings"
)

// value is a part's value in a form that can be compared: 100n and 0.1uF have one main part.
type value struct {
	numeric bool
	main    string
	// unit is empty unless one is written.
	unit string
	// rest is what follows a number, such as a tolerance.
	rest string
}

var valueText = pattern(`^(\d+(?:[.,]\d+)?|\.\d+) ?((?i:meg)|[pPnNuUμmkKMGRrE])?(\d*) ?((?i:ohms?|hz|[fhΩrv]))?(?:$|[ /_,;(±-]+(.*))`)

func parseValue(text string) value {
	text = fold(text)
	m := valueText().FindStringSubmatch(text)
	// 1N4148 is no 1.4148 nF.
	if m == nil || m[3] != "" && (m[2] == "" || len(m[3]) > 2 || strings.ContainsAny(m[1], ".,")) {
		return value{main: strings.Join(strings.FieldsFunc(strings.ToLower(text), isValueGap), "")}
	}
	digits := strings.Replace(m[1], ",", ".", 1)
	if strings.HasSuffix(m[1], ",000") && m[1][0] != '0' {
		digits = strings.Replace(m[1], ",", "", 1)
	}
	if m[3] != "" {
		digits += "." + m[3]
	}
	v := value{numeric: true, unit: strings.ToUpper(m[4]), rest: strings.Join(strings.FieldsFunc(strings.ToLower(m[5]), isValueGap), " ")}
	exponent := "0"
	switch m[2] {
	case "":
	case "p", "P":
		exponent = "-12"
	case "n", "N":
		exponent = "-9"
	case "u", "U", "μ":
		exponent = "-6"
	case "m":
		exponent = "-3"
	case "k", "K":
		exponent = "3"
	case "G":
		exponent = "9"
	case "R", "r", "E":
		v.unit = "Ω"
	default:
		exponent = "6"
	}
	// Parsing rounds once, so equal decimals give equal floats.
	n, _ := strconv.ParseFloat(digits+"e"+exponent, 64)
	v.main = strconv.FormatFloat(n, 'g', -1, 64)
	if oneOf(v.unit, "R", "OHM", "OHMS") {
		v.unit = "Ω"
	}
	return v
}

func isValueGap(r rune) bool { return strings.ContainsRune(" /_;()±", r) }

// differs reports whether two values cannot be one part. A rating that only one of them gives is no difference.
func (v value) differs(w value) bool {
	return v.main != w.main || v.unit != "" && w.unit != "" && v.unit != w.unit
}
