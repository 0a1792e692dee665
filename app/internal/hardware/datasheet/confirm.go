package datasheet

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Text is a datasheet's pages, against which figures are checked.
type Text struct {
	// Name is its URL, or its path in the project.
	Name string
	doc  document
}

// AtHand opens a PDF that needs no one's permission: one in the project, or a download that was read before.
func (r *Reader) AtHand(ctx context.Context, disk *files.Disk, project, source string) (Text, error) {
	intent, open, err := r.locate(disk, project, strings.TrimSpace(source))
	if err != nil {
		return Text{}, err
	} else if intent.Effect != tool.Read {
		open = func(context.Context) (file, error) {
			data, err := os.ReadFile(r.cache.Path([]byte(intent.Subject), ".pdf"))
			if err != nil {
				err = say.Errorf("it has not been downloaded; read it first")
			}
			return file{data: data}, err
		}
	} else if !filepath.IsLocal(intent.Subject) {
		return Text{}, say.Errorf("%s is outside the project", intent.Subject)
	}
	_, doc, err := r.load(ctx, intent.Subject, open)
	if err != nil {
		return Text{}, say.Errorf("%s: %w", intent.Subject, err)
	}
	return Text{intent.Subject, doc}, nil
}

// Page is one page of a Text.
type Page struct {
	lines []string
	rows  []row
}

// Page returns a page, counted from 1.
func (t Text) Page(number int) (Page, error) {
	if number < 1 || number > len(t.doc.Pages) {
		return Page{}, say.Errorf("it needs a page from 1 to %d", len(t.doc.Pages))
	}
	return Page{strings.Split(minus.Replace(t.doc.Pages[number-1]), "\n"), t.doc.Tables[number].Rows}, nil
}

// unitText has Hz before H, as a pattern takes the first that fits.
const unitText = `([pnuµμmkKM]?)(V|A|W|F|Hz|H|[Ω\x{2126}]|[Oo]hms?|%)`

var (
	// A digit after a letter is part of a name, and a dash after a figure is that of a range.
	stated   = plain.Pattern(`(?:^|[^\w.^-]|\b-)(-?\d*\.?\d+)(?:[ -]?` + unitText + `(?:DC)?(?:[^\pL\d-]|$|\b))?`)
	loneUnit = plain.Pattern(`(?:^|[ |(\[])` + unitText + `(?:$|[ |)\],.])`)
	prefixes = map[string]float64{"": 1, "p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "k": 1e3, "K": 1e3, "M": 1e6}
)

// states reports whether a line has an amount. A number with no unit of its own takes one that follows it in the line, as in a table or a range.
func states(line string, amount float64, unit string) bool {
	is := func(number, prefix, written string) bool {
		n, _ := strconv.ParseFloat(number, 64) // the pattern takes only a number
		if strings.HasSuffix(written, "hm") || strings.HasSuffix(written, "hms") || written == "\u2126" {
			written = "Ω"
		}
		return written == unit && math.Abs(n*prefixes[prefix]-amount) <= 1e-6*math.Abs(amount)
	}
	line = strings.ReplaceAll(line, "V-", "V to ")
	for at := 0; at < len(line); {
		m := stated().FindStringSubmatchIndex(line[at:])
		if m == nil {
			break
		}
		group := func(i int) string { return line[at+max(m[2*i], 0) : at+max(m[2*i+1], 0)] }
		number, rest := group(1), line[at+m[3]:]
		if is(number, "", unit) && unit == "" || group(3) != "" && is(number, group(2), group(3)) {
			return true
		} else if group(3) == "" {
			if next := rangeEnd().FindStringSubmatch(rest); next != nil && is(number, next[1], next[2]) {
				return true
			} else if next := loneUnit().FindStringSubmatch(rest); next != nil && is(number, next[1], next[2]) {
				return true
			}
		}
		if at += m[3]; strings.HasPrefix(rest, "-") {
			at++
		}
	}
	return false
}

var rangeEnd = plain.Pattern(`^ ?(?:-|to|~|～) ?\+?[\d.]+ ?` + unitText)

// Has reports whether the page states an amount in a base unit. end is "min" or "max" if the amount is that end of
// a range: a table's row that has it only as the other end then does not count.
func (p Page) Has(amount float64, unit, end string) bool {
	for i, line := range p.lines {
		at := slices.IndexFunc(p.rows, func(r row) bool { return r.Line == i })
		if at < 0 {
			if states(line, amount, unit) {
				return true
			}
			continue
		}
		if states(strings.Join(p.rows[at].Words, " | "), amount, unit) || slices.ContainsFunc(p.rows[at].Figures, func(f figure) bool {
			return (end == "" || f.Property != map[string]string{"min": "max", "max": "min"}[end]) && states(strings.TrimLeft(f.Value, "+±")+" "+f.Unit, amount, unit)
		}) {
			return true
		}
	}
	return false
}

// Lines returns those that have all of some words, in any case and whatever is between a word's letters and digits.
func (p Page) Lines(words ...string) []string {
	found := slices.Clone(p.lines)
	for _, word := range words {
		var letters []string
		for _, c := range strings.ReplaceAll(word, "_", "") {
			letters = append(letters, regexp.QuoteMeta(string(c)))
		}
		pattern := regexp.MustCompile(`(?i)(?:^|[^\pL\d])` + strings.Join(letters, `[_ ]?`) + `(?:$|[^\pL\d])`)
		found = slices.DeleteFunc(found, func(line string) bool { return !pattern.MatchString(line) })
	}
	return found
}

// With returns the lines that have a figure in a unit, or any figure if that is empty.
func (p Page) With(unit string) []string {
	return slices.DeleteFunc(slices.Clone(p.lines), func(line string) bool {
		return !strings.ContainsAny(line, "0123456789") || !strings.Contains(strings.ReplaceAll(line, "\u2126", "Ω"), unit)
	})
}

// Mentions reports whether any page has a name, whatever its case and punctuation.
func (t Text) Mentions(name string) bool {
	return slices.ContainsFunc(t.doc.Pages, func(page string) bool { return strings.Contains(design.Squash(page), design.Squash(name)) })
}
