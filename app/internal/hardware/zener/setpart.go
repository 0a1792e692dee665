package zener

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bazelbuild/buildtools/build"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/say"
)

// SetPart returns source with the manufacturer and MPN of one instance set, and
// every other byte as it was. open reads a local module, by the path that
// Module() was given; it may be nil. What is computed is refused, with the reason.
func SetPart(source []byte, instance, manufacturer, mpn string, open func(modulePath string) ([]byte, error)) ([]byte, error) {
	want := part{strings.TrimSpace(manufacturer), strings.TrimSpace(mpn)}
	if want.mpn == "" {
		return nil, errors.New("the MPN is empty")
	}
	if both := want.manufacturer + want.mpn; !utf8.ValidString(both) || strings.ContainsFunc(both, unicode.IsControl) {
		return nil, errors.New("a manufacturer or MPN must be one line of text, without control characters")
	}
	s, err := parse(source)
	if err != nil {
		return nil, err
	}
	in, err := s.find(instance)
	if err != nil {
		return nil, err
	}
	splices, err := s.plan(in, want, open)
	if err != nil {
		return nil, fmt.Errorf("%s (line %d) cannot be set: %w", in.name, in.line(), err)
	}
	result := slices.Concat(source[:len(source)-len(s.text)], design.Apply(s.text, splices))
	if !holds(result, in.name, want, open) {
		return nil, fmt.Errorf("%s (line %d) did not read back as it was set, so nothing was changed; edit it by hand", in.name, in.line())
	}
	return result, nil
}

type part struct{ manufacturer, mpn string }

// holds reports whether edited parses, and leaves nothing more to set.
func holds(edited []byte, name string, want part, open func(string) ([]byte, error)) bool {
	s, err := parse(edited)
	if err != nil {
		return false
	}
	in, err := s.find(name)
	if err != nil {
		return false
	}
	left, err := s.plan(in, want, open)
	return err == nil && len(left) == 0
}

// find returns the one call with a name, or with a BOM's path such as R1.R.
func (s *source) find(name string) (instance, error) {
	all := s.instances()
	named := func(name string) []instance {
		return slices.DeleteFunc(slices.Clone(all), func(in instance) bool { return name == "" || in.name != name })
	}
	found := named(name)
	if outer, inner, nested := strings.Cut(name, "."); len(found) == 0 && nested {
		found = named(outer)
		if len(found) == 1 && found[0].kind != generic && found[0].kind != component {
			return instance{}, fmt.Errorf("%s is inside %s: set %s in that file, which changes every instance of the module", name, found[0].callee(), inner)
		}
	}
	switch len(found) {
	case 0:
		return instance{}, notFound(name, all)
	case 1:
		return found[0], nil
	}
	return instance{}, fmt.Errorf("%s is declared on line %d and on line %d, and only a build can tell which applies; edit it by hand", name, found[0].line(), found[1].line())
}

