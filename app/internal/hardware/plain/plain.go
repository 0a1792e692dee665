// Package plain evens out text as people write it in cells and fields.
package plain

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"fanout/helpers/text"
)

// Pattern compiles on first use, to keep the cost out of start-up.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Fold turns full-width and other compatibility forms into the usual ones.
func Fold(s string) string { return norm.NFKC.String(s) }

func IsASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// Tidy drops invisible characters and reduces all white space to single spaces.
func Tidy(s string) string {
	s = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r < ' ' || r >= 0x7f && unicode.In(r, unicode.Cf, unicode.Cc):
			return -1
		}
		return r
	}, s)
	if strings.Contains(s, "  ") {
		return strings.Join(strings.Fields(s), " ")
	}
	return strings.TrimSpace(s)
}

// Key reduces a header or a flag to lower-case letters and digits without accents.
func Key(s string) string {
	if !IsASCII(s) {
		s = norm.NFKD.String(strings.ToLower(s))
	}
	var key strings.Builder
	key.Grow(len(s))
	for _, r := range s {
		switch {
		case r == '#':
			key.WriteString("no")
		case r == 'ß':
			key.WriteString("ss")
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			key.WriteRune(unicode.ToLower(r))
		}
	}
	return key.String()
}

func OneOf(s string, options ...string) bool { return slices.Contains(options, s) }

func AllDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func HasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// Quote cites a cell in a message.
func Quote(s string) string { return strconv.Quote(text.Clip(s, 60)) }
