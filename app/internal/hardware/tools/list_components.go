package tools

import (
	"context"
	"fmt"
	"path"

	"fanout/app/internal/hardware/zener"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

type zenArgs struct {
	Path string `json:"path" jsonschema:"a .zen file"`
}

func (w bench) listComponentsTool() tool.Tool {
	const description = "List the instances in a Zener file and its local modules, with their parts and lines."
	return tool.New("list_components", description, tool.Read, func(_ context.Context, _ tool.Env, args zenArgs) (tool.Action, error) {
		b, err := w.zen(args.Path)
		if err != nil {
			return tool.Action{}, err
		}
		return w.reading(args.Path, tool.Reading.Name, say.F("Reading %s…", path.Base(b.Name)), func(ctx context.Context, _ string) (result tool.Result, err error) {
			d, instances, caveats, err := zener.List(ctx, b, w.beside(b.Zen))
			if err != nil {
				return result, err
			}
			for _, part := range d.Parts {
				result.Facts = append(result.Facts, partFacts(d, part)...)
			}
			result.Note = say.F("%d listed", len(instances))
			result.Text = fmt.Sprintf("Instances in %s and its local modules: %d. For set_part, give the line's file and the name after the last dot.\n%s\n%s",
				b.Name, len(instances), fit(instances, "List each module's file, or read on from that line."), say.Join(caveats, "\n"))
			return result, nil
		})
	}).Worded(tool.Reading)
}
