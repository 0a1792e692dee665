package tools

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/compare"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/diff"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var comparing = tool.Verb{Name: "compare", Do: say.F("Compare"), Did: say.F("Compared"), Tally: func(n int) say.Text {
	return say.Count(n, "made %d comparison", "made %d comparisons")
}}

type diffArgs struct {
	Path string `json:"path,omitempty"`
	From string `json:"from,omitempty" jsonschema:"a git revision; default HEAD"`
	To   string `json:"to,omitempty" jsonschema:"default the working tree"`
}

func (w bench) diffDesignTool() tool.Tool {
	const description = "What changed electrically: parts, pins, footprints, cost and findings."
	return tool.New("diff_design", description, tool.Read, func(_ context.Context, _ tool.Env, args diffArgs) (tool.Action, error) {
		return w.reading(args.Path, comparing.Name, say.F("Comparing the design…"), func(ctx context.Context, path string) (result tool.Result, err error) {
			request := compare.Request{Path: path, From: strings.TrimSpace(args.From), To: strings.TrimSpace(args.To)}
			diffs, err := compare.Revisions(ctx, w.Workbench, request)
			if err != nil {
				return result, err
			}
			for _, d := range diffs {
				// What a revision had is no fact about the design.
				if result.Facts = append(result.Facts, diffFacts(d)...); request.To == "" && d.Status() == diff.Changed {
					result.Facts = append(result.Facts, w.changedFacts(ctx, d)...)
				}
			}
			result.Text, result.Note = fit(request.Describe(diffs, 10), "Give the path of one board, or revisions that are closer."), diffNote(diffs)
			return result, nil
		})
	}).Worded(comparing)
}

func diffNote(diffs []diff.Diff) say.Text {
	if slices.ContainsFunc(diffs, func(d diff.Diff) bool { return d.Status() == diff.Unknown }) {
		return say.F("could not be compared")
	} else if d, changed := lo.Find(diffs, func(d diff.Diff) bool { return !d.Empty() }); changed {
		return d.Lines(1)[0].Text
	}
	return lo.FindOrElse(diffs, diffs[0], func(d diff.Diff) bool { return d.Partial }).NoChange()
}

// diffFacts are a diff's status and counts. One that could not be made in full has no counts.
func diffFacts(d diff.Diff) []tool.Fact {
	status := lo.Ternary(d.Partial && d.Empty(), diff.Unknown, d.Status())
	facts := []tool.Fact{{Subject: "diff", Property: "outcome", Value: string(status), Source: d.Board}}
	if status == diff.Unknown || d.Partial {
		return facts
	}
	count := func(property string, n int) {
		facts = append(facts, tool.Fact{Subject: "diff", Property: property, Value: strconv.Itoa(n), Source: d.Board})
	}
	for _, change := range []diff.Change{diff.Added, diff.Removed, diff.Changed} {
		count("parts "+string(change), len(lo.Uniq(lo.FilterMap(d.Parts, func(p diff.Part, _ int) (string, bool) { return p.Ref, p.Change == change }))))
	}
	count("pins moved", len(d.Pins))
	count("findings added", len(d.Findings.Added))
	count("findings removed", len(d.Findings.Removed))
	return facts
}

// changedFacts state the parts and pins that changed, as they are now.
func (w bench) changedFacts(ctx context.Context, d diff.Diff) (facts []tool.Fact) {
	board, err := w.Board(d.Board)
	if err != nil {
		return nil
	}
	now, err := w.Wired(ctx, board)
	if err != nil {
		return nil
	}
	for _, part := range now.Parts {
		i := slices.IndexFunc(d.Parts, func(p diff.Part) bool { return p.Ref == part.Ref && p.Change != diff.Removed })
		if i >= 0 {
			facts = append(facts, partFacts(now, part)...)
		}
		facts = append(facts, pinFacts(now, lo.Filter(part.Pins, func(pin design.Pin, _ int) bool {
			return i >= 0 && d.Parts[i].Change == diff.Added || slices.ContainsFunc(d.Pins, func(p diff.Pin) bool { return p.Ref == pin.Ref && p.Pin == pin.Number })
		}))...)
	}
	return facts[:min(len(facts), maxBOMFacts)]
}
