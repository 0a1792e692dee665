package tools

import (
	"context"
	"fmt"
	"strings"

	"fanout/app/internal/hardware"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// linesPerCall keeps a long BOM inside one result.
const linesPerCall = 250

var readingBOM = tool.Verb{Name: "read the BOM of", Do: say.F("Read the BOM of"), Did: say.F("Read the BOM of"), Tally: func(n int) say.Text {
	return say.Count(n, "read %d BOM", "read %d BOMs")
}}

func (w bench) readBOMTool() tool.Tool {
	return tool.New("read_bom", "Read and check a BOM: CSV, xlsx, or a KiCad or Zener design's.", tool.Read, w.readBOM).Worded(readingBOM)
}

// bomArgs say which BOM a tool is to read, and how.
type bomArgs struct {
	Path     string `json:"path,omitempty"`
	Variant  string `json:"variant,omitempty"`
	Encoding string `json:"encoding,omitempty"`
}

// listing reads the BOM at a path that has been located.
func (w bench) listing(ctx context.Context, path string, args bomArgs) (hardware.Listing, error) {
	reader, err := w.WithEncoding(args.Encoding)
	if err != nil {
		return hardware.Listing{}, err
	}
	return reader.VariantBOM(ctx, path, args.Variant)
}

type readBOMArgs struct {
	bomArgs
	Offset int `json:"offset,omitempty"`
}

func (w bench) readBOM(_ context.Context, _ tool.Env, args readBOMArgs) (tool.Action, error) {
	return w.reading(args.Path, readingBOM.Name, say.F("Reading the BOM…"), func(ctx context.Context, path string) (tool.Result, error) {
		listing, err := w.listing(ctx, path, args.bomArgs)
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
		return tool.Result{Text: strings.Join(lines, "\n"), Note: say.Count(len(listing.Lines), "%d line", "%d lines"), Facts: bomFacts(listing, listing.Lines[from:to])}, nil
	})
}
