package tools

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/hardware/zener"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const maxParts = 200

type setPartArgs struct {
	Path  string   `json:"path" jsonschema:"a .kicad_sch or .zen file"`
	Parts []choice `json:"parts"`
}

type choice struct {
	Component    string `json:"component" jsonschema:"designator or Zener instance name"`
	Manufacturer string `json:"manufacturer,omitempty"`
	MPN          string `json:"mpn,omitempty"`
	LCSC         string `json:"lcsc,omitempty"`
}

func (w bench) setPartTool() tool.Tool {
	return tool.New("set_part", "Set components' manufacturer and MPN, or LCSC number.", tool.Edit, w.setPart).Worded(tool.Editing)
}

// setPart sets either all its parts, or none.
func (w bench) setPart(ctx context.Context, _ tool.Env, args setPartArgs) (tool.Action, error) {
	full, name, err := w.Disk.Locate(w.Dir, args.Path)
	revise := w.reviseSheet
	switch {
	case err != nil:
		return tool.Action{}, err
	case len(args.Parts) == 0 || len(args.Parts) > maxParts:
		return tool.Action{}, say.Errorf("parts has %d entries; give 1 to %d", len(args.Parts), maxParts)
	case zener.IsZen(full):
		revise = w.reviseZener
	case !strings.EqualFold(filepath.Ext(full), ".kicad_sch"):
		return tool.Action{}, say.Errorf("%s is neither a .kicad_sch nor a .zen file", name)
	}
	var facts []tool.Fact
	seen := map[string]choice{}
	for _, part := range args.Parts {
		for _, ref := range kicad.References(part.Component) {
			if first, ok := seen[ref]; ok && !first.same(part) {
				return tool.Action{}, say.Errorf("%s is given two different parts", ref)
			}
			if seen[ref] = part; part.MPN != "" {
				facts = append(facts, tool.Fact{Subject: ref, Property: "mpn", Value: strings.TrimSpace(part.MPN), Source: name})
			}
		}
	}
	caution := " Only manufacturer and MPN are set: check that the value, footprint, pins, datasheet and alternates suit the part. "
	if slices.ContainsFunc(args.Parts, func(c choice) bool { return c.LCSC != "" }) {
		caution = " Only the given fields are set: check that the value, footprint and pins suit the part. source_bom tells whether an LCSC number is that of the MPN. "
	}
	// remarks are a sentence and then the warnings, of the latest revision, which is the one written.
	var remarks []string
	action, err := w.Disk.Change(ctx, w.Dir, args.Path, func(old []byte) (edited []byte, err error) {
		if old == nil {
			return nil, say.Errorf("%s does not exist", name)
		} else if edited, remarks, err = revise(full, old, args.Parts); err != nil {
			return nil, say.Errorf("%s was not changed: %w", name, err)
		}
		return edited, nil
	})
	write := action.Run
	action.Run = func(ctx context.Context) (result tool.Result, err error) {
		if result, err = write(ctx); err == nil {
			result.Text += caution + strings.Join(remarks, "\nWarning: ")
			result.Facts = append(result.Facts, facts...)
		}
		return result, err
	}
	return action, err
}

func (c choice) same(d choice) bool {
	return c.MPN == d.MPN && c.Manufacturer == d.Manufacturer && c.LCSC == d.LCSC
}

func (w bench) reviseZener(file string, source []byte, parts []choice) (_ []byte, remarks []string, err error) {
	for _, part := range parts {
		if part.LCSC != "" {
			source, err = zener.SetLCSC(source, strings.TrimSpace(part.Component), part.LCSC)
		}
		if err == nil && (part.LCSC == "" || part.Manufacturer+part.MPN != "") {
			source, err = zener.SetPart(source, strings.TrimSpace(part.Component), part.Manufacturer, part.MPN, w.beside(file))
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return source, []string{"The design was not built."}, nil
}

func (w bench) reviseSheet(file string, sheet []byte, parts []choice) ([]byte, []string, error) {
	remarks := []string{"The board gets the fields at KiCad's next Update PCB from Schematic."}
	setter := w.KiCad.Setter(w.Dir, file, w.beside(file))
	// The entries for one part go together, since between them they may name all designators of a shared symbol.
	for rest := slices.Clone(parts); len(rest) > 0; rest = slices.DeleteFunc(rest, rest[0].same) {
		var references []string
		for _, part := range rest {
			if part.same(rest[0]) {
				references = append(references, kicad.References(part.Component)...)
			}
		}
		edited, warnings, err := setter.Set(sheet, references, rest[0].Manufacturer, rest[0].MPN, rest[0].LCSC)
		if err != nil {
			return nil, nil, err
		}
		sheet, remarks = edited, append(remarks, warnings...)
	}
	if _, held := lock.Holder(w.Dir, file); held != "" {
		remarks = append(remarks, "KiCad seems to have this schematic open ("+held+"). Reload it there, since saving would undo this edit.")
	}
	return sheet, remarks, nil
}
