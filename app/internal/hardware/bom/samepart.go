package bom

import (
	"fmt"
	"strconv"
	"strings"
)

// trait is something in which two lines that name one part cannot differ.
type trait struct {
	name string
	// of returns "" for a line that does not say.
	of func(Line) string
}

var (
	voltageText    = pattern(`(?i)(?:^|[ /_,;(-])(\d+(?:[.,]\d+)?) ?(k?)V(\d*)(?:DC|AC)?(?:$|[^\pL\d])`)
	toleranceText  = pattern(`(\d*[.,]?\d+) ?%`)
	dielectricText = pattern(`(?i)(?:^|[^\pL\d])([XYZ][5-8][RSTUV]|C[0O]G|NP[0O])(?:$|[^\pL\d])`)
	// The first size counts, since KiCad's 0201 is C_0201_0603Metric.
	chipSize    = pattern(`(?:^|\D)(01005|0201|0402|0603|0805|1206|1210|1812|2010|2220|2512)(?:$|\D)`)
	packageName = pattern(`(?i)(?:^|[^a-z])(SOT|SOD|SOIC|TSSOP|MSOP|DIP|QFN|LQFP)[ _-]?(\d+)`)
)

func decimalText(text string) string {
	n, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func voltageOf(l Line) string {
	m := voltageText().FindStringSubmatch(fold(l.Value))
	if m == nil {
		return ""
	}
	if m[3] != "" {
		m[1] += "." + m[3]
	}
	return decimalText(m[1]) + " " + strings.ToLower(m[2]) + "V"
}

func toleranceOf(l Line) string {
	if m := toleranceText().FindStringSubmatch(fold(l.Value)); m != nil {
		return decimalText(m[1]) + "%"
	}
	return ""
}

func dielectricOf(l Line) string {
	m := dielectricText().FindStringSubmatch(l.Value)
	if m == nil {
		return ""
	}
	if name := strings.ToUpper(m[1]); name[0] >= 'X' {
		return name
	}
	return "C0G"
}

func packageOf(l Line) string {
	name := l.Footprint[strings.LastIndexByte(l.Footprint, ':')+1:]
	if m := packageName().FindStringSubmatch(name); m != nil {
		return strings.ToUpper(m[1]) + "-" + m[2]
	}
	if m := chipSize().FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

// checkSameParts finds one number on fitted lines that differ in more than their
// value. It passes over the lines that are already reported for their values.
func checkSameParts(lines []Line, reported map[int]bool, d *doubts) {
	traits := []trait{{"voltages", voltageOf}, {"tolerances", toleranceOf}, {"dielectrics", dielectricOf}, {"packages", packageOf}}
	for _, group := range sharing(lines, func(l Line) string { return strings.ToUpper(l.MPN) }) {
		compareTraits(lines, group, "MPN", lines[group[0]].MPN, traits, reported, d)
	}
	mpns := []trait{{"MPNs", func(l Line) string { return strings.ToUpper(strings.ReplaceAll(l.MPN, " ", "")) }}}
	for _, group := range sharing(lines, func(l Line) string { return l.LCSC }) {
		compareTraits(lines, group, "LCSC", lines[group[0]].LCSC, append(mpns, traits...), reported, d)
	}
}

// sharing returns each group of fitted lines that have one number.
func sharing(lines []Line, numberOf func(Line) string) (shared [][]int) {
	groups := map[string][]int{}
	var order []string
	for i, line := range lines {
		if number := numberOf(line); number != "" && line.Placed > 0 && !isMangled(number) {
			if groups[number] = append(groups[number], i); len(groups[number]) == 2 {
				order = append(order, number)
			}
		}
	}
	for _, number := range order {
		shared = append(shared, groups[number])
	}
	return shared
}

func compareTraits(lines []Line, group []int, kind, number string, traits []trait, reported map[int]bool, d *doubts) {
	fresh := false
	for _, i := range group {
		fresh = fresh || !reported[i]
	}
	if !fresh {
		return
	}
	for _, t := range traits {
		var refs, uses []string
		found := map[string]bool{}
		for _, i := range group {
			if says := t.of(lines[i]); says != "" {
				found[says] = true
				refs, uses = append(refs, lines[i].Refs...), append(uses, fmt.Sprintf("%s (%s)", says, lines[i].label()))
			}
		}
		if len(found) > 1 {
			d.warn("shared-"+strings.ToLower(kind), 0, refs, "%s %s is on different %s: %s; check which is meant", kind, number, t.name, some(uses))
			for _, i := range group {
				reported[i] = true
			}
			return
		}
	}
}