func notFound(name string, all []instance) error {
	var names, computed []string
	for _, in := range all {
		if in.name != "" {
			names = append(names, in.name)
		} else {
			computed = append(computed, fmt.Sprintf("line %d (%s)", in.line(), in.whyUnnamed()))
		}
	}
	text := fmt.Sprintf("no instance has name=%q; Zener source has instance names, not designators", name)
	if len(names) > 0 {
		text += ". This file has " + design.Some(names, 40).String()
	}
	if len(computed) > 0 {
		text += ". Computed names cannot be set: " + design.Some(computed, 10).String()
	}
	return errors.New(text)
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

// plan returns the splices that give an instance the part: none if it has it.
func (s *source) plan(in instance, want part, open func(string) ([]byte, error)) ([]design.Patch, error) {
	switch {
	case in.name == "":
		return nil, errors.New(in.whyUnnamed().String())
	case !in.repeated.IsZero():
		return nil, fmt.Errorf("it is in %s, so the call may place several parts", in.repeated)
	case spreads(in.CallExpr):
		return nil, errors.New("it has *args or **kwargs, which may already hold a part")
	case in.kind == opaque:
		return nil, fmt.Errorf("what %s stands for is known only at build time", in.callee())
	case in.kind == component:
		return s.planComponent(in, want)
	case in.kind == local:
		return s.planModule(in, want, open)
	case in.kind == generic && genericTakesNoMPN(in.callee()):
		return nil, fmt.Errorf("the generic %s has no mpn input; assign c.part in a function of Board(modifiers=[...])", in.callee())
	case in.kind == generic && genericTakesMPN(in.callee()),
		keyword(in.CallExpr, "mpn") != nil && keyword(in.CallExpr, "manufacturer") != nil:
		return s.setBoth(in.CallExpr, "mpn", "manufacturer", want)
	case keyword(in.CallExpr, "part") != nil:
		return s.setPartArgument(in.CallExpr, want)
	}
	return nil, fmt.Errorf("%s is in a package that was not read, so it is not known to have mpn and manufacturer inputs", in.module)
}

func (s *source) planComponent(in instance, want part) ([]design.Patch, error) {
	if properties, ok := s.follow(argument(in.CallExpr, "properties")).(*build.DictExpr); ok {
		for _, pair := range properties.List {
			key, _ := s.literal(pair.Key)
			if slices.Contains([]string{"mpn", "manufacturer", "part"}, strings.ToLower(key)) {
				return nil, fmt.Errorf("its properties hold %q, which pcb rejects; remove that entry first", key)
			}
		}
	}
	if keyword(in.CallExpr, "mpn") == nil && keyword(in.CallExpr, "manufacturer") == nil {
		return s.setPartArgument(in.CallExpr, want)
	}
	// The older keywords still work. part= outranks them, so both are kept in step.
	splices, err := s.setBoth(in.CallExpr, "mpn", "manufacturer", want)
	if err != nil || keyword(in.CallExpr, "part") == nil {
		return splices, err
	}
	more, err := s.setPartArgument(in.CallExpr, want)
	return append(splices, more...), err
}

func (s *source) planModule(in instance, want part, open func(string) ([]byte, error)) ([]design.Patch, error) {
	if open == nil {
		return nil, fmt.Errorf("%s was not read, so its inputs are unknown", in.module)
	}
	data, err := open(in.module)
	if err != nil {
		return nil, fmt.Errorf("its module cannot be read: %w", err)
	}
	module, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.module, err)
	}
	mpn, manufacturer := module.input("mpn", "part_number"), module.input("manufacturer", "mfr")
	switch {
	case module.takesPart() && (mpn == "" || keyword(in.CallExpr, "part") != nil):
		return s.setPartArgument(in.CallExpr, want)
	case mpn == "":
		return nil, fmt.Errorf("%s uses no mpn or part input; set the component in that file, which changes every instance of the module", in.module)
	case manufacturer != "":
		return s.setBoth(in.CallExpr, mpn, manufacturer, want)
	case want.manufacturer != "":
		return nil, fmt.Errorf("%s has an mpn input but none for the manufacturer; give an empty manufacturer to set the MPN alone", in.module)
	}
	return s.setKeywords(in.CallExpr, field{mpn, want.mpn})
}

// takesPart tells part = config(Part) from an input that only has that name.
func (s *source) takesPart() bool {
	config := callTo("config", s.follow(&build.Ident{Name: "part"}))
	return config != nil && s.input("part") == "part" && slices.ContainsFunc(config.List, func(e build.Expr) bool { return nameOf(e) == "Part" })
}

func needManufacturer() error {
	return errors.New("it needs the manufacturer too, since Zener makes a part only from both")
}

func (s *source) setBoth(c *build.CallExpr, mpnKey, manufacturerKey string, want part) ([]design.Patch, error) {
	if want.manufacturer == "" {
		return nil, needManufacturer()
	}
	return s.setKeywords(c, field{mpnKey, want.mpn}, field{manufacturerKey, want.manufacturer})
}

