package schedit

import (
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/plain"
	"fanout/app/internal/hardware/sexpr"
	"fanout/helpers/say"
)

func (e *editor) set(ed Edit) error {
	name := strings.TrimSpace(ed.Field)
	switch {
	case name == "":
		return say.Errorf("%s is needed", "field")
	case ed.Value == nil:
		return say.Errorf("%s is needed", "value")
	case strings.EqualFold(name, "Reference"):
		return e.rename(ed)
	}
	refs, units, err := e.choose(ed)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		name = spelt(name, e.parts[ref].fields)
	}
	for file, symbols := range units {
		for _, symbol := range symbols {
			patches, warning, err := kicad.SetField(e.content(file), e.uses(file)[0].Root, symbol, refs, name, *ed.Value)
			if err != nil {
				return err
			}
			e.patch(file, patches...)
			e.note("%s", warning)
		}
	}
	// KiCad 6 lists these two again with each instance, and the list wins.
	e.eachSymbol(refs, func(use *kicad.Use, symbol kicad.Symbol) {
		if name == "Value" || name == "Footprint" {
			e.record(use, symbol, strings.ToLower(name), *ed.Value)
		}
		e.parts[symbol.Ref].fields[name] = *ed.Value
	})
	return nil
}

// spelt takes a field that differs only in case for the one that is meant.
func spelt(name string, fields map[string]string) string {
	if _, exact := fields[name]; exact {
		return name
	}
	return lo.FindOrElse(slices.Sorted(maps.Keys(fields)), name, func(have string) bool { return strings.EqualFold(have, name) })
}

// record changes what a symbol's instance says, if it says it.
func (e *editor) record(use *kicad.Use, symbol kicad.Symbol, head, value string) {
	if old := symbol.Instance.Child(head).Item(1); old != nil && old.Text() != value {
		e.patch(lo.Ternary(symbol.Listed, use.Top.File, use.File), replace(old, sexpr.Quote(value)))
	}
}

var designator = plain.Pattern(`^[^\s#?,\d][^\s?,]*\d$`)

func (e *editor) checkFree(ref string) error {
	if !designator().MatchString(ref) {
		return say.Errorf("%q is no designator, such as R12", ref)
	} else if slices.ContainsFunc(lo.Keys(e.parts), func(used string) bool { return strings.EqualFold(used, ref) }) {
		return say.Errorf("the designator %s is in use", ref)
	}
	return nil
}

// rename alters one use of a sheet alone, since each has its own designators.
func (e *editor) rename(ed Edit) error {
	refs, err := e.named(ed)
	if err != nil {
		return err
	}
	from, to := refs[0], *ed.Value
	if len(refs) > 1 {
		return say.Errorf("two parts cannot have one designator")
	} else if from == to {
		return nil
	} else if err := e.checkFree(to); err != nil {
		return err
	} else if _, err := e.sheets.Units(e.withTwins(refs)); err != nil {
		return err
	}
	shown := map[*sexpr.Node]string{}
	e.eachSymbol(refs, func(use *kicad.Use, symbol kicad.Symbol) {
		e.record(use, symbol, "reference", to)
		if field := symbol.Node.Property("Reference").Item(2); field.Text() == from {
			shown[field] = use.File
		}
	})
	for field, file := range shown {
		e.patch(file, replace(field, sexpr.Quote(to)))
	}
	e.parts[to] = e.parts[from]
	for pin, net := range maps.Clone(e.nets) {
		if pin.ref == from {
			e.nets[terminal{to, pin.number}] = net
		}
	}
	e.forget(from)
	return nil
}

func (e *editor) dnp(ed Edit) error {
	on, known := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[strings.ToLower(lo.FromPtrOr(ed.Value, "true"))]
	if !known {
		return say.Errorf("value must be true or false")
	}
	refs, units, err := e.choose(ed)
	if err != nil {
		return err
	}
	for file, symbols := range units {
		root := e.uses(file)[0].Root
		for _, symbol := range symbols {
			switch old := symbol.Child("dnp"); {
			case symbol.Flag("dnp") == on:
			case old != nil:
				e.patch(file, replace(old, "(dnp "+yesNo(on)+")"))
			default:
				last := lo.CoalesceOrEmpty(symbol.Child("on_board"), symbol.Child("unit"), symbol.Item(1))
				e.patch(file, design.Patch{Start: last.End, End: last.End, Text: " (dnp yes)"})
				if versionOf(root) < kicad7 {
					e.Caution = say.F("KiCad 6 has no DNP switch, so %s will need KiCad 7 or later.", design.Relative(e.Project, file))
				}
			}
		}
	}
	for _, ref := range refs {
		e.parts[ref].dnp, e.parts[ref].toBeFitted = on, !on
	}
	return nil
}

func yesNo(on bool) string { return lo.Ternary(on, "yes", "no") }
