package app

import (
	"flag"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the imports into docs/architecture.md")

var (
	// The page leaves out what only tests use, and does not count the leaves as imports.
	testSupport = regexp.MustCompile(`(test|testdata|mock|need|e2e)$`)
	leaf        = regexp.MustCompile(`^helpers/\w+$`)
	packageRow  = regexp.MustCompile("(?m)^\\| `([a-z/]+)` \\| ([^|]+) \\|([^|\n]*)\\|$")
)

func shortName(folder string) string {
	return strings.TrimPrefix(strings.TrimPrefix(folder, "app/internal/"), "helpers/internal/")
}

func importsByPackage(t *testing.T) map[string][]string {
	repository, imports := os.DirFS(".."), map[string][]string{}
	visit := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && testSupport.MatchString(name) {
			return fs.SkipDir
		} else if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		own := shortName(path.Dir(name))
		found := imports[own]
		for _, spec := range file.Imports {
			if other, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "fanout/"); ours && !leaf.MatchString(other) {
				found = append(found, shortName(other))
			}
		}
		imports[own] = slices.Compact(slices.Sorted(slices.Values(found)))
		return err
	}
	for _, top := range []string{"app", "helpers"} {
		if err := fs.WalkDir(repository, top, visit); err != nil {
			t.Fatal(err)
		}
	}
	return imports
}

func TestTheArchitecturePageMatchesTheImports(t *testing.T) {
	const page = "../docs/architecture.md"
	written, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	imports := importsByPackage(t)
	right := packageRow.ReplaceAllStringFunc(string(written), func(row string) string {
		cells := packageRow.FindStringSubmatch(row)
		names, exists := imports[cells[1]]
		delete(imports, cells[1])
		want := "| `" + cells[1] + "` | " + cells[2] + " |" + strings.TrimRight(" "+strings.Join(names, ", "), " ") + " |"
		if !exists {
			t.Errorf("there is no package %s", cells[1])
		} else if row != want && !*update {
			t.Errorf("%s imports %v; run this test with -update", cells[1], names)
		}
		return want
	})
	if len(imports) > 0 {
		t.Errorf("these packages need a row: %v", slices.Sorted(maps.Keys(imports)))
	}
	if *update {
		if err := os.WriteFile(page, []byte(right), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
