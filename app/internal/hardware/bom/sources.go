package bom

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// offer is what one source's cells say: a maker, and the text that stands for its part number.
type offer struct {
	maker, text string
	// source is 0 for one that can only be an alternate.
	source int
}

var (
	isRating = plain.Pattern(`^(\d{4,5} ?[pnuµμ][Ff]|\d{1,3}([.,]\d+)? ?([kK]|[pnuµμ][FfHh]?|[PNU][FH]|m[HA]|[kKM]?([\x{3a9}\x{2126}]|[Oo]hms?)|[kKM][Hh][Zz]|[Vv]|W|%)|\d[kKR]\d|M\d(\.\d)?([*×x][\d.+]+)+)($|[ /,_])`)
	// notMPN finds prices, variables, links, sizes, pin counts, resistances, libraries' names and numbers, and the kits that KiCost writes as housing;4:crimp.
	notMPN        = plain.Pattern(`[$€£¥元]|^(0[.,]\d+|\d{1,3}[.,]\d{1,3})$|^[RCL]?(0[2468]0\d|12[01]\d)[-_]|^LED_?\d{4}$|\]\(|://|^www\.|(^|[; ])\d+( ?:|[x×] )| \+ |(^|[ x×*-])\d+(\.\d+)? ?mm\b|(?i:^\d{1,2}-?P(ins?)?$|^\d+ ?(pk|pcs|[MG]B)$|\d ?[km]?ohms?\b)|^[\d.]+([*×][\d.]+)+($|\()|^[a-z\d]*[a-z][a-z\d]*_[a-z\d_]+$|_\d+x\d|mm_|\bTBD\b|^CMP-[\da-f-]{7,}$`)
	digiKeyNumber = plain.Pattern(`(?i).-ND$`)
	// A bare comma or slash is part of many MPNs: PMEG3020EH,115.
	listGap = plain.Pattern(`[;|、]|, | / `)
	remark  = plain.Pattern(` ?\([^()\d]*(\p{Ll}{2}|\p{Han})[^()]*\)$`)
	// People write a package after the number. Some of LCSC's numbers have one.
	afterword = plain.Pattern(`^([^ ,;]{6,}) [A-Z]{0,2}(SOT|SOIC|SOP|[DQ]FN|QFP|DIP)(-?\d+)*$`)
	// Some of LCSC's makers name a part by its shape: 2.0mm-3P WZ. Beside an LCSC number, and a maker or in Chinese, that is its MPN.
	notShopName = plain.Pattern(`^[a-z]|[:;+]|[a-z]{4}|\p{Han}{5}|^.?\D*$`)
	// Some makers write a rating, in capitals, as a word of the number.
	ratedSeries = plain.Pattern(`^[A-Z][A-Z-]+\d\d[A-Z\d-]* (\d+\.\d+M[A-Z\d-]*|\d+[KMR]\d?)$`)
	// EasyEDA tells devices of one name apart by their LCSC numbers.
	withLCSC   = plain.Pattern(`^(.+)_(C[1-9]\d{3,9})$`)
	findOr     = column.Finder("either")
	findSet    = column.Finder("set")
	evenDashes = strings.NewReplacer("‐", "-", "‑", "-", "‒", "-", "–", "-", "—", "-", "−", "-")
	makerGaps  = strings.NewReplacer(" / ", " ", ": ", " ")
)

// isWord reports whether a text is a word of a sentence or a name, and not a part of a number.
func isWord(text string) bool {
	return !plain.HasDigit(text) && strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLower(r) || r > unicode.MaxLatin1 })
}

// isValue reports whether a text is a rating, a screw's thread, or a passive part's value that is too short for its MPN: 470, 1M.
func isValue(text string, refs []string) bool {
	word, _, _ := strings.Cut(text, " ")
	return isRating().MatchString(text) || plain.OneOf(text, "M2", "M2.5", "M3", "M4", "M5") && design.Family(lo.FirstOrEmpty(refs)) != "D" ||
		len(word) < 5 && (len(word) < 4 || !plain.AllDigits(word)) && isPassive(refs) && design.ParseValue(word).Numeric
}

func isPassive(refs []string) bool {
	return plain.OneOf(design.Family(lo.FirstOrEmpty(refs)), "R", "C", "L")
}

