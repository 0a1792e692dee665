// Package checks has the table of checks, and runs them. A check is one function and one row.
package checks

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// check is a row of the table.
type check struct {
	name  string
	title say.Text
	// on is the kind of subject that it is for. Unless it is asked for by name, it also needs the files that has tests for.
	on  kind
	has func(design.Board) bool
	run func(context.Context, *subject) (design.Check, error)
}

// The checks that are a program's own are beside that program.
var table = []check{
	{"erc", say.Plain("ERC"), kicadDesign, schematic, func(ctx context.Context, s *subject) (design.Check, error) { return s.bench.KiCad.ERC(ctx, s.Board) }},
	{"drc", say.Plain("DRC"), kicadDesign, layout, func(_ context.Context, s *subject) (design.Check, error) { return s.drc()[0], nil }},
	{"parity", say.F("Schematic parity"), kicadDesign, both, func(_ context.Context, s *subject) (design.Check, error) { return s.drc()[1], nil }},
	{"dfm", say.Plain("DFM"), kicadDesign, layout, dfm},
	{"manufacturing", say.F("Manufacturing files"), kicadDesign, layout, manufacturing},
	{"zener", say.F("Zener build"), zenerBoard, nil, func(ctx context.Context, s *subject) (design.Check, error) { return s.bench.Zener.Check(ctx, s.Board) }},
	{"bom", say.Plain("BOM"), partsList, nil, bomCheck},
}

type kind struct {
	name say.Text
	is   func(*subject) bool
}

var (
	kicadDesign = kind{say.F("a KiCad design"), func(s *subject) bool { return schematic(s.Board) || layout(s.Board) }}
	zenerBoard  = kind{say.F("a Zener board"), func(s *subject) bool { return s.Zen != "" }}
	partsList   = kind{say.F("a list of parts"), func(s *subject) bool { return s.hasParts }}
)

func schematic(b design.Board) bool { return b.Schematic != "" }
func layout(b design.Board) bool    { return b.PCB != "" }
func both(b design.Board) bool      { return schematic(b) && layout(b) }

// subject is a board, or a BOM file, which has only a Name and a listing.
type subject struct {
	design.Board
	bench    *hardware.Workbench
	hasParts bool
	listing  func() (hardware.Listing, error)
	// drc gives the results of DRC and parity, which come from one run.
	drc func() [2]design.Check
}

// Names lists the checks, for help texts.
func Names() string {
	var names []string
	for _, c := range table {
		names = append(names, c.name)
	}
	return strings.Join(names, ", ")
}

// Run runs the named checks, or all that apply, on each board and BOM file at a
// path. A name that applies to none of them is not checked.
func Run(ctx context.Context, w *hardware.Workbench, path string, names ...string) (results []design.Check, err error) {
	for _, name := range names {
		if !slices.ContainsFunc(table, func(c check) bool { return c.name == name }) {
			return nil, say.Refuse("there is no check %q; the checks are %s", name, Names())
		}
	}
	subjects, boards, err := subjectsAt(ctx, w, path)
	var unread []design.Check
	for i, s := range subjects {
		// Those that do not apply come after those that do.
		own := make([]design.Check, 2*len(table))
		var running sync.WaitGroup
		for j, c := range table {
			named, run := slices.Contains(names, c.name), c.run
			if named && !slices.ContainsFunc(subjects, c.on.is) && (i < boards || boards == 0) {
				j += len(table)
				run = func(context.Context, *subject) (design.Check, error) {
					return design.Check{}, say.Errorf("this check needs %s, and %s is not one", c.on.name, s.Name)
				}
			} else if usual := len(names) == 0 && (c.has == nil || c.has(s.Board)); !c.on.is(s) || !named && !usual {
				continue
			}
			running.Go(func() {
				result, err := run(ctx, s)
				if err != nil {
					result = design.NotRun(err)
				}
				result.Board, result.Name, result.Title = s.Name, c.name, c.title
				own[j] = result
			})
		}
		running.Wait()
		own = slices.DeleteFunc(own, func(result design.Check) bool { return result.Name == "" })
		if i >= boards && len(own) > 0 && own[0].Status == design.NotChecked {
			unread = append(unread, own...)
		} else {
			results = append(results, own...)
		}
	}
	return append(results, unread...), cmp.Or(err, ctx.Err())
}

// subjectsAt returns the boards, and how many those are, then the BOM files.
func subjectsAt(ctx context.Context, w *hardware.Workbench, path string) (subjects []*subject, boards int, err error) {
	full, info, err := w.Resolve(path)
	if err != nil {
		return nil, 0, err
	}
	found, err := w.Find(nil, path)
	if err != nil {
		return nil, 0, err
	}
	for _, b := range found {
		subjects = append(subjects, &subject{
			Board: b, bench: w, hasParts: slices.Contains(hardware.WithParts(found), b),
			listing: func() (hardware.Listing, error) { return w.DesignBOM(ctx, b, "") },
			drc: sync.OnceValue(func() (both [2]design.Check) {
				both[0], both[1] = w.KiCad.DRC(ctx, b)
				return both
			}),
		})
	}
	files := w.BOMFiles(full)
	if !info.IsDir() && !hardware.IsDesign(full) {
		files = []string{w.Name(full)}
	}
	usable, reasons := len(found) > 0, []say.Text{say.F("there is no KiCad or Zener board, or BOM file, in %s", w.Place(path))}
	for _, name := range files {
		s := &subject{Board: design.Board{Name: name}, bench: w, hasParts: true, listing: sync.OnceValues(func() (hardware.Listing, error) { return bomFile(ctx, w, name) })}
		if subjects = append(subjects, s); usable {
			continue
		}
		if _, err := s.listing(); err == nil {
			usable = true
		} else if !info.IsDir() {
			_, err := w.BOM(ctx, path)
			return nil, 0, err
		} else {
			reasons = append(reasons, say.F("%s is named like a BOM but was not checked: %v.", name, err))
		}
	}
	if !usable {
		return nil, 0, say.Refuse("%s", say.Join(reasons, "\n"))
	}
	return subjects, len(found), nil
}
