package files

import (
	"context"
	"fmt"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const maxPaths = 1000

type globArgs struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty" jsonschema:"folder to start in"`
}

func searchIntent(root place, pattern string) tool.Intent {
	return tool.Intent{Targets: []string{root.name}, Verb: "search", Subject: pattern, Activity: say.F("Searching for %s…", text.Head(pattern, 60))}
}

func (d *Disk) glob(_ context.Context, env tool.Env, args globArgs) (tool.Action, error) {
	s, err := d.scopeOf(env.Project, args.Path, args.Pattern)
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{Intent: searchIntent(s.root, args.Pattern), Run: func(ctx context.Context) (tool.Result, error) {
		entries, err := d.find(ctx, s)
		if err != nil {
			return tool.Result{}, err
		}
		var out strings.Builder
		total, shown := 0, 0
		for found := range entries {
			if total++; shown == total-1 && shown < maxPaths && out.Len()+len(found.name) < maxResult {
				out.WriteString(found.name)
				if found.folder {
					out.WriteByte('/')
				}
				out.WriteByte('\n')
				shown++
			}
		}
		switch {
		case total == 0 && !strings.Contains(s.pattern, "**"):
			out.WriteString("No matches. To look in subfolders too, start the pattern with **/. " + ignoredAdvice)
		case total == 0:
			out.WriteString("No matches. " + ignoredAdvice)
		case shown < total:
			fmt.Fprintf(&out, "[The first %d of %d. For the rest, narrow the pattern or path.]\n", shown, total)
		}
		return tool.Result{Text: out.String(), Note: say.Count(total, "%d match", "%d matches")}, ctx.Err()
	}}, nil
}

const ignoredAdvice = "A folder that .gitignore names is searched only when given as path."