// canBeMPN rules out what is plainly something else.
func canBeMPN(text string) bool {
	words := strings.Fields(text)
	prose := slices.ContainsFunc(words, func(word string) bool { return isWord(word) && (len(word) > 3 || len(words) == 1) }) || len(words) > 1 && !plain.HasDigit(text)
	// Chinese puts no space between a number and the words about it. PCB and LED are kinds of part.
	named := strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) || column.Is("kind", text)
	return isMangled(text) || !named && !isPlaceholder(text) && len(words) < 5 && !prose && !notMPN().MatchString(text) && !slices.ContainsFunc(words, isRating().MatchString)
}

// canHoldMPN needs a digit, and allows a maker before the number.
func canHoldMPN(cell string) bool {
	return plain.HasDigit(cell) && canBeMPN(offer{text: cell}.apart().text)
}

// looksLikeMPN is surer: it is for telling a column, or a row, by its cells.
func looksLikeMPN(text string) bool {
	return len(text) >= 5 && plain.HasDigit(text) && !plain.AllDigits(text) && !strings.Contains(text, " ") && canBeMPN(text) && !isShopNumber(text)
}

func isShopNumber(text string) bool {
	return digiKeyNumber().MatchString(text) || mouserNumber().MatchString(text) || design.IsLCSC(text)
}

// isBareMPN also rules out the names that libraries give to symbols and packages.
func isBareMPN(text string) bool {
	return looksLikeMPN(text) && longNumber().MatchString(text) && !strings.Contains(text, "_") && !footprintText().MatchString(text)
}

// partNumbers returns the numbers in a text, which may list several.
func partNumbers(text string) (numbers []string) {
	if text = remark().ReplaceAllString(evenDashes.Replace(plain.Fold(text)), ""); notMPN().MatchString(text) && !isMangled(text) {
		return nil
	} else if ratedSeries().MatchString(text) {
		return []string{text}
	}
	for _, at := range slices.Backward(findOr(text)) {
		if plain.HasDigit(text[:at[0]]) && !strings.ContainsAny(text[at[0]:at[1]], "-_") {
			text = text[:at[0]] + ";" + text[at[1]:]
		}
	}
	for i, piece := range listGap().Split(text, -1) {
		// The lines of a cell have become its words.
		if words := strings.Fields(piece); len(words) != 1 && !slices.ContainsFunc(words, func(word string) bool { return len(word) < 9 || !looksLikeMPN(word) }) {
			numbers = append(numbers, words...)
		} else if piece = strings.TrimSpace(piece); canBeMPN(piece) {
			numbers = append(numbers, piece)
		} else if i == 0 {
			return nil
		}
	}
	return numbers
}

// apart parts a maker from the number that it stands before, in a cell that holds both.
func (o offer) apart() offer {
	words := strings.Fields(makerGaps.Replace(o.text))
	if n := len(words) - 1; n > 0 && (looksLikeMPN(words[n]) || plain.HasDigit(words[n]) && (findMaker(words[0]) != nil || words[0] == o.maker || column.Is("maker-shop", words[0]))) && !slices.ContainsFunc(words[1:n], plain.HasDigit) {
		if maker := strings.Join(words[:n], " "); o.maker == o.text || strings.EqualFold(o.maker, maker) && (isWord(maker) || findMaker(maker) != nil) || o.maker == "" && (n == 1 && (isWord(maker) || strings.HasSuffix(maker, ",") && !plain.HasDigit(maker)) || findMaker(maker) != nil) {
			o.maker, o.text = strings.TrimSuffix(maker, ","), words[n]
		}
	}
	return offer{lo.Ternary(o.maker == o.text || isShopNumber(o.maker) || isRating().MatchString(o.maker) || notMPN().MatchString(o.maker) && plain.HasDigit(o.maker), "", o.maker), o.text, o.source}
}

