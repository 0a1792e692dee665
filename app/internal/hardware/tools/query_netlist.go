package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/netlist"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var tracing = tool.Verb{Name: "trace", Do: say.F("Trace"), Did: say.F("Traced"), Tally: func(n int) say.Text {
	return say.Count(n, "traced %d connection", "traced %d connections")
}}

type queryArgs struct {
	Path string `json:"path,omitempty" jsonschema:"the board, if there are several"`
	Net  string `json:"net,omitempty"`
	Part string `json:"part,omitempty" jsonschema:"a designator"`
}

func (w bench) queryNetlistTool() tool.Tool {
	const description = "Trace a net's pins and where it leads, or a part's pins and functions. With neither: the power tree, voltages and all nets."
	return tool.New("query_netlist", description, tool.Read, func(_ context.Context, _ tool.Env, args queryArgs) (tool.Action, error) {
		args.Net, args.Part = strings.TrimSpace(args.Net), strings.TrimSpace(args.Part)
		asked := cmp.Or(args.Part, args.Net)
		action, err := w.reading(args.Path, tracing.Name, say.F("Tracing %s…", cmp.Or(say.Plain(asked), say.F("the power tree"))), func(ctx context.Context, path string) (tool.Result, error) {
			board, err := w.Board(path)
			if err != nil {
				return tool.Result{}, err
			}
			c, err := w.Circuit(ctx, board)
			if err != nil {
				return tool.Result{}, err
			}
			d := c.Design
			from := fmt.Sprintf("From the schematic %s, by %s.", d.File, d.Source)
			if d.File == board.Name && board.Zen != "" {
				from = fmt.Sprintf("From %s, built by %s.", d.File, d.Source)
			} else if board.Schematic == "" {
				from = fmt.Sprintf("From the pads of %s.", d.File)
			}
			return query(c, append([]string{from}, say.Strings(d.Notes)...), args)
		})
		action.Subject = cmp.Or(asked, action.Subject)
		return action, err
	}).Worded(tracing)
}

func query(c *circuit.Circuit, lines []string, args queryArgs) (result tool.Result, err error) {
	d := c.Design
	if args.Part != "" {
		part, told, err := netlist.Part(c, args.Part)
		if err != nil {
			return result, err
		}
		lines, result.Note = append(lines, told...), say.Count(len(part.Pins), "%d pin", "%d pins")
		result.Facts = append(partFacts(d, part), pinFacts(d, part.Pins)...)
	}
	if args.Net != "" {
		net, told, err := netlist.Net(c, args.Net)
		if err != nil {
			return result, err
		}
		lines, result.Note = append(lines, told...), say.Count(len(net.Pins), "%d pin", "%d pins")
		result.Facts = slices.Concat(result.Facts, pinFacts(d, net.Pins), railFacts(d, c.Net(net.Name)))
		for _, pin := range slices.CompactFunc(slices.Clone(net.Pins), func(a, b design.Pin) bool { return a.Ref == b.Ref }) {
			result.Facts = append(result.Facts, partFacts(d, d.Part(pin.Ref))...)
		}
	}
	if args.Part == "" && args.Net == "" {
		rails, told := netlist.Power(c)
		lines, result.Note = append(lines, told...), say.Count(len(rails), "%d rail", "%d rails")
		result.Facts = railFacts(d, rails...)
	}
	result.Text = fit(lines, "Ask for one net or one part to see the rest.")
	return result, nil
}

// railFacts give the voltage of each rail that a source with confirmed data sets. A diode's drop is only a habit.
func railFacts(d *design.Design, nets ...*circuit.Net) (facts []tool.Fact) {
	for _, n := range nets {
		if n.Rail != nil && n.Rail.Certain && !n.Rail.Switched {
			facts = append(facts, tool.Fact{Subject: n.Name, Property: "voltage", Value: strconv.FormatFloat(n.Rail.Volts, 'g', 3, 64), Unit: "V", Source: d.File})
		}
	}
	return facts
}
