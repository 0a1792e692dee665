package zener

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bazelbuild/buildtools/build"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

// SetPart returns a file with the manufacturer and MPN of one instance set, and
// every other byte as it was. open reads a local module, by the path that
// Module() was given. What is computed is refused, with the reason.
func SetPart(file []byte, instance, manufacturer, mpn string, open func(modulePath string) ([]byte, error)) ([]byte, error) {
	want := part{strings.TrimSpace(manufacturer), strings.TrimSpace(mpn)}
	switch both := want.manufacturer + want.mpn; {
	case want.mpn == "":
		return nil, say.Errorf("the MPN is empty")
	case !utf8.ValidString(both) || strings.ContainsFunc(both, unicode.IsControl):
		return nil, say.Errorf("a manufacturer or MPN must be one line of text, without control characters")
	case !utf8.Valid(file) && utf8.RuneCountInString(both) < len(both):
		return nil, say.Errorf("the file is not UTF-8, so only ASCII can be added to it; save it as UTF-8")
	}
	edited, err := want.set(file, instance, open)
	if err != nil {
		return nil, err
	}
	// The result must parse, and leave nothing more to set.
	if again, err := want.set(edited, instance, open); err != nil || !bytes.Equal(again, edited) {
		return nil, say.Errorf("%s did not read back as it was set, so nothing was changed; edit it by hand", instance)
	}
	return edited, nil
}

type part struct{ manufacturer, mpn string }

func (want part) set(file []byte, name string, open func(string) ([]byte, error)) ([]byte, error) {
	s, err := parse(file)
	if err != nil {
		return nil, err
	}
	in, err := s.find(name)
	if err != nil {
		return nil, err
	}
	patches, err := s.plan(in, want, func(module string) (*source, error) {
		data, err := open(module)
		if err != nil {
			return nil, err
		}
		return parse(data)
	})
	if err != nil {
		return nil, say.Errorf("%s (line %d) cannot be set: %w", in.name, in.line(), err)
	}
	return slices.Concat(file[:len(file)-len(s.text)], design.Apply(s.text, patches)), nil
}

// find returns the one call with a name, or with a BOM's path such as R1.R.
func (s *source) find(name string) (instance, error) {
	named := func(name string) []instance {
		return slices.DeleteFunc(slices.Clone(s.instances), func(in instance) bool { return name == "" || in.name != name })
	}
	found := named(name)
	if outer, inner, nested := strings.Cut(name, "."); len(found) == 0 && nested {
		found = named(outer)
		if len(found) == 1 && found[0].kind != generic && found[0].kind != component {
			return instance{}, say.Errorf("%s is inside %s: set %s in that file, which changes every instance of the module", name, found[0].callee(), inner)
		}
	}
	switch len(found) {
	case 0:
		return instance{}, notFound(name, s.instances)
	case 1:
		return found[0], nil
	}
	return instance{}, say.Errorf("%s is declared on line %d and on line %d, and only a build can tell which applies; edit it by hand", name, found[0].line(), found[1].line())
}

func notFound(name string, all []instance) error {
	var names []string
	var computed []say.Text
	for _, in := range all {
		if in.name != "" {
			names = append(names, in.name)
		} else {
			computed = append(computed, say.F("line %d (%s)", in.line(), in.whyUnnamed()))
		}
	}
	why := say.F("no instance has name=%q; Zener source has instance names, not designators", name)
	if len(names) > 0 {
		why = say.F("%s. This file has %s", why, design.Some(names, 40))
	}
	if len(computed) > 0 {
		why = say.F("%s. Computed names cannot be set: %s", why, design.Some(computed, 10))
	}
	return say.Errorf("%s", why)
}

func (in instance) whyUnnamed() say.Text {
	why := say.F("it has no name=")
	if name := argument(in.CallExpr, "name"); name != nil {
		why = say.F("its name is %s", describe(name))
	}
	if !in.repeated.IsZero() {
		why = say.F("%s, in %s", why, in.repeated)
	}
	return why
}

// edit gathers the patches that give an instance a part.
type edit struct {
	*source
	instance
	want    part
	patches []design.Patch
}

var (
	errNoManufacturer = say.Errorf("it needs the manufacturer too, since Zener makes a part only from both")
	errMPNAlone       = say.Errorf("has an mpn input but none for the manufacturer; give an empty manufacturer to set the MPN alone")
)

// plan returns no patches if the instance has the part. load reads a local module.
func (s *source) plan(in instance, want part, load func(module string) (*source, error)) ([]design.Patch, error) {
	e := &edit{source: s, instance: in, want: want}
	err := e.set(load)
	return e.patches, err
}

func (e *edit) has(key string) bool { return keyword(e.CallExpr, key) != nil }

// single says why the call cannot be taken for one known part.
func (e *edit) single() error {
	switch {
	case e.name == "":
		return say.Errorf("%s", e.whyUnnamed())
	case !e.repeated.IsZero():
		return say.Errorf("it is in %s, so the call may place several parts", e.repeated)
	case spreads(e.CallExpr):
		return say.Errorf("it has *args or **kwargs, which may already hold a part")
	case e.kind == opaque:
		return say.Errorf("what %s stands for is known only at build time", e.callee())
	}
	return nil
}

