package tools

import (
	"context"

	"fanout/app/internal/hardware/parts"
	"fanout/helpers/tool"
)

func (w bench) findPartsTool() tool.Tool {
	prepare := func(_ context.Context, _ tool.Env, search parts.Search) (tool.Action, error) {
		return w.Market.Find(search)
	}
	return tool.New("find_parts", "Search distributors: stock, prices, lifecycle, parameters, datasheets.", w.Market.Effect(), prepare).Worded(parts.LookingUp)
}
