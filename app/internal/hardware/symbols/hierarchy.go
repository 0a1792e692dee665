package symbols

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/sexpr"
	"fanout/app/internal/tools/files"
)

const (
	// maxUses stops sheets that multiply each other.
	maxUses = 2000
)

// use is one place of a sheet's file in a design.
type use struct {
	file        string
	sheet, root *sexpr.Node
	// top is the root's UUID, and path is those of the sheets below it, each after a slash.
	top, path string
}

// designator returns what a symbol is called in this place.
func (u use) designator(symbol *sexpr.Node) string {
	for _, project := range symbol.Child("instances").Children("project") {
		for _, path := range project.Children("path") {
			if path.Arg(0) == "/"+u.top+u.path {
				return path.Value("reference")
			}
		}
	}
	// KiCad 6 keeps all designators in the root sheet.
	for _, path := range u.root.Child("symbol_instances").Children("path") {
		if path.Arg(0) == u.path+"/"+symbol.Value("uuid") {
			return path.Value("reference")
		}
	}
	return symbol.Property("Reference").Arg(1)
}

// designators returns every name of a symbol: several if its sheet is used
// several times. With no known uses, it goes by what the symbol itself records.
func designators(symbol *sexpr.Node, uses []use) []string {
	var names []string
	for _, u := range uses {
		names = append(names, u.designator(symbol))
	}
	if len(uses) == 0 {
		names = recorded(symbol)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// recorded ignores what a copied sheet still holds of other projects, where it can tell.
func recorded(symbol *sexpr.Node) []string {
	shown := symbol.Property("Reference").Arg(1)
	var all, current []string
	for _, project := range symbol.Child("instances").Children("project") {
		var names []string
		for _, path := range project.Children("path") {
			names = append(names, path.Value("reference"))
		}
		if all = append(all, names...); slices.Contains(names, shown) {
			current = append(current, names...)
		}
	}
	switch {
	case len(current) > 0:
		return current
	case len(all) > 0:
		return all
	}
	return []string{shown}
}

// hierarchy is every use of every sheet in the designs that one sheet belongs to.
type hierarchy []use

// hierarchyOf looks for root sheets beside file and above it, up to the project's folder.
func hierarchyOf(project, file string, open func(path string) (*sexpr.Node, string)) hierarchy {
	var found hierarchy
	for dir := filepath.Dir(file); len(found) == 0; dir = filepath.Dir(dir) {
		for _, tops := range rootsIn(dir) {
			var h hierarchy
			for _, top := range tops {
				root, full := open(top.File)
				h.descend(use{file: full, sheet: root, root: root, top: top.ID(root)}, dir, nil, open)
			}
			if len(h.usesOf(file)) > 0 {
				found = append(found, h...)
			}
		}
		if rel, err := filepath.Rel(project, dir); err != nil || rel == "." || !filepath.IsLocal(rel) {
			break
		}
	}
	return found
}

// rootsIn returns the top-level sheets of each project, or else each sheet that numbers the pages.
func rootsIn(dir string) (designs [][]kicad.TopSheet) {
	entries, _ := os.ReadDir(dir)
	var others []string
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "_autosave-"):
		case filepath.Ext(path) == ".kicad_sch":
			others = append(others, path)
		case filepath.Ext(path) == ".kicad_pro":
			tops := kicad.TopSheets(path)
			if _, err := os.Stat(tops[0].File); err == nil || len(tops) > 1 {
				designs = append(designs, tops)
			}
		}
	}
	if len(designs) > 0 {
		return designs
	}
	for _, file := range others {
		if data, _ := readFile(file); bytes.Contains(data, []byte("(sheet_instances")) {
			designs = append(designs, []kicad.TopSheet{{File: file}})
		}
	}
	return designs
}

func (h *hierarchy) descend(u use, top string, above []string, open func(string) (*sexpr.Node, string)) {
	if u.sheet == nil || len(*h) == maxUses || slices.Contains(above, u.file) {
		return
	}
	*h = append(*h, u)
	for _, child := range u.sheet.Children("sheet") {
		name := sheetFile(child)
		if name = filepath.FromSlash(strings.NewReplacer("${KIPRJMOD}", top, `\`, "/").Replace(name)); !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(u.file), name)
		}
		sheet, full := open(name)
		h.descend(use{file: full, sheet: sheet, root: u.root, top: u.top, path: u.path + "/" + child.Value("uuid")}, top, append(above, u.file), open)
	}
}

// sheetFile goes by the value, since KiCad 6 translates the field's name.
func sheetFile(sheet *sexpr.Node) string {
	for _, field := range slices.Concat([]*sexpr.Node{sheet.Property("Sheetfile")}, sheet.Children("property")) {
		if isSheet(field.Arg(1)) {
			return field.Arg(1)
		}
	}
	return ""
}

func isSheet(path string) bool { return strings.EqualFold(filepath.Ext(path), ".kicad_sch") }

func (h hierarchy) usesOf(file string) []use {
	return slices.DeleteFunc(slices.Clone(h), func(u use) bool { return u.file != file })
}

func (h hierarchy) sheets() []*sexpr.Node {
	var sheets []*sexpr.Node
	for _, u := range h {
		sheets = append(sheets, u.sheet)
	}
	return sheets
}

// elsewhere returns the other files that hold a unit of a part.
func (h hierarchy) elsewhere(file, reference string) []string {
	var found []string
	for _, u := range h {
		holds := func(symbol *sexpr.Node) bool { return u.designator(symbol) == reference }
		if u.file != file && !slices.Contains(found, u.file) && slices.ContainsFunc(u.sheet.Children("symbol"), holds) {
			found = append(found, u.file)
		}
	}
	return found
}

func readFile(path string) ([]byte, error) { return files.ReadFile(path, sexpr.MaxFile) }
