// Package checks has the table of checks, and runs them. A check is one function and one row.
package checks

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/circuit"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/fab"
	"fanout/app/internal/hardware/firmware"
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
	{"circuit", say.F("Circuit"), wiredBoard, nil, circuitCheck},
	{"erc", say.Plain("ERC"), kicadDesign, schematic, func(ctx context.Context, s *subject) (design.Check, error) { return s.bench.KiCad.ERC(ctx, s.Board) }},
	{"drc", say.Plain("DRC"), kicadDesign, layout, func(ctx context.Context, s *subject) (design.Check, error) { return s.bench.KiCad.DRC(ctx, s.Board) }},
	{"parity", say.F("Schematic parity"), kicadDesign, both, parityCheck},
	{"layout", say.F("Layout"), wiredBoard, anyLayout, layoutCheck},
	{"pins", say.F("Firmware pins"), wiredBoard, nil, pinsCheck},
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
	wiredBoard  = kind{say.F("a KiCad or Zener design"), func(s *subject) bool { return s.hasParts && !s.IsTable() }}
	partsList   = kind{say.F("a list of parts"), func(s *subject) bool { return s.hasParts }}
)

func schematic(b design.Board) bool { return b.Schematic != "" }
func layout(b design.Board) bool    { return b.PCB != "" }
func both(b design.Board) bool      { return schematic(b) && layout(b) }

// subject is a board, or a BOM file, which has only a Name and a listing.
type subject struct {
	design.Board
	Request
	bench    *hardware.Workbench
	hasParts bool
	listing  func() (hardware.Listing, error)
	circuit  func() (*circuit.Circuit, error)
	// firmware lists the project's builds.
	firmware func() []firmware.Target
	// irrelevant are the results of the checks that turned out not to apply.
	irrelevant []design.Check
}

type (
	// irrelevant is the error of a check which finds that it does not apply. It has no result then, unless it is named and applies to nothing.
	irrelevant struct{ error }
	// optional is the error of a check whose result is Optional.
	optional struct{ error }
)

func firmwareIn(ctx context.Context, w *hardware.Workbench, files *design.Files) func() []firmware.Target {
	return sync.OnceValue(func() []firmware.Target { return firmware.Find(ctx, files, w.Dir, w.Legacy()) })
}

// Names lists the checks, for help texts.
func Names() string {
	var names []string
	for _, c := range table {
		names = append(names, c.name)
	}
	return strings.Join(names, ", ")
}

// Title is what people call a check.
func Title(name string) say.Text {
	if i := slices.IndexFunc(table, func(c check) bool { return c.name == name }); i >= 0 {
		return table[i].title
	}
	return say.Plain(name)
}

// Request says what to check.
type Request struct {
	Path string
	// Only names the checks to run, in place of all that apply.
	Only []string
	// Fab names the fab whose limits apply, in place of the project's choice.
	Fab string
	// Progress, if set, is told the titles of a board's checks that are still running, at the start and as each ends.
	// A check that turns out not to apply leaves the total, as it leaves the results.
	Progress func(running []say.Text, total int)
}

// Doing words the progress of some checks.
func Doing(running []say.Text, total int) say.Text {
	return say.F("%d of %d checks done; running %s…", total-len(running), total, say.Join(running, ", "))
}

// Run runs checks on each board and BOM file at a path. One that is named, but applies to none of them, is not checked.
func Run(ctx context.Context, w *hardware.Workbench, request Request) (results []design.Check, err error) {
	names := request.Only
	for _, name := range names {
		if !slices.ContainsFunc(table, func(c check) bool { return c.name == name }) {
			return nil, say.Refuse("there is no check %q; the checks are %s", name, Names())
		}
	}
	if request.Fab != "" {
		if request.Fab, err = fab.Named(request.Fab); err != nil {
			return nil, err
		}
	}
	subjects, err := subjectsAt(ctx, w, request.Path)
	var unread []design.Check
	for _, s := range subjects {
		s.Request = request
		var rows, misplaced []check
		for _, c := range table {
			named := slices.Contains(names, c.name)
			if c.on.is(s) && (named || len(names) == 0 && (c.has == nil || c.has(s.Board))) {
				rows = append(rows, c)
			} else if named && !slices.ContainsFunc(subjects, c.on.is) && s.IsTable() == subjects[0].IsTable() {
				// The boards say so, or the BOM files if there are no boards.
				misplaced = append(misplaced, c)
			}
		}
		own := s.run(ctx, append(rows, misplaced...))
		if s.IsTable() && len(own) > 0 && own[0].Status == design.NotChecked {
			unread = append(unread, own...)
		} else {
			results = append(results, own...)
		}
	}
	applied := lo.Map(results, func(c design.Check, _ int) string { return c.Name })
	for _, s := range subjects {
		results = append(results, lo.Filter(s.irrelevant, func(c design.Check, _ int) bool {
			return slices.Contains(names, c.Name) && !slices.Contains(applied, c.Name)
		})...)
	}
	return append(results, unread...), cmp.Or(err, ctx.Err())
}

