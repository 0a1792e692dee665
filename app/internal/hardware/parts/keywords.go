package parts

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

// keyword is a word of a search, with the value that it stands for if it is one.
type keyword struct {
	text  string
	value *value
}

// value is a figure such as 0.1uF, 4k7 or 1%. Its unit is "" if none is written.
type value struct {
	amount decimal.Decimal
	unit   string
}

var (
	// 0603 is no number.
	valueForm = regexp.MustCompile(`^((?:0|[1-9]\d*)(?:\.\d+)?|\.\d+)([pPnNuUμmMkKG]?)((?i:[fhvawrΩ%]|hz|ohms?)?)$`)
	// A letter in place of the point. 4N35 and 1N60 are part numbers.
	letterPoint = regexp.MustCompile(`^(\d{1,3})(?:([kKrR])(\d{1,3})|([pnuμMvV])(\d))([FH]?)$`)
	// 10uF/25V is two values, but 1/4W and MCP1700T-3302E/TT are one word.
	betweenValues = regexp.MustCompile(`(\d[pnuμmkKM]?[FfVvHΩRkK%])/(\d)`)
	// 3000K is a colour temperature, or a thermistor's B constant.
	kelvin    = regexp.MustCompile(`^\d{4}[kK]$`)
	exponents = map[string]int32{"p": -12, "P": -12, "n": -9, "N": -9, "u": -6, "U": -6, "μ": -6, "m": -3, "k": 3, "K": 3, "M": 6, "G": 9}
)

func parseValue(word string) *value {
	m := valueForm.FindStringSubmatch(letterPoint.ReplaceAllString(word, "$1.$3$5$2$4$6"))
	if m == nil || m[2]+m[3] == "" {
		return nil
	}
	unit, exponent := strings.ToUpper(m[3]), exponents[m[2]]
	switch isM := strings.EqualFold(m[2], "m"); {
	case unit == "R" || strings.HasPrefix(unit, "OHM"):
		unit = "Ω"
	case unit == "HZ" && isM:
		exponent = 6
	case unit != "" && unit != "Ω" && isM:
		// 500MA is typed in capitals, and 16mhz without.
		exponent = -3
	}
	return &value{decimal.RequireFromString(m[1]).Shift(exponent), unit}
}

func keywords(text string) (list []keyword) {
	for _, word := range strings.FieldsFunc(betweenValues.ReplaceAllString(norm.NFKC.String(text), "$1 $2"), func(r rune) bool { return strings.ContainsRune(" ,;()±~@=、", r) }) {
		// A unit may stand apart from its number.
		if last := len(list) - 1; last >= 0 && !strings.ContainsAny(word, "0123456789") && parseValue(list[last].text+word) != nil {
			list, word = list[:last], list[last].text+word
		}
		list = append(list, keyword{word, parseValue(word)})
	}
	return list
}

// spelled writes a value as JLCPCB's descriptions do: 100nF for 0.1uF, and 4.7kΩ for 4k7Ω.
func (k keyword) spelled() string {
	// 4148W is more likely the end of a part number than 4.148kW.
	if v := k.value; v == nil || v.unit == "%" || v.unit != "Ω" && v.amount.Floor().String()+v.unit == fold(k.text) || kelvin.MatchString(k.text) {
		return k.text
	}
	for _, prefix := range []string{"G", "M", "k", "", "m", "u", "n", "p"} {
		// Capacitors go from 1000uF to farads.
		if scaled := k.value.amount.Shift(-exponents[prefix]); scaled.IntPart() > 0 && prefix+k.value.unit != "mF" {
			return scaled.String() + prefix + k.value.unit
		}
	}
	return k.value.amount.String() + k.value.unit
}

// missingFrom reports whether a listing lacks the keyword's value, or a name with
// figures and punctuation such as SOT-23-5. Other words are left to the distributor.
func (k keyword) missingFrom(l Listing) bool {
	// 10K is not in 110K.
	whole := regexp.MustCompile(`(^|[^\d.])` + regexp.QuoteMeta(fold(k.text)))
	text := strings.Join(append([]string{l.MPN, l.Description}, l.Parameters...), " ")
	if k.value == nil {
		return strings.ContainsAny(k.text, "0123456789") && strings.ContainsAny(k.text, ".-/") && !whole.MatchString(fold(text))
	}
	if len(k.text) > 3 && whole.MatchString(fold(l.MPN)) {
		return false
	}
	return !slices.ContainsFunc(keywords(strings.ReplaceAll(text, "/", " ")), func(stated keyword) bool {
		return stated.value != nil && stated.value.amount.Equal(k.value.amount) && (k.value.unit == "" || k.value.unit == stated.value.unit)
	})
}
