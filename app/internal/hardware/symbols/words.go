package symbols

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
)

// wildcard stands in a key for the small x of a name such as STM32F103C8Tx.
const wildcard = '?'

// partKey is a symbol's name without case and punctuation.
func partKey(name string) string {
	key := design.Squash(name)
	if !looksLikePart(key) || strings.HasPrefix(name, "Conn") {
		return key
	}
	return strings.Join(lo.Map(strings.Split(name, "x"), func(piece string, _ int) string { return design.Squash(piece) }), string(wildcard))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func looksLikePart(key string) bool { return len(key) >= 4 && strings.ContainsAny(key, "0123456789") }

// chunks splits text into lower-case words, with one spelling for each
// quantity: "3V3" and "3.3 V" give 3.3v, and "0.5A" and "500-mA" give 500ma.
func chunks(text string) (found []string) {
	fields := strings.FieldsFunc(lowDropout.Replace(strings.ToLower(text)), func(r rune) bool { return r <= ' ' || strings.ContainsRune(`,;:()[]=/_"<>`, r) })
	for i := 0; i < len(fields); i++ {
		word := strings.TrimRight(fields[i], ".")
		if i+1 < len(fields) && word != "" && isDigit(word[len(word)-1]) && len(fields[i+1]) <= 2 && quantity(word+fields[i+1]) != "" {
			i++
			word += fields[i]
		}
		if design.Squash(word) != "" {
			found = append(found, cmp.Or(quantity(word), word))
		}
	}
	return found
}

var (
	lowDropout = strings.NewReplacer("low dropout", "ldo", "low-dropout", "ldo", "low drop-out", "ldo", "low drop out", "ldo", "low-drop-out", "ldo")
	// rating has a number and its unit, or else the two halves of 3v3.
	rating = regexp.MustCompile(`^([-+]?\d+\.?\d*)-?(v|a|ma)$|^([-+]\d{1,2}|\d{1,3})v(\d\d?)$`)
)

// quantity returns the one spelling of a voltage or current, or "".
func quantity(word string) string {
	found := rating.FindStringSubmatch(word)
	if found == nil {
		return ""
	}
	value, _ := strconv.ParseFloat(cmp.Or(found[1], found[3]+"."+found[4]), 64)
	unit := cmp.Or(found[2], "v")
	if unit == "a" {
		value, unit = math.Round(value*1e6)/1e3, "ma"
	}
	return strconv.FormatFloat(value, 'f', -1, 64) + unit
}

// pieces returns the parts of a word with hyphens. A range of voltages has
// none, so that an input of 3.3V-6V is not taken for 3.3 V.
func pieces(word string) []string {
	if !strings.Contains(word, "-") || quantity(word) != "" || isDigit(word[0]) && strings.HasSuffix(word, "v") && !strings.ContainsAny(word, "bcdefghijklnopqrstuwxyz") {
		return nil
	}
	return strings.FieldsFunc(word, func(r rune) bool { return r == '-' })
}

// whole is a word as it is indexed: without hyphens, unless it is a quantity.
func whole(word string) string {
	if quantity(word) != "" {
		return word
	}
	return strings.ReplaceAll(word, "-", "")
}

// wordsOf returns the distinct words of the texts, with a space before and after each.
func wordsOf(texts ...string) string {
	var words []string
	for _, text := range texts {
		for _, word := range chunks(text) {
			words = append(append(words, whole(word)), pieces(word)...)
		}
	}
	slices.Sort(words)
	return " " + strings.Join(slices.Compact(words), " ") + " "
}
