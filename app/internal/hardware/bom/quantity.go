package bom

import (
	"math"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// quantity is what a quantity cell says.
type quantity struct {
	count int
	known bool
	// doubt is set if the count is one reading of several.
	doubt say.Text
}

var (
	quantityText = plain.Pattern(`(?i)^[x×+]? ?(\d[\d.,' ’]*?(?:e[+-]?\d+)?) ?([\pL×]*)\.?(?: ?\(.*\))?$`)
	threePlaces  = plain.Pattern(`^[1-9]\d{0,2}[.,]\d{3}$`)
	grouped      = plain.Pattern(`^(\d{1,3}(?:,\d{3})+)(\.\d+)?$|^(\d{1,3}(?:\.\d{3})+)(,\d+)?$`)
)

// parseQuantity reads a count in any locale. Only 1.000 and its like are ambiguous: the row's
// number of designators settles those, or else whether the whole column is written with decimals.
func parseQuantity(cell string, refs int, decimals bool) quantity {
	if n, err := strconv.Atoi(cell); err == nil && 0 <= n && n <= maxQuantity {
		return quantity{count: n, known: true}
	}
	m := quantityText().FindStringSubmatch(plain.Fold(cell))
	if m == nil || m[2] != "" && !column.Is("unit", m[2]) {
		return quantity{}
	}
	text := strings.NewReplacer(" ", "", "'", "", "’", "").Replace(m[1])
	ungroup := strings.NewReplacer(",", "", ".", "")
	if threePlaces().MatchString(text) {
		thousands, _ := strconv.Atoi(ungroup.Replace(text))
		q := quantity{count: thousands, known: true}
		if thousands%1000 == 0 && refs != thousands && (refs > 0 || decimals) {
			q.count = thousands / 1000
		}
		if q.count != refs {
			q.doubt = say.F("the quantity %s could have a decimal mark or a thousands separator; it was read as %d; write it without either", plain.Quote(cell), q.count)
		}
		return q
	}
	if g := grouped().FindStringSubmatch(text); g != nil && text[0] != '0' {
		text = ungroup.Replace(g[1]+g[3]) + g[2] + g[4]
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || n > maxQuantity {
		return quantity{}
	}
	// A formula's result can be off in its last digits.
	count := int(math.Ceil(n - 1e-6))
	return quantity{count, true, design.If(float64(count)-n >= 1e-6, say.F("the quantity %s is not a whole number; it was rounded up to %d", plain.Quote(cell), count))}
}
