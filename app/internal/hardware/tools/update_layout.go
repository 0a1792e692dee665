package tools

import (
	"cmp"
	"context"
	"fmt"
	"path"

	"fanout/app/internal/hardware/kicad/lock"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func (w bench) updateLayoutTool() tool.Tool {
	return tool.New("update_layout", "Create or update a Zener board's KiCad layout with pcb.", tool.Command, func(_ context.Context, _ tool.Env, args zenArgs) (tool.Action, error) {
		b, err := w.zen(args.Path)
		line, missing := w.Zener.LayoutCommand(b)
		return tool.Action{
			Intent: tool.Intent{Targets: []string{line}, Verb: tool.Running.Name, Subject: line, Activity: say.F("Updating the layout of %s…", path.Base(b.Name))},
			Run: func(ctx context.Context) (tool.Result, error) {
				file, version, err := w.Zener.UpdateLayout(ctx, w.Dir, b)
				if err != nil {
					return tool.Result{}, err
				}
				text := fmt.Sprintf("pcb %s updated %s from %s. DRC was not run.", version, w.Name(file), b.Name)
				if lock.Own(file) != "" {
					text += " KiCad seems to have it open: reload it there, since saving would undo this update."
				}
				return tool.Result{Text: text}, nil
			},
		}, cmp.Or(err, missing)
	}).Worded(tool.Running)
}
