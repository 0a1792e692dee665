package bom

import (
	"strconv"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// doubts collects findings about the reading.
type doubts []doubt

// doubt is about a row, or about the whole file if row is 0.
type doubt struct {
	design.Finding
	row int
}

func (d *doubts) add(severity design.Severity, rule string, row int, refs []string, message say.Text) {
	*d = append(*d, doubt{design.Finding{Severity: severity, Rule: rule, Message: message, Refs: refs}, row})
}

// take adds what was doubted in reading the marks.
func (d *doubts) take(row int, refs []string, findings []design.Finding) {
	for _, f := range findings {
		d.add(f.Severity, f.Rule, row, refs, f.Message)
	}
}

func (d *doubts) warn(rule string, row int, refs []string, message say.Text) {
	d.add(design.Warning, rule, row, refs, message)
}

func (d *doubts) note(rule string, row int, message say.Text) {
	d.add(design.Note, rule, row, nil, message)
}

// unclear is the rule of what refuses a table, since either way to read it would often be wrong.
const unclear = "unclear"

func (d *doubts) refuse(row int, message say.Text) { d.fail(unclear, row, nil, message) }

func (d *doubts) undefined(l Line, variable string) {
	d.warn("undefined-variable", l.Row, l.Refs, say.F("the variable %s is not defined; define it in the project, or write its value", variable))
}

func (d *doubts) fail(rule string, row int, refs []string, message say.Text) {
	d.add(design.Error, rule, row, refs, message)
}

// findings makes one of a doubt that is on many rows.
func (d *doubts) findings() []design.Finding {
	return lo.Map(lo.PartitionBy(*d, func(each doubt) [2]any { return [2]any{each.Rule, each.Message} }), func(same doubts, _ int) design.Finding {
		f, rows := same[0].Finding, lo.Without(lo.UniqMap(same, func(each doubt, _ int) string { return strconv.Itoa(each.row) }), "0")
		if f.Refs = lo.FlatMap(same, func(each doubt, _ int) []string { return each.Refs }); len(rows) > 0 {
			f.Message = lo.Ternary(len(rows) == 1, say.F("row %s: %s", some(rows), f.Message), say.F("rows %s: %s", some(rows), f.Message))
		}
		return f
	})
}

// some names the first few items of a list.
func some[T string | say.Text](items []T) say.Text { return design.Some(items, 8) }
