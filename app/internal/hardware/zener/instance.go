package zener

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// kind is what an instance calls, which decides how it takes a part.
type kind int

const (
	component kind = iota // Component(...)
	generic               // one of the standard library's generics
	local                 // a module in a file nearby
	remote                // a module in a package
	opaque                // a module that is chosen at build time, or a loaded function
)

// instance is a call that places a component or a module.
type instance struct {
	call
	kind kind
	// module is the path that Module() was given.
	module string
	// name is empty if it is computed.
	name string
}

// callee names what is called: "Component", "Resistor" or "./power.zen".
func (in instance) callee() string {
	switch in.kind {
	case component:
		return "Component"
	case generic:
		return strings.TrimSuffix(path.Base(in.module), ".zen")
	case opaque:
		return build.FormatString(in.X)
	}
	return in.module
}

func (s *source) instances() []instance {
	var found []instance
	for _, c := range s.calls {
		if in, ok := s.classify(c); ok {
			in.name, _ = s.literal(argument(c.CallExpr, "name"))
			found = append(found, in)
		}
	}
	return found
}

func (s *source) classify(c call) (instance, bool) {
	callee := s.follow(c.X)
	if callTo("Component", &build.CallExpr{X: callee}) != nil {
		return instance{call: c, kind: component}, true
	}
	if module := callTo("Module", callee); module != nil {
		if file, ok := s.literal(s.follow(argumentAt(module, "path", 0))); ok {
			return instance{call: c, kind: kindOf(file), module: file}, true
		}
		return instance{call: c, kind: opaque}, true
	}
	named := keyword(c.CallExpr, "name") != nil || spreads(c.CallExpr)
	return instance{call: c, kind: opaque}, named && s.mayPlace(callee)
}

// mayPlace reports whether something that takes a name could be a module.
// Nets, interfaces and Board() take one too.
func (s *source) mayPlace(callee build.Expr) bool {
	switch callee := callee.(type) {
	case *build.Ident:
		if from, ok := s.loaded[callee.Name]; ok {
			return !isStdlib(from) || kindOf(from) == generic
		}
		return len(s.values[callee.Name]) > 0
	case *build.IndexExpr, *build.ConditionalExpr, *build.ParenExpr:
		return true
	}
	return false
}

func isStdlib(module string) bool {
	return strings.HasPrefix(module, "@stdlib") || strings.HasPrefix(module, "github.com/diodeinc/stdlib")
}

func kindOf(module string) kind {
	first, _, nested := strings.Cut(module, "/")
	switch {
	case isStdlib(module) && path.Base(path.Dir(module)) == "generics":
		return generic
	case first == "." || first == "..":
		return local
	case first == "" || first[0] == '@' || nested && strings.Contains(first, "."):
		return remote
	}
	return local
}

func genericTakesMPN(name string) bool {
	return slices.Contains([]string{"Resistor", "Capacitor", "Inductor", "FerriteBead", "Led", "Crystal", "Tvs", "Thermistor", "PinHeader", "OperationalAmplifier", "NetTie"}, name)
}

func genericTakesNoMPN(name string) bool {
	return slices.Contains([]string{"Rectifier", "Zener", "TestPoint", "Fiducial", "MountingHole", "SolderJumper", "QR", "Version"}, name)
}

// inputName returns the keyword by which a caller sets variable = config(...).
// The older form gives it as the first argument.
func (s *source) inputName(variable string, config *build.CallExpr) string {
	if name, ok := s.literal(argumentAt(config, "name", 0)); ok {
		return name
	}
	return variable
}

// input returns the keyword of the first of the named config() inputs that the
// module declares and then uses, in the module's own spelling.
func (s *source) input(names ...string) string {
	for _, want := range names {
		for variable, values := range s.values {
			if config := callTo("config", values[0]); config != nil && s.mentions[variable] > 1 {
				if name := s.inputName(variable, config); strings.EqualFold(name, want) {
					return name
				}
			}
		}
	}
	return ""
}
