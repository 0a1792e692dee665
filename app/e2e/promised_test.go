package e2e

import (
	"flag"
	"go/ast"
	"go/doc"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/api"
)

var promise = flag.Bool("promise", false, "add new names to "+promisedFile)

const promisedFile = "testdata/promised.txt"

// surface has the names that each command, JSON object and Go package offers.
type surface map[string][]string

// command asks the program what a shell would offer after it.
func (s surface) command(u *user, words ...string) {
	owner := strings.Join(append([]string{"fanout"}, words...), " ")
	offered := func(start string) (names []string) {
		for line := range strings.Lines(u.runs(slices.Concat([]string{"__complete"}, words, []string{start})...)) {
			if name, _, described := strings.Cut(line, "\t"); described && name != "help" {
				names = append(names, name)
			}
		}
		return names
	}
	s[owner] = offered("-")
	for _, name := range offered("") {
		s.command(u, append(slices.Clone(words), name)...)
	}
}

func (s surface) json(owner string, t reflect.Type, within ...reflect.Type) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		s.json(owner, t.Elem(), within...)
	case reflect.Struct:
		if slices.Contains(within, t) {
			return
		}
		s[owner] = nil
		for _, field := range reflect.VisibleFields(t) {
			if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.IsExported() && !field.Anonymous && key != "-" {
				s[owner] = append(s[owner], key)
				s.json(owner+"."+key, field.Type, append(within, t)...)
			}
		}
	}
}

func documentation(u *user, folder string) *doc.Package {
	paths, err := filepath.Glob(filepath.Join("../..", folder, "*.go"))
	u.must(err)
	var files []*ast.File
	positions := token.NewFileSet()
	for _, path := range paths {
		file, err := parser.ParseFile(positions, path, nil, 0)
		u.must(err)
		files = append(files, file)
	}
	documented, err := doc.NewFromFiles(positions, files, folder)
	u.must(err)
	return documented
}

// behind returns the type that an alias stands for, or t itself.
func behind(u *user, folder string, t *doc.Type) *doc.Type {
	spec := t.Decl.Specs[0].(*ast.TypeSpec)
	target, ok := spec.Type.(*ast.SelectorExpr)
	if !ok || !spec.Assign.IsValid() {
		return t
	}
	types := documentation(u, folder+"/internal/"+target.X.(*ast.Ident).Name).Types
	return types[slices.IndexFunc(types, func(each *doc.Type) bool { return each.Name == target.Sel.Name })]
}

func (s surface) exports(u *user, folder string) {
	documented := documentation(u, folder)
	add := func(owner string, functions []*doc.Func, values ...*doc.Value) {
		for _, function := range functions {
			s[owner] = append(s[owner], function.Name)
		}
		for _, value := range values {
			s[owner] = append(s[owner], value.Names...)
		}
	}
	owner := "go fanout/" + folder
	add(owner, documented.Funcs, slices.Concat(documented.Consts, documented.Vars)...)
	for _, t := range documented.Types {
		s[owner] = append(s[owner], t.Name)
		add(owner, t.Funcs, slices.Concat(t.Consts, t.Vars)...)
		members := owner + "." + t.Name
		t = behind(u, folder, t)
		add(members, t.Methods)
		ast.Inspect(t.Decl, func(node ast.Node) bool {
			if _, function := node.(*ast.FuncType); function {
				return false
			}
			if field, ok := node.(*ast.Field); ok {
				for _, name := range field.Names {
					s[members] = append(s[members], name.Name)
				}
			}
			return true
		})
	}
}

// lacks lists what other has and s has not.
func (s surface) lacks(other surface) (missing []string) {
	for owner, names := range other {
		if _, ok := s[owner]; !ok {
			missing = append(missing, owner)
			continue
		}
		for _, name := range names {
			if !slices.Contains(s[owner], name) {
				missing = append(missing, owner+": "+name)
			}
		}
	}
	slices.Sort(missing)
	return missing
}

func TestEveryPromisedNameStays(t *testing.T) {
	u, now, promised := newUser(t), surface{}, surface{}
	now.command(u)
	for _, route := range api.Signatures {
		now.json("/api/"+route.Name+" in", route.In)
		now.json("/api/"+route.Name+" out", route.Out)
	}
	for _, folder := range []string{"app", "frontend", "helpers", "helpers/llm", "helpers/tool"} {
		now.exports(u, folder)
	}
	stored, err := os.ReadFile(promisedFile)
	u.must(err)
	for line := range strings.Lines(string(stored)) {
		owner, names, _ := strings.Cut(line, ":")
		promised[owner] = strings.Fields(names)
	}

	if gone := now.lacks(promised); gone != nil {
		t.Fatalf("programs that use these would break:\n%s", strings.Join(gone, "\n"))
	}
	if *promise {
		var text strings.Builder
		for _, owner := range slices.Sorted(maps.Keys(now)) {
			text.WriteString(strings.Join(append([]string{owner + ":"}, slices.Sorted(slices.Values(now[owner]))...), " ") + "\n")
		}
		u.must(os.WriteFile(promisedFile, []byte(text.String()), 0o644))
	} else if added := promised.lacks(now); added != nil {
		t.Fatalf("these are new; if they are to stay for good, run this test with -promise:\n%s", strings.Join(added, "\n"))
	}
}
