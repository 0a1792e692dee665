// Package tools holds the agents' electronics tools. Each is one file, and one row of All.
package tools

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/zener"
	"fanout/helpers/say"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

// bench gives the tools their project.
type bench struct{ *hardware.Workbench }

// All returns a project's tools: the general ones that it is given, and those of electronics.
func All(workbench *hardware.Workbench, general ...tool.Tool) (tools []tool.Tool) {
	w, found := bench{workbench}, newPresence(workbench.Dir)
	var always *tool.Need
	withDesign, withZener := found.need(anyDesign), found.need(zenerDesign)
	for _, row := range []struct {
		tool  tool.Tool
		needs *tool.Need
	}{
		// It checks BOM files too, and is the way to a design outside the project.
		{w.checkBoardTool(), always},
		{w.viewBoardTool(), withDesign},
		{w.queryNetlistTool(), withDesign},
		{w.queryLayoutTool(), withDesign},
		{w.diffDesignTool(), withDesign},
		{calculateTool(), always},
		{w.listComponentsTool(), withZener},
		{w.updateLayoutTool(), withZener},
		{w.setPartTool(), withDesign},
		{w.editSchematicTool(), withDesign},
		{w.searchLibraryTool(), always},
		{w.readBOMTool(), always},
		{w.sourceBOMTool(), always},
		{w.exportBOMTool(), always},
		{w.exportFabTool(), withDesign},
		{w.findPartsTool(), always},
		{w.readDatasheetTool(), always},
		{w.recordPartTool(), always},
	} {
		row.tool.Needs = row.needs
		tools = append(tools, row.tool)
	}
	return found.watching(slices.Concat(general, tools))
}

// reading prepares a call that only reads what is at a path; the project, if that is empty.
func (w bench) reading(path, verb string, activity say.Text, run func(ctx context.Context, full string) (tool.Result, error)) (tool.Action, error) {
	full, targets, err := w.reach(path)
	if err != nil {
		return tool.Action{}, err
	}
	// A subject is shown as it is in every language, so the project goes by its folder's name.
	subject := targets[0]
	if subject == "." {
		subject = filepath.Base(w.Dir)
	}
	return tool.Action{
		Intent: tool.Intent{Targets: targets, Verb: verb, Subject: subject, Activity: activity},
		Run:    evidence.Gather(w.Disk, w.Dir, func(ctx context.Context) (tool.Result, error) { return run(ctx, w.Name(full)) }),
	}, nil
}

// reach resolves a path. Its name comes first among the targets, and then those of what it links to outside the project.
func (w bench) reach(path string) (full string, targets []string, err error) {
	full, name, err := w.locate(path)
	if err == nil && filepath.IsLocal(name) {
		targets, err = w.LinkedOutside(full)
	}
	return full, append([]string{name}, targets...), err
}

func (w bench) locate(path string) (full, name string, err error) {
	if strings.TrimSpace(path) == "" {
		path = "."
	}
	return w.Disk.Locate(w.Dir, path)
}

func (w bench) mayRead(path string) bool {
	_, _, refused := w.locate(path)
	return refused == nil
}

// include adds one file's write to the intent of a call that makes several.
func include(whole *tool.Intent, write tool.Intent) {
	whole.Targets, whole.Diff, whole.Once = append(whole.Targets, write.Targets...), whole.Diff+write.Diff, whole.Once || write.Once
	whole.Caution = say.Sentences(whole.Caution, write.Caution)
	whole.Reveal(write.Secrets...)
}

// zen is the Zener file that a call names.
func (w bench) zen(path string) (design.Board, error) {
	full, name, err := w.Disk.Locate(w.Dir, path)
	if err == nil && !zener.IsZen(full) {
		err = say.Errorf("%s is not a .zen file", name)
	}
	return design.Board{Name: name, Zen: full}, err
}

// beside reads the sheets or modules around the file that a call names. They must be of its kind, and
// in the project or below its folder, which is all that the call was allowed.
func (w bench) beside(file string) func(path string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		if path = filepath.FromSlash(path); !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(file), path)
		}
		switch full, name, err := w.Disk.Locate(w.Dir, path); {
		case err != nil:
			return nil, err
		case !strings.EqualFold(filepath.Ext(full), filepath.Ext(file)):
			return nil, say.Errorf("%s is not a %s file", name, filepath.Ext(file))
		case !filepath.IsLocal(name) && !whole.Within(filepath.Dir(file), full):
			return nil, say.Errorf("%s is outside the project", name)
		default:
			return (*design.Files)(nil).Read(full)
		}
	}
}

// maxText leaves room for closing notes under the limit on a tool's result.
const maxText = 44_000

// fit joins as many lines as there is room for, and says how to get the rest.
func fit(lines []string, more string) string {
	all := strings.Join(lines, "\n")
	if len(all) > maxText {
		return all[:max(0, strings.LastIndexAny(all[:maxText], "\n "))] + "\n[Cut here. " + more + "]"
	}
	return all
}
