package changes

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/tool"
)

// Forecast works out what a call's own words leave in files. A scan sees files, not writers, so the only
// evidence that a call made a change is that the file holds exactly that. A wrong forecast costs nothing but certainty.
type Forecast func(*draft)

// OfEdit forecasts a change to one file, which is named as in an Intent's Targets.
func OfEdit(name string, revise func(old string) string) Forecast {
	return func(d *draft) { d.revise(name, revise) }
}

// draft is the project as a Forecast expects it.
type draft struct {
	*Tracker
	files map[string]version
	// origins has, for files that are moved in from where scans do not see, the place that they come from.
	origins map[string]string
}

var unknown = version{state: state{hash: unreadPrefix}}

// name turns a command's operand into the Path of a Change.
func (d *draft) name(operand string) string { return files.Name(d.project, d.full(operand)) }

func (d *draft) get(name string) version {
	if v, drafted := d.files[name]; drafted {
		return v
	}
	if s, known := d.last(name); known {
		return version{state: s}
	}
	return unknown
}

func (d *draft) set(name, content string) {
	d.files[name] = version{state{hash: tool.Hash([]byte(content))}, append([]byte{}, content...)}
}

func (d *draft) revise(name string, revise func(old string) string) {
	if old, err := d.contentOf(d.get(name)); err == nil {
		d.set(name, revise(string(old)))
	} else {
		d.files[name] = unknown
	}
}

// below lists name itself or, if it is a folder, the files in it.
func (d *draft) below(name string) []string {
	folder := d.tree.find(name)
	if !folder.folder() {
		return []string{name}
	}
	var names []string
	for _, c := range compare(nil, folder) {
		names = append(names, path.Join(name, c.Path))
	}
	return names
}

func (d *draft) copy(from, to string, move bool) {
	copies := map[string]version{}
	for _, name := range d.below(from) {
		v, target := d.get(name), to+strings.TrimPrefix(name, from)
		if _, known := d.last(name); move && !known {
			d.origins[target] = name
		}
		if copies[target] = v; !v.exists() {
			copies[target] = unknown
		}
		if move {
			d.files[name] = version{}
		}
	}
	maps.Copy(d.files, copies)
}

// proves reports whether a change is the one expected, with no change of mode besides.
func (d *draft) proves(c tool.Change) bool {
	v, drafted := d.files[c.Path]
	return drafted && v.hash == c.After && (c.Before == "" || c.After == "" || c.BeforeMode == c.AfterMode)
}

// unfollowed lists the project's files that the call has written where scans do not see, apart from build output.
func (d *draft) unfollowed(now *node) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		_, before := d.last(name)
		_, after := now.lookup(name)
		// The name may be a folder's.
		built := rankOf(name) == output || rankOf(name+"/x") == output
		if filepath.IsLocal(name) && (!before || !after) && !built {
			names = append(names, name)
		}
	}
	return names
}

// OfCommand forecasts a shell command that has succeeded, as far as it plainly
// writes text, substitutes with sed, copies, moves or removes.
func OfCommand(command string) Forecast {
	return func(d *draft) {
		file, err := shell.Parse(command)
		if err != nil {
			return
		}
		for i, statement := range file.Stmts {
			if !d.statement(statement, i == len(file.Stmts)-1) {
				return
			}
		}
	}
}

// statement follows what is sure to have run, and reports whether that can be said of what comes next.
func (d *draft) statement(s *syntax.Stmt, succeeded bool) bool {
	plain := !s.Background && !s.Negated && !s.Coprocess
	if both, ok := s.Cmd.(*syntax.BinaryCmd); ok && plain && both.Op == syntax.AndStmt && succeeded {
		return d.statement(both.X, true) && d.statement(both.Y, true)
	}
	nodes := slices.Collect(syntax.Preorder(s))
	if slices.ContainsFunc(nodes, d.diverts) {
		return false
	}
	if call, ok := s.Cmd.(*syntax.CallExpr); ok && plain && len(call.Args) > 0 && !slices.ContainsFunc(nodes, computed) {
		words := literals(call.Args...)
		d.call(words[0], words[1:])
		if text, ok := printed(words[0], words[1:], s.Redirs); ok {
			d.redirect(s.Redirs, text)
		}
	}
	return true
}

// diverts matches what could end the script, or change what later names mean.
func (d *draft) diverts(n syntax.Node) bool {
	call, ok := n.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		_, defines := n.(*syntax.FuncDecl)
		return defines
	}
	program := call.Args[0].Lit()
	if program == "cd" && len(call.Args) == 2 && (call.Args[1].Lit() == d.project || call.Args[1].Lit() == ".") {
		return false
	}
	return slices.Contains([]string{"cd", "pushd", "popd", "exit", "exec", "eval", "source", "."}, program)
}

