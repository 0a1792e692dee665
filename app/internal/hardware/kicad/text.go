package kicad

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// some lists at most limit items, and says how many it left out.
func some(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

func number(text string) float64 {
	n, _ := strconv.ParseFloat(text, 64)
	return n
}

// natural orders R2 before R10.
func natural(a, b string) int {
	for a != "" && b != "" {
		i, j := len(a)-len(strings.TrimLeft(a, digits)), len(b)-len(strings.TrimLeft(b, digits))
		if i == 0 || j == 0 {
			i, j = 1, 1
		}
		if order := cmp.Or(cmp.Compare(i, j), strings.Compare(a[:i], b[:j])); order != 0 {
			return order
		}
		a, b = a[i:], b[j:]
	}
	return cmp.Compare(len(a), len(b))
}

const digits = "0123456789"
