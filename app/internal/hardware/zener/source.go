package zener

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/plain"
	"fanout/helpers/say"
)

const (
	maxSource     = 2 << 20
	byteOrderMark = "\ufeff"
)

// source is a parsed .zen file. Nothing in it is ever evaluated.
type source struct {
	// text lacks the byte order mark. The tree's offsets count from its start.
	text     []byte
	fstrings map[int]bool
	// values holds everything that is assigned to a name; nil where that is not one expression, as in a loop.
	values map[string][]build.Expr
	// loaded maps a name to the file that load() takes it from.
	loaded map[string]string
	// mentions counts how often a name occurs.
	mentions map[string]int
	// instances are the calls that place something, and board is the call of Board() or else Layout(), or nil.
	instances []instance
	board     *build.CallExpr
}

func parse(data []byte) (*source, error) {
	if len(data) > maxSource {
		return nil, say.Errorf("the file is larger than %d MB, the limit for Zener source", maxSource>>20)
	}
	if bytes.IndexByte(data, 0) >= 0 {
		return nil, say.Errorf("the file is binary or UTF-16; save it as UTF-8")
	}
	s := &source{text: bytes.TrimPrefix(data, []byte(byteOrderMark)), values: map[string][]build.Expr{}, loaded: map[string]string{}, mentions: map[string]int{}}
	if bytes.Contains(s.text, []byte("\r")) && !bytes.Contains(s.text, []byte("\n")) {
		return nil, say.Errorf("its lines end in a carriage return alone; save it with LF or CRLF line ends")
	}
	var masked []byte
	masked, s.fstrings = mask(s.text)
	tree, err := build.ParseDefault("", masked)
	if syntax, ok := errors.AsType[build.ParseError](err); ok {
		return nil, say.Errorf("line %d: %s", syntax.Pos.Line, strings.TrimSpace(syntax.Message))
	} else if err != nil {
		return nil, err
	}
	build.Walk(tree, s.visit)
	// What a call is shows only once every name is known.
	build.Walk(tree, s.visitCall)
	return s, nil
}

// token matches a comment, a continued line, a string or a word. A string that is not closed runs to the end.
var token = plain.Pattern(`(?s)#[^\n]*|\\\r\n|(?:fr?)?(?:` + strings.Join([]string{quoted(`"""`), quoted("'''"), quoted(`"`), quoted("'")}, "|") + `)|[\w[:^ascii:]]+`)

func quoted(mark string) string { return mark + `(?:\\.|[^\\])*?(?:` + mark + `|\\?$)` }

// mask returns a copy of source that Bazel's parser accepts, and the offsets at
// which it will report the f-strings. Every byte keeps its offset and line, so
// places in the syntax tree apply to the original.
func mask(source []byte) (masked []byte, fstrings map[int]bool) {
	masked, fstrings = bytes.Clone(source), map[int]bool{}
	for _, span := range token().FindAllIndex(source, -1) {
		found := masked[span[0]:span[1]]
		if found[0] == '\\' {
			// The parser knows a continued line only with a bare line feed.
			copy(found, " \\")
		} else if quote := bytes.IndexAny(found, `"'`); found[0] == 'f' && quote > 0 {
			found[0], found[quote-1] = ' ', 'r'
			fstrings[span[0]+quote-1] = true
		}
	}
	return masked, fstrings
}

func (s *source) visit(node build.Expr, above []build.Expr) {
	switch node := node.(type) {
	case *build.Ident:
		s.mentions[node.Name]++
	case *build.LoadStmt:
		for _, name := range node.To {
			s.loaded[name.Name] = node.Module.Value
		}
	case *build.ForStmt:
		s.bind(node.Vars, nil)
	case *build.AssignExpr:
		switch above[len(above)-1].(type) {
		case *build.CallExpr:
			// The left side of key=value is no variable.
			s.mentions[nameOf(node.LHS)]--
		case *build.DefStmt, *build.LambdaExpr:
		default:
			if node.Op == "=" {
				s.bind(node.LHS, node.RHS)
			} else {
				s.bind(node.LHS, nil)
			}
		}
	}
}

func (s *source) bind(target, value build.Expr) {
	switch target := target.(type) {
	case *build.Ident:
		s.values[target.Name] = append(s.values[target.Name], value)
	case *build.TypedIdent:
		s.bind(target.Ident, value)
	case *build.TupleExpr:
		for _, element := range target.List {
			s.bind(element, nil)
		}
	}
}

// follow replaces a name that is assigned exactly once by its value.
func (s *source) follow(e build.Expr) build.Expr {
	for range 16 {
		values := s.values[nameOf(e)]
		if len(values) != 1 || values[0] == nil {
			break
		}
		e = values[0]
	}
	return e
}

// literal returns the text of a plain string.
func (s *source) literal(e build.Expr) (string, bool) {
	if text, ok := e.(*build.StringExpr); ok && !s.fstrings[text.Start.Byte] {
		return text.Value, true
	}
	return "", false
}

// describe names the kind of an expression that is not a plain string.
func describe(e build.Expr) say.Text {
	switch e := e.(type) {
	case *build.StringExpr:
		return say.F("an f-string")
	case *build.Ident:
		return say.F("the variable %s", e.Name)
	}
	return say.F("a computed expression")
}

func nameOf(e build.Expr) string {
	if name, ok := e.(*build.Ident); ok {
		return name.Name
	}
	return ""
}

// callTo returns e if it calls the function, also as builtin.function.
func callTo(function string, e build.Expr) *build.CallExpr {
	c, ok := e.(*build.CallExpr)
	if !ok {
		return nil
	}
	if dot, ok := c.X.(*build.DotExpr); nameOf(c.X) == function || ok && nameOf(dot.X) == "builtin" && dot.Name == function {
		return c
	}
	return nil
}

func keyword(c *build.CallExpr, key string) *build.AssignExpr {
	for _, item := range c.List {
		if pair, ok := item.(*build.AssignExpr); ok && nameOf(pair.LHS) == key {
			return pair
		}
	}
	return nil
}

// argument returns the value of a keyword, or nil.
func argument(c *build.CallExpr, key string) build.Expr {
	if pair := keyword(c, key); pair != nil {
		return pair.RHS
	}
	return nil
}

// argumentAt is argument for one that may also be given by position.
func argumentAt(c *build.CallExpr, key string, position int) build.Expr {
	if position < len(c.List) {
		if _, named := c.List[position].(*build.AssignExpr); !named {
			return c.List[position]
		}
	}
	return argument(c, key)
}

// spreads reports whether a call has *args or **kwargs, which may hold any argument.
func spreads(c *build.CallExpr) bool {
	return slices.ContainsFunc(c.List, func(item build.Expr) bool {
		unary, ok := item.(*build.UnaryExpr)
		return ok && strings.HasPrefix(unary.Op, "*")
	})
}

// opener reads a little more than parse accepts.
func opener(b design.Board) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		data, err := b.Files.Head(path, maxSource+1)
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = say.Errorf("%s: %w", filepath.Base(path), cause.Err)
		}
		return data, err
	}
}
