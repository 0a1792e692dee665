package zener

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/evidence"
	"fanout/helpers/say"
)

// maxDeclarations stops modules that multiply each other.
const maxDeclarations = 20_000

// declaration is an instance as the source shows it, without a build.
type declaration struct {
	design.Component
	callee string
	// file is slash-separated, from the folder of the first file.
	file string
	line int
	// module marks one whose own declarations follow it.
	module bool
	// uncounted says why it is left out of a parts list.
	uncounted say.Text
	// computed names the arguments whose values only a build can tell.
	computed []string
	// fixed says why SetPart would refuse it.
	fixed error
}

// reading follows a board through its local modules.
type reading struct {
	open         func(path string) ([]byte, error)
	dir          string
	sources      map[string]*source
	declarations []declaration
	modifiers    bool
}

// scope is one instance of a file.
type scope struct {
	*source
	file string
	// path is the instance path with its final dot, or "" for the board.
	path string
	dnp  bool
	// caller and call are what placed it, and give its config() inputs.
	caller *scope
	call   *build.CallExpr
}

func read(ctx context.Context, file string, open func(string) ([]byte, error)) (*reading, error) {
	noting := func(path string) ([]byte, error) {
		data, err := open(path)
		if err == nil {
			evidence.Saw(ctx, path, data)
		}
		return data, err
	}
	r := &reading{open: noting, dir: filepath.Dir(file), sources: map[string]*source{}}
	s, err := r.load(file)
	if err != nil {
		return nil, err
	}
	if board := s.boardCall(); board != nil {
		r.modifiers = keyword(board, "modifiers") != nil
	}
	return r, r.walk(ctx, &scope{source: s, file: file})
}

func (r *reading) load(file string) (*source, error) {
	if s, ok := r.sources[file]; ok {
		return s, nil
	}
	data, err := r.open(file)
	if err != nil {
		return nil, err
	}
	s, err := parse(data)
	if err != nil {
		return nil, say.Errorf("%s: %w", filepath.Base(file), err)
	}
	r.sources[file] = s
	return s, nil
}

func (sc *scope) beside(module string) string {
	return filepath.Join(filepath.Dir(sc.file), filepath.FromSlash(module))
}

func (r *reading) walk(ctx context.Context, sc *scope) error {
	name, _ := filepath.Rel(r.dir, sc.file)
	instances, times := sc.instances(), map[string]int{}
	for _, in := range instances {
		times[in.name]++
	}
	for _, in := range instances {
		if err := ctx.Err(); err != nil {
			return err
		}
		if len(r.declarations) == maxDeclarations {
			return say.Errorf("the design has more than %d instances, the limit for reading it without pcb", maxDeclarations)
		}
		d := sc.declare(in)
		d.file = filepath.ToSlash(name)
		d.fixed = sc.whyFixed(in, func(module string) ([]byte, error) { return r.open(sc.beside(module)) })
		if in.name != "" && times[in.name] > 1 {
			d.fixed = fmt.Errorf("%d calls have this name", times[in.name])
		}
		var inner *scope
		if in.kind == local && d.uncounted.IsZero() {
			var err error
			if inner, err = r.enter(sc, in, d); err != nil {
				d.uncounted = say.Of(err)
			}
		}
		d.module = inner != nil
		r.declarations = append(r.declarations, d)
		if inner != nil {
			if err := r.walk(ctx, inner); err != nil {
				return err
			}
		}
	}
	return nil
}

// whyFixed tries an edit, with a manufacturer and then without.
func (s *source) whyFixed(in instance, open func(string) ([]byte, error)) error {
	_, err := s.plan(in, part{"any", "any"}, open)
	if err != nil && in.kind == local {
		if _, alone := s.plan(in, part{mpn: "any"}, open); alone == nil {
			return nil
		}
	}
	return err
}

func (r *reading) enter(sc *scope, in instance, d declaration) (*scope, error) {
	file := sc.beside(in.module)
	for outer := sc; outer != nil; outer = outer.caller {
		if outer.file == file {
			return nil, say.Errorf("%s includes itself", in.module)
		}
	}
	if !IsZen(file) {
		return nil, say.Errorf("%s is not a .zen file", in.module)
	}
	s, err := r.load(file)
	if err != nil {
		return nil, err
	}
	return &scope{source: s, file: file, path: d.Ref + ".", dnp: d.DNP, caller: sc, call: in.CallExpr}, nil
}

// resolve follows constants, and config() inputs to the caller's argument or
// the default. It returns nil for what is absent or None.
func (sc *scope) resolve(e build.Expr) (build.Expr, *scope) {
	value := sc.follow(e)
	if nameOf(value) == "None" {
		return nil, sc
	}
	config := callTo("config", value)
	if config == nil {
		return value, sc
	}
	if values := sc.values[nameOf(e)]; len(values) != 1 || values[0] != value {
		return value, sc
	}
	if sc.caller != nil {
		if given := argument(sc.call, sc.inputName(nameOf(e), config)); given != nil {
			return sc.caller.resolve(given)
		}
		if spreads(sc.call) {
			return value, sc
		}
	}
	if fallback := sc.follow(argument(config, "default")); nameOf(fallback) != "None" {
		return fallback, sc
	}
	return nil, sc
}

// text returns a string argument. One that is computed is noted, and left empty.
func (d *declaration) text(sc *scope, key string, e build.Expr) string {
	value, in := sc.resolve(e)
	text, ok := in.literal(value)
	if value != nil && !ok {
		d.computed = append(d.computed, key)
	}
	return text
}

