package symbols

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/sexpr"
)

// role is what a symbol's field says, whatever its spelling.
type role int

const (
	otherField role = iota
	mpnField
	manufacturerField
	// orderField is a distributor's or an in-house number, which names a part too.
	orderField
)

func roleOf(name string) role {
	// "Mfr #" is a number, while "Mfr" is the maker. Altium's fields end in " 1".
	key := strings.TrimSuffix(squash(strings.ReplaceAll(name, "#", "no")), "1")
	switch key {
	case "mpn", "mp", "mfp", "mpnno":
		return mpnField
	case "mfn", "maker":
		return manufacturerField
	case "partnumber", "partno", "pn", "spn", "sku":
		return orderField
	}
	for _, maker := range []string{"manufacturer", "manufacturers", "manufacture", "manf", "manu", "mfgr", "mfr", "mfg", "mf"} {
		switch rest, ok := strings.CutPrefix(key, maker); {
		case !ok:
		case rest == "" || rest == "name":
			return manufacturerField
		case slices.Contains([]string{"pn", "no", "number", "part", "partno", "partnr", "partnum", "partnumber"}, rest):
			return mpnField
		}
	}
	for _, seller := range []string{"lcsc", "jlc", "digikey", "mouser", "farnell", "newark", "arrow", "tme", "supplier", "distributor", "vendor"} {
		if strings.HasPrefix(key, seller) && !strings.Contains(key, "rot") && !strings.Contains(key, "offset") {
			return orderField
		}
	}
	return otherField
}

func fieldsOf(symbol *sexpr.Node, want role) []*sexpr.Node {
	return slices.DeleteFunc(symbol.Children("property"), func(field *sexpr.Node) bool { return roleOf(field.Arg(0)) != want })
}

// spelling returns the name that most placed symbols give a field, or "".
func spelling(want role, sheets ...*sexpr.Node) string {
	uses, best := map[string]int{}, ""
	for _, sheet := range sheets {
		for _, symbol := range sheet.Children("symbol") {
			for _, field := range fieldsOf(symbol, want) {
				name := field.Arg(0)
				if uses[name]++; uses[name] > uses[best] {
					best = name
				}
			}
		}
	}
	return best
}

// squash keeps the letters and digits of text, in lower case.
func squash(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r >= 0x80 {
			return r
		}
		return -1
	}, strings.ToLower(text))
}
