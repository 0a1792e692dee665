package bom

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
	"fanout/helpers/text"

	"golang.org/x/text/unicode/norm"
)

// pattern compiles on first use, to keep the cost out of start-up.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// fold turns full-width and other compatibility forms into the usual ones.
func fold(s string) string { return norm.NFKC.String(s) }

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) }

// tidy drops invisible characters and reduces all white space to single spaces.
func tidy(s string) string {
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

// wordKey reduces a header or a flag to lower-case letters and digits without accents.
func wordKey(s string) string {
	if !isASCII(s) {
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

func oneOf(s string, options ...string) bool { return slices.Contains(options, s) }

func allDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }

// quote cites a cell in a message.
func quote(s string) string { return strconv.Quote(text.Clip(s, 60)) }

// some names the first few items of a list.
func some[T string | say.Text](items []T) say.Text { return design.Some(items, 8) }
