package symbols

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/hardware/sexpr"
	"fanout/app/internal/hardware/zener"
	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

const maxParts = 200

type setPartArgs struct {
	Path  string   `json:"path" jsonschema:"a .kicad_sch or .zen file"`
	Parts []choice `json:"parts"`
}

type choice struct {
	Component    string `json:"component" jsonschema:"KiCad designator or Zener instance name"`
	Manufacturer string `json:"manufacturer"`
	MPN          string `json:"mpn"`
}

// SetPartTool returns set_part, which edits KiCad sheets and Zener source.
func SetPartTool(disk *files.Disk) tool.Tool {
	return tool.New("set_part", "Set the manufacturer and MPN of components in a schematic sheet or Zener file.", tool.Edit,
		func(ctx context.Context, env tool.Env, args setPartArgs) (tool.Action, error) {
			full, name, err := disk.Locate(env.Project, args.Path)
			if err != nil {
				return tool.Action{}, err
			}
			if len(args.Parts) == 0 || len(args.Parts) > maxParts {
				return tool.Action{}, fmt.Errorf("parts has %d entries; give 1 to %d", len(args.Parts), maxParts)
			}
			e := &edit{disk: disk, project: env.Project, file: full, name: name, parts: args.Parts}
			if !isSheet(full) && !strings.EqualFold(filepath.Ext(full), ".zen") {
				return tool.Action{}, fmt.Errorf("%s is neither a .kicad_sch nor a .zen file", name)
			}
			action, err := disk.Change(ctx, env.Project, args.Path, e.revise)
			if err != nil {
				return tool.Action{}, err
			}
			write := action.Run
			action.Run = func(ctx context.Context) (tool.Result, error) {
				result, err := write(ctx)
				if err == nil {
					result.Text += e.remarks()
				}
				return result, err
			}
			return action, nil
		})
}

// edit is one call of set_part. Either all its parts are set, or none.
type edit struct {
	disk                *files.Disk
	project, file, name string
	parts               []choice
	// warnings are those of the latest revision, which is the one written.
	warnings []string
}

func (e *edit) revise(old []byte) (edited []byte, err error) {
	if old == nil {
		return nil, fmt.Errorf("%s does not exist", e.name)
	}
	e.warnings = nil
	seen := map[string]choice{}
	for _, part := range e.parts {
		for _, component := range splitReferences(part.Component) {
			if first, ok := seen[component]; ok && (first.MPN != part.MPN || first.Manufacturer != part.Manufacturer) {
				return nil, fmt.Errorf("%s is given two different parts", component)
			}
			seen[component] = part
		}
	}
	if isSheet(e.file) {
		edited, err = e.reviseSheet(old)
	} else {
		edited, err = e.reviseZener(old)
	}
	if err != nil {
		return nil, fmt.Errorf("%s was not changed: %w", e.name, err)
	}
	return edited, nil
}

func (e *edit) reviseZener(source []byte) (_ []byte, err error) {
	open := zener.ModuleOpener(e.disk, e.project, e.file)
	for _, part := range e.parts {
		if source, err = zener.SetPart(source, strings.TrimSpace(part.Component), part.Manufacturer, part.MPN, open); err != nil {
			return nil, err
		}
	}
	return source, nil
}

func (e *edit) reviseSheet(sheet []byte) ([]byte, error) {
	s := setter{file: e.file, design: hierarchyOf(e.project, e.file, e.sheetOpener())}
	for _, part := range merged(e.parts) {
		references := splitReferences(part.Component)
		edited, warnings, err := s.set(sheet, references, part.Manufacturer, part.MPN)
		if missing, ok := errors.AsType[missingError](err); ok {
			if others := s.design.elsewhere(e.file, missing.reference); len(others) > 0 {
				return nil, fmt.Errorf("%s is on another sheet: %s", missing.reference, e.names(others))
			}
		}
		if err != nil {
			return nil, err
		}
		sheet, e.warnings = edited, append(e.warnings, warnings...)
		for _, reference := range references {
			if others := s.design.elsewhere(e.file, reference); len(others) > 0 {
				e.warnings = append(e.warnings, fmt.Sprintf("%s also has units in %s; unless they are set too, the BOM may show the old part.", reference, e.names(others)))
			}
		}
	}
	return sheet, nil
}

// merged joins the entries for one part, which together may name all designators of a shared symbol.
func merged(parts []choice) []choice {
	var joined []choice
	for _, part := range parts {
		if i := slices.IndexFunc(joined, func(c choice) bool { return c.MPN == part.MPN && c.Manufacturer == part.Manufacturer }); i >= 0 {
			joined[i].Component += "," + part.Component
		} else {
			joined = append(joined, part)
		}
	}
	return joined
}

// sheetOpener parses each sheet once. It gives nil for one that is unreadable,
// or that lies outside both the project and the edited file's folder.
func (e *edit) sheetOpener() func(string) (*sexpr.Node, string) {
	parsed := map[string]*sexpr.Node{}
	return func(path string) (*sexpr.Node, string) {
		full, name, err := e.disk.Locate(e.project, path)
		if rel, _ := filepath.Rel(filepath.Dir(e.file), full); err != nil || !filepath.IsLocal(name) && !filepath.IsLocal(rel) {
			return nil, ""
		}
		if _, ok := parsed[full]; !ok {
			data, _ := readFile(full)
			parsed[full], _ = parseSheet(data)
		}
		return parsed[full], full
	}
}

func (e *edit) names(paths []string) string {
	var names []string
	for _, path := range paths {
		_, name, _ := e.disk.Locate(e.project, path)
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func (e *edit) remarks() string {
	text := " Only manufacturer and MPN are set: check that the value, footprint, pins, datasheet and alternates suit the part."
	if !isSheet(e.file) {
		return text + " The design was not built."
	}
	text += " The board gets the fields at KiCad's next Update PCB from Schematic."
	for _, warning := range e.warnings {
		text += "\nWarning: " + warning
	}
	if lock := e.lockFile(); lock != "" {
		text += "\nWarning: KiCad seems to have this schematic open (" + lock + "). Reload it there, since saving would undo this edit."
	}
	return text
}

// lockFile looks at the root sheets too, as KiCad locks only the one that it opened.
func (e *edit) lockFile() string {
	sheets := []string{e.file}
	for _, u := range hierarchyOf(e.project, e.file, e.sheetOpener()) {
		if u.path == "" {
			sheets = append(sheets, u.file)
		}
	}
	for _, sheet := range sheets {
		if name := lock.Own(sheet); name != "" {
			return name
		}
	}
	return ""
}
