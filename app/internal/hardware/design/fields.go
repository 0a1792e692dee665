package design

import (
	"slices"
	"strings"
)

// Role is what a symbol's field says, whatever its spelling.
type Role int

// The roles.
const (
	OtherField Role = iota
	MPNField
	ManufacturerField
	// OrderField is a distributor's or an in-house number, which names a part too.
	OrderField
)

// RoleOf serves both reading and setting a part, so that what is set is what a BOM shows.
func RoleOf(name string) Role {
	// "Mfr #" is a number, while "Mfr" is the maker. Altium's fields end in " 1".
	key := strings.TrimSuffix(Squash(strings.ReplaceAll(name, "#", "no")), "1")
	switch key {
	case "mpn", "mp", "mfp", "mpnno":
		return MPNField
	case "mfn", "maker":
		return ManufacturerField
	case "partnumber", "partno", "pn", "spn", "sku":
		return OrderField
	}
	for _, maker := range []string{"manufacturer", "manufacturers", "manufacture", "manf", "manu", "mfgr", "mfr", "mfg", "mf"} {
		switch rest, ok := strings.CutPrefix(key, maker); {
		case !ok:
		case rest == "" || rest == "name":
			return ManufacturerField
		case slices.Contains([]string{"pn", "no", "number", "part", "partno", "partnr", "partnum", "partnumber"}, rest):
			return MPNField
		}
	}
	for _, seller := range []string{"lcsc", "jlc", "digikey", "mouser", "farnell", "newark", "arrow", "tme", "supplier", "distributor", "vendor"} {
		if strings.HasPrefix(key, seller) && !strings.Contains(key, "rot") && !strings.Contains(key, "offset") {
			return OrderField
		}
	}
	return OtherField
}

// Squash keeps the letters and digits of text, in lower case, so that spellings of one name compare equal.
func Squash(text string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r >= 0x80 {
			return r
		}
		return -1
	}, strings.ToLower(text))
}
