package design

import (
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/hardware/plain"
)

const markWords = `dn[pfiml]|d\.n\.[pf]\.?|do[ _-]?not[ _-]?(?:populate|place|fit|install|mount|stuff|load|assemble)|don'?t (?:populate|place|fit|install)|` +
	`not[ _-]?(?:fitted|populated|placed|installed|mounted|stuffed|assembled|loaded)|no[ _-]?(?:fit|stuff|pop|mount|load|place|install)|(?:un|de)populated|depop|unfitted|unstuffed|` +
	`nicht[ _]best(?:ü|ue|u)ck(?:t|en)|unbest(?:ü|ue|u)ckt|non[ _-](?:mont|c[aâ]bl|implant|pos)[ée]e?s?|ne pas (?:monter|c[aâ]bler)`

const markWordsCJK = `[未非不]実装|[未非]搭載|実装(?:しない|不要|なし|無し)|不贴`

var (
	wholeMark = plain.Pattern(`(?i)^[(\[* ]*(?:` + markWords + `|` + markWordsCJK + `)[)\]*!. ]*$`)
	// markInText finds the words that say that a part is not fitted, with the character on each side.
	markInText = plain.Pattern(`(?i)(?:^|[^\pL\d])(?:` + markWords + `)(?:$|[^\pL\d])|` + markWordsCJK)
)

// IsMark reports whether a text is a DNP mark and nothing else.
func IsMark(text string) bool {
	return mayHoldMark(text) && wholeMark().MatchString(plain.Fold(text))
}

// HasMark reports whether a DNP mark is among a text's words.
func HasMark(text string) bool {
	return mayHoldMark(text) && markInText().MatchString(plain.Fold(text))
}

// mayHoldMark spares nearly every text the patterns, which would otherwise take most of a BOM's reading time.
func mayHoldMark(text string) bool {
	text = strings.ToLower(plain.Fold(text))
	for _, stem := range [...]string{"dn", "d.n", "no", "don", "unp", "unf", "unst", "depop", "best", "ne pas", "実装", "搭載", "贴"} {
		if strings.Contains(text, stem) {
			return true
		}
	}
	return false
}

var (
	// Short marks are also units and words (100 NF, NO/NC), so they count only alone or set off from a value.
	leadingMark  = plain.Pattern(`^\(?(N[ACFMILP])(?: ?[(/_)]| \d|-\d+[kKRunpM])`)
	trailingMark = plain.Pattern(`^\d.*?(?:[\pL%][ _/,-]+| ?[(/] ?)(N[ACFM])\)?$`)
	// These are no units, so they need no letter before them, and may be in lower case.
	plainTrailingMark = plain.Pattern(`(?i)[ _/(,](N[ILP]|N/[IP])\)?$`)
	openValue         = plain.Pattern(`(?i)^(?:\d.*[ _/(,])?\(?(open)\)?$`)
	condition         = plain.Pattern(`(?i)\b(if|when|unless|except|only|optional|was|wenn|falls|nur|si|sauf)\b|場合|のみ`)
)

// IsPlaceholder reports whether a text only says that there is no part number.
func IsPlaceholder(cell string) bool {
	return plain.OneOf(plain.Key(cell), "", "0", "na", "nan", "null", "none", "tbd", "tba", "tbc", "todo", "unknown", "generic", "any", "なし", "未定") || IsMark(cell) || isShortMark(cell)
}

// IsConditional reports whether a text has a word such as "if" or "only".
func IsConditional(text string) bool { return condition().MatchString(text) }

// isShortMark reports whether a text is an abbreviation that can mean not fitted, such as NC.
func isShortMark(cell string) bool {
	return len(cell) < 16 && plain.OneOf(strings.ToUpper(strings.Trim(plain.Fold(cell), "()")), "NA", "NC", "NF", "NM", "NP", "NI", "NL", "N/P", "N/I", "N/L", "N.P.", "N.I.", "N.L.", "N.C.", "N.C", "N/C", "N.F.", "N/F", "N.M.", "N.B.")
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
	switch word := strings.ToLower(plain.Fold(cell)); {
	case plain.OneOf(word, "", "~"), !yesIsFitted && plain.OneOf(word, "-", "–", "—", "n/a"):
		return flagBlank
	case plain.OneOf(word, "1", "1.0", "1,0", "1.00", "1,00", "x", "y", "yes", "true", "j", "ja", "wahr", "o", "oui", "vrai", "*", "○", "〇", "◯", "●", "✓", "✔", "はい", "有", "あり", "有り"):
		return yes
	case plain.OneOf(word, "0", "0.0", "0,0", "0.00", "0,00", "n", "no", "false", "nein", "falsch", "non", "faux", "いいえ", "無", "なし", "無し"):
		return no
	case plain.OneOf(word, "fit", "fitted", "populate", "populated", "place", "placed", "mount", "mounted", "install", "installed", "bestückt", "bestücken", "monté", "実装", "搭載"):
		return flagFitted
	case IsMark(cell), isShortMark(cell), plain.OneOf(word, "×", "✕", "✗", "未", "excluded from bom"):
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
	for _, word := range remarkWords(markInText().ReplaceAllString(plain.Fold(text), " ")) {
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
	at := markInText().FindStringIndex(value)
	mark := value[at[0]:at[1]]
	switch {
	case condition().MatchString(value):
		return false
	case plain.Key(value[at[1]:]) == "", strings.HasSuffix(mark, ")"):
		return bare <= 3
	case plain.Key(value[:at[0]]) == "":
		// "Do not place" can go on as a sentence; "DNP" cannot.
		return bare == 0 || bare <= 2 && len(plain.Key(mark)) == 3
	}
	return bare == 0
}
