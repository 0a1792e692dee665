package kicad

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const maxSheets = 5000

// schematic is a whole hierarchy with the files around it, as a Design and as kicad-cli needs it.
type schematic struct {
	design  *design.Design
	files   contents
	project projectFile
	// copy is the files as kicad-cli gets them, and input is the one that it opens.
	copy  contents
	input string
	// spots places what ERC reports. misannotated are the designators that are unnumbered or used twice.
	spots        map[string][]spot
	misannotated []string
}

// sheet is one use of a sheet file.
type sheet struct {
	// name is the path that people read, /power/. ids is that path in UUIDs, without top, its top-level sheet's.
	name, top, ids string
	file           string
	root           *sexpr.Node
	// box places it on its parent, and instance is the box's record of this use. A top-level sheet has none.
	parent        *sheet
	box, instance *sexpr.Node
	// older has the instances by path, which KiCad 6 kept in the top-level sheet.
	older map[string]*sexpr.Node
}

// schematic fails unless kicad-cli reads every sheet.
func (c *CLI) schematic(ctx context.Context, b design.Board, variant string) (*schematic, error) {
	if b.Schematic == "" {
		return nil, say.Errorf("%s has no schematic (%s.kicad_sch)", b.Name, filepath.Base(stemOf(b)))
	}
	// If there is no program, asking for the netlist says so.
	installed, _ := c.locate()
	tops := topsOf(b)
	return remember(ctx, c, b, fmt.Sprintln("schematic", variant, tops, c.stamp(installed)), func(read reader, files contents) (_ *schematic, err error) {
		s := &schematic{files: files, input: stemOf(b) + ".kicad_sch"}
		if s.project, err = readProject(b, read); err != nil {
			return nil, err
		}
		sheets, err := c.walkSheets(b, tops, s.project, read)
		if err != nil {
			return nil, err
		}
		symbols := symbolsOf(sheets)
		s.copy, s.spots, s.misannotated = s.underOneRoot(sheets, b.Project), spotsOf(sheets, symbols), misannotated(symbols)
		list, err := c.netlist(ctx, s, c.stamp(installed), symbols)
		if err != nil {
			return nil, err
		}
		variant, notes, err := chooseVariant(variant, variantsOf(s.project, sheets, symbols))
		s.design = s.model(b, list, symbols, variant)
		s.design.Notes = notes
		return s, err
	})
}

// walkSheets returns every use of every sheet. It goes on past one that cannot be read, but says so: kicad-cli would pass over it in silence.
func (c *CLI) walkSheets(b design.Board, tops []topSheet, project projectFile, read reader) (sheets []sheet, failed error) {
	dir := filepath.Dir(stemOf(b))
	lookup := func(name string) string {
		if name == "KIPRJMOD" {
			return dir
		}
		return cmp.Or(project.Variables[name], c.getenv(name))
	}
	parsed := map[string]*sexpr.Node{}
	var visit func(at sheet, top topSheet, above []string)
	visit = func(at sheet, top topSheet, above []string) {
		var err error
		if slices.Contains(above, at.file) || len(sheets) == maxSheets {
			err = say.Errorf("sheet %s contains itself, or the design has over %d sheets", filepath.Base(at.file), maxSheets)
		} else if at.root = parsed[at.file]; at.root == nil {
			at.root, err = parseFile(read, at.file, "kicad_sch")
		}
		if errors.Is(err, fs.ErrNotExist) && len(above) > 0 {
			err = say.Errorf("sub-sheet %s, used by %s as %s, is missing; restore the file or remove the sheet", design.Relative(dir, at.file), filepath.Base(above[len(above)-1]), at.name)
		} else if errors.Is(err, fs.ErrNotExist) {
			err = say.Errorf("top-level sheet %s of %s is missing; restore the file or remove the sheet", design.Relative(dir, at.file), b.Name)
		}
		if failed = cmp.Or(failed, err); err != nil {
			return
		}
		if parsed[at.file] = at.root; at.parent == nil {
			at = at.onTop(top)
		}
		sheets = append(sheets, at)
		for _, child := range at.root.Children("sheet") {
			field := func(name string) string {
				return cmp.Or(child.Property("Sheet"+name).Arg(1), child.Property("Sheet "+name).Arg(1), numberedField(child, name))
			}
			visit(sheet{
				name: at.name + field("name") + "/", top: at.top, ids: at.ids + "/" + child.Value("uuid"), file: resolve(filepath.Dir(at.file), expand(field("file"), lookup)),
				parent: &at, box: child, instance: at.instanceOf(child), older: at.older,
			}, top, append(above, at.file))
		}
	}
	for _, top := range tops {
		at := sheet{name: "/", file: top.File}
		if len(tops) > 1 {
			at.name += top.Name + "/"
		}
		visit(at, top, nil)
	}
	return sheets, failed
}

