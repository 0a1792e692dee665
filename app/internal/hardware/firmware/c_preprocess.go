package firmware

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// maxTokens is how many tokens one build may read, of which one from a macro counts as five.
// maxNesting is how deep its includes or conditions may go.
const (
	maxTokens  = 3_000_000
	maxNesting = 100
)

// macro is a #define.
type macro struct {
	Source
	name   string
	params []string // nil if it takes none
	body   []token
	// unsure says that the build may lack it or have another, as a condition could not be decided.
	unsure bool
	// under is the undecided branch that it was defined in. Within that branch it is sure.
	under *branch
}

// preprocessor follows C's directives as far as the project's own files tell. An SDK's headers are not at hand,
// so a condition has three values: what is under an undecided one is kept, and marked unsure.
type preprocessor struct {
	p      *project
	macros map[string]*macro
	// defined is every definition that was met, in order.
	defined []*macro
	// includes are the folders in which headers are sought, after that of the file that includes them.
	includes []string
	// locate, if set, finds a header that is in none of those.
	locate func(name string) string
	// foreign, if set, says whether the compiler or an SDK may define a name that no file has. Other names are undefined.
	foreign func(name string) bool
	// missing are the headers that were surely included, and not found.
	missing []string
	// stopped says that an #error was surely reached for want of a definition.
	stopped bool

	seen     map[string]bool
	branches []*branch
	out      []token
	depth    int
	spent    int
	// err is the limit that was reached, after which nothing more is read.
	err error
}

// branch is one arm of an #if. taken says whether an earlier arm was.
type branch struct {
	on, taken number
	// lacks says that it is an #else, or asks whether a name is defined.
	lacks bool
	// files are those that it only perhaps included.
	files []string
}

func newPreprocessor(p *project) *preprocessor {
	return &preprocessor{p: p, macros: map[string]*macro{}, seen: map[string]bool{}}
}

// define does what the compiler's -D does. The name may have parameters.
func (c *preprocessor) define(name, value string, at Source) {
	tokens := lexC(at.File, name+" "+value)
	for i := range tokens {
		tokens[i].Source = at
	}
	c.record(tokens)
}

// read follows a file and those that it includes, each once, and returns their code with its macros expanded.
func (c *preprocessor) read(path string) ([]token, error) {
	c.out = nil
	err := c.include(path)
	return c.out, cmp.Or(c.err, err)
}

// spend counts work against the limit, and reports whether it may go on.
func (c *preprocessor) spend(tokens int, at Source) bool {
	if c.spent += tokens; c.spent > maxTokens && c.err == nil {
		c.err = say.Errorf("%s, line %d: the build's files and macros come to more than %d million tokens", at.File, at.Line, maxTokens/1_000_000)
	}
	return c.err == nil
}

func anyUnsure(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.unsure })
}

func (p *project) tokens(path string) ([]token, error) {
	if kept, ok := p.lexed.Load(path); ok {
		return kept.([]token), p.ctx.Err()
	}
	src, err := p.text(path)
	if err != nil {
		return nil, err
	}
	tokens := lexC(p.name(path), src)
	p.lexed.Store(path, tokens)
	return tokens, nil
}

func (c *preprocessor) include(path string) error {
	if c.seen[path] || c.err != nil {
		return nil
	}
	tokens, err := c.p.tokens(path)
	if err != nil {
		return err
	}
	// A file that was only perhaps included may yet be included for sure.
	c.seen[path] = true
	outer := len(c.branches)
	if c.undecided() != nil {
		c.branches[outer-1].files = append(c.branches[outer-1].files, path)
	}
	c.depth++
	for len(tokens) > 0 && c.err == nil {
		if max(c.depth, len(c.branches)) > maxNesting {
			c.err = say.Errorf("%s, line %d: includes or conditions are nested more than %d deep", tokens[0].File, tokens[0].Line, maxNesting)
			break
		}
		directive, size := isDirective(tokens), 1
		for size < len(tokens) && (!tokens[size].first || !directive && !isDirective(tokens[size:])) {
			size++
		}
		if c.spend(size, tokens[0].Source); directive {
			c.directive(path, tokens[1].text, tokens[2:size], tokens[size:], outer)
		} else if !c.skipping() {
			start := len(c.out)
			c.out = append(c.out, c.expand(tokens[:size])...)
			for i := start; c.undecided() != nil && i < len(c.out); i++ {
				c.out[i].unsure = true
			}
		}
		tokens = tokens[size:]
	}
	c.depth--
	c.leave(outer)
	return nil
}

