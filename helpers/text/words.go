package text

import (
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// Clip cuts a text after limit characters, and marks the cut.
func Clip(text string, limit int) string {
	for at := range text {
		if limit--; limit < 0 {
			return text[:at] + "…"
		}
	}
	return text
}

// Head returns at most the first size bytes of a text, in whole characters.
func Head(text string, size int) string {
	for size > 0 && size < len(text) && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:min(size, len(text))]
}

// Tail returns at most the last size bytes of a text, in whole characters.
func Tail(text string, size int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-size):], "")
}

// OneLine makes each run of white space and control characters one space.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// HiddenKey is what a model is shown in place of a key.
const HiddenKey = "[key hidden by Fanout]"

// Hide takes keys out of a text. It leaves alone a short one, such as "ollama", which is an ordinary word too.
func Hide(text string, keys []string) string {
	for _, key := range keys {
		if len(key) >= 8 {
			text = strings.ReplaceAll(text, key, HiddenKey)
		}
	}
	return text
}

// Count words a number of things in English: "1 pin", "3 pins". The window's texts use say.Count.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// A Collator has buffers, so two goroutines cannot share one.
var collators = sync.Pool{New: func() any { return collate.New(language.Und, collate.Numeric) }}

// Natural orders names as people do, R2 before R10. Only equal names compare as equal.
func Natural(a, b string) int {
	collator := collators.Get().(*collate.Collator)
	defer collators.Put(collator)
	if order := collator.CompareString(a, b); order != 0 {
		return order
	}
	return strings.Compare(a, b)
}

// Distance counts the characters to add, drop or change to turn a into b.
func Distance(a, b string) int { return levenshtein.ComputeDistance(a, b) }
