package kicad

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/sexpr"
)

const nilUUID = "00000000-0000-0000-0000-000000000000"

// topSheet is a sheet with no parent. Since KiCad 10 a project lists them, and may have several.
type topSheet struct {
	File       string `json:"filename"`
	Name, UUID string
}

// topSheets returns those that a .kicad_pro lists, with absolute paths, or else the schematic of its own name.
func topSheets(files *design.Files, project string) []topSheet {
	var listed struct {
		Schematic struct {
			Tops []topSheet `json:"top_level_sheets"`
		}
	}
	// A damaged project is reported by whatever needs its rules.
	data, _ := files.Read(project)
	_ = json.Unmarshal(withoutBOM(data), &listed)
	own, tops := design.Stem(project)+".kicad_sch", listed.Schematic.Tops
	if len(tops) == 0 {
		return []topSheet{{File: own}}
	}
	for i, top := range tops {
		tops[i].File = resolve(filepath.Dir(project), top.File)
	}
	// A project made from a template still lists the template's file, and KiCad takes its own instead.
	missing := slices.IndexFunc(tops, func(top topSheet) bool { return !files.Has(top.File) })
	if missing >= 0 && files.Has(own) && !slices.ContainsFunc(tops, func(top topSheet) bool { return top.File == own }) {
		tops[missing].File, tops[missing].Name = own, ""
	}
	for i, top := range tops {
		tops[i].Name = cmp.Or(top.Name, filepath.Base(design.Stem(top.File)))
	}
	return tops
}

// id returns the UUID that starts the instance paths of the sheet, whose content is root.
func (top topSheet) id(root *sexpr.Node) string {
	if top.UUID != "" && top.UUID != nilUUID && strings.Contains(root.Raw(), `"/`+top.UUID) {
		return top.UUID
	}
	return cmp.Or(root.Value("uuid"), top.UUID)
}

// underOneRoot returns the files with the whole design below s.input. kicad-cli 10.0 loads only the
// schematic that it is given, so several top-level sheets become the sub-sheets of a new root.
// Their nets then have the names that KiCad's editor gives them, /Sheet/label.
func (s *schematic) underOneRoot(sheets []sheet, project string) contents {
	tops := slices.DeleteFunc(slices.Clone(sheets), func(at sheet) bool { return at.parent != nil })
	first, files := tops[0], maps.Clone(s.files)
	rootID := first.root.Value("uuid")
	if len(tops) == 1 && first.file == s.input && first.top == rootID {
		return files
	}
	root, moves := files[first.file], []string{"/" + first.top, "/" + rootID}
	if len(tops) > 1 {
		rootID, moves = "fa000000-0000-4000-8000-000000000001", nil
		var boxes strings.Builder
		for i, top := range tops {
			if top.file == s.input {
				for files[top.file] != nil {
					top.file = design.Stem(top.file) + "_.kicad_sch"
				}
				files[top.file] = files[s.input]
			}
			moves = append(moves, "/"+top.top, "/"+rootID+"/"+top.top)
			file, _ := filepath.Rel(filepath.Dir(s.input), top.file)
			page := cmp.Or(top.root.Child("sheet_instances").Child("path").Value("page"), fmt.Sprint(i+1))
			x, y := 20+i%4*65, 30+i/4*15
			fmt.Fprintf(&boxes, `(sheet (at %d %d) (size 55 8) (uuid %q) (property "Sheetname" %s (at %d %d 0)) (property "Sheetfile" %s (at %[1]d %[2]d 0) (effects (hide yes)))
				(instances (project "" (path "/%[8]s" (page %[9]s)))))`, x, y, top.top, sexpr.Quote(strings.Trim(top.name, "/")), x+27, y+4, sexpr.Quote(filepath.ToSlash(file)), rootID, sexpr.Quote(page))
		}
		root = fmt.Appendf(nil, `(kicad_sch (version %s) (generator "fanout") (uuid %q) (paper "A4") (title_block (title "Top-level sheets, listed by Fanout")) (lib_symbols) %s (sheet_instances (path "/" (page "0"))))`,
			first.root.Value("version"), rootID, &boxes)
	}
	files[s.input] = root

	// Instances and ERC exclusions hold paths. Without its list, a later kicad-cli loads no sheet twice.
	move := strings.NewReplacer(append(moves, `"top_level_sheets"`, `"unused_sheets"`)...)
	for path, data := range files {
		if path == project || filepath.Ext(path) == ".kicad_sch" {
			files[path] = []byte(move.Replace(string(data)))
		}
	}
	return files
}