// leave ends all branches but the first few.
func (c *preprocessor) leave(kept int) {
	for _, b := range c.branches[kept:] {
		for _, file := range b.files {
			delete(c.seen, file)
		}
	}
	c.branches = c.branches[:kept]
}

// isDirective tells a directive from a devicetree's property, such as #address-cells.
func isDirective(tokens []token) bool {
	if tokens[0].text != "#" || !tokens[0].first || len(tokens) < 2 || tokens[1].first {
		return false
	}
	switch tokens[1].text {
	case "if", "ifdef", "ifndef", "elif", "elifdef", "elifndef", "else", "endif", "define", "undef", "include", "include_next", "pragma", "error", "warning", "line":
		return true
	}
	return false
}

func (c *preprocessor) skipping() bool {
	return slices.ContainsFunc(c.branches, func(b *branch) bool { return b.on.isFalse() })
}

// undecided returns the innermost branch that may or may not be compiled.
func (c *preprocessor) undecided() *branch {
	for _, b := range slices.Backward(c.branches) {
		if !b.on.known {
			return b
		}
	}
	return nil
}

func (c *preprocessor) sure(m *macro) bool {
	return !m.unsure || slices.Contains(c.branches, m.under)
}

// directive follows one line. The file's own branches are those from outer on.
func (c *preprocessor) directive(path, kind string, line, after []token, outer int) {
	switch kind {
	case "if", "ifdef", "ifndef":
		on := truth(false)
		if !c.skipping() {
			on = c.condition(kind, line)
		}
		// An include guard is nobody else's name, whatever it looks like, and a board's header is what gives the Pico SDK's defaults.
		if name := textAt(line, 0); kind == "ifndef" && c.macros[name] == nil && textAt(after, 1) == "define" && textAt(after, 2) == name &&
			(len(after) == 3 || after[3].first || strings.HasPrefix(name, "PICO_DEFAULT_")) {
			on = truth(true)
		}
		c.branches = append(c.branches, &branch{on: on, taken: on, lacks: kind == "ifndef" || strings.Contains(spell(line), "defined")})
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(c.branches) == outer {
			return
		}
		last := c.branches[len(c.branches)-1]
		c.leave(len(c.branches) - 1)
		if on := truth(true); kind != "endif" {
			if kind != "else" {
				on = c.condition(kind[2:], line)
			}
			c.branches = append(c.branches, &branch{on: operate("&&", operate("==", last.taken, truth(false)), on), taken: operate("||", last.taken, on), lacks: kind == "else"})
		}
	default:
		if !c.skipping() && len(line) > 0 {
			c.act(path, kind, line)
		}
	}
}

func (c *preprocessor) act(path, kind string, line []token) {
	switch kind {
	case "define":
		c.record(line)
	case "error":
		c.stopped = c.stopped || c.undecided() == nil && len(c.branches) > 0 && c.branches[len(c.branches)-1].lacks
	case "undef":
		if m := c.macros[line[0].text]; m != nil && c.undecided() != nil {
			m.unsure, m.under = true, nil
		} else {
			delete(c.macros, line[0].text)
		}
	case "include":
		c.spend(50, line[0].Source) // for the search
		name, found := c.header(path, line)
		if (found == "" || c.include(found) != nil) && c.undecided() == nil {
			c.missing = append(c.missing, name)
		}
	}
}

