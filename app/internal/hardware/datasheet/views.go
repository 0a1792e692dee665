package datasheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	maxPageText  = 20_000
	maxFirstPage = 6000
	maxOutline   = 120

	columnWarning = "Text loses a table's empty cells, so it does not tell Min from Typ or Max."
	scanned       = "The PDF has no text; it is probably scanned. It cannot be searched, but page shows any page as an image."
)

func (d document) overview() tool.Result {
	var text strings.Builder
	if d.Title != "" {
		fmt.Fprintf(&text, "Title: %s\n", d.Title)
	}
	pages := count(len(d.Pages), "page")
	text.WriteString(pages + ".\n")
	if shown := d.headings(); len(shown) > 0 {
		text.WriteString("\nOutline:\n")
		for _, h := range shown {
			text.WriteString(strings.Repeat("  ", h.Depth) + h.Title)
			if h.Page > 0 {
				fmt.Fprintf(&text, " (page %d)", h.Page)
			}
			text.WriteString("\n")
		}
		if left := len(d.Outline) - len(shown); left > 0 {
			fmt.Fprintf(&text, "[%s left out; use search.]\n", count(left, "heading"))
		}
	}
	var shown []tool.Evidence
	switch {
	case len(d.blank()) == len(d.Pages):
		text.WriteString("\n" + scanned)
	case d.Pages[0] == "":
		text.WriteString("\nPage 1 has no text. Use page to see it as an image.")
	default:
		shown = []tool.Evidence{{Page: 1}}
		fmt.Fprintf(&text, "\nPage 1:\n%s\n\n[%s Use page to see one whole, and as an image.]", clip(d.Pages[0], maxFirstPage), columnWarning)
	}
	return tool.Result{Text: text.String(), Note: say.Plain(pages), Evidence: shown}
}

// headings drops the deepest levels of an outline until it is short enough.
func (d document) headings() []heading {
	shown := slices.Clone(d.Outline)
	for depth := maxDepth - 1; depth > 0 && len(shown) > maxOutline; depth-- {
		shown = slices.DeleteFunc(shown, func(h heading) bool { return h.Depth >= depth })
	}
	return shown[:min(len(shown), maxOutline)]
}

func (d document) page(number int) tool.Result {
	text := "It has no text; it may be scanned. Read the image."
	if words := d.Pages[number-1]; words != "" {
		text = columnWarning + " Take figures and units from the image.\n\n" + clip(words, maxPageText)
	}
	return tool.Result{
		Text: fmt.Sprintf("Page %d of %d. %s", number, len(d.Pages), text), Note: say.F("page %d", number),
		Evidence: []tool.Evidence{{Page: number}},
	}
}

// blank lists the pages that have no text.
func (d document) blank() (numbers []int) {
	for i, text := range d.Pages {
		if text == "" {
			numbers = append(numbers, i+1)
		}
	}
	return numbers
}

func list(numbers []int) string {
	const most = 60
	var words []string
	for _, number := range numbers[:min(len(numbers), most)] {
		words = append(words, strconv.Itoa(number))
	}
	if len(numbers) > most {
		words = append(words, fmt.Sprintf("and %d more", len(numbers)-most))
	}
	return strings.Join(words, ", ")
}

func clip(text string, limit int) string {
	if utf8.RuneCountInString(text) > limit {
		return fmt.Sprintf("%.*s… [cut]", limit, text)
	}
	return text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
