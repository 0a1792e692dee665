package files

import (
	"context"
	"fmt"
	"strings"

	"fanout/helpers/tool"
)

type writeArgs struct {
	Path    string `json:"path"`
	Content string `json:"content"`
}

func (d *Disk) write(ctx context.Context, env tool.Env, args writeArgs) (tool.Action, error) {
	if strings.HasSuffix(args.Path, "/") {
		return tool.Action{}, fmt.Errorf("%s names a folder; give a file in it, and the folder is made too", args.Path)
	}
	p, err := d.locate(env.Project, args.Path)
	if err != nil {
		return tool.Action{}, err
	}
	return d.change(ctx, p, func(_ context.Context, now version) ([]byte, error) {
		if now.exists() && env.Unseen != nil {
			if err := env.Unseen(p.name, tool.Hash(now.raw)); err != nil {
				return nil, err
			}
		}
		doc, ok := decode(now.raw)
		if !ok || len(now.raw) == 0 {
			return []byte(args.Content), nil
		}
		content, err := doc.replace(0, len(doc.text), unixLines(strings.TrimPrefix(args.Content, "\uFEFF")))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		return content, nil
	}, false)
}