// choose gives a line the first part number that is offered, with its own maker. The others are its alternates.
func (l *Line) choose(offers []offer, d *doubts) {
	chosen := 0
	for _, o := range offers {
		if o = o.apart(); l.MPN == "" && o.source == 1 {
			l.Manufacturer = cmp.Or(l.Manufacturer, o.maker)
		}
		if m := withLCSC().FindStringSubmatch(o.text); m != nil && o.source == 1 {
			o.text, l.LCSC = m[1], cmp.Or(l.LCSC, m[2])
		}
		if o.text == l.LCSC || isPlaceholder(o.text) && (l.Value != "" || !isValue(o.text, l.Refs)) {
			continue
		}
		if sure := strings.Trim(o.text, "?"); sure != o.text {
			d.warn("not-an-mpn", l.Row, l.Refs, say.F("a question mark beside the MPN was dropped; check the number"))
			o.text = sure
		}
		numbers := partNumbers(lo.Ternary(l.LCSC == "", afterword().ReplaceAllString(o.text, "$1"), o.text))
		shape := l.LCSC != "" && (o.maker != "" || !plain.IsASCII(o.text)) && (!notShopName().MatchString(o.text) || o.maker != "" && strings.HasPrefix(o.text, o.maker))
		if numbers == nil && shape && !isRating().MatchString(o.text) {
			numbers = []string{o.text}
		}
		switch {
		case digiKeyNumber().MatchString(o.text), mouserNumber().MatchString(o.text) && o.maker == "":
			d.warn("distributor-number", l.Row, l.Refs, say.F("%s has the form of a Digi-Key or Mouser number, and was left out; give the manufacturer's", plain.Quote(o.text)))
			continue
		case isValue(o.text, lo.Ternary(l.Refs == nil && column.Is("kind", l.Value), []string{"R"}, l.Refs)) && !slices.ContainsFunc(strings.Fields(l.Value), func(word string) bool { return isValue(word, l.Refs) }) && (o.maker == "" || numbers == nil) && !strings.Contains(o.text, "_"):
			// A column of "models" has the values of passive parts.
			l.Value, l.Description = o.text, cmp.Or(l.Description, l.Value)
			continue
		case variable().MatchString(o.text):
			d.undefined(*l, variable().FindString(o.text))
			continue
		case len(numbers) == 0, o.maker == "" && isValue(o.text, l.Refs) && strings.Contains(o.text, " "), len(numbers) > 1 && o.source > 0 && findOr(o.text) == nil && findSet(l.Description+" "+l.Value) != nil:
			l.Description = cmp.Or(l.Description, o.text)
			d.warn("not-an-mpn", l.Row, l.Refs, say.F("%s is not one part number, and was left out; give each part that is needed a row with its MPN", plain.Quote(o.text)))
			continue
		case l.MPN == "" && o.source > 0:
			l.MPN, l.Manufacturer, chosen = numbers[0], o.maker, o.source
			if len(numbers) > 1 {
				if makers := listGap().Split(o.maker, -1); len(makers) == len(numbers) {
					l.Manufacturer = strings.TrimSpace(makers[0])
				}
				d.warn("alternate-assumed", l.Row, l.Refs, say.F("%s was read as a part and its second sources; if all are needed, give each a row", plain.Quote(o.text)))
			}
		case l.Manufacturer == "" && strings.EqualFold(numbers[0], l.MPN):
			l.Manufacturer = o.maker
		case o.source == chosen && chosen > 0 && !strings.EqualFold(numbers[0], l.MPN):
			d.warn("mpn-conflict", l.Row, l.Refs, say.F("two columns give different MPNs; %s was used, not %s", plain.Quote(l.MPN), plain.Quote(o.text)))
			continue
		}
		l.Alternates = lo.Slice(lo.Union(l.Alternates, slices.DeleteFunc(numbers, func(number string) bool { return strings.EqualFold(number, l.MPN) })), 0, maxColumns)
	}
}

// offers reads a row's sources. A line's later rows have higher numbers.
func (t *table) offers(r row, later int) []offer {
	c := t.columns
	source := func(n int, text string) offer {
		makers := lo.Filter(c.Of[column.Manufacturer], func(col column.Column, _ int) bool { return col.Source == n })
		return offer{firstText(r, makers), text, later*maxColumns + n}
	}
	// People type an MPN where they have no LCSC number.
	typed := r.cell(c.First(column.LCSC))
	offers := []offer{source(1, lo.Ternary(!c.Has(column.MPN) && looksLikeMPN(typed), typed, ""))}
	for _, col := range c.Of[column.MPN] {
		// Where names share the column, only what is plainly a part number is one.
		if cell := r.cell(col.Index); !c.Is(col.Index, column.Value) || canHoldMPN(cell) && !strings.ContainsAny(withLCSC().ReplaceAllString(cell, "$1"), "_*") {
			offers = append(offers, source(col.Source, cell))
		}
	}
	return append(offers, lo.Map(c.Of[column.Alternates], func(col column.Column, _ int) offer { return offer{text: r.cell(col.Index)} })...)
}
