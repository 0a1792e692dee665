package api

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"unicode"

	"fanout/helpers/whole"
)

const exportsFolder = ".embedr/exports"

// saveThread writes a thread's Markdown to a new file in the project, and returns its path.
func saveThread(open *session, in ThreadRequest) (Text, error) {
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return Text{}, err
	}
	text, err := open.project.Markdown(found.ID)
	if err != nil {
		return Text{}, err
	}
	root, err := os.OpenRoot(open.dir)
	if err != nil {
		return Text{}, err
	}
	defer func() { _ = root.Close() }()
	if err := root.MkdirAll(exportsFolder, 0o755); err != nil {
		return Text{}, err
	}
	words := strings.FieldsFunc(strings.ToLower(found.Name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	stem := fmt.Sprintf("%s/%.50s", exportsFolder, cmp.Or(strings.Join(words, "-"), "thread"))
	path, err := whole.Numbered(stem, ".md", func(path string) error { return whole.CreateIn(root, path, []byte(text), 0o644) })
	return Text{path}, err
}
