package tools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/copper"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/netlist"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var measuring = tool.Verb{Name: "measure", Do: say.F("Measure"), Did: say.F("Measured"), Tally: func(n int) say.Text {
	return say.Count(n, "took %d measurement", "took %d measurements")
}}

type layoutArgs struct {
	Path string `json:"path,omitempty"`
	Net  string `json:"net,omitempty" jsonschema:"length, narrowest place, vias, current capacity"`
	Part string `json:"part,omitempty" jsonschema:"a designator: side, supply pins' nearest capacitors, exposed pad's vias"`
	Pair string `json:"pair,omitempty" jsonschema:"either net of a differential pair, or USB: lengths, skew, gap, plane breaks"`
}

func (w bench) queryLayoutTool() tool.Tool {
	const description = "Measure the PCB. By default: size, stack-up, net classes and pairs."
	return tool.New("query_layout", description, tool.Read, func(_ context.Context, _ tool.Env, args layoutArgs) (tool.Action, error) {
		net, part, pair := strings.TrimSpace(args.Net), strings.TrimSpace(args.Part), strings.TrimSpace(args.Pair)
		questions := slices.DeleteFunc([]netlist.Question{{Part: part}, {Net: net}, {Pair: pair}}, func(q netlist.Question) bool { return q == netlist.Question{} })
		if len(questions) == 0 {
			questions = []netlist.Question{{}}
		}
		asked := cmp.Or(part, net, pair)
		action, err := w.reading(args.Path, measuring.Name, say.F("Measuring %s…", cmp.Or(say.Plain(asked), say.F("the board"))), func(ctx context.Context, path string) (tool.Result, error) {
			return w.measure(ctx, path, questions)
		})
		action.Subject = cmp.Or(asked, action.Subject)
		return action, err
	}).Worded(measuring)
}

func (w bench) measure(ctx context.Context, path string, questions []netlist.Question) (result tool.Result, err error) {
	c, board, err := w.LaidOut(ctx, path)
	if err != nil {
		return result, err
	}
	var lines []string
	m := measurements{design: c.Design, board: board}
	for _, q := range questions {
		a, err := netlist.Ask(c, board, q)
		if err != nil {
			return tool.Result{}, err
		}
		lines = append(lines, slices.DeleteFunc(a.Heading(), func(line string) bool { return slices.Contains(lines, line) })...)
		switch lines = append(lines, a.Measured...); layout := a.Layout.(type) {
		case *copper.Net:
			m.net(a.Net, layout)
			m.current(a.Net, layout)
			result.Note = say.Plain(strconv.FormatFloat(layout.LengthMm, 'f', 1, 64) + " mm")
		case *copper.Part:
			m.part(layout)
			result.Note = say.Count(len(layout.Supplies), "%d supply pin", "%d supply pins")
		case *copper.Pair:
			m.pair(a.Copper, layout)
			result.Note = design.If(len(layout.Spans) > 0, say.F("skew %s mm", strconv.FormatFloat(layout.SkewMm, 'f', 2, 64)))
		case *netlist.Whole:
			m.whole(a.Copper, layout)
			result.Note = say.Count(len(layout.Copper), "%d layer", "%d layers")
		default:
			lines, result.Note = append(lines, a.Traced...), say.F("not measured")
		}
	}
	result.Text, result.Facts = fit(lines, "Ask for one net, part or pair to see the rest."), m.facts
	return result, nil
}
