package tools

import (
	"context"

	"fanout/app/internal/hardware/datasheet"
	"fanout/helpers/tool"
)

func (w bench) readDatasheetTool() tool.Tool {
	prepare := func(_ context.Context, env tool.Env, request datasheet.Request) (tool.Action, error) {
		return w.Datasheets.Read(w.Disk, env.Project, request)
	}
	return tool.New("read_datasheet", "Read a PDF: its outline, the lines that match search, or one page.", tool.Fetch, prepare).Worded(tool.Reading, tool.Fetching)
}
