package tiers

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"fanout/helpers/tool"
)

// activity follows the calls by which a Worker can change its files, to tell its work from what a check leaves.
type activity struct {
	mu             sync.Mutex
	started, ended int
}

func (a *activity) follow(tools []tool.Tool) []tool.Tool {
	tools = slices.Clone(tools)
	for i, inner := range tools {
		if inner.Effect != tool.Edit && inner.Effect != tool.Command {
			continue
		}
		tools[i].Prepare = func(ctx context.Context, env tool.Env, args json.RawMessage) (tool.Action, error) {
			action, err := inner.Prepare(ctx, env, args)
			if run := action.Run; run != nil {
				action.Run = func(ctx context.Context) (tool.Result, error) {
					a.count(&a.started)
					defer a.count(&a.ended)
					return run(ctx)
				}
			}
			return action, err
		}
	}
	return tools
}

func (a *activity) count(calls *int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	*calls++
}

// mark names this moment.
func (a *activity) mark() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.ended
}

// ifStill runs do, and holds back new calls meanwhile, unless a call has been running at any time since the mark.
func (a *activity) ifStill(mark int, do func()) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.started == mark {
		do()
	}
	return a.started == mark
}
