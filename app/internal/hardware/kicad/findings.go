package kicad

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// report is kicad-cli's JSON for ERC or DRC.
type report struct {
	Sheets []struct {
		Path       string
		Violations []violation
	}
	Violations  []violation
	Unconnected []violation `json:"unconnected_items"`
	Parity      []violation `json:"schematic_parity"`
}

type violation struct {
	Type, Severity, Description, Comment string
	Excluded                             bool
	Items                                []struct {
		Description, UUID string
		Pos               design.Point
	}
}

func (c *CLI) report(ctx context.Context, p install, j job) (r report, log string, err error) {
	j.args = slices.Concat(j.args, []string{"--format", "json", "--units", "mm", "--severity-all"})
	j.output = "report.json"
	out, err := c.run(ctx, p, j)
	if err != nil {
		return r, "", err
	}
	if err := json.Unmarshal(out.files[j.output], &r); err != nil {
		return r, "", say.Errorf("cannot read the report of kicad-cli %s: %w", p.version, err)
	} else if len(r.Sheets) == 0 && r.Violations == nil {
		return r, "", say.Errorf("the report of kicad-cli %s has no sheets and no list of violations", p.version)
	}
	return r, out.log, nil
}

func marshal(value object) []byte {
	data, _ := json.Marshal(value)
	return data
}

// finding names only designators that the design has, since descriptions also quote free text.
func (v violation) finding(known func(ref string) bool) design.Finding {
	f := design.Finding{Severity: design.Error, Rule: v.Type, Message: say.Plain(v.Description), Waived: v.Excluded, Refs: []string{}}
	if v.Severity == "warning" {
		f.Severity = design.Warning
	}
	var items []string
	for _, item := range v.Items {
		items = append(items, item.Description)
	}
	if len(items) > 0 {
		f.Message = say.Plain(strings.TrimSuffix(v.Description, ".") + ": " + strings.Join(items, "; "))
	}
	if v.Comment != "" {
		f.Message = say.F("%s (waived: %s)", f.Message, v.Comment)
	}
	for _, text := range append(items, v.Description) {
		words := strings.Fields(text)
		for i := 1; i < len(words); i++ {
			if !slices.Contains([]string{"of", "symbol", "footprint"}, strings.ToLower(words[i-1])) {
				continue
			}
			ref := words[i]
			if !known(ref) {
				// U1B is a unit of U1.
				ref = strings.TrimRight(ref, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
			}
			if ref != "" && known(ref) && !slices.Contains(f.Refs, ref) {
				f.Refs = append(f.Refs, ref)
			}
		}
	}
	return f
}

func boardFindings(violations []violation, refs func(string) bool) []design.Finding {
	var findings []design.Finding
	for _, v := range violations {
		f := v.finding(refs)
		// A pad or via is a point, while a zone or outline is given by a corner that may be far off.
		best := -1
		for _, item := range v.Items {
			rank := 1
			if text := strings.ToLower(item.Description); strings.Contains(text, "pad ") || strings.HasPrefix(text, "via ") {
				rank = 2
			} else if strings.HasPrefix(text, "zone") || strings.Contains(text, "edge.cuts") {
				rank = 0
			}
			if rank > best && item.Description != "PCB" {
				best, f.At = rank, &design.Place{X: item.Pos.X, Y: item.Pos.Y}
			}
		}
		findings = append(findings, f)
	}
	return sorted(findings)
}

// sorted puts what matters first. KiCad's own order changes from run to run.
func sorted(findings []design.Finding) []design.Finding {
	rank := func(f design.Finding) int {
		switch {
		case f.Waived:
			return 2
		case f.Severity == design.Warning:
			return 1
		}
		return 0
	}
	slices.SortStableFunc(findings, func(a, b design.Finding) int {
		return cmp.Or(rank(a)-rank(b), strings.Compare(a.Rule, b.Rule), text.Natural(a.Message.String(), b.Message.String()))
	})
	return findings
}

// spot is where the schematic's own files have an item. For a pin, it is its symbol's place.
type spot struct {
	sheet, ref string
	at         design.Point
}

func spotsOf(sheets []sheet, symbols []placed) map[string][]spot {
	byID := map[string][]spot{}
	add := func(node *sexpr.Node, sheet, ref string) {
		at := cmp.Or(node.Child("at"), node.Child("pts").Child("xy"))
		if at == nil {
			return
		}
		for _, item := range append(node.Children("pin"), node) {
			id := item.Value("uuid")
			byID[id] = append(byID[id], spot{sheet, ref, pointOf(at)})
		}
	}
	for _, symbol := range symbols {
		add(symbol.node, symbol.sheet.name, symbol.ref)
	}
	for _, sheet := range sheets {
		for _, node := range sheet.root.Items {
			if node.Head() != "symbol" {
				add(node, sheet.name, "")
			}
		}
	}
	return byID
}

// ercFindings mends two faults of kicad-cli 9: positions are 100 times too small,
// and some findings are listed under the root whichever sheet they are on.
func ercFindings(r report, s *schematic) []design.Finding {
	byID, refs := s.spots, func(ref string) bool { return s.design.Part(ref) != nil }
	scale := ercScale(r, byID)
	var findings []design.Finding
	for _, sheet := range r.Sheets {
		for _, v := range sheet.Violations {
			f := v.finding(refs)
			if len(v.Items) > 0 {
				item := v.Items[0]
				f.At = &design.Place{Sheet: sheet.Path, X: math.Round(item.Pos.X*scale*1e4) / 1e4, Y: math.Round(item.Pos.Y*scale*1e4) / 1e4}
				best := -1
				for _, spot := range byID[item.UUID] {
					rank := 0
					if spot.sheet == sheet.Path {
						rank++
					}
					if strings.Contains(item.Description, " "+spot.ref+" ") {
						rank += 2
					}
					if rank > best {
						best, f.At.Sheet = rank, spot.sheet
					}
				}
			}
			findings = append(findings, f)
		}
	}
	return sorted(findings)
}

// ercScale compares the report with the files, so it holds whether or not this kicad-cli has the fault.
func ercScale(r report, byID map[string][]spot) float64 {
	var asGiven, enlarged, largest float64
	for _, sheet := range r.Sheets {
		for _, v := range sheet.Violations {
			for _, item := range v.Items {
				largest = max(largest, math.Abs(item.Pos.X), math.Abs(item.Pos.Y))
				if known := byID[item.UUID]; len(known) > 0 {
					asGiven += item.Pos.Distance(known[0].at)
					enlarged += math.Hypot(item.Pos.X*100-known[0].at.X, item.Pos.Y*100-known[0].at.Y)
				}
			}
		}
	}
	// With nothing to compare: the first 12 mm are a page's margin, and a hundredth of A0.
	if enlarged < asGiven || enlarged == asGiven && largest < 12 {
		return 100
	}
	return 1
}
