package tools

import (
	"context"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

var searchingLibraries = tool.Verb{Name: "search the KiCad libraries for", Do: say.F("Search the KiCad libraries for"), Did: say.F("Searched the KiCad libraries for"), Tally: func(n int) say.Text {
	return say.Count(n, "made %d library search", "made %d library searches")
}}

type libraryArgs struct {
	Query string `json:"query" jsonschema:"MPN, footprint or words: LDO 3.3V 500mA"`
}

func (w bench) searchLibraryTool() tool.Tool {
	const description = "Search KiCad and project symbols and footprints. An exact name also gives pins."
	return tool.New("search_library", description, tool.Read, func(_ context.Context, _ tool.Env, args libraryArgs) (tool.Action, error) {
		action, err := w.reading("", searchingLibraries.Name, say.F("Searching the KiCad libraries…"), func(ctx context.Context, _ string) (tool.Result, error) {
			told, found, err := w.Library.Search(ctx, w.Dir, args.Query, w.mayRead)
			return tool.Result{Text: told, Note: say.F("%d found", found)}, err
		})
		action.Targets, action.Subject = []string{"."}, text.Clip(text.OneLine(args.Query), 200)
		return action, err
	}).Worded(searchingLibraries)
}
