package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var viewing = tool.Verb{Name: "view", Do: say.F("View"), Did: say.F("Viewed"), Tally: func(n int) say.Text {
	return say.Count(n, "viewed %d picture", "viewed %d pictures")
}}

func (w bench) viewBoardTool() tool.Tool {
	return tool.New("view_board", "Look at a KiCad schematic sheet, or a side of the board.", tool.Read, w.viewBoard).Worded(viewing)
}

type viewArgs struct {
	Path     string `json:"path,omitempty"`
	View     string `json:"view" jsonschema:"schematic, top or bottom"`
	Sheet    string `json:"sheet,omitempty"`
	Quadrant int    `json:"quadrant,omitempty" jsonschema:"enlarge a part of the sheet: 1-4 in reading order"`
}

func (w bench) viewBoard(_ context.Context, _ tool.Env, args viewArgs) (tool.Action, error) {
	if !slices.Contains([]string{"schematic", "top", "bottom"}, args.View) || args.Quadrant < 0 || args.Quadrant > 4 {
		return tool.Action{}, say.Errorf("view must be schematic, top or bottom, and quadrant 1 to 4")
	}
	return w.reading(args.Path, "view", say.F("Looking at the design…"), func(ctx context.Context, path string) (tool.Result, error) {
		board, err := w.KiCadBoard(path)
		if err != nil {
			return tool.Result{}, err
		}
		if args.View != "schematic" {
			data, err := w.KiCad.Render(ctx, board, args.View)
			if err != nil {
				return tool.Result{}, err
			}
			image, _, err := picture.Fit(data)
			return tool.Result{Text: fmt.Sprintf("The %s of %s, drawn by kicad-cli.", args.View, board.Name), Images: []llm.Image{image}, Note: map[string]say.Text{"top": say.F("top"), "bottom": say.F("bottom")}[args.View]}, err
		}
		pdf, sheets, err := w.KiCad.SchematicPDF(ctx, board)
		if err != nil {
			return tool.Result{}, err
		}
		page := slices.IndexFunc(sheets, func(sheet string) bool {
			return strings.EqualFold(strings.Trim(sheet, "/"), strings.Trim(args.Sheet, "/"))
		})
		if page < 0 {
			return tool.Result{}, say.Errorf("%s has no sheet %q; its sheets are %s", board.Name, args.Sheet, strings.Join(sheets, ", "))
		}
		image, err := w.Datasheets.Render(ctx, pdf, page+1, quadrant(args.Quadrant))
		text := fmt.Sprintf("Sheet %s of %s, drawn by kicad-cli. The sheets are %s.", sheets[page], board.Name, strings.Join(sheets, ", "))
		return tool.Result{Text: text, Images: []llm.Image{image}, Note: say.F("sheet %s", sheets[page])}, err
	})
}

// quadrant overlaps its neighbours, so that a symbol on the line is whole in one of them.
func quadrant(number int) *datasheet.Area {
	if number == 0 {
		return nil
	}
	const size = 0.56
	return &datasheet.Area{X: float64((number-1)%2) * (1 - size), Y: float64((number-1)/2) * (1 - size), Width: size, Height: size}
}
