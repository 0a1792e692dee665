package design

import (
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/column"
	"fanout/app/internal/hardware/plain"
)

// findMarks finds the words that say that a part is not fitted.
var findMarks, findCondition, findNorBought = column.Finder("mark"), column.Finder("condition"), column.Finder("nor-bought")

// IsMark reports whether a text is a DNP mark and nothing else.
func IsMark(text string) bool {
	text = plain.Fold(text)
	at := findMarks(text)
	return len(at) == 1 && !strings.Contains(text, "?") && strings.Trim(text[:at[0][0]]+text[at[0][1]:], "([* )]!.。") == ""
}

// HasMark reports whether a DNP mark is among a text's words.
func HasMark(text string) bool { return findMarks(plain.Fold(text)) != nil }

var (
	// Short marks are also units and words (100 NF, NO/NC), so they count only alone or set off from a value.
	leadingMark  = plain.Pattern(`^\(?(N[ACFMILP])(?: ?[(/_)]| \d|-\d+[kKRunpM])`)
	trailingMark = plain.Pattern(`^\d.*?(?:[\pL%][ _/,-]+| ?[(/] ?)(N[ACFM])\)?$`)
	// These are no units, so they need no letter before them, and may be in lower case.
	plainTrailingMark = plain.Pattern(`(?i)[ _/(,](N[ILP]|N/[IP])\)?$`)
	openValue         = plain.Pattern(`(?i)^(?:\d.*[ _/(,])?\(?(open)\)?$`)
)

// IsPlaceholder reports whether a text only says that there is no part number.
func IsPlaceholder(cell string) bool {
	key := plain.Key(cell)
	return key == "" || key == "0" || column.Is("no-number", key) || IsMark(cell) || isShortMark(cell)
}

// IsConditional reports whether a text has a word such as "if" or "only".
func IsConditional(text string) bool { return findCondition(text) != nil }

// isShortMark reports whether a text is an abbreviation that can mean not fitted, such as NC.
func isShortMark(cell string) bool {
	return len(cell) < 16 && plain.OneOf(strings.ToUpper(strings.Trim(plain.Fold(cell), "()")), "NA", "NC", "NF", "NM", "NP", "NI", "NL", "N/P", "N/I", "N/L", "N.P.", "N.I.", "N.L.", "N.C.", "N.C", "N/C", "N.F.", "N/F", "N.M.", "N.B.", "EMPTY")
}

// ShortMark returns the abbreviation by which a value says that its part is not fitted, if it does.
func ShortMark(value string) string {
	if isShortMark(value) {
		return value
	}
	if value = plain.Fold(value); !strings.ContainsAny(value, "Nn") {
		return ""
	}
	patterns := []func() *regexp.Regexp{plainTrailingMark, openValue}
	if strings.Contains(value, "N") && !strings.Contains(value, "NO") {
		patterns = append(patterns, leadingMark, trailingMark)
	} else if end := strings.ToLower(strings.TrimSuffix(value, ")")); end == "" || !strings.Contains("ilpn", end[len(end)-1:]) {
		// A shortcut for 100nF and its like.
		return ""
	}
	for _, p := range patterns {
		if m := p().FindStringSubmatch(value); m != nil {
			return m[1]
		}
	}
	return ""
}

// flag is what a cell of a DNP or Fitted column says.
type flag int

const (
	flagBlank flag = iota
	flagFitted
	flagNotFitted
	flagUnknown
)

// readFlag reads a cell of a column in which yes means fitted, or of one in which it means the opposite.
func readFlag(cell string, yesIsFitted bool) flag {
	yes, no := flagNotFitted, flagFitted
	if yesIsFitted {
		yes, no = no, yes
	}
	switch word := strings.ToLower(strings.Replace(plain.Fold(cell), ",0", ".0", 1)); {
	case plain.OneOf(word, "", "~"), !yesIsFitted && plain.OneOf(word, "-", "–", "—", "n/a"):
		return flagBlank
	case column.Is("yes", word):
		return yes
	case column.Is("no", word):
		return no
	case column.Is("is-fitted", word):
		return flagFitted
	case IsMark(cell), isShortMark(cell), column.Is("is-not-fitted", word):
		return flagNotFitted
	}
	return flagUnknown
}

// remark is what a text that holds a DNP mark says besides.
type remark struct {
	// named are the line's designators that it mentions, and foreign counts those of other lines.
	named   []string
	foreign int
	// words are neither designators nor plainly a value.
	words []string
}

func readRemark(text string, line *Fitting) remark {
	var r remark
	own := remarkWords(strings.ToLower(line.Value + " " + line.MPN))
	rest := plain.Fold(text)
	for _, find := range []func(string) [][]int{findMarks, findNorBought} {
		for _, at := range slices.Backward(find(rest)) {
			rest = rest[:at[0]] + " " + rest[at[1]:]
		}
	}
	for _, word := range remarkWords(rest) {
		var refs []string
		if StartsWithDesignator(word) && len(r.named) < maxRange {
			refs, _, _ = expandRange(word, true)
		}
		named := Among(line.Refs, append(refs, word))
		switch lower := strings.ToLower(word); {
		case len(named) > 0:
			r.named, r.foreign = append(r.named, named...), r.foreign+max(0, len(refs)-len(named))
		case plain.Key(word) == "", plain.OneOf(lower, "and", "is", "are", "und", "et"):
		case text != line.Value && slices.Contains(own, lower), !plain.AllDigits(word) && ParseValue(word).Numeric:
		case len(refs) > 0 && (text != line.Value || len(line.Refs) > 0 && RefPrefix(word) == RefPrefix(line.Refs[0])):
			// In a value, X7R and M3 only look like designators.
			r.foreign += len(refs)
		default:
			r.words = append(r.words, lower)
		}
	}
	return r
}

func remarkWords(text string) []string {
	var words []string
	for _, word := range strings.FieldsFunc(strings.Map(evenPunctuation, text), func(r rune) bool { return strings.ContainsRune(" ,:()[]/=!*はと。", r) }) {
		words = append(words, strings.Trim(word, ".-_"))
	}
	return words
}

// isMarkedValue tells "Green LED (DNP)" from "Header, unpopulated pin 7 key": the
// mark is at one end or in brackets, and the other words can be a part's name.
func isMarkedValue(value string, words []string) bool {
	value = plain.Fold(value)
	bare := 0
	for _, word := range words {
		if plain.OneOf(word, "not", "no", "never", "from", "to", "by", "for", "in", "on", "at", "near", "under", "with", "or", "but", "be", "may", "maybe", "remove", "removed", "formerly", "previously", "rev", "pin", "pins") {
			return false
		}
		if !plain.HasDigit(word) {
			bare++
		}
	}
	at := findMarks(value)[0]
	mark := value[at[0]:at[1]]
	switch {
	case IsConditional(value):
		return false
	case plain.Key(value[at[1]:]) == "", strings.HasSuffix(mark, ")"):
		return bare <= 3
	case plain.Key(value[:at[0]]) == "":
		// "Do not place" can go on as a sentence; "DNP" cannot.
		return bare == 0 || bare <= 2 && len(plain.Key(mark)) == 3
	}
	return bare == 0
}
