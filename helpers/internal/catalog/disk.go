package catalog

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

// maxSourceBytes bounds a file that is imported or edited, which may be too large to load as it is.
const maxSourceBytes = 1 << 20

// writing makes a look at the folder and the write that follows it one step, within this process.
var writing sync.Mutex

// locate gives the path of a file in a project's folder of types, and of nothing else.
func (f Folder) locate(file string) (string, error) {
	if !isTypeFile(file) || file != filepath.Base(file) || !filepath.IsLocal(file) {
		return "", say.Errorf("%q is not the name of a Markdown file in .embedr/agents", file)
	}
	return filepath.Join(f.dir(), file), nil
}

func read(path string, limit int64) ([]byte, *Skipped) {
	data, err := whole.Read(path, limit+1)
	if errors.Is(err, whole.ErrNotFile) {
		return nil, skip("frontmatter", say.F("this is not an ordinary file; replace it with a Markdown file"))
	} else if err != nil {
		return nil, skip("frontmatter", say.F("the file cannot be read (%v); check its permissions and, if it is a link, its target", cause(err)))
	} else if info, err := os.Stat(path); err == nil && int64(len(data)) > limit {
		return nil, tooLarge(info.Size())
	}
	return data, nil
}

func tooLarge(size int64) *Skipped {
	return skip("file-large", say.F("the file has %d bytes; the limit is %d. Move reference material to another file and give its path in the instructions", size, maxFileBytes))
}

// cause drops the path from an error, since the message names the file already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// create fails with fs.ErrExist rather than overwrite.
func create(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return whole.Create(path, data, mode)
}

// createBeside writes a new file named after another, with its permissions: motor.md.orig, or else motor.md.orig2.
func createBeside(path, suffix string, data []byte) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	for n, free := 2, path+suffix; ; n, free = n+1, fmt.Sprint(path, suffix, n) {
		if err := create(free, data, info.Mode().Perm()); !errors.Is(err, fs.ErrExist) {
			return free, err
		}
	}
}

// replace keeps a file's permissions. Of a link, it replaces the link itself.
func replace(path, text string) error {
	old, _ := os.Stat(path)
	return whole.Write(path, []byte(text), whole.Options{Old: old})
}

func unwritable(file string, err error) error {
	return say.Errorf(".embedr/agents/%s cannot be written (%w)", file, cause(err))
}

// Ctrl-Z ends some files from DOS tools.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x1a", "")

// decode returns a file as UTF-8 with LF line ends, and a note if its encoding was assumed.
func (f Folder) decode(data []byte) (content string, note say.Text, problem *Skipped) {
	var legacy text.Encoding
	if f.Encoding != nil {
		legacy = f.Encoding()
	}
	decoded, err := text.Decode(data, legacy)
	switch {
	case strings.HasPrefix(strings.TrimPrefix(decoded.Text, "\x00"), "-\x00"):
		return "", note, skip("frontmatter", say.F("the file is UTF-16 without a byte-order mark; save it as UTF-8"))
	case err != nil:
		return "", note, skip("frontmatter", say.Of(err))
	case decoded.Assumed:
		note = say.F("the file is not UTF-8, so it was read as %s; if its text looks wrong, choose the encoding in Settings", decoded.Encoding)
	}
	return normalize(decoded.Text), note, nil
}

func normalize(content string) string { return lineEnds.Replace(strings.TrimLeft(content, "\uFEFF")) }
