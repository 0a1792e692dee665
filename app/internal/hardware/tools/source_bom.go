package tools

import (
	"cmp"
	"context"
	"path/filepath"

	"fanout/app/internal/hardware/parts"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var pricing = tool.Verb{Name: "price the BOM of", Do: say.F("Price the BOM of"), Did: say.F("Priced the BOM of"), Tally: func(n int) say.Text {
	return say.Count(n, "priced %d BOM", "priced %d BOMs")
}}

func (w bench) sourceBOMTool() tool.Tool {
	return tool.New("source_bom", "Get a BOM's order quantities, prices, stock, lifecycle and alternates.", tool.Fetch, w.sourceBOM).Worded(pricing)
}

type sourceArgs struct {
	bomArgs
	Boards   int     `json:"boards"`
	Spares   float64 `json:"spares_percent,omitempty"`
	LowStock int     `json:"low_stock,omitempty" jsonschema:"flag stock under this"`
}

func (w bench) sourceBOM(_ context.Context, _ tool.Env, args sourceArgs) (tool.Action, error) {
	name, err := w.inProject(args.Path)
	terms := parts.Terms{Boards: args.Boards, SparesPercent: args.Spares, LowStock: args.LowStock}
	if err := cmp.Or(err, terms.Check()); err != nil {
		return tool.Action{}, err
	}
	action, err := w.reading(name, pricing.Name, say.F("Checking stock and prices…"), func(ctx context.Context, path string) (tool.Result, error) {
		listing, err := w.listing(ctx, path, args.bomArgs)
		if err != nil {
			return tool.Result{}, err
		}
		quote, err := w.Quote(ctx, listing, terms, true)
		return tool.Result{
			Text: listing.Heading() + "\n" + quote.Text(listing.Labels()), Note: say.Count(terms.Boards, "%d board", "%d boards"),
			Facts: append(bomFacts(listing, listing.Lines), quote.Facts(listing.Path)...),
		}, err
	})
	// What needs approval is who is asked, not the file.
	if action.Targets = w.Market.Hosts(); len(action.Targets) == 0 {
		action.Effect = tool.Read
	}
	return action, err
}

// inProject refuses a source outside the project for a call whose approval is about something else.
func (w bench) inProject(path string) (name string, err error) {
	_, targets, err := w.reach(path)
	if last := targets[len(targets)-1]; err == nil && !filepath.IsLocal(last) {
		err = say.Errorf("%s is outside the project; copy it in first", last)
	}
	return targets[0], err
}
