package tools

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/calculation"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

var calculating = tool.Verb{Name: "calculate", Do: say.F("Calculate"), Did: say.F("Calculated"), Tally: func(n int) say.Text {
	return say.Count(n, "made %d calculation", "made %d calculations")
}}

type calculateArgs struct {
	Expression string         `json:"expression" jsonschema:"LED current = (V1 - 2V) / R3"`
	Values     map[string]any `json:"values,omitempty" jsonschema:"by name: 10k 1%, 3V..4.2V"`
}

func calculateTool() tool.Tool {
	const description = "Compute a figure with units and worst cases. Name it as your report will."
	return tool.New("calculate", description, tool.None, func(_ context.Context, _ tool.Env, args calculateArgs) (tool.Action, error) {
		r, err := calculation.Evaluate(args.Expression, lo.MapValues(args.Values, func(value any, _ string) string { return fmt.Sprint(value) }))
		name := cmp.Or(r.Name, strings.TrimSpace(args.Expression))
		result := tool.Result{Note: say.Plain(calculation.Spell(r.Nominal, r.Unit))}
		state := func(property string, amount float64) string {
			result.Facts = append(result.Facts, tool.Fact{Subject: name, Property: property, Value: strconv.FormatFloat(amount, 'f', -1, 64), Unit: r.Unit, Source: "calculation"})
			return calculation.Spell(amount, r.Unit)
		}
		lines := []string{name + " = " + state("typ", r.Nominal)}
		if r.Min != r.Max {
			corner := func(at []string) string { return cmp.Or(strings.Join(at, ", "), "the nominal values") }
			lines = append(lines, fmt.Sprintf("min %s at %s", state("min", r.Min), corner(r.AtMin)), fmt.Sprintf("max %s at %s", state("max", r.Max), corner(r.AtMax)))
		}
		if r.Inputs != nil {
			lines = append(lines, "Read as: "+strings.Join(r.Inputs, "; "))
		}
		result.Text = strings.Join(lines, "\n")
		return tool.Action{
			Intent: tool.Intent{Verb: calculating.Name, Subject: text.Clip(text.OneLine(name), 80)},
			Run:    func(context.Context) (tool.Result, error) { return result, nil },
		}, err
	}).Worded(calculating)
}
