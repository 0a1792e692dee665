package models

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func TestTheKeptCatalogueIsUsedOnlyWholeAndByItsOwnProgram(t *testing.T) {
	file, anthropic := filepath.Join(t.TempDir(), "cache", "catalogue.json"), Provider{Name: anthropicName}
	start := func() seed { return (&catalogue{file: file}).of(anthropic) }
	fresh := start()
	if len(fresh.Specs) == 0 || !reflect.DeepEqual(start(), fresh) {
		t.Fatal("the kept catalogue differs from the parsed one")
	}
	saved, _ := os.ReadFile(file)
	altered := bytes.ReplaceAll(saved, []byte(`"Preferred":"`), []byte(`"Preferred":"kept-`))
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"whole":           {altered, "kept-" + fresh.Preferred},
		"cut":             {altered[:len(altered)/2], fresh.Preferred},
		"another program": {bytes.Replace(altered, []byte(`"Program":"`), []byte(`"Program":"1`), 1), fresh.Preferred},
	} {
		if err := os.WriteFile(file, c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := start().Preferred; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
