package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/drawing"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

var viewing = tool.Verb{Name: "view", Do: say.F("View"), Did: say.F("Viewed"), Tally: func(n int) say.Text {
	return say.Count(n, "viewed %d picture", "viewed %d pictures")
}}

func (w bench) viewBoardTool() tool.Tool {
	return tool.New("view_board", "See a schematic sheet, or board layers with designators and a scale.", tool.Read, w.viewBoard).Worded(viewing)
}

type viewArgs struct {
	Path     string   `json:"path,omitempty"`
	View     string   `json:"view,omitempty" jsonschema:"schematic, top, bottom; 3d-top, 3d-bottom for bodies and silkscreen"`
	Sheet    string   `json:"sheet,omitempty"`
	Layers   []string `json:"layers,omitempty" jsonschema:"e.g. In1.Cu, F.Paste; all: all copper"`
	Around   string   `json:"around,omitempty" jsonschema:"a designator to zoom to"`
	Net      string   `json:"net,omitempty" jsonschema:"a net to light"`
	Quadrant int      `json:"quadrant,omitempty" jsonschema:"enlarge 1-4, in reading order"`
}

func (w bench) viewBoard(_ context.Context, _ tool.Env, args viewArgs) (tool.Action, error) {
	ofLayout := len(args.Layers) > 0 || args.Around != "" || args.Net != ""
	switch args.View = strings.ToLower(args.View); {
	case !slices.Contains([]string{"", "schematic", "top", "bottom", "3d-top", "3d-bottom"}, args.View) || args.Quadrant < 0 || args.Quadrant > 4:
		return tool.Action{}, say.Errorf("view must be schematic, top, bottom, 3d-top or 3d-bottom, and quadrant 1 to 4")
	case ofLayout && args.View == "schematic" || (ofLayout || args.Quadrant > 0) && strings.HasPrefix(args.View, "3d-"):
		return tool.Action{}, say.Errorf("view %s cannot choose layers, a part or a net, and 3D has no quadrants; leave view out to draw the layout", args.View)
	}
	return w.reading(args.Path, "view", say.F("Looking at the design…"), func(ctx context.Context, path string) (tool.Result, error) {
		board, err := w.Drawable(ctx, path)
		if err != nil {
			return tool.Result{}, err
		}
		if side, ok := strings.CutPrefix(args.View, "3d-"); ok {
			return w.render(ctx, board, side)
		} else if args.View == "schematic" || args.View == "" && !ofLayout && (args.Sheet != "" || board.PCB == "") {
			return w.viewSheet(ctx, board, args)
		}
		return w.viewLayout(ctx, board, args)
	})
}

func (w bench) viewLayout(ctx context.Context, board design.Board, args viewArgs) (tool.Result, error) {
	layout, err := w.KiCad.Layout(ctx, board)
	if err != nil {
		return tool.Result{}, err
	}
	view := drawing.View{Layers: args.Layers, From: args.View, Around: args.Around, Net: args.Net, Quadrant: args.Quadrant}
	if args.View != "" && len(view.Layers) == 0 {
		view.Layers = []string{args.View}
	}
	drawn, err := drawing.PNG(layout, view)
	if err != nil {
		return tool.Result{}, err
	}
	var copper []string
	for _, layer := range layout.Copper {
		copper = append(copper, drawing.Title(layer))
	}
	text := fmt.Sprintf("The layout of %s. %s The board's own text is not drawn. Its copper layers are %s.", board.Name, drawn.Caption, strings.Join(copper, ", "))
	for _, note := range kicad.Unsaved(board, board.PCB) {
		text += " " + note.String()
	}
	shown := slices.DeleteFunc(append([]string{args.Around, args.Net}, drawn.Layers...), func(name string) bool { return name == "" })
	return tool.Result{Text: text, Images: []llm.Image{{MediaType: "image/png", Data: drawn.PNG}}, Note: design.Some(shown, 4)}, nil
}

func (w bench) render(ctx context.Context, board design.Board, side string) (tool.Result, error) {
	data, err := w.KiCad.Render(ctx, board, side)
	if err != nil {
		return tool.Result{}, err
	}
	image, _, err := picture.Fit(data)
	return tool.Result{Text: fmt.Sprintf("The %s of %s in 3D, drawn by kicad-cli.", side, board.Name), Images: []llm.Image{image}, Note: map[string]say.Text{"top": say.F("top"), "bottom": say.F("bottom")}[side]}, err
}

func (w bench) viewSheet(ctx context.Context, board design.Board, args viewArgs) (tool.Result, error) {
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
}

// quadrant overlaps its neighbours, so that a symbol on the line is whole in one of them.
func quadrant(number int) *datasheet.Area {
	if number == 0 {
		return nil
	}
	const size = 0.56
	return &datasheet.Area{X: float64((number-1)%2) * (1 - size), Y: float64((number-1)/2) * (1 - size), Width: size, Height: size}
}