// header finds what an #include names. It is never outside the project.
func (c *preprocessor) header(from string, line []token) (name, path string) {
	if line[0].word() {
		line = c.expand(line)
	}
	name = strings.ReplaceAll(strings.Trim(spell(line), `"<> `), `\`, "/")
	for _, dir := range append([]string{filepath.Dir(from)}, c.includes...) {
		if path := filepath.Join(dir, name); path != from && whole.Within(c.p.dir, path) && (c.seen[path] || c.p.files.Has(path)) {
			return name, path
		}
	}
	if c.locate != nil {
		path = c.locate(name)
	}
	return name, path
}

func (c *preprocessor) record(line []token) {
	if len(line) == 0 || !line[0].word() {
		return
	}
	m := &macro{Source: line[0].Source, name: line[0].text, body: line[1:], under: c.undecided()}
	m.unsure = m.under != nil
	if textAt(line, 1) == "(" && !line[1].spaced {
		params, size := cutList(line[1:])
		m.params, m.body = []string{}, line[1+size:]
		for _, param := range params {
			m.params = append(m.params, spell(param))
		}
	}
	if old := c.macros[m.name]; old != nil && !old.unsure && spell(old.body) == spell(m.body) {
		return
	}
	c.macros[m.name], c.defined = m, append(c.defined, m)
}

func (c *preprocessor) isDefined(name string) number {
	if m := c.macros[name]; m != nil && c.sure(m) {
		return truth(true)
	} else if m != nil || c.foreign != nil && c.foreign(name) {
		return number{}
	}
	return truth(false)
}

func (c *preprocessor) condition(kind string, line []token) number {
	if kind != "if" {
		return operate("==", c.isDefined(textAt(line, 0)), truth(kind == "ifdef"))
	}
	const unknown = "?unknown"
	var plain []token
	for i := 0; i < len(line); i++ {
		t := line[i]
		if t.text == "defined" {
			name := textAt(line, i+1)
			if i++; name == "(" {
				name, i = textAt(line, i+1), i+2
			}
			t.text = unknown
			if v := c.isDefined(name); v.known {
				t.text = strconv.FormatInt(v.n, 10)
			}
		}
		plain = append(plain, t)
	}
	plain = slices.Clone(c.expand(plain))
	for i, t := range plain {
		if t.unsure && (t.word() || isDigit(t.text[0])) {
			plain[i].text = unknown
		}
	}
	v := evaluate(plain, func(name string, args [][]token) number {
		if args != nil {
			return number{}
		}
		return number{0, c.isDefined(name).known}
	})
	return operate("!=", v, truth(false))
}

// expand replaces macros. It may return the tokens that it was given.
func (c *preprocessor) expand(tokens []token) []token {
	return c.replace(tokens, nil)
}

// replace expands all macros but those that are being expanded.
func (c *preprocessor) replace(tokens []token, within []string) []token {
	var out []token
	done := 0
	for i := 0; i < len(tokens); i++ {
		use := tokens[i]
		if !use.word() {
			continue
		}
		m := c.macros[use.text]
		if m == nil || c.err != nil || len(within) > 60 || slices.Contains(within, m.name) {
			continue
		}
		body, size := m.body, 0
		if m.params != nil {
			var args [][]token
			if textAt(tokens, i+1) == "(" {
				args, size = cutList(tokens[i+1:])
			}
			if size == 0 {
				continue
			}
			body = c.substitute(m, args, within)
		}
		out = append(out, tokens[done:i]...)
		if body = c.replace(body, append(within, m.name)); !c.spend(5*(1+len(body))+size, use.Source) {
			return nil
		}
		for j, t := range body {
			t.Source, t.first, t.unsure = use.Source, j == 0 && use.first, t.unsure || use.unsure || !c.sure(m)
			if j == 0 {
				t.spaced = use.spaced
			}
			if m.params == nil {
				t.macro = m
			}
			out = append(out, t)
		}
		i += size
		done = i + 1
	}
	if done == 0 {
		return tokens
	}
	return append(out, tokens[done:]...)
}

// substitute puts arguments into a macro's body, and does what # and ## ask.
func (c *preprocessor) substitute(m *macro, args [][]token, within []string) (out []token) {
	glue := false
	for i, t := range m.body {
		part, at := []token{t}, slices.Index(m.params, t.text)
		if t.text == "__VA_ARGS__" {
			at = slices.Index(m.params, "...")
		}
		if t.text == "##" || t.text == "#" {
			glue = t.text == "##"
			continue
		} else if at >= 0 {
			part = nil
			for j := at; j < len(args) && (j == at || m.params[at] == "..."); j++ {
				if j > at {
					part = append(part, token{text: ","})
				}
				part = append(part, args[j]...)
			}
			if textAt(m.body, i-1) == "#" {
				part = []token{{text: fmt.Sprintf("%.200q", spell(part))}}
			} else if !glue && textAt(m.body, i+1) != "##" {
				part = c.replace(part, append(within, ""))
			}
		}
		if !c.spend(1+len(part), m.Source) {
			return nil
		}
		if last := len(out) - 1; glue && last >= 0 && len(part) > 0 && out[last].text != "," && len(out[last].text) < 200 {
			out[last].text, out[last].unsure = out[last].text+part[0].text, out[last].unsure || part[0].unsure
			part = part[1:]
		}
		start := len(out)
		if out, glue = append(out, part...), false; start < len(out) {
			out[start].spaced = t.spaced
		}
	}
	return out
}
