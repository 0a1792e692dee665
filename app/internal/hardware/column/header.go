package column

import (
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware/plain"
)

// key also evens out the spellings of "manufacturer", "number" and "quantity".
func key(header string) string { return spellings().Replace(plain.Key(header)) }

var spellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"manufacturers", "mfr", "manufacturer", "mfr", "manufacture", "mfr", "manuf", "mfr", "manf", "mfr", "mfgr", "mfr", "mfg", "mfr", "mrf", "mfr",
		"numbers", "no", "number", "no", "nummer", "no", "numero", "no", "num", "no", "nr", "no",
		"quantity", "qty", "quantite", "qty", "qnty", "qty", "ue", "u", "ae", "a", "ー", "")
})

var names = sync.OnceValue(func() map[string][]Column {
	names := map[string][]Column{}
	for rank, suffix := range []string{"", "-likely", "-possible"} {
		for _, role := range []Role{Refs, Quantity, Value, Footprint, Manufacturer, MPN, LCSC, Description, Alternates, DNP, Fitted, Notes, Supplier, SupplierPart, X, Y, Net, Aside} {
			for _, word := range lists()[string(role)+suffix] {
				if name := key(word); !slices.ContainsFunc(names[name], func(c Column) bool { return c.Role == role }) {
					names[name] = append(names[name], Column{Role: role, Rank: Rank(rank)})
				}
			}
		}
	}
	return names
})

// IsName reports whether a text is a known header as it stands.
func IsName(header string) bool { return names()[key(header)] != nil }

// IsKnown also allows a source's number and a remark in brackets. It is quick, since every row is tried as a header.
func IsKnown(header string) bool { return len(header) <= 120 && lookUp(header) != nil }

func lookUp(header string) []Column {
	if found := names()[key(header)]; found != nil {
		return found
	}
	if at := strings.IndexAny(header, "([（"); at > 0 {
		header = header[:at]
	}
	name, _ := cutNumber(key(header))
	return names()[name]
}

// cutNumber takes the 2 out of "mfr2partno".
func cutNumber(name string) (rest, number string) {
	if at := strings.IndexAny(name, "123456789"); at > 1 {
		return name[:at] + name[at+1:], name[at : at+1]
	}
	return name, ""
}

var headerWord = plain.Pattern(`[\p{Han}\p{Hiragana}\p{Katakana}ー]|[\p{Latin}\p{Cyrillic}]+|#|\d+`)

var findPerBoard, findAlternate, findSupplier = Finder("per-board"), Finder(string(Alternates)), Finder(string(Supplier))

// isOtherShops reports whether a column of alternates has the numbers of a second supplier, who is named in the column before it.
func isOtherShops(before, header string) bool {
	return findAlternate(before) != nil && findSupplier(before) != nil && !strings.Contains(key(header), "mfr") && !strings.Contains(key(header), "mpn")
}

// meanings reads a header by the known names among its words, unless it is one as a whole.
func meanings(header string) []Column {
	whole := lookUp(header)
	if len(header) > 120 || whole != nil && (IsName(header) || !slices.Contains([]Role{DNP, Fitted, Quantity}, whole[0].Role)) {
		return whole
	}
	var found [][]Column
	var others []string
	for words := headerWord().FindAllString(plain.Fold(header), -1); len(words) > 0; {
		n := len(words)
		for n > 0 && !IsName(strings.Join(words[:n], "")) {
			n--
		}
		// Short names, such as nF, are too often something else.
		if name := key(strings.Join(words[:n], "")); len(name) > 3 || len(name) == 3 && plain.IsASCII(name) || name == "pn" {
			found = append(found, names()[name])
		} else if n = 1; !Is("yes", words[0]) && !Is("no", words[0]) && !Is("no-variant", words[0]) {
			others = append(others, words[0])
		}
		words = words[n:]
	}
	has := func(role Role, worst Rank) bool {
		return slices.ContainsFunc(slices.Concat(found...), func(c Column) bool { return c.Role == role && c.Rank <= worst })
	}
	switch {
	case has(Aside, Sure) && whole == nil, has(Alternates, Sure) && (has(Manufacturer, Sure) || has(Supplier, Sure)) && !has(MPN, Possible):
		return []Column{{Role: Aside}}
	case has(Quantity, Likely) && findPerBoard(header) != nil:
		return []Column{{Role: Quantity}}
	case has(DNP, Sure):
		return []Column{{Role: DNP, Variant: strings.Join(others, " ")}}
	case has(Fitted, Sure) && !has(Notes, Sure) && !has(Quantity, Possible):
		return []Column{{Role: Fitted, Rank: Possible, Variant: strings.Join(others, " ")}}
	case has(Manufacturer, Sure) && has(MPN, Possible) && !has(Alternates, Sure):
		return []Column{{Role: Manufacturer}, {Role: MPN}}
	case whole != nil && (len(others) == 0 || !plain.HasDigit(header)):
		// Not "Qty (50 boards)".
		return whole
	case len(found) > 1 && len(others) == 0 && slices.ContainsFunc(found[len(found)-1], func(c Column) bool { return c.Role == found[0][0].Role }):
		// It says the same twice, as in two languages.
		return found[0]
	}
	if has(Alternates, Sure) && !has(MPN, Possible) && len(others) > 0 {
		// "Regulator alternatives" is a list of its own.
		return nil
	} else if has(MPN, Sure) && !has(Alternates, Sure) {
		return []Column{{Role: MPN, Rank: Possible}}
	}
	for _, role := range []Role{LCSC, Alternates, SupplierPart, Supplier, Quantity, Refs, MPN, Notes, Description, Footprint, Manufacturer, Value} {
		if role == Supplier && has(role, Sure) && (has(MPN, Possible) || has(Refs, Possible)) {
			return []Column{{Role: SupplierPart, Rank: Possible}}
		} else if has(role, Likely) || (role == MPN || role == Quantity) && has(role, Possible) {
			return []Column{{Role: role, Rank: Possible}}
		}
	}
	return nil
}
