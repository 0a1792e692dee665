package parts

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// fold is the form in which part numbers are compared. Punctuation and suffixes
// stay, since "-3.3" and "-33" or "TR" and "CT" can be different parts.
func fold(text string) string { return strings.ToUpper(oneLine(norm.NFKC.String(text))) }

// named drops the ways in which a BOM says "none".
func named(text string) string {
	switch fold(text) {
	case "-", "--", "~", "?", "N/A", "NA", "TBD", "NONE", "ANY", "GENERIC":
		return ""
	}
	return oneLine(text)
}

// lcscNumber returns "C123" for "c123" or "123", and "" for anything else.
func lcscNumber(text string) string {
	digits := strings.TrimPrefix(fold(text), "C")
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	return "C" + digits
}

// sameMaker compares names as BOMs and distributors spell them: "TI" and "Texas
// Instruments", "Vishay" and "Vishay Dale", "Maxim" and "Analog Devices Inc./Maxim Integrated".
func sameMaker(a, b string) bool {
	if a == b {
		return true
	}
	others := makerNames(b)
	for _, x := range makerNames(a) {
		for _, y := range others {
			n := min(len(x), len(y))
			if slices.Equal(x[:n], y[:n]) || strings.Join(x, "") == strings.Join(y, "") {
				return true
			}
		}
	}
	return false
}

// makerNames returns the telling words of each name in the text.
func makerNames(text string) (names [][]string) {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	for _, name := range strings.FieldsFunc(plain, func(r rune) bool { return r == '/' || r == '(' || r == ')' }) {
		words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if words = slices.DeleteFunc(words, commonWord); len(words) > 0 {
			names = append(names, append(spelledOut(words[0]), words[1:]...))
		}
	}
	return names
}

func commonWord(word string) bool {
	switch word {
	case "inc", "incorporated", "corp", "corporation", "co", "company", "ltd", "limited", "llc", "gmbh", "ag", "usa", "america", "americas",
		"electronic", "electronics", "elektronik", "semiconductor", "semiconductors", "semi", "technology", "technologies", "manufacturing", "components":
		return true
	}
	return false
}

func spelledOut(word string) []string {
	switch word {
	case "ti":
		word = "texas instruments"
	case "st", "stm", "stmicro":
		word = "stmicroelectronics"
	case "adi":
		word = "analog devices"
	case "on":
		word = "onsemi"
	case "wuerth":
		word = "wurth"
	case "mps":
		word = "monolithic power"
	case "mcc":
		word = "micro commercial"
	case "aos":
		word = "alpha omega"
	case "silabs":
		word = "silicon labs"
	case "hrs":
		word = "hirose"
	}
	return strings.Fields(word)
}