func topsOf(b design.Board) []topSheet {
	if b.Project == "" || isLegacy(b.Schematic) {
		return []topSheet{{File: b.Schematic}}
	}
	return topSheets(b.Files, b.Project)
}

// onTop makes a sheet the start of the instance paths.
func (at sheet) onTop(top topSheet) sheet {
	at.top, at.older = top.id(at.root), map[string]*sexpr.Node{}
	for _, path := range at.root.Child("symbol_instances").Children("path") {
		at.older[path.Arg(0)] = path
	}
	return at
}

// instanceOf returns what a symbol or a sub-sheet's box records of this use of the sheet, or nil.
func (at sheet) instanceOf(item *sexpr.Node) (instance *sexpr.Node) {
	for _, project := range item.Child("instances").Children("project") {
		for _, path := range project.Children("path") {
			if path.Arg(0) == "/"+at.top+at.ids {
				instance = path
			}
		}
	}
	return instance
}

// numberedField finds a sheet's name or file in KiCad 6, which translated the fields' names.
func numberedField(sheet *sexpr.Node, name string) string {
	for _, property := range sheet.Children("property") {
		if id := property.Value("id"); id == "0" && name == "name" || id == "1" && name == "file" {
			return property.Arg(1)
		}
	}
	return ""
}

// placed is one unit of a part on one sheet.
type placed struct {
	ref, unit      string
	node, instance *sexpr.Node
	sheet          sheet
}

// place takes a symbol's designator from its instance, since a reused sheet has another for each use.
func (at sheet) place(symbol *sexpr.Node) placed {
	instance := cmp.Or(at.instanceOf(symbol), at.older[at.ids+"/"+symbol.Value("uuid")])
	return placed{
		ref:  cmp.Or(instance.Value("reference"), symbol.Property("Reference").Arg(1)),
		unit: cmp.Or(instance.Value("unit"), symbol.Value("unit")),
		node: symbol, instance: instance, sheet: at,
	}
}

func symbolsOf(sheets []sheet) (all []placed) {
	for _, at := range sheets {
		for _, symbol := range at.root.Children("symbol") {
			all = append(all, at.place(symbol))
		}
	}
	return all
}

func isVirtual(ref string) bool { return strings.HasPrefix(ref, "#") }

func misannotated(symbols []placed) []string {
	seen, bad := map[[2]string]bool{}, map[string]bool{}
	for _, symbol := range symbols {
		key := [2]string{symbol.ref, symbol.unit}
		if !isVirtual(symbol.ref) && (seen[key] || strings.HasSuffix(symbol.ref, "?")) {
			bad[symbol.ref] = true
		}
		seen[key] = true
	}
	return slices.SortedFunc(maps.Keys(bad), text.Natural)
}

func (s *schematic) notes(b design.Board) []say.Text {
	notes := Unsaved(b, slices.Sorted(maps.Keys(s.files))...)
	if len(s.misannotated) > 0 {
		notes = append(notes, say.F("Designators are unnumbered or used twice (%s): annotate the schematic in KiCad.", design.Some(s.misannotated, 10)))
	}
	return notes
}
