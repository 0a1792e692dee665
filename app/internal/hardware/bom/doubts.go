package bom

import (
	"fmt"
	"strconv"

	"fanout/app/internal/hardware/design"
)

// doubts collects findings about the reading. One doubt on many rows is one finding.
type doubts struct {
	list  []design.Finding
	rows  [][]string
	index map[string]int
}

// add records a finding about a row, or about the whole file if row is 0.
func (d *doubts) add(severity design.Severity, rule string, row int, refs []string, message string) {
	i, ok := d.index[message]
	if !ok {
		if d.index == nil {
			d.index = map[string]int{}
		}
		i = len(d.list)
		d.index[message] = i
		d.list = append(d.list, design.Finding{Severity: severity, Rule: rule, Message: message})
		d.rows = append(d.rows, nil)
	}
	number := strconv.Itoa(row)
	if n := len(d.rows[i]); row > 0 && (n == 0 || d.rows[i][n-1] != number) {
		d.rows[i] = append(d.rows[i], number)
	}
	d.list[i].Refs = append(d.list[i].Refs, refs...)
}

func (d *doubts) warn(rule string, row int, refs []string, format string, args ...any) {
	d.add(design.Warning, rule, row, refs, fmt.Sprintf(format, args...))
}

func (d *doubts) fail(rule string, row int, refs []string, format string, args ...any) {
	d.add(design.Error, rule, row, refs, fmt.Sprintf(format, args...))
}

func (d *doubts) findings() []design.Finding {
	findings := make([]design.Finding, len(d.list))
	for i, finding := range d.list {
		switch rows := d.rows[i]; {
		case len(rows) == 1:
			finding.Message = "row " + rows[0] + ": " + finding.Message
		case len(rows) > 1:
			finding.Message = "rows " + some(rows) + ": " + finding.Message
		}
		findings[i] = finding
	}
	return findings
}
