package zener

import (
	"path"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"fanout/helpers/say"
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
	*build.CallExpr
	kind kind
	// repeated says where the call is, if it may run any number of times: "a loop".
	repeated    say.Text
	conditional bool
	// module is the path that Module() was given.
	module string
	// name is empty if it is computed.
	name string
}

func (in instance) line() int { return in.ListStart.Line }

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

func (s *source) visitCall(node build.Expr, above []build.Expr) {
	c, ok := node.(*build.CallExpr)
	if !ok {
		return
	}
	in := instance{CallExpr: c, kind: opaque}
	for _, outer := range above {
		switch outer.(type) {
		case *build.ForStmt, *build.Comprehension:
			in.repeated = say.F("a loop")
		case *build.DefStmt, *build.LambdaExpr:
			in.repeated = say.F("a function")
		case *build.IfStmt, *build.ConditionalExpr, *build.BinaryExpr:
			in.conditional = true
		}
	}
	first := s.board == nil || callTo("Layout", s.board) != nil
	if in.repeated.IsZero() && (first && callTo("Board", c) != nil || s.board == nil && callTo("Layout", c) != nil) {
		s.board = c
	}
	callee := s.follow(c.X)
	switch module := callTo("Module", callee); {
	case callTo("Component", &build.CallExpr{X: callee}) != nil:
		in.kind = component
	case module != nil:
		if in.module, ok = s.literal(s.follow(argumentAt(module, "path", 0))); ok {
			in.kind = kindOf(in.module)
		}
	case keyword(c, "name") == nil && !spreads(c), !s.mayPlace(callee):
		return
	}
	in.name, _ = s.literal(argument(c, "name"))
	s.instances = append(s.instances, in)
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

var (
	genericsWithMPN    = []string{"Resistor", "Capacitor", "Inductor", "FerriteBead", "Led", "Crystal", "Tvs", "Thermistor", "PinHeader", "OperationalAmplifier", "NetTie"}
	genericsWithoutMPN = []string{"Rectifier", "Zener", "TestPoint", "Fiducial", "MountingHole", "SolderJumper", "QR", "Version"}
)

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