func (e *edit) set(load func(module string) (*source, error)) error {
	switch err := e.single(); {
	case err != nil:
		return err
	case e.kind == component:
		return e.setComponent()
	case e.kind == local:
		return e.setModule(load(e.module))
	case e.kind == generic && slices.Contains(genericsWithoutMPN, e.callee()):
		return say.Errorf("the generic %s has no mpn input; assign c.part in a function of Board(modifiers=[...])", e.callee())
	case e.kind == generic && slices.Contains(genericsWithMPN, e.callee()), e.has("mpn") && e.has("manufacturer"):
		return e.setKeywords("mpn", "manufacturer")
	case e.has("part"):
		return e.setPartArgument()
	}
	return say.Errorf("%s is in a package that was not read, so it is not known to have mpn and manufacturer inputs", e.module)
}

func (e *edit) setComponent() error {
	for _, pair := range e.properties(e.CallExpr) {
		if key, _ := e.literal(pair.Key); slices.Contains([]string{"mpn", "manufacturer", "part"}, strings.ToLower(key)) {
			return say.Errorf("its properties hold %q, which pcb rejects; remove that entry first", key)
		}
	}
	// The older keywords still work. part= outranks them, so both are kept in step.
	if e.has("mpn") || e.has("manufacturer") {
		if err := e.setKeywords("mpn", "manufacturer"); err != nil || !e.has("part") {
			return err
		}
	}
	return e.setPartArgument()
}

func (e *edit) setModule(module *source, unread error) error {
	if unread != nil {
		return say.Errorf("its module %s cannot be read: %w", e.module, unread)
	}
	switch mpn, manufacturer := module.input("mpn", "part_number"), module.input("manufacturer", "mfr"); {
	case module.takesPart() && (mpn == "" || e.has("part")):
		return e.setPartArgument()
	case mpn == "":
		return say.Errorf("%s uses no mpn or part input; set the component in that file, which changes every instance of the module", e.module)
	case manufacturer != "":
		return e.setKeywords(mpn, manufacturer)
	case e.want.manufacturer != "":
		return say.Errorf("%s %w", e.module, errMPNAlone)
	default:
		return e.setKeywords(mpn)
	}
}

// takesPart tells part = config(Part) from an input that only has that name.
func (s *source) takesPart() bool {
	config := callTo("config", s.follow(&build.Ident{Name: "part"}))
	return config != nil && s.input("part") == "part" && slices.ContainsFunc(config.List, func(e build.Expr) bool { return nameOf(e) == "Part" })
}

func (e *edit) setPartArgument() error {
	old := argument(e.CallExpr, "part")
	fresh := "Part(" + e.pair("mpn", quote(e.want.mpn)) + ", " + e.pair("manufacturer", quote(e.want.manufacturer)) + ")"
	switch existing := callTo("Part", old); {
	case e.want.manufacturer == "":
		return errNoManufacturer
	case old == nil:
		e.insert(keyword(e.CallExpr, "name"), e.pair("part", fresh))
	case nameOf(old) == "None":
		e.replace(old, fresh)
	case existing == nil || spreads(existing):
		return say.Errorf("its part is %s; edit it where it is made", describe(old))
	default:
		return cmp.Or(
			e.setValue("mpn", argumentAt(existing, "mpn", 0), e.want.mpn),
			e.setValue("manufacturer", argumentAt(existing, "manufacturer", 1), e.want.manufacturer),
		)
	}
	return nil
}

// setKeywords takes the MPN's keyword, and then any for the manufacturer. It changes
// those that the call has, and adds the others beside them.
func (e *edit) setKeywords(keys ...string) (err error) {
	var missing []string
	anchor := keyword(e.CallExpr, "name")
	for i, value := range []string{e.want.mpn, e.want.manufacturer}[:len(keys)] {
		if value == "" {
			return errNoManufacturer
		} else if pair := keyword(e.CallExpr, keys[i]); pair != nil {
			anchor, err = pair, cmp.Or(err, e.setValue(keys[i], pair.RHS, value))
		} else {
			missing = append(missing, e.pair(keys[i], quote(value)))
		}
	}
	if len(missing) > 0 {
		e.insert(anchor, missing...)
	}
	return err
}

func (e *edit) setValue(key string, old build.Expr, value string) error {
	switch text, plain := e.literal(old); {
	case old == nil:
		return say.Errorf("its Part() lacks %s, which pcb requires; add it by hand", key)
	case !plain && nameOf(old) != "None":
		return say.Errorf("its %s is %s; edit it where it is made", key, describe(old))
	case text != value:
		e.replace(old, quote(value))
	}
	return nil
}

// pair follows the spacing of the call's name argument.
func (e *edit) pair(key, value string) string {
	if e.text[keyword(e.CallExpr, "name").OpPos.Byte-1] == ' ' {
		return key + " = " + value
	}
	return key + "=" + value
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func (e *edit) replace(old build.Expr, text string) {
	start, end := old.Span()
	e.patches = append(e.patches, design.Patch{Start: start.Byte, End: end.Byte, Text: text})
}

// insert adds arguments after another: on lines of their own if that one has
// its own, which also leaves its comment with it.
func (e *edit) insert(after *build.AssignExpr, arguments ...string) {
	start, end := after.Span()
	indent := string(e.text[bytes.LastIndexByte(e.text[:start.Byte], '\n')+1 : start.Byte])
	at, text := end.Byte, ", "+strings.Join(arguments, ", ")
	if rest := restOfLine().FindSubmatch(e.text[at:]); rest != nil && strings.TrimSpace(indent) == "" {
		lineEnd := "," + string(rest[1])
		at, text = at+len(rest[0]), indent+strings.Join(arguments, lineEnd+indent)+lineEnd
	}
	e.patches = append(e.patches, design.Patch{Start: at, End: at, Text: text})
}

// restOfLine is a comma and any comment. Its group is the line's end.
var restOfLine = plain.Pattern(`^[ \t]*,[ \t]*(?:#.*?)?(\r?\n)`)