// run runs checks side by side.
func (s *subject) run(ctx context.Context, rows []check) []design.Check {
	results := make([]design.Check, len(rows))
	applies := make([]bool, len(rows))
	var running sync.WaitGroup
	var telling sync.Mutex
	left := lo.Map(rows, func(c check, _ int) say.Text { return c.title })
	total := len(rows)
	tell := func(ended say.Text, counts bool) {
		telling.Lock()
		defer telling.Unlock()
		if !counts {
			total--
		}
		if left = lo.Reject(left, func(title say.Text, _ int) bool { return title.String() == ended.String() }); s.Progress != nil {
			s.Progress(left, total)
		}
	}
	tell(say.Text{}, true)
	for i, c := range rows {
		running.Go(func() {
			defer func() { tell(c.title, applies[i] || slices.Contains(s.Only, c.name)) }()
			var err error
			results[i], err = c.try(ctx, s)
			applies[i] = true
			if other, is := errors.AsType[irrelevant](err); is {
				results[i], applies[i] = design.NotRun(other.error), false
			} else if other, is := errors.AsType[optional](err); is {
				results[i] = design.NotRun(other.error)
				results[i].Optional = true
			} else if err != nil {
				results[i] = design.NotRun(err)
			}
			results[i].Optional = results[i].Optional && !slices.Contains(s.Only, c.name)
			results[i].Board, results[i].Name, results[i].Title = s.Name, c.name, c.title
		})
	}
	running.Wait()
	results, s.irrelevant = lo.FilterReject(results, func(_ design.Check, i int) bool { return applies[i] })
	return results
}

// try keeps a fault in one check from ending the program.
func (c check) try(ctx context.Context, s *subject) (result design.Check, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			slog.Error("a check crashed", "check", c.name, "stack", string(debug.Stack()))
			err = say.Errorf("the check met a fault in Fanout itself: %v", fault)
		}
	}()
	if !c.on.is(s) {
		return result, say.Errorf("this check needs %s, and %s is not one", c.on.name, s.Name)
	}
	return c.run(ctx, s)
}

func newSubject(ctx context.Context, w *hardware.Workbench, b design.Board, builds func() []firmware.Target, hasParts bool) *subject {
	return &subject{
		Board: b, bench: w, firmware: builds, hasParts: hasParts,
		listing: sync.OnceValues(func() (hardware.Listing, error) { return w.Listing(ctx, b, "") }),
		circuit: sync.OnceValues(func() (*circuit.Circuit, error) { return w.Circuit(ctx, b) }),
	}
}

// subjectsAt returns the boards, then the BOM files. It fails if there is no board, and no file can be read.
func subjectsAt(ctx context.Context, w *hardware.Workbench, path string) (subjects []*subject, err error) {
	boards, tables, err := w.Sources(path)
	if err != nil {
		return nil, err
	}
	builds := firmwareIn(ctx, w, nil)
	for _, b := range slices.Concat(boards, tables) {
		subjects = append(subjects, newSubject(ctx, w, b, builds, b.IsTable() || slices.Contains(hardware.WithParts(boards), b)))
	}
	reasons := []say.Text{say.F("there is no KiCad or Zener board, or BOM file, in %s", w.Place(path))}
	for _, s := range subjects {
		if !s.IsTable() {
			return subjects, nil
		} else if _, err = s.listing(); err == nil {
			return subjects, nil
		} else if full, _, _ := w.Resolve(path); w.Name(full) == s.Name {
			return nil, say.Refuse("%s: %w", full, err)
		}
		reasons = append(reasons, say.F("%s is named like a BOM but was not checked: %v.", s.Name, err))
	}
	return nil, say.Refuse("%s", say.Join(reasons, "\n"))
}
