package api

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"unicode"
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
	for n, path := 2, stem+".md"; ; n, path = n+1, fmt.Sprintf("%s-%d.md", stem, n) {
		file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return Text{}, err
		}
		_, err = file.WriteString(text)
		return Text{path}, errors.Join(err, file.Close())
	}
}
