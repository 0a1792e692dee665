package design

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

const (
	maxRange = 5000
	// MaxRefs is the most designators in one BOM.
	MaxRefs = 500_000
	// maxRefLength bounds the memory that a range can take.
	maxRefLength = 100
)

// ErrTooManyRefs is for more than MaxRefs.
var ErrTooManyRefs = say.Errorf("there are more than %d designators; check the ranges", MaxRefs)

var (
	// A known prefix tells U1 from LM358, and the first digit R1 from R0603.
	designatorStart = plain.Pattern(`^(?:[*>] *)?(?i:[A-Z]|IC|LED|SW|TP|FB|JP|CN|CON|RN|RV|VR|RT|RA|RL|RY|BT|BAT|FID|MH|XTAL|TVS|ZD|CR|DS|TR|LS|SJ|SV|AE|ANT|U\$)([1-9]\d{0,4}|0\d{1,2}|\?)([A-Z]?$|[A-Z]?[ ,;/+&(、〜~–—−ー._-])`)
	designatorShape = plain.Pattern(`^\d?[\pL_$#+][\pL\d_$.+/-]*(\d[\pL_]{0,2}|\?|\*\*)$`)
	rangeGap        = plain.Pattern(`(\d)(?: ?(--?>?|~|\.{2,}) ?| (?i:to|thru|through|bis|à) )((?:\pL[\pL_]*)?\d)`)
	rangeShape      = plain.Pattern(`^(.*[^\d~-])(\d{1,9})(-|~)(.*\D)??(\d{1,18})$`)
	multiplier      = plain.Pattern(`(\d),? ?([x×*] ?\d+)($|[ ,])`)
	spacedRef       = plain.Pattern(`^(?:[A-Z]|IC|LED|SW|CN|JP|TP) [1-9]\d{0,2}$`)
	bracketed       = plain.Pattern(` ?\(([^()]*)\)`)
)

// StartsWithDesignator tells R1 and "U1, U2" from a value or a part number.
func StartsWithDesignator(cell string) bool {
	// A C with five digits is more often an LCSC number.
	return designatorStart().MatchString(plain.Fold(cell[:min(len(cell), 40)])) && (len(cell) != 6 || !IsLCSC(cell))
}

// CanBeDesignator is wider than StartsWithDesignator: it takes any prefix.
func CanBeDesignator(word string) bool { return designatorShape().MatchString(word) }

// RefList is what a cell of designators says.
type RefList struct {
	Refs []string
	// Marked are those with a DNP mark of their own: "R2 (DNP)".
	Marked []string
	// Text is whatever is not a designator: "USB Type A".
	Text string
	// Unclear were kept as written, though they may be ranges.
	Unclear []string
}

// ParseRefs splits a cell and expands its ranges. The row's quantity, if above 0, tells the range X1-2 from the name X1-2.
func ParseRefs(cell string, quantity int) (RefList, error) {
	list, err := splitRefs(cell, true)
	if quantity > 0 && (err != nil || len(list.Refs) != quantity || len(list.Unclear) > 0) && strings.Contains(cell, "-") {
		if literal, err := splitRefs(cell, false); err == nil && len(literal.Refs) == quantity {
			return literal, nil
		}
	}
	if quantity > 0 && !plain.HasDigit(plain.Fold(cell)) && !strings.ContainsAny(cell, "?*") && (len(list.Refs) != quantity || !plain.IsASCII(plain.Fold(cell))) {
		return RefList{Text: cell}, nil
	}
	return list, err
}

func evenPunctuation(r rune) rune {
	switch r {
	case '‐', '‑', '–', '—', '―', '−':
		return '-'
	case '〜', '→':
		return '~'
	case ';', '、', '・', '|', '&':
		return ','
	}
	return r
}

func splitRefs(cell string, shortRanges bool) (RefList, error) {
	cell = strings.ReplaceAll(strings.Map(evenPunctuation, plain.Fold(cell)), " / ", ",")
	if strings.ContainsAny(cell, "-~.ー") || strings.Count(cell, " ") > strings.Count(cell, ", ") {
		if StartsWithDesignator(cell) {
			cell = strings.ReplaceAll(cell, "ー", "-")
		}
		cell = rangeGap().ReplaceAllStringFunc(cell, func(gap string) string {
			m := rangeGap().FindStringSubmatch(gap)
			if m[2] == "-" {
				return m[1] + "-" + m[3]
			}
			return m[1] + "~" + m[3]
		})
	}
	var list RefList
	words := list.words(cell)
	// U1-1 beside U1-2 are the sections of U1.
	stems := map[string]int{}
	for _, word := range words {
		if stem, _, ok := strings.Cut(word, "-"); ok {
			stems[stem]++
		}
	}
	for _, word := range words {
		word, marked := strings.CutSuffix(word, markSuffix)
		stem, _, _ := strings.Cut(word, "-")
		refs, unclear, err := expandRange(word, shortRanges && stems[stem] < 2)
		if err != nil {
			return RefList{}, err
		}
		if list.Refs = append(list.Refs, refs...); len(list.Refs) > MaxRefs {
			return RefList{}, ErrTooManyRefs
		}
		if marked {
			list.Marked = append(list.Marked, refs...)
		}
		if unclear {
			list.Unclear = append(list.Unclear, word)
		}
	}
	return list, nil
}

