package kicad

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/sexpr"
)

const maxSheets = 5000

// schematic is a whole hierarchy, with the files around it.
type schematic struct {
	path    string
	files   contents
	project projectFile
	sheets  []sheet
	// copy is the files as kicad-cli gets them, and input is the one that it opens.
	copy  contents
	input string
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
}

// readSchematic fails if a sub-sheet is missing, which kicad-cli passes over in silence.
func (c *CLI) readSchematic(b Board) (*schematic, error) {
	if b.Schematic == "" {
		return nil, fmt.Errorf("%s has no schematic (%s.kicad_sch)", b.Name, filepath.Base(b.stem()))
	}
	files, project, err := readProject(b)
	if err != nil {
		return nil, err
	}
	s := &schematic{path: b.Schematic, files: files, project: project, input: b.stem() + ".kicad_sch"}
	dir := filepath.Dir(s.input)
	lookup := func(name string) string {
		if name == "KIPRJMOD" {
			return dir
		}
		return cmp.Or(project.Variables[name], c.getenv(name))
	}
	parsed := map[string]*sexpr.Node{}
	var top TopSheet
	var visit func(at sheet, above []string) error
	visit = func(at sheet, above []string) error {
		if slices.Contains(above, at.file) || len(s.sheets) == maxSheets {
			return fmt.Errorf("sheet %s contains itself, or the design has over %d sheets", filepath.Base(at.file), maxSheets)
		}
		if parsed[at.file] == nil {
			data, root, err := parseFile(at.file, "kicad_sch")
			if errors.Is(err, fs.ErrNotExist) && len(above) > 0 {
				return fmt.Errorf("sub-sheet %s, used by %s as %s, is missing; restore the file or remove the sheet", relative(dir, at.file), filepath.Base(above[len(above)-1]), at.name)
			} else if errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("top-level sheet %s of %s is missing; restore the file or remove the sheet", relative(dir, at.file), b.Name)
			} else if err != nil {
				return err
			}
			s.files[at.file], parsed[at.file] = data, root
		}
		at.root = parsed[at.file]
		if at.parent == nil {
			at.top = top.ID(at.root)
		}
		s.sheets = append(s.sheets, at)
		for _, child := range at.root.Children("sheet") {
			field := func(name string) string {
				return cmp.Or(child.Property("Sheet"+name).Arg(1), child.Property("Sheet "+name).Arg(1), numberedField(child, name))
			}
			next := sheet{
				name: at.name + field("name") + "/", top: at.top, ids: at.ids + "/" + child.Value("uuid"), file: resolve(filepath.Dir(at.file), expand(field("file"), lookup)),
				parent: &at, box: child, instance: at.instanceOf(child),
			}
			if err := visit(next, append(above, at.file)); err != nil {
				return err
			}
		}
		return nil
	}
	tops := []TopSheet{{File: b.Schematic}}
	if b.Project != "" && !isLegacy(b.Schematic) {
		tops = TopSheets(b.Project)
	}
	for _, top = range tops {
		at := sheet{name: "/", file: top.File}
		if len(tops) > 1 {
			at.name += top.Name + "/"
		}
		if err := visit(at, nil); err != nil {
			return s, err
		}
	}
	s.copy = s.underOneRoot(b.Project)
	return s, nil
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

// symbols takes designators from the instances, since a reused sheet has others for each use.
func (s *schematic) symbols() []placed {
	older := map[string]*sexpr.Node{}
	for _, path := range s.sheets[0].root.Child("symbol_instances").Children("path") {
		older[path.Arg(0)] = path
	}
	var all []placed
	for _, at := range s.sheets {
		for _, symbol := range at.root.Children("symbol") {
			instance := cmp.Or(at.instanceOf(symbol), older[at.ids+"/"+symbol.Value("uuid")])
			all = append(all, placed{
				ref:  cmp.Or(instance.Value("reference"), symbol.Property("Reference").Arg(1)),
				unit: cmp.Or(instance.Value("unit"), symbol.Value("unit")),
				node: symbol, instance: instance, sheet: at,
			})
		}
	}
	return all
}

func isVirtual(ref string) bool { return strings.HasPrefix(ref, "#") }

// misannotated returns the designators that are unnumbered or used twice.
func (s *schematic) misannotated() []string {
	seen, bad := map[[2]string]bool{}, map[string]bool{}
	for _, symbol := range s.symbols() {
		key := [2]string{symbol.ref, symbol.unit}
		if !isVirtual(symbol.ref) && (seen[key] || strings.HasSuffix(symbol.ref, "?")) {
			bad[symbol.ref] = true
		}
		seen[key] = true
	}
	return slices.SortedFunc(maps.Keys(bad), natural)
}

func (s *schematic) notes() []string {
	notes := unsaved(s.files, ".kicad_sch")
	if bad := s.misannotated(); len(bad) > 0 {
		notes = append(notes, fmt.Sprintf("Designators are unnumbered or used twice (%s): annotate the schematic in KiCad.", some(bad, 10)))
	}
	return notes
}
