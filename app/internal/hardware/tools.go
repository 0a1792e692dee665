package hardware

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/symbols"
	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Tools returns the agents' electronics tools.
func (w *Workbench) Tools() []tool.Tool {
	return slices.Concat(
		[]tool.Tool{
			tool.New("check_board", "Run ERC, DRC, parity, DFM, manufacturing-file, Zener and BOM checks on each board at path. Changes nothing.", tool.Read, w.checkBoard).Worded(checking),
			tool.New("view_board", "Look at a KiCad schematic sheet, or a side of the board.", tool.Read, w.viewBoard).Worded(viewing),
		},
		w.KiCad.Tools(w.Disk), w.Zener.Tools(w.Disk), []tool.Tool{symbols.SetPartTool(w.Disk)},
		w.bomTools(), w.Market.Tools(), w.Library.Tools(w.Disk), w.Datasheets.Tools(w.Disk),
	)
}

// reading prepares a call that only reads what is at a path; the project, if that is empty.
func (w *Workbench) reading(path, verb, activity string, run func(ctx context.Context, full string) (tool.Result, error)) (tool.Action, error) {
	full, name, err := w.locate(path)
	subject := name
	if name == "." {
		subject = "the project"
	}
	return tool.Action{
		Intent: tool.Intent{Targets: []string{name}, Verb: verb, Subject: subject, Activity: say.Plain(activity)},
		Run:    evidence.Gather(w.Disk, w.Dir, func(ctx context.Context) (tool.Result, error) { return run(ctx, w.name(full)) }),
	}, err
}

func (w *Workbench) locate(path string) (full, name string, err error) {
	if strings.TrimSpace(path) == "" {
		path = "."
	}
	return w.Disk.Locate(w.Dir, path)
}

type checkArgs struct {
	Path   string   `json:"path,omitempty"`
	Checks []string `json:"checks,omitempty" jsonschema:"erc, drc, parity, dfm, manufacturing, zener, bom; default all"`
	All    bool     `json:"all,omitempty" jsonschema:"list every finding"`
}

func (w *Workbench) checkBoard(_ context.Context, _ tool.Env, args checkArgs) (tool.Action, error) {
	return w.reading(args.Path, "check", "Checking the board…", func(ctx context.Context, path string) (tool.Result, error) {
		for i, name := range args.Checks {
			args.Checks[i] = strings.ToLower(name)
		}
		checks, err := w.Check(ctx, path, args.Checks...)
		perRule := 4
		if args.All {
			perRule = math.MaxInt
		}
		counts := map[string]int{}
		var outcomes []tool.Evidence
		for _, check := range checks {
			outcomes = append(outcomes, tool.Evidence{Source: check.Board, Check: check.Name, Status: string(check.Status)})
			counts[strings.ReplaceAll(string(check.Status), "-", " ")]++
		}
		var note []string
		for _, status := range []string{"passed", "failed", "not checked"} {
			if counts[status] > 0 {
				note = append(note, fmt.Sprintf("%d %s", counts[status], status))
			}
		}
		return tool.Result{Text: DescribeChecks(checks, perRule, "For the rest, name one check and set all."), Note: say.Plain(strings.Join(note, ", ")), Evidence: outcomes}, err
	})
}

type viewArgs struct {
	Path     string `json:"path,omitempty"`
	View     string `json:"view" jsonschema:"schematic, top or bottom"`
	Sheet    string `json:"sheet,omitempty"`
	Quadrant int    `json:"quadrant,omitempty" jsonschema:"enlarge a part of the sheet: 1-4 in reading order"`
}

func (w *Workbench) viewBoard(_ context.Context, _ tool.Env, args viewArgs) (tool.Action, error) {
	if !slices.Contains([]string{"schematic", "top", "bottom"}, args.View) || args.Quadrant < 0 || args.Quadrant > 4 {
		return tool.Action{}, fmt.Errorf("view must be schematic, top or bottom, and quadrant 1 to 4")
	}
	return w.reading(args.Path, "view", "Looking at the design…", func(ctx context.Context, path string) (tool.Result, error) {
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
			return tool.Result{Text: fmt.Sprintf("The %s of %s, drawn by kicad-cli.", args.View, board.Name), Images: []llm.Image{image}, Note: say.Plain(args.View)}, err
		}
		pdf, sheets, err := w.KiCad.SchematicPDF(ctx, board)
		if err != nil {
			return tool.Result{}, err
		}
		page := slices.IndexFunc(sheets, func(sheet string) bool {
			return strings.EqualFold(strings.Trim(sheet, "/"), strings.Trim(args.Sheet, "/"))
		})
		if page < 0 {
			return tool.Result{}, fmt.Errorf("%s has no sheet %q; its sheets are %s", board.Name, args.Sheet, strings.Join(sheets, ", "))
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

var (
	checking = tool.Verb{Name: "check", Do: say.F("Check"), Did: say.F("Checked"), Tally: func(n int) say.Text {
		return say.Count(n, "ran %d board check", "ran %d board checks")
	}}
	viewing = tool.Verb{Name: "view", Do: say.F("View"), Did: say.F("Viewed"), Tally: func(n int) say.Text {
		return say.Count(n, "viewed %d picture", "viewed %d pictures")
	}}
)
