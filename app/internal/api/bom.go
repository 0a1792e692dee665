package api

import (
	"context"
	"encoding/json"

	"github.com/samber/lo"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/parts"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// BOMRequest asks for a BOM and its order. The figures are those that the distributors gave lately, if any.
type BOMRequest struct {
	Path  string      `json:"path"`
	Terms parts.Terms `json:"terms"`
	// Encoding, if set, replaces the setting for a file that is not Unicode.
	Encoding string `json:"encoding,omitempty"`
}

// BOMResponse has one line of the Quote for each line of the BOM.
type BOMResponse struct {
	BOM   hardware.Listing `json:"bom"`
	Quote parts.Quote      `json:"quote"`
	// Libraries has each line's standing for assembly at JLCPCB, whoever has its best offer, or "".
	Libraries []string `json:"libraries"`
	// Digest stands for the lines and figures that an export would hold.
	Digest string `json:"digest"`
}

// ExportRequest writes a BOM beside its source, never over another file.
type ExportRequest struct {
	BOMRequest
	// Format is csv or xlsx. Layout is empty, for the order's columns, or jlcpcb.
	Format, Layout string
	// Shown is the Digest of what the user sees. If it is set, nothing else is written.
	Shown string `json:"shown,omitempty"`
}

// ExportResponse names the file that was written, and says what it lacks.
type ExportResponse struct {
	Path  string     `json:"path"`
	Notes []say.Text `json:"notes"`
}

// The routes of the BOM panel.
var (
	_ = route("bom", inProject|repeats, readBOM)
	// The asking outlives its request, since the window cannot end one.
	_ = action("askPrices", inProject, func(c *call, in BOMRequest) error {
		read, err := readBOM(c, in)
		if err != nil {
			return err
		}
		return c.Bench.Market.Ask(c.Life, in.Path, read.BOM.Wants(), in.Terms)
	})
	_ = route("priceRound", inProject|repeats, func(c *call, in Path) (parts.Round, error) { return c.Bench.Market.Round(in.Path), nil })
	_ = action("cancelPrices", inProject, func(c *call, in Path) error { c.Bench.Market.Cancel(in.Path); return nil })
	_ = route("exportBom", inProject, func(c *call, in ExportRequest) (ExportResponse, error) {
		read, err := readBOM(c, in.BOMRequest)
		if err != nil {
			return ExportResponse{}, err
		} else if in.Shown != "" && in.Shown != read.Digest {
			return ExportResponse{}, say.Refuse("the BOM or its prices have changed since they were shown, so nothing was written; look at them, and export again")
		}
		path, err := c.Bench.ExportBeside(read.BOM, &read.Quote, in.Format, in.Layout)
		return ExportResponse{path, append([]say.Text{}, c.Bench.ExportNotes(read.BOM, in.Layout)...)}, err
	})
)

func readBOM(c *call, in BOMRequest) (out BOMResponse, err error) {
	bench, err := c.Bench.WithEncoding(in.Encoding)
	if err != nil {
		return out, err
	}
	if _, err = c.Watch.Steady(c, func(ctx context.Context) (err error) {
		out.BOM, err = bench.BOM(ctx, in.Path)
		return err
	}); err != nil {
		return out, err
	}
	if out.Quote, err = bench.Quote(c, out.BOM, in.Terms, false); err != nil {
		return out, err
	}
	out.Libraries = lo.Map(out.Quote.Lines, func(l parts.Line, _ int) string { return lo.FromPtr(l.AtJLCPCB).Library })
	data, err := json.Marshal([]any{out.BOM.Lines, out.Quote.Terms, out.Quote.Lines})
	out.Digest = tool.Hash(data)
	return out, err
}
