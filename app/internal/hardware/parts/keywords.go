package parts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

// keyword is a word of a search, with the figure that it stands for if it is one, such as 0.1uF, 4k7 or 1%.
type keyword struct {
	text  string
	value *design.Quantity
}

var (
	// These only look like values: 555, 0402F, 3302E, 4N35 and 1N60.
	noValue = plain.Pattern(`^[\d.]+E?$|^0\d|^\d+([NPUEGm]\d|[pnuμMvV]\d\d)`)
	// 500MA is typed in capitals.
	capitalMilli = plain.Pattern(`M([AFHVW])$`)
	// 10uF/25V is two values, but 1/4W and MCP1700T-3302E/TT are one word.
	betweenValues = plain.Pattern(`(\d[pnuμmkKM]?[FfVvHΩRkK%])/(\d)`)
	// 3000K is a colour temperature, or a thermistor's B constant.
	kelvin = plain.Pattern(`^\d{4}[kK]$`)
)

func parseValue(word string) *design.Quantity {
	switch v := design.ParseValue(capitalMilli().ReplaceAllString(word, "m$1")); {
	case noValue().MatchString(word) || strings.ContainsAny(word, "-/_"):
	case v.Numeric:
		return &v.Quantity
	case v.Tolerance > 0:
		return &design.Quantity{Amount: v.Tolerance, Unit: "%"}
	}
	return nil
}

func keywords(text string) (list []keyword) {
	for _, word := range strings.FieldsFunc(betweenValues().ReplaceAllString(norm.NFKC.String(text), "$1 $2"), func(r rune) bool { return strings.ContainsRune(" ,;()±~@=、", r) }) {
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
	v := k.value
	if v == nil || v.Unit == "%" || v.Unit != "Ω" && fold(fmt.Sprintf("%.0f%s", v.Amount, v.Unit)) == fold(k.text) || kelvin().MatchString(k.text) {
		return k.text
	}
	amount := decimal.NewFromFloat(v.Amount)
	for i, prefix := range []string{"G", "M", "k", "", "m", "u", "n", "p"} {
		// Capacitors go from 1000uF to farads.
		if scaled := amount.Shift(int32(3*i - 9)); scaled.IntPart() > 0 && prefix+v.Unit != "mF" {
			return scaled.String() + prefix + v.Unit
		}
	}
	return amount.String() + v.Unit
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
		return stated.value != nil && stated.value.Amount == k.value.Amount && (k.value.Unit == "" || k.value.Unit == stated.value.Unit)
	})
}
