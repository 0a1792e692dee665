package bom

import (
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
)

// remark is what a text that holds a DNP mark says besides.
type remark struct {
	// named are the line's designators that it mentions, and foreign counts those of other lines.
	named   []string
	foreign int
	// words are neither designators nor plainly a value.
	words []string
}

func readRemark(text string, line *Line) remark {
	var r remark
	own := remarkWords(strings.ToLower(line.Value + " " + line.MPN))
	for _, word := range remarkWords(design.MarkInText().ReplaceAllString(fold(text), " ")) {
		var refs []string
		if startsWithDesignator(word) && len(r.named) < maxRange {
			refs, _, _ = expandRange(word, true)
		}
		named := among(line.Refs, append(refs, word))
		switch lower := strings.ToLower(word); {
		case len(named) > 0:
			r.named, r.foreign = append(r.named, named...), r.foreign+max(0, len(refs)-len(named))
		case wordKey(word) == "", oneOf(lower, "and", "is", "are", "und", "et"):
		case text != line.Value && slices.Contains(own, lower), !allDigits(word) && design.ParseValue(word).Numeric:
		case len(refs) > 0 && (text != line.Value || len(line.Refs) > 0 && refPrefix(word) == refPrefix(line.Refs[0])):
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
	value = fold(value)
	plain := 0
	for _, word := range words {
		if oneOf(word, "not", "no", "never", "from", "to", "by", "for", "in", "on", "at", "near", "under", "with", "or", "but", "be", "may", "maybe", "remove", "removed", "formerly", "previously", "rev", "pin", "pins") {
			return false
		}
		if !hasDigit(word) {
			plain++
		}
	}
	at := design.MarkInText().FindStringIndex(value)
	mark := value[at[0]:at[1]]
	switch {
	case condition().MatchString(value):
		return false
	case wordKey(value[at[1]:]) == "", strings.HasSuffix(mark, ")"):
		return plain <= 3
	case wordKey(value[:at[0]]) == "":
		// "Do not place" can go on as a sentence; "DNP" cannot.
		return plain == 0 || plain <= 2 && len(wordKey(mark)) == 3
	}
	return plain == 0
}
