package bom

import (
	"regexp"
	"strings"
)

const markWords = `dn[pfiml]|d\.n\.[pf]\.?|do[ _-]?not[ _-]?(?:populate|place|fit|install|mount|stuff|load|assemble)|don'?t (?:populate|place|fit|install)|` +
	`not[ _-]?(?:fitted|populated|placed|installed|mounted|stuffed|assembled|loaded)|no[ _-]?(?:fit|stuff|pop|mount|load|place|install)|(?:un|de)populated|depop|unfitted|unstuffed|` +
	`nicht[ _]best(?:ü|ue|u)ck(?:t|en)|unbest(?:ü|ue|u)ckt|non[ _-](?:mont|c[aâ]bl|implant|pos)[ée]e?s?|ne pas (?:monter|c[aâ]bler)`

const markWordsCJK = `[未非不]実装|[未非]搭載|実装(?:しない|不要|なし|無し)|不贴`

var (
	wholeMark  = pattern(`(?i)^[(\[* ]*(?:` + markWords + `|` + markWordsCJK + `)[)\]*!. ]*$`)
	markInText = pattern(`(?i)(?:^|[^\pL\d])(?:` + markWords + `)(?:$|[^\pL\d])|` + markWordsCJK)
	// Short marks are also units and words (100 NF, NO/NC), so they count only alone or set off from a value.
	leadingMark  = pattern(`^\(?(N[ACFMILP])(?: ?[(/_)]| \d|-\d+[kKRunpM])`)
	trailingMark = pattern(`^\d.*?(?:[\pL%][ _/,-]+| ?[(/] ?)(N[ACFM])\)?$`)
	// These are no units, so they need no letter before them, and may be in lower case.
	plainTrailingMark = pattern(`(?i)[ _/(,](N[ILP]|N/[IP])\)?$`)
	openValue         = pattern(`(?i)^(?:\d.*[ _/(,])?\(?(open)\)?$`)
	condition         = pattern(`(?i)\b(if|when|unless|except|only|optional|was|wenn|falls|nur|si|sauf)\b|場合|のみ`)
)

// isMark reports whether a cell is a DNP mark and nothing else.
func isMark(cell string) bool { return mayHoldMark(cell) && wholeMark().MatchString(fold(cell)) }

func hasMark(cell string) bool { return mayHoldMark(cell) && markInText().MatchString(fold(cell)) }

// mayHoldMark spares nearly every cell the patterns, which would otherwise take most of the reading time.
func mayHoldMark(cell string) bool {
	cell = strings.ToLower(fold(cell))
	for _, stem := range [...]string{"dn", "d.n", "no", "don", "unp", "unf", "unst", "depop", "best", "ne pas", "実装", "搭載", "贴"} {
		if strings.Contains(cell, stem) {
			return true
		}
	}
	return false
}

func isShortMark(cell string) bool {
	return len(cell) < 16 && oneOf(strings.ToUpper(strings.Trim(fold(cell), "()")), "NA", "NC", "NF", "NM", "NP", "NI", "NL", "N/P", "N/I", "N/L", "N.P.", "N.I.", "N.L.", "N.C.", "N.C", "N/C", "N.F.", "N/F", "N.M.", "N.B.")
}

// shortMark returns the abbreviation by which a value says that its part is not fitted, if it does.
func shortMark(value string) string {
	if isShortMark(value) {
		return value
	}
	if value = fold(value); !strings.ContainsAny(value, "Nn") {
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
	switch word := strings.ToLower(fold(cell)); {
	case oneOf(word, "", "~"), !yesIsFitted && oneOf(word, "-", "–", "—", "n/a"):
		return flagBlank
	case oneOf(word, "1", "1.0", "1,0", "1.00", "1,00", "x", "y", "yes", "true", "j", "ja", "wahr", "o", "oui", "vrai", "*", "○", "〇", "◯", "●", "✓", "✔", "はい", "有", "あり", "有り"):
		return yes
	case oneOf(word, "0", "0.0", "0,0", "0.00", "0,00", "n", "no", "false", "nein", "falsch", "non", "faux", "いいえ", "無", "なし", "無し"):
		return no
	case oneOf(word, "fit", "fitted", "populate", "populated", "place", "placed", "mount", "mounted", "install", "installed", "bestückt", "bestücken", "monté", "実装", "搭載"):
		return flagFitted
	case isMark(cell), isShortMark(cell), oneOf(word, "×", "✕", "✗", "未", "excluded from bom"):
		return flagNotFitted
	}
	return flagUnknown
}
