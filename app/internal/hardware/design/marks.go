package design

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

const markWords = `dn[pfiml]|d\.n\.[pf]\.?|do[ _-]?not[ _-]?(?:populate|place|fit|install|mount|stuff|load|assemble)|don'?t (?:populate|place|fit|install)|` +
	`not[ _-]?(?:fitted|populated|placed|installed|mounted|stuffed|assembled|loaded)|no[ _-]?(?:fit|stuff|pop|mount|load|place|install)|(?:un|de)populated|depop|unfitted|unstuffed|` +
	`nicht[ _]best(?:ü|ue|u)ck(?:t|en)|unbest(?:ü|ue|u)ckt|non[ _-](?:mont|c[aâ]bl|implant|pos)[ée]e?s?|ne pas (?:monter|c[aâ]bler)`

const markWordsCJK = `[未非不]実装|[未非]搭載|実装(?:しない|不要|なし|無し)|不贴`

var (
	wholeMark = lazy(`(?i)^[(\[* ]*(?:` + markWords + `|` + markWordsCJK + `)[)\]*!. ]*$`)
	// MarkInText finds the words that say that a part is not fitted, with the character on each side.
	MarkInText = lazy(`(?i)(?:^|[^\pL\d])(?:` + markWords + `)(?:$|[^\pL\d])|` + markWordsCJK)
)

// IsMark reports whether a text is a DNP mark and nothing else.
func IsMark(text string) bool {
	return MayHoldMark(text) && wholeMark().MatchString(norm.NFKC.String(text))
}

// HasMark reports whether a DNP mark is among a text's words.
func HasMark(text string) bool {
	return MayHoldMark(text) && MarkInText().MatchString(norm.NFKC.String(text))
}

// MayHoldMark spares nearly every text the patterns, which would otherwise take most of a BOM's reading time.
func MayHoldMark(text string) bool {
	text = strings.ToLower(norm.NFKC.String(text))
	for _, stem := range [...]string{"dn", "d.n", "no", "don", "unp", "unf", "unst", "depop", "best", "ne pas", "実装", "搭載", "贴"} {
		if strings.Contains(text, stem) {
			return true
		}
	}
	return false
}