func (d *declaration) flag(sc *scope, key string, c *build.CallExpr) bool {
	value, _ := sc.resolve(argument(c, key))
	if name := nameOf(value); value != nil && name != "True" && name != "False" {
		d.computed = append(d.computed, key)
	}
	return nameOf(value) == "True"
}

func (sc *scope) declare(in instance) declaration {
	d := declaration{callee: in.callee(), line: in.line()}
	d.Ref = sc.path + cmp.Or(in.name, "?")
	switch {
	case in.name == "":
		d.uncounted = in.whyUnnamed()
	case !in.repeated.IsZero():
		d.uncounted = say.F("it is in %s", in.repeated)
	case in.conditional:
		d.uncounted = say.F("it depends on a condition")
	case in.kind == opaque:
		d.uncounted = say.F("what it calls is known only at build time")
	case in.kind == remote:
		d.uncounted = say.F("its module is in a package")
	}
	c := in.CallExpr
	d.DNP = d.flag(sc, "dnp", c) || sc.dnp
	if spreads(c) {
		d.computed = append(d.computed, "**kwargs")
	}
	if in.kind == local {
		return d
	}
	if d.flag(sc, "skip_bom", c) {
		d.uncounted = say.F("it has skip_bom")
	}
	d.Value = d.text(sc, "value", argument(c, "value"))
	d.Footprint = d.text(sc, "package", argument(c, "package"))
	if in.kind == generic {
		d.Description = in.callee()
	} else {
		d.describeComponent(sc, c)
	}
	d.readPart(sc, c)
	d.readProperties(sc, c)
	return d
}

func (d *declaration) describeComponent(sc *scope, c *build.CallExpr) {
	d.Description, _ = sc.literal(sc.follow(argument(c, "description")))
	footprint := sc.follow(argument(c, "footprint"))
	if file := callTo("File", footprint); file != nil {
		footprint = argumentAt(file, "path", 0)
	}
	if name, ok := sc.literal(footprint); ok {
		d.Footprint = strings.TrimSuffix(name[strings.LastIndex(name, "/")+1:], ".kicad_mod")
	}
}

func (d *declaration) readPart(sc *scope, c *build.CallExpr) {
	value, in := sc.resolve(argument(c, "part"))
	switch part := callTo("Part", value); {
	case part != nil:
		d.MPN = d.text(in, "mpn", argumentAt(part, "mpn", 0))
		d.Manufacturer = d.text(in, "manufacturer", argumentAt(part, "manufacturer", 1))
	case value != nil:
		d.computed = append(d.computed, "part")
	default:
		d.MPN = d.text(sc, "mpn", argument(c, "mpn"))
		d.Manufacturer = d.text(sc, "manufacturer", argument(c, "manufacturer"))
	}
}

func (d *declaration) readProperties(sc *scope, c *build.CallExpr) {
	properties, ok := sc.follow(argument(c, "properties")).(*build.DictExpr)
	if !ok {
		return
	}
	for _, pair := range properties.List {
		key, _ := sc.literal(pair.Key)
		switch key = strings.ToLower(key); {
		case key == "value" && d.Value == "":
			d.Value = d.text(sc, key, pair.Value)
		case strings.HasPrefix(key, "lcsc"):
			d.LCSC = d.text(sc, key, pair.Value)
		case key == "alternatives":
			if list, ok := sc.follow(pair.Value).(*build.ListExpr); ok {
				d.readAlternates(sc, list)
			}
		}
	}
}

func (d *declaration) readAlternates(sc *scope, list *build.ListExpr) {
	for _, item := range list.List {
		if part := callTo("Part", sc.follow(item)); part != nil {
			if mpn := d.text(sc, "alternatives", argumentAt(part, "mpn", 0)); mpn != "" {
				d.Alternates = append(d.Alternates, mpn)
			}
		}
	}
}

// design has what is surely placed once, and says what that leaves out.
func (r *reading) design(b design.Board) *design.Design {
	var parts []*design.Part
	var left, computed []say.Text
	for _, d := range r.declarations {
		where := func(why any) say.Text { return say.F("%s at %s:%d (%s)", d.Ref, d.file, d.line, why) }
		if !d.uncounted.IsZero() {
			left = append(left, where(d.uncounted))
			continue
		}
		if len(d.computed) > 0 {
			computed = append(computed, where(strings.Join(d.computed, ", ")))
		}
		if !d.module {
			parts = append(parts, &design.Part{Component: d.Component, File: path.Join(path.Dir(b.Name), d.file), Line: d.line})
		}
	}
	d := newDesign(b, parts, say.F("the Zener source"), r.caveats()...)
	if d.Partial = true; len(left) > 0 {
		d.Notes = slices.Insert(d.Notes, 1, say.F("The counts are incomplete. Left out: %s.", design.Some(left, 20)))
	}
	if len(computed) > 0 {
		d.Notes = append(d.Notes, say.F("Computed values were not read, and a computed dnp counts as fitted: %s.", design.Some(computed, 20)))
	}
	return d
}

func (r *reading) caveats() []say.Text {
	notes := []say.Text{
		say.F("Read from the source without a build: these are instance names, not designators. Counts may be incomplete, since loops, conditions, functions and packages are not evaluated."),
		say.F("House parts are not seen, nor MPNs from a symbol or from pcb.toml, so a part without an MPN here may have one in the built BOM."),
	}
	if r.modifiers {
		notes = append(notes, say.F("Board(modifiers=...) may replace any of these parts."))
	}
	return notes
}
