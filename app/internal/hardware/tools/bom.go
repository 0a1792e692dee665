package tools

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"fanout/app/internal/hardware/bom"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/parts"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// linesPerCall keeps a long BOM inside one result.
const linesPerCall = 250

func (w bench) bomTools() []tool.Tool {
	return []tool.Tool{
		tool.New("read_bom", "Read and check a BOM: a CSV or xlsx file, or that of a KiCad or Zener design.", tool.Read, w.readBOM).Worded(readingBOM),
		tool.New("source_bom", "Ask distributors about a BOM: order quantities, prices, totals, stock, lifecycle, alternates.", tool.Fetch, w.sourceBOM).Worded(pricing),
		tool.New("export_bom", "Write a BOM as .csv or .xlsx. With boards, adds the order from source_bom.", tool.Edit, w.exportBOM).Worded(tool.Creating, tool.Editing),
	}
}

type readArgs struct {
	Path    string `json:"path,omitempty"`
	Variant string `json:"variant,omitempty" jsonschema:"of a KiCad design"`
	Offset  int    `json:"offset,omitempty"`
}

func (w bench) readBOM(_ context.Context, _ tool.Env, args readArgs) (tool.Action, error) {
	return w.reading(args.Path, "read the BOM of", say.F("Reading the BOM…"), func(ctx context.Context, path string) (tool.Result, error) {
		listing, err := w.VariantBOM(ctx, path, args.Variant)
		if err != nil {
			return tool.Result{}, err
		}
		table := listing.Table()
		from := min(max(args.Offset, 0), len(listing.Lines))
		to := min(from+linesPerCall, len(listing.Lines))
		lines := []string{listing.Heading(), strings.Join(table[0], "|")}
		for _, row := range table[1+from : 1+to] {
			lines = append(lines, strings.Join(row, "|"))
		}
		if to < len(listing.Lines) {
			lines = append(lines, fmt.Sprintf("[More from offset %d.]", to))
		}
		return tool.Result{Text: strings.Join(lines, "\n"), Note: say.Plain(text.Count(len(listing.Lines), "line"))}, nil
	})
}

// inProject refuses a source outside the project for a call whose approval is about something else.
func (w bench) inProject(path string) (name string, err error) {
	if _, name, err = w.locate(path); err == nil && !filepath.IsLocal(name) {
		err = fmt.Errorf("%s is outside the project; copy it in first", path)
	}
	return name, err
}

type sourceArgs struct {
	Path     string  `json:"path,omitempty"`
	Variant  string  `json:"variant,omitempty" jsonschema:"of a KiCad design"`
	Boards   int     `json:"boards"`
	Spares   float64 `json:"spares_percent,omitempty"`
	LowStock int     `json:"low_stock,omitempty" jsonschema:"flag stock under this"`
}

func (w bench) sourceBOM(_ context.Context, _ tool.Env, args sourceArgs) (tool.Action, error) {
	name, err := w.inProject(args.Path)
	if err != nil {
		return tool.Action{}, err
	}
	terms := parts.Terms{Boards: args.Boards, SparesPercent: args.Spares, LowStock: args.LowStock}
	if _, err := w.Market.Cached(nil, terms); err != nil {
		return tool.Action{}, err
	}
	intent := tool.Intent{Targets: w.Market.Hosts(), Verb: "price", Subject: "the BOM of " + w.Place(name).String(), Activity: say.F("Checking stock and prices…")}
	if len(intent.Targets) == 0 {
		intent.Effect = tool.Read
	}
	return tool.Action{Intent: intent, Run: evidence.Gather(w.Disk, w.Dir, func(ctx context.Context) (tool.Result, error) {
		listing, err := w.VariantBOM(ctx, name, args.Variant)
		if err != nil {
			return tool.Result{}, err
		}
		quote, err := w.Quote(ctx, listing, terms, true)
		return tool.Result{Text: listing.Heading() + "\n" + quote.Text(listing.Labels()), Note: say.Plain(text.Count(terms.Boards, "board"))}, err
	})}, nil
}

type exportArgs struct {
	Path     string  `json:"path,omitempty"`
	Variant  string  `json:"variant,omitempty" jsonschema:"of a KiCad design"`
	Out      string  `json:"out"`
	Layout   string  `json:"layout,omitempty" jsonschema:"jlcpcb for its upload"`
	Boards   int     `json:"boards,omitempty"`
	Spares   float64 `json:"spares_percent,omitempty"`
	LowStock int     `json:"low_stock,omitempty"`
}

func (w bench) exportBOM(ctx context.Context, env tool.Env, args exportArgs) (tool.Action, error) {
	name, err := w.inProject(args.Path)
	if err != nil {
		return tool.Action{}, err
	}
	if args.Boards == 0 && (args.Spares != 0 || args.LowStock != 0) {
		return tool.Action{}, errors.New("spares_percent and low_stock need boards")
	}
	listing, err := w.VariantBOM(ctx, name, args.Variant)
	if err != nil {
		return tool.Action{}, err
	}
	var order *parts.Quote
	if args.Boards != 0 {
		quote, err := w.Quote(ctx, listing, parts.Terms{Boards: args.Boards, SparesPercent: args.Spares, LowStock: args.LowStock}, false)
		if err != nil {
			return tool.Action{}, err
		}
		order = &quote
	}
	data, err := w.Export(listing, order, args.Out, strings.ToLower(args.Layout))
	if err != nil {
		return tool.Action{}, err
	}
	action, replaced, err := w.Disk.Replace(ctx, w.Dir, args.Out, data)
	// A workbook cannot be read as text first, so this asks where write_file would refuse.
	if err == nil && len(replaced) > 0 && env.Unseen != nil && env.Unseen(action.Subject, tool.Hash(replaced)) != nil {
		action.Once, action.Caution = true, say.F("This replaces a file that the agent has not read as it is now.")
	}
	write := action.Run
	action.Run = func(ctx context.Context) (tool.Result, error) {
		result, err := write(ctx)
		for _, note := range bom.ExportNotes(listing.BOM, strings.ToLower(args.Layout)) {
			result.Text += "\nNote: " + note.String()
		}
		if result.Text += "\n" + listing.Heading(); order != nil && order.Unknown > 0 {
			result.Text += fmt.Sprintf("\n%s without a price.", text.Count(order.Unknown, "line"))
		}
		return result, err
	}
	return action, err
}

var (
	readingBOM = tool.Verb{Name: "read the BOM of", Do: say.F("Read the BOM of"), Did: say.F("Read the BOM of"), Tally: func(n int) say.Text {
		return say.Count(n, "read %d BOM", "read %d BOMs")
	}}
	pricing = tool.Verb{Name: "price", Do: say.F("Price"), Did: say.F("Priced"), Tally: func(n int) say.Text {
		return say.Count(n, "priced %d BOM", "priced %d BOMs")
	}}
)
