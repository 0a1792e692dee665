package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/hardware/zener"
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

func (w bench) setPartTool() tool.Tool {
	return tool.New("set_part", "Set the manufacturer and MPN of components in a schematic sheet or Zener file.", tool.Edit, w.setPart).Worded(tool.Editing)
}

func (w bench) setPart(ctx context.Context, _ tool.Env, args setPartArgs) (tool.Action, error) {
	full, name, err := w.Disk.Locate(w.Dir, args.Path)
	switch {
	case err != nil:
		return tool.Action{}, err
	case len(args.Parts) == 0 || len(args.Parts) > maxParts:
		return tool.Action{}, fmt.Errorf("parts has %d entries; give 1 to %d", len(args.Parts), maxParts)
	case !zener.IsZen(full) && !strings.EqualFold(filepath.Ext(full), ".kicad_sch"):
		return tool.Action{}, fmt.Errorf("%s is neither a .kicad_sch nor a .zen file", name)
	}
	e := &edit{bench: w, file: full, name: name, parts: args.Parts}
	action, err := w.Disk.Change(ctx, w.Dir, args.Path, e.revise)
	write := action.Run
	action.Run = func(ctx context.Context) (tool.Result, error) {
		result, err := write(ctx)
		if err != nil {
			return result, err
		}
		result.Text += " Only manufacturer and MPN are set: check that the value, footprint, pins, datasheet and alternates suit the part. " + strings.Join(e.remarks, "\nWarning: ")
		for _, part := range e.parts {
			for _, ref := range splitReferences(part.Component) {
				result.Facts = append(result.Facts, tool.Fact{Subject: ref, Property: "mpn", Value: strings.TrimSpace(part.MPN), Source: name})
			}
		}
		return result, nil
	}
	return action, err
}

func splitReferences(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// edit is one call of set_part. Either all its parts are set, or none.
type edit struct {
	bench
	file, name string
	parts      []choice
	// remarks are a sentence and then the warnings, of the latest revision, which is the one written.
	remarks []string
}

func (e *edit) revise(old []byte) (edited []byte, err error) {
	if old == nil {
		return nil, fmt.Errorf("%s does not exist", e.name)
	}
	seen := map[string]choice{}
	for _, part := range e.parts {
		for _, component := range splitReferences(part.Component) {
			if first, ok := seen[component]; ok && (first.MPN != part.MPN || first.Manufacturer != part.Manufacturer) {
				return nil, fmt.Errorf("%s is given two different parts", component)
			}
			seen[component] = part
		}
	}
	if !zener.IsZen(e.file) {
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
	e.remarks = []string{"The design was not built."}
	for _, part := range e.parts {
		if source, err = zener.SetPart(source, strings.TrimSpace(part.Component), part.Manufacturer, part.MPN, e.beside(e.file)); err != nil {
			return nil, err
		}
	}
	return source, nil
}

func (e *edit) reviseSheet(sheet []byte) ([]byte, error) {
	e.remarks = []string{"The board gets the fields at KiCad's next Update PCB from Schematic."}
	setter := e.KiCad.Setter(e.Dir, e.file, e.beside(e.file))
	for _, part := range merged(e.parts) {
		edited, warnings, err := setter.Set(sheet, splitReferences(part.Component), part.Manufacturer, part.MPN)
		if err != nil {
			return nil, err
		}
		sheet, e.remarks = edited, append(e.remarks, warnings...)
	}
	if _, held := lock.Holder(e.Dir, e.file); held != "" {
		e.remarks = append(e.remarks, "KiCad seems to have this schematic open ("+held+"). Reload it there, since saving would undo this edit.")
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
