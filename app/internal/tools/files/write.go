package files

import (
	"context"
	"fmt"
	"strings"

	"fanout/helpers/tool"
)

type writeArgs struct {
	Path     string `json:"path"`
	Content  string `json:"content"`
	Encoding string `json:"encoding,omitempty" jsonschema:"if not Unicode, such as shift_jis"`
}

func (d *Disk) write(ctx context.Context, env tool.Env, args writeArgs) (tool.Action, error) {
	if strings.HasSuffix(args.Path, "/") {
		return tool.Action{}, fmt.Errorf("%s names a folder; give a file in it, and the folder is made too", args.Path)
	}
	p, set, err := d.locateText(env.Project, args.Path, args.Encoding)
	if err != nil {
		return tool.Action{}, err
	}
	return d.change(ctx, p, set, func(_ context.Context, now version) (written proposal, err error) {
		if now.exists() && env.Unseen != nil {
			if err := env.Unseen(p.name, tool.Hash(now.raw)); err != nil {
				return written, err
			}
		}
		doc, ok := set.decode(now.raw)
		if ok && len(now.raw) > 0 {
			written, err = doc.replace(0, len(doc.view), unixLines(strings.TrimPrefix(args.Content, "\uFEFF")))
		} else {
			doc, _ = set.decode(nil)
			err = doc.encode(&written, args.Content)
		}
		return doc.conclude(p, written, err)
	}, false)
}
