package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxBytes   = 1 << 20
	maxTasks   = 2000
	maxDepth   = 8
	maxIDRunes = 200
)

// Read loads the task tree in a file.
func Read(path string) (*Tree, error) {
	data, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot read the task tree (%w); check the path and its permissions", pathErr.Err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return Parse(path, data)
}

func readFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder; give the path of the task tree's TOML file")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not an ordinary file; save the task tree as a file and give its path")
	}
	// The flag holds even if a pipe takes the file's place after the Stat.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxBytes+1))
}

// Parse loads a task tree from TOML, bare or in Markdown code fences. Errors begin with name.
func Parse(name string, data []byte) (*Tree, error) {
	t, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return t, nil
}

func parse(data []byte) (*Tree, error) {
	if len(data) > maxBytes {
		return nil, errors.New("the task tree is larger than the limit of 1 MB; split it into several trees")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("cannot decode the text (%w); save the file as UTF-8", err)
	}
	// A carriage return left in a command of several lines would reach the shell.
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	for i, line := range bytes.Split(text, []byte("\n")) {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, errorAt(i+1, "this is not UTF-8 text; save the file as UTF-8")
		}
	}
	doc, err := parseTOML(text)
	if err != nil {
		doc, err = parseFenced(text, err)
	}
	if err != nil {
		return nil, err
	}
	entries, err := collect(doc)
	if err != nil {
		return nil, err
	}
	return link(entries)
}

func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}
