package parts

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"github.com/shopspring/decimal"
)

// amount reads a plain decimal. Distributors write 0 for "no price", so that is not one.
func amount(text string) (decimal.Decimal, bool) {
	d, err := decimal.NewFromString(strings.TrimSpace(text))
	return d, err == nil && len(text) < 40 && d.Exponent() > -30 && d.Exponent() < 10 && d.IsPositive()
}

func (l loose) price() string {
	if d, ok := amount(string(l)); ok {
		return d.String()
	}
	return ""
}

// count reads a quantity, or returns nil.
func (l loose) count() *int {
	text := strings.TrimSpace(string(l))
	if i := strings.IndexAny(text, ".,"); i >= 0 {
		text = ungroup(text, text[i:i+1])
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 || n > 1e12 {
		return nil
	}
	return &n
}

func (l loose) countOrZero() int { return lo.FromPtr(l.count()) }

// ungroup removes thousands separators, or returns "" if that is not what they are.
func ungroup(text, separator string) string {
	groups := strings.Split(text, separator)
	if len(groups) == 1 {
		return text
	}
	for i, group := range groups {
		if i == 0 && (group == "" || group[0] == '0' || len(group) > 3) || i > 0 && len(group) != 3 {
			return ""
		}
	}
	return strings.Join(groups, "")
}

// money writes an exact amount with at least the places that are usual for the currency.
func money(d decimal.Decimal, currency string) string {
	if !wholeUnits(currency) && d.Equal(d.Round(2)) {
		return d.StringFixed(2)
	}
	return d.String()
}

func wholeUnits(currency string) bool { return currency == "JPY" || currency == "KRW" }

// localPrices reads one part's localised prices, such as "0,419 €" and "¥1,234". They are read
// together because one price can show which mark is the decimal in another. Unclear ones become "".
func localPrices(texts []string, currency string) []string {
	shown := lo.Compact(lo.UniqMap(texts, func(text string, _ int) string { return decimalMark(figure(text)) }))
	prices := make([]string, len(texts))
	for i, text := range texts {
		f := figure(text)
		mark := decimalMark(f)
		switch {
		case mark != "":
		case !strings.ContainsAny(f, ".,"), len(shown) == 0 && usesPoint(text, currency):
			mark = "."
		case len(shown) == 1:
			mark = shown[0]
		default:
			continue
		}
		whole, fraction, _ := strings.Cut(f, mark)
		if whole = ungroup(whole, otherMark[mark]); whole != "" {
			prices[i] = loose(strings.TrimSuffix(whole+"."+fraction, ".")).price()
		}
	}
	return prices
}

// usesPoint recognises the two forms that need no other evidence: ¥1,234 and $1.234.
func usesPoint(text, currency string) bool {
	text = strings.TrimSpace(text)
	if wholeUnits(currency) {
		return strings.Contains(text, ",") && strings.IndexAny(text, "¥￥₩") == 0
	}
	return strings.Contains(text, ".") && (currency == "USD" && strings.HasPrefix(text, "$") || currency == "GBP" && strings.HasPrefix(text, "£"))
}

// figure strips a price to its digits and marks, or to "" if it is not one number.
func figure(text string) string {
	first, last := strings.IndexAny(text, "0123456789"), strings.LastIndexAny(text, "0123456789")
	if first < 0 || strings.Contains(text[:first], "-") {
		return ""
	}
	// The point of "Rs.12" belongs to the symbol; that of "$.12" does not.
	if symbol := strings.TrimRight(text[:first], ".,"); symbol != text[:first] && strings.TrimRightFunc(symbol, unicode.IsLetter) == symbol {
		return ""
	}
	groups := strings.FieldsFunc(text[first:last+1], func(r rune) bool { return unicode.IsSpace(r) || r == '\'' || r == '’' })
	for _, group := range groups[1:] {
		if strings.IndexAny(group+".", ".,") != 3 {
			return ""
		}
	}
	if joined := strings.Join(groups, ""); strings.Trim(joined, "0123456789.,") == "" {
		return joined
	}
	return ""
}

// decimalMark returns "." or "," if the figure itself shows which is the decimal mark.
func decimalMark(figure string) string {
	i := strings.LastIndexAny(figure, ".,")
	if i < 0 {
		return ""
	}
	switch mark := figure[i : i+1]; {
	case strings.Count(figure, mark) > 1:
		return otherMark[mark]
	case len(figure)-i-1 != 3, i > 3, figure[0] == '0', strings.Contains(figure, otherMark[mark]):
		return mark
	}
	return ""
}

var otherMark = map[string]string{".": ",", ",": "."}