// markSuffix stands for a bracketed DNP mark while a cell is split. No tidied cell holds it.
const markSuffix = "\x01"

// words returns the names and ranges in a cell, and keeps its free text.
func (l *RefList) words(cell string) []string {
	var words, text []string
	if strings.Contains(cell, "(") && StartsWithDesignator(cell) {
		cell = bracketed().ReplaceAllStringFunc(cell, func(remark string) string {
			if remark = strings.Trim(remark, " ()"); IsMark(remark) || isShortMark(remark) {
				return markSuffix + " "
			}
			text = append(text, remark)
			return " "
		})
	}
	// Among capitals, the x2 of "R1-R4 x2" is no crystal.
	if strings.ContainsAny(cell, "x×*") && cell != strings.ToLower(cell) && StartsWithDesignator(multiplier().ReplaceAllString(cell, "$1$3")) {
		for _, m := range multiplier().FindAllStringSubmatch(cell, -1) {
			text = append(text, m[2])
		}
		cell = multiplier().ReplaceAllString(cell, "$1$3")
	}
	for part := range strings.SplitSeq(cell, ",") {
		if part = strings.TrimSpace(part); strings.Count(part, " ") == 1 && spacedRef().MatchString(part) {
			part = strings.Replace(part, " ", "", 1)
		}
		var fields []string
		for _, field := range strings.Fields(part) {
			pieces := strings.Split(strings.ReplaceAll(field, "+", "/"), "/")
			switch {
			case len(fields) > 0 && IsMark(field):
				fields[len(fields)-1] = strings.TrimSuffix(fields[len(fields)-1], markSuffix) + markSuffix
			case plain.Key(field) == "" || len(fields) > 0 && plain.OneOf(field, "and", "und", "et"):
			case len(pieces) > 1 && !slices.ContainsFunc(pieces, func(p string) bool {
				return !StartsWithDesignator(p) && (!CanBeDesignator(p) || RefPrefix(p) != RefPrefix(pieces[0]))
			}):
				fields = append(fields, pieces...)
			default:
				fields = append(fields, field)
			}
		}
		shaped := 0
		for _, field := range fields {
			if len(fields) == 1 || designatorShape().MatchString(strings.ReplaceAll(strings.TrimSuffix(field, markSuffix), "~", "-")) {
				shaped++
			}
		}
		if 2*shaped > len(fields) {
			words = append(words, fields...)
		} else if len(fields) > 0 {
			text = append(text, plain.Tidy(part))
		}
	}
	// "R1,2,3" repeats its prefix.
	for i := 1; i < len(words); i++ {
		if prefix := RefPrefix(words[i-1]); plain.AllDigits(strings.Replace(words[i], "-", "", 1)) && StartsWithDesignator(words[i-1]) && len(prefix) < 6 {
			words[i] = prefix + words[i]
		}
	}
	l.Text = strings.Join(text, ", ")
	return words
}

// expandRange returns the designators that a word stands for. The word is unclear if it only looks like a range.
func expandRange(word string, short bool) (refs []string, unclear bool, err error) {
	var m []string
	if len(word) <= maxRefLength && strings.ContainsAny(word, "-~") {
		m = rangeShape().FindStringSubmatch(word)
	}
	if m == nil {
		first, last, ok := strings.Cut(word, "-")
		return []string{word}, ok && StartsWithDesignator(first) && StartsWithDesignator(last), nil
	}
	prefix, again := m[1], m[4]
	from, _ := strconv.Atoi(m[2])
	to, _ := strconv.Atoi(m[5])
	switch {
	case plain.AllDigits(plain.Key(prefix)), again == "" && m[3] == "-" && (!short || to == from || strings.Contains(prefix, "-")):
		return []string{word}, false, nil
	case again != "" && !strings.EqualFold(again, prefix):
		return []string{word}, m[3] == "~" || StartsWithDesignator(again+m[5]), nil
	case to < from:
		return []string{word}, true, nil
	case to-from >= maxRange:
		return nil, false, say.Errorf("the range %s has more than %d designators; correct it, or split it", plain.Quote(word), maxRange)
	}
	for n := from; n <= to; n++ {
		refs = append(refs, fmt.Sprintf("%s%0*d", prefix, len(m[2]), n))
	}
	return refs, false, nil
}

// RefPrefix returns the R of R12.
func RefPrefix(ref string) string {
	if i := strings.IndexAny(ref, "0123456789?"); i >= 0 {
		return ref[:i]
	}
	return ref
}

// RefSet is for looking designators up in upper case.
func RefSet(refs []string) map[string]bool {
	set := make(map[string]bool, len(refs))
	for _, ref := range refs {
		set[strings.ToUpper(ref)] = true
	}
	return set
}

// Among returns those of refs that are also in others.
func Among(refs, others []string) []string {
	if len(others) == 0 {
		return nil
	}
	set := RefSet(others)
	return slices.DeleteFunc(slices.Clone(refs), func(ref string) bool { return !set[strings.ToUpper(ref)] })
}
