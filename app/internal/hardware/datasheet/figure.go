package datasheet

import (
	"strconv"
	"strings"

	"fanout/app/internal/hardware/plain"
)

// figure is what a cell under Min, Typ, Max or Value states.
type figure struct {
	// Group tells apart the columns of one name, as a grade or a temperature does.
	Group    string `json:"group,omitempty"`
	Property string `json:"property"`
	Value    string `json:"value"`
	Unit     string `json:"unit,omitempty"`
}

var (
	minus = strings.NewReplacer("−", "-", "–", "-", "—", "-", "‐", "-", "‑", "-", "‒", "-", "―", "-", "－", "-", "─", "-", "⎯", "-", "ー", "-", "＋", "+")
	// A dash, or a slash, stands in an empty cell.
	blankCell = plain.Pattern(`^([-_ ]+|/|(?i:n/a))$`)
	number    = plain.Pattern(`^[-+±]?(\d+([.,]\d+)*|\.\d+)$`)
	footnote  = plain.Pattern(`\s*(\^(\([\w, ]*\)|\[[\w, ]*\]|\w+(, ?\w+)*\)?)|[(（]?((?i:note)s?|注) ?[\d, ]+[)）]?|\(\d\d?\)|\[\d\d?\]|[*†‡]+|\(\*\d\))$`)
	innerMark = plain.Pattern(`^(.*[A-Z])(\^\(?\d\)?)( ?[-+].*)$`)
	// 10^6 may be a power, or 10 with a footnote.
	power    = plain.Pattern(`(^|[^\d.])(10\^-?\d+|2\^(\d\d|[Nn]))$`)
	operator = plain.Pattern(` ?([-+±×*/]) ?`)
	// prose matches what no figure has: words, a condition, two numbers, a lost glyph, or an operator that lacks a side.
	prose    = plain.Pattern(`[a-z]{4}|[=;:\x{FFFD}À-ÖØ-öø-ÿ]|\p{Han}|[\d.] [\d.]|[-+±×x*/,~～(]$| to$|^(to |[×x*/~～)])|^[^\d]* [^\d]*$`)
	symbolic = plain.Pattern(`\d|^[-+±(]?[A-Z]\w+|^∞$|^\(?V[-+]\)?$`)
	ranged   = plain.Pattern(`to|[~～…]|\.\.|\d-\d`)
	withUnit = plain.Pattern(`^([-+±]?[\d.]+) ?([pnuµμmkKMG]?(?:[VAWFHsΩ\x{2126}]|Hz)|°C|℃|%|dBm?|ppm|°C/W)$`)
)

// cellText is a figure cell, taken apart.
type cellText struct {
	// shown is "" for a dash. value lacks the footnote mark, and is "" if the cell states no figure for sure.
	shown, value string
	ok           bool
}

func readCell(printed string) cellText {
	printed = superscripts().ReplaceAllStringFunc(minus.Replace(printed), func(s string) string { return "^" + lowered.Replace(s) })
	value := unmarked(printed)
	mark := printed[len(value):]
	switch {
	case blankCell().MatchString(value):
		return cellText{ok: true}
	case value == "" || power().MatchString(printed):
		return cellText{shown: printed, ok: true}
	}
	if inner := innerMark().FindStringSubmatch(value); inner != nil {
		value, mark = inner[1]+inner[3], inner[2]+mark
	}
	ends := strings.Split(value, " to ")
	for i, end := range ends {
		ends[i] = operator().ReplaceAllString(end, "$1")
	}
	// Closing up "1.2 -0.5" would hide that it is two figures.
	two := len(ends) == 1 && strings.Contains(value, " ") && number().MatchString(strings.Fields(value)[0]) && number().MatchString(strings.Fields(value)[1])
	value = strings.Join(ends, " to ")
	ok := !two && len(value) <= 32 && symbolic().MatchString(value) && !prose().MatchString(value) && !strings.Contains(value, "^") &&
		strings.Count(value, "(") == strings.Count(value, ")")
	return cellText{shown: value + mark, value: value, ok: ok}
}

// unmarked drops the footnote marks that end a text.
func unmarked(text string) string {
	for {
		at := footnote().FindStringIndex(text)
		if at == nil {
			return text
		}
		text = text[:at[0]]
	}
}

var (
	squared     = plain.Pattern(`(m|/s|in)\^[23]$`)
	wrappedMark = plain.Pattern(` \d$`)
)

// bareUnit drops a unit's footnote mark, but not its power.
func bareUnit(unit string) string {
	if squared().MatchString(unit) {
		return unit
	}
	return wrappedMark().ReplaceAllString(unmarked(unit), "")
}

// parseNumber takes a plain number, and not a tolerance such as ±2.
func parseNumber(value string) (float64, bool) {
	n, err := strconv.ParseFloat(value, 64)
	return n, err == nil
}