func computed(n syntax.Node) bool {
	switch n.(type) {
	case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst:
		return true
	}
	return false
}

func literals(words ...*syntax.Word) (texts []string) {
	for _, word := range words {
		// Given no Config, the library would share one among all goroutines.
		text, _ := expand.Literal(new(expand.Config), word)
		texts = append(texts, text)
	}
	return texts
}

// printed returns a program's output, if its words alone decide that.
func printed(program string, args []string, redirects []*syntax.Redirect) (text string, ok bool) {
	switch {
	case program == ":":
		return "", true
	case program == "echo" && len(args) > 0 && args[0] == "-n":
		return strings.Join(args[1:], " "), true
	case program == "echo":
		return strings.Join(args, " ") + "\n", true
	case program == "printf" && len(args) > 0:
		text, _, err := expand.Format(new(expand.Config), args[0], append([]string{}, args[1:]...))
		return text, err == nil
	}
	for _, r := range redirects {
		if program != "cat" || len(args) > 0 || r.Op != syntax.Hdoc || r.Hdoc == nil {
			continue
		} else if quoted := r.Word.Lit() == ""; quoted {
			return r.Hdoc.Lit(), true
		}
		text, err := expand.Document(new(expand.Config), r.Hdoc)
		return text, err == nil
	}
	return "", false
}

func (d *draft) redirect(redirects []*syntax.Redirect, text string) {
	for _, r := range redirects {
		switch name := d.name(literals(r.Word)[0]); {
		case r.N != nil:
		case r.Op == syntax.RdrOut:
			d.set(name, text)
		case r.Op == syntax.AppOut:
			d.revise(name, func(old string) string { return old + text })
		}
	}
}

func (d *draft) call(program string, args []string) {
	var flags string
	var operands []string
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			flags += arg[1:]
		} else if arg != "" {
			operands = append(operands, arg)
		}
	}
	// Any other flag may change what the operands mean.
	only := func(allowed string) bool { return strings.Trim(flags, allowed+"-") == "" }
	switch {
	case program == "touch" && only(""):
		for _, operand := range operands {
			d.revise(d.name(operand), func(old string) string { return old })
		}
	case program == "rm" && only("frRv"):
		for _, operand := range operands {
			for _, name := range d.below(d.name(operand)) {
				if name == d.name(operand) || strings.ContainsAny(flags, "rR") {
					d.files[name] = version{}
				}
			}
		}
	case (program == "cp" || program == "mv") && only("afprRv") && len(operands) > 1:
		last := operands[len(operands)-1]
		for _, operand := range operands[:len(operands)-1] {
			from, to := d.name(operand), d.name(last)
			if len(operands) > 2 || strings.HasSuffix(last, "/") || d.tree.find(to).folder() {
				to = path.Join(to, path.Base(from))
			}
			d.copy(from, to, program == "mv")
		}
	case program == "sed" && only("iEre") && strings.Contains(flags, "i") && len(operands) > 1:
		if substitute := substitution(operands[0], strings.ContainsAny(flags, "Er")); substitute != nil {
			for _, operand := range operands[1:] {
				d.revise(d.name(operand), substitute)
			}
		}
	}
}

var (
	// In a basic regular expression, these are special only after a backslash.
	fromBasic = strings.NewReplacer(`\\`, `\\`, `\(`, `(`, `\)`, `)`, `\{`, `{`, `\}`, `}`, `\+`, `+`, `\?`, `?`, `\|`, `|`,
		`(`, `\(`, `)`, `\)`, `{`, `\{`, `}`, `\}`, `+`, `\+`, `?`, `\?`, `|`, `\|`)
	toTemplate = strings.NewReplacer(`\\`, `\`, `\&`, `&`, `\n`, "\n", `\t`, "\t", `$`, `$$`, `&`, `${0}`, `\1`, `${1}`, `\2`, `${2}`, `\3`, `${3}`)
)

// substitution returns what a sed script of one s command does, or nil.
func substitution(script string, extended bool) func(string) string {
	if len(script) < 2 || script[0] != 's' {
		return nil
	}
	parts := strings.Split(script[2:], script[1:2])
	if len(parts) != 3 || parts[2] != "" && parts[2] != "g" {
		return nil
	}
	if !extended {
		parts[0] = fromBasic.Replace(parts[0])
	}
	pattern, err := regexp.Compile(parts[0])
	if err != nil {
		return nil
	}
	template := toTemplate.Replace(parts[1])
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			switch at := pattern.FindStringSubmatchIndex(line); {
			case at == nil, line == "" && i == len(lines)-1:
			case parts[2] == "g":
				lines[i] = pattern.ReplaceAllString(line, template)
			default:
				lines[i] = string(pattern.ExpandString([]byte(line[:at[0]]), template, line, at)) + line[at[1]:]
			}
		}
		return strings.Join(lines, "\n")
	}
}
