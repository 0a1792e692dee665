package tools

import (
	"bytes"
	"context"
	"path/filepath"
	"strings"

	"fanout/app/internal/hardware/order"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

func (w bench) exportFabTool() tool.Tool {
	return tool.New("export_fab", "Check a board and write its Gerbers, BOM and placement. Run source_bom first for LCSC numbers.", tool.Edit, w.exportFab).Worded(tool.Creating)
}

type exportFabArgs struct {
	Path   string `json:"path,omitempty"`
	Fab    string `json:"fab" jsonschema:"jlcpcb, pcbway or generic"`
	Out    string `json:"out" jsonschema:"a folder"`
	Boards int    `json:"boards,omitempty"`
}

// exportFab makes the package before it asks, so that the user approves these very files, and is not asked about a blocked one.
func (w bench) exportFab(ctx context.Context, _ tool.Env, args exportFabArgs) (tool.Action, error) {
	path, err := w.inProject(args.Path)
	if err != nil {
		return tool.Action{}, err
	} else if strings.TrimSpace(args.Out) == "" {
		return tool.Action{}, say.Errorf("out must name a folder")
	}
	dir, folder, err := w.Disk.Locate(w.Dir, args.Out)
	if err != nil {
		return tool.Action{}, err
	}
	made, err := order.Make(ctx, w.Workbench, order.Request{Path: path, Fab: args.Fab, Boards: args.Boards})
	if err != nil {
		return tool.Action{}, err
	} else if !made.Ready {
		return tool.Action{}, say.Errorf("%s\nMend these, or tell the user, who alone can waive them or force the export.", made.Text())
	}
	earlier, err := made.Replaces(dir)
	if err != nil {
		return tool.Action{}, err
	}
	intent := tool.Intent{Verb: tool.Creating.Name, Subject: folder, Activity: say.F("Writing the order package…")}
	var writes []tool.Action
	for i, f := range made.Files {
		write, old, err := w.Disk.Replace(ctx, w.Dir, filepath.Join(dir, f.Name), f.Data)
		if err != nil {
			return tool.Action{}, err
		} else if !bytes.Equal(old, earlier[f.Name]) {
			return tool.Action{}, say.Errorf("%s changed during this call, and nothing was written", write.Subject)
		}
		include(&intent, write.Intent)
		made.Files[i].Path, writes = write.Subject, append(writes, write)
	}
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		// The wait for approval may have been long.
		if _, err := made.Replaces(dir); err != nil {
			return tool.Result{}, err
		} else if err := made.Current(ctx, w.Workbench); err != nil {
			return tool.Result{}, err
		}
		for _, write := range writes {
			// Once begun it is finished, since half of two packages must not be uploaded.
			if _, err := write.Run(context.WithoutCancel(ctx)); err != nil {
				return tool.Result{}, say.Errorf("the package in %s is incomplete, and must not be uploaded: %w", folder, err)
			}
		}
		result := tool.Result{Text: fit([]string{made.Text()}, "The manifest has the rest."), Note: say.Count(len(writes), "%d file", "%d files"), Evidence: made.Sources}
		for _, check := range made.Checks {
			result.Facts = append(result.Facts, checkFacts(check)...)
		}
		return result, nil
	}}, nil
}
