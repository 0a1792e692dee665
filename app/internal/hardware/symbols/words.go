package symbols

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/design"
)

// wildcard stands in a key for the small x of a name such as STM32F103C8Tx.
const wildcard = '?'

// partKey is a symbol's name without case and punctuation.
func partKey(name string) string {
	if !strings.Contains(name, "x") || !looksLikePart(design.Squash(name)) || strings.HasPrefix(name, "Conn") {
		return design.Squash(name)
	}
	pieces := strings.Split(name, "x")
	for i, piece := range pieces {
		pieces[i] = design.Squash(piece)
	}
	return strings.Join(pieces, string(wildcard))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func looksLikePart(key string) bool { return len(key) >= 4 && strings.ContainsAny(key, "0123456789") }

// chunks splits text into lower-case words, with one spelling for each
// quantity: "3V3" and "3.3 V" give 3.3v, and "0.5A" and "500-mA" give 500ma.
func chunks(text string) []string {
	text = strings.ToLower(text)
	for _, phrase := range []string{"low dropout", "low-dropout", "low drop-out", "low drop out", "low-drop-out"} {
		text = strings.ReplaceAll(text, phrase, "ldo")
	}
	fields := strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`,;:()[]=/_"<>`, r) })
	var found []string
	for i := 0; i < len(fields); i++ {
		word := strings.TrimRight(fields[i], ".")
		if i+1 < len(fields) && word != "" && isDigit(word[len(word)-1]) && len(fields[i+1]) <= 2 {
			if joined := quantity(word + fields[i+1]); joined != "" {
				found = append(found, joined)
				i++
				continue
			}
		}
		if q := quantity(word); q != "" {
			word = q
		}
		if design.Squash(word) != "" {
			found = append(found, word)
		}
	}
	return found
}

// quantity returns the one spelling of a voltage or current, or "".
func quantity(word string) string {
	if word == "" || !isDigit(word[0]) && word[0] != '-' && word[0] != '+' {
		return ""
	}
	if whole, tenths, ok := strings.Cut(word, "v"); ok && tenths != "" && len(tenths) <= 2 && len(whole) <= 3 && isDigit(tenths[0]) {
		word = whole + "." + tenths + "v"
	}
	number := strings.TrimRight(word, "-mav")
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || strings.Trim(number, "+-.0123456789") != "" {
		return ""
	}
	switch strings.TrimPrefix(word[len(number):], "-") {
	case "v":
		return strconv.FormatFloat(value, 'f', -1, 64) + "v"
	case "a":
		value = math.Round(value*1e6) / 1e3
		fallthrough
	case "ma":
		return strconv.FormatFloat(value, 'f', -1, 64) + "ma"
	}
	return ""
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