func (s *source) setPartArgument(c *build.CallExpr, want part) ([]design.Patch, error) {
	if want.manufacturer == "" {
		return nil, needManufacturer()
	}
	old, equals := argument(c, "part"), s.equalsSign(c)
	fresh := "Part(mpn" + equals + quote(want.mpn) + ", manufacturer" + equals + quote(want.manufacturer) + ")"
	if old == nil {
		return []design.Patch{s.insert(keyword(c, "name"), []string{"part" + equals + fresh})}, nil
	}
	if nameOf(old) == "None" {
		return []design.Patch{replace(old, fresh)}, nil
	}
	existing := callTo("Part", old)
	if existing == nil || spreads(existing) {
		return nil, fmt.Errorf("its part is %s; edit it where it is made", describe(old))
	}
	var splices []design.Patch
	for i, f := range []field{{"mpn", want.mpn}, {"manufacturer", want.manufacturer}} {
		value := argumentAt(existing, f.key, i)
		if value == nil {
			return nil, fmt.Errorf("its Part() lacks %s, which pcb requires; add it by hand", f.key)
		}
		more, err := s.setValue(value, f)
		if err != nil {
			return nil, err
		}
		splices = append(splices, more...)
	}
	return splices, nil
}

type field struct{ key, value string }

// setKeywords changes the keywords that a call has, and adds the others beside them.
func (s *source) setKeywords(c *build.CallExpr, fields ...field) ([]design.Patch, error) {
	var splices []design.Patch
	var missing []string
	anchor := keyword(c, "name")
	for _, f := range fields {
		pair := keyword(c, f.key)
		if pair == nil {
			missing = append(missing, f.key+s.equalsSign(c)+quote(f.value))
			continue
		}
		more, err := s.setValue(pair.RHS, f)
		if err != nil {
			return nil, err
		}
		splices, anchor = append(splices, more...), pair
	}
	if len(missing) > 0 {
		splices = append(splices, s.insert(anchor, missing))
	}
	return splices, nil
}

func (s *source) setValue(old build.Expr, f field) ([]design.Patch, error) {
	text, plain := s.literal(old)
	if !plain && nameOf(old) != "None" {
		return nil, fmt.Errorf("its %s is %s; edit it where it is made", f.key, describe(old))
	}
	if text == f.value {
		return nil, nil
	}
	return []design.Patch{replace(old, quote(f.value))}, nil
}

// equalsSign follows the spacing of the call's name argument.
func (s *source) equalsSign(c *build.CallExpr) string {
	if s.text[keyword(c, "name").OpPos.Byte-1] == ' ' {
		return " = "
	}
	return "="
}

func quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

func replace(old build.Expr, text string) design.Patch {
	start, end := old.Span()
	return design.Patch{Start: start.Byte, End: end.Byte, Text: text}
}

// insert adds arguments after another: on lines of their own if that one has
// its own, which also leaves its comment with it.
func (s *source) insert(after *build.AssignExpr, arguments []string) design.Patch {
	start, end := after.Span()
	indent := s.text[bytes.LastIndexByte(s.text[:start.Byte], '\n')+1 : start.Byte]
	rest, _, _ := bytes.Cut(s.text[end.Byte:], []byte("\n"))
	code, _, _ := bytes.Cut(rest, []byte("#"))
	if len(bytes.TrimSpace(indent)) > 0 || string(bytes.TrimSpace(code)) != "," {
		return design.Patch{Start: end.Byte, End: end.Byte, Text: ", " + strings.Join(arguments, ", ")}
	}
	lineEnd := ",\n"
	if bytes.HasSuffix(rest, []byte("\r")) {
		lineEnd = ",\r\n"
	}
	at := end.Byte + len(rest) + 1
	return design.Patch{Start: at, End: at, Text: string(indent) + strings.Join(arguments, lineEnd+string(indent)) + lineEnd}
}
