package bom

import (
	"regexp"
	"strings"

	"fanout/app/internal/hardware/design"
)

var (
	// Short marks are also units and words (100 NF, NO/NC), so they count only alone or set off from a value.
	leadingMark  = pattern(`^\(?(N[ACFMILP])(?: ?[(/_)]| \d|-\d+[kKRunpM])`)
	trailingMark = pattern(`^\d.*?(?:[\pL%][ _/,-]+| ?[(/] ?)(N[ACFM])\)?$`)
	// These are no units, so they need no letter before them, and may be in lower case.
	plainTrailingMark = pattern(`(?i)[ _/(,](N[ILP]|N/[IP])\)?$`)
	openValue         = pattern(`(?i)^(?:\d.*[ _/(,])?\(?(open)\)?$`)
	condition         = pattern(`(?i)\b(if|when|unless|except|only|optional|was|wenn|falls|nur|si|sauf)\b|場合|のみ`)
)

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
	case design.IsMark(cell), isShortMark(cell), oneOf(word, "×", "✕", "✗", "未", "excluded from bom"):
		return flagNotFitted
	}
	return flagUnknown
}
