package tools

import (
	"context"
	"math"
	"slices"
	"strings"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/checks"
	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var checking = tool.Verb{Name: "check", Do: say.F("Check"), Did: say.F("Checked"), Tally: func(n int) say.Text {
	return say.Count(n, "ran %d board check", "ran %d board checks")
}}

func (w bench) checkBoardTool() tool.Tool {
	return tool.New("check_board", "Check each board at path: "+checks.Names()+". A design elsewhere gets its other tools once checked.", tool.Read, w.checkBoard).Worded(checking)
}

type checkArgs struct {
	Path   string   `json:"path,omitempty"`
	Checks []string `json:"checks,omitempty" jsonschema:"default all"`
	Fab    string   `json:"fab,omitempty" jsonschema:"jlcpcb, pcbway or generic"`
	All    bool     `json:"all,omitempty" jsonschema:"every finding, and the pin table"`
}

func (w bench) checkBoard(_ context.Context, env tool.Env, args checkArgs) (tool.Action, error) {
	return w.reading(args.Path, "check", say.F("Checking the board…"), func(ctx context.Context, path string) (tool.Result, error) {
		for i, name := range args.Checks {
			args.Checks[i] = strings.ToLower(name)
		}
		progress := func(running []say.Text, total int) {
			if env.Doing != nil && len(running) > 0 {
				env.Doing(checks.Doing(running, total))
			}
		}
		results, err := checks.Run(ctx, w.Workbench, checks.Request{Progress: progress, Path: path, Only: args.Checks, Fab: args.Fab})
		perRule := 4
		if args.All {
			perRule = math.MaxInt
		}
		result := tool.Result{Text: hardware.DescribeChecks(results, perRule, "For the rest, name one check and set all.")}
		if args.All && slices.Contains(args.Checks, "pins") {
			result.Text += hardware.DescribePins(results)
		} else if slices.ContainsFunc(results, func(c design.Check) bool { return c.Pins != nil }) {
			result.Text += "\nFor the table of pin, net and firmware name, name the check pins and set all."
		}
		counts := map[design.Outcome]int{}
		for _, check := range results {
			counts[check.Status]++
			result.Facts = append(result.Facts, checkFacts(check)...)
		}
		passed, failed, unchecked := counts[design.Passed], counts[design.Failed], counts[design.NotChecked]
		result.Note = say.Join([]say.Text{
			design.If(passed > 0, say.F("%d passed", passed)),
			design.If(failed > 0, say.F("%d failed", failed)),
			design.If(unchecked > 0, say.F("%d not checked", unchecked)),
		}, ", ")
		return result, err
	})
}
