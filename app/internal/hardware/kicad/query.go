package kicad

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// maxResult leaves room for a closing note under the limit on a tool's result.
const maxResult = 48_000

type queryArgs struct {
	Path string `json:"path,omitempty" jsonschema:"A board's file or folder, if there are several"`
	Net  string `json:"net,omitempty"`
	Part string `json:"part,omitempty" jsonschema:"A designator, such as U3"`
}

// Tools returns query_netlist.
func (c *CLI) Tools(disk *files.Disk) []tool.Tool {
	const description = "Trace a KiCad schematic: what is on a net, what each pin of a part is tied to, or with neither, the power tree and all nets."
	return []tool.Tool{tool.New("query_netlist", description, tool.Read, func(_ context.Context, env tool.Env, args queryArgs) (tool.Action, error) {
		full, target, err := disk.Locate(env.Project, cmp.Or(args.Path, "."))
		if err != nil {
			return tool.Action{}, err
		}
		args.Net, args.Part = strings.TrimSpace(args.Net), strings.TrimSpace(args.Part)
		subject := cmp.Or(args.Part, args.Net, "the power tree")
		return tool.Action{
			Intent: tool.Intent{Effect: tool.Read, Targets: []string{target}, Verb: "trace", Subject: subject, Activity: say.F("Tracing %s…", subject)},
			Run: evidence.Gather(disk, env.Project, func(ctx context.Context) (tool.Result, error) {
				b, err := oneBoard(env.Project, full)
				if err != nil {
					return tool.Result{}, err
				}
				return c.query(ctx, b, args)
			}),
		}, nil
	}).Worded(tracing)}
}

func oneBoard(project, path string) (Board, error) {
	boards, err := Find(project, path)
	switch {
	case err != nil:
		return Board{}, err
	case len(boards) == 0:
		return Board{}, fmt.Errorf("there is no KiCad design at %s", relative(project, path))
	case len(boards) > 1:
		var names []string
		for _, b := range boards {
			names = append(names, b.Name)
		}
		return Board{}, fmt.Errorf("there are %d boards; give one as path: %s", len(boards), some(names, 50))
	}
	return boards[0], nil
}

func (c *CLI) query(ctx context.Context, b Board, args queryArgs) (tool.Result, error) {
	k, from, err := c.circuit(ctx, b)
	if err != nil {
		return tool.Result{}, err
	}
	var result tool.Result
	lines := from
	if args.Part != "" {
		ref, err := match("part", args.Part, k.refs(), k.partsLike)
		if err != nil {
			return result, err
		}
		lines, result.Note = append(lines, k.describePart(ref)...), say.Plain(count(len(k.pins[ref]), "pin"))
	}
	if args.Net != "" {
		name, err := match("net", args.Net, k.netNames(), k.netsLike)
		if err != nil {
			return result, err
		}
		lines, result.Note = append(lines, k.describeNet(name)...), say.Plain(count(len(k.nets[name]), "pin"))
	}
	if args.Part == "" && args.Net == "" {
		tree := newPowerTree(k)
		lines, result.Note = append(lines, tree.describe()...), say.Plain(count(len(tree.rails), "rail"))
	}
	result.Text = strings.Join(lines, "\n")
	if len(result.Text) > maxResult {
		result.Text = result.Text[:strings.LastIndexAny(result.Text[:maxResult], "\n ")] + "\n[Cut here. Ask for one net or one part to see the rest.]"
	}
	return result, nil
}

var tracing = tool.Verb{Name: "trace", Do: say.F("Trace"), Did: say.F("Traced"), Tally: func(n int) say.Text {
	return say.Count(n, "traced %d connection", "traced %d connections")
}}
