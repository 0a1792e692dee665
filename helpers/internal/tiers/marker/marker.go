// Package marker reads and writes the status files by which tiers claim completion. Agents can
// write to that folder, so nothing in it is followed or waited for.
package marker

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/whole"
)

const (
	folder    = ".tier-status"
	extension = ".status"
	ignoreAll = "*\n"
	maxSize   = 64_000
)

var errNotFolder = say.Errorf("it is a link or a file; remove it")

// Ensure makes the status folder in dir, which must exist, and keeps it out of git.
func Ensure(dir string) error {
	root, err := ensure(dir)
	if err != nil {
		return err
	}
	return root.Close()
}

// Clear removes every status file, and nothing else.
func Clear(dir string) error {
	return ifPresent(dir, func(root *os.Root) error {
		entries, err := fs.ReadDir(root.FS(), ".")
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), extension) && !entry.IsDir() {
				err = errors.Join(err, remove(root, entry.Name()))
			}
		}
		return err
	})
}

// Read returns the start of a session's status file as plain text, or "" if there is none.
func Read(dir, session string, legacy text.Encoding) (content string) {
	// The file is nearly always absent, which this finds with one system call.
	if _, err := os.Lstat(filepath.Join(dir, folder, session+extension)); err != nil {
		return ""
	}
	_ = ifPresent(dir, func(root *os.Root) error {
		// What does not fit the encoding can only be evidence, since the marker is ASCII.
		decoded, unfit := text.Decode(text.Start(read(root, session+extension), maxSize), legacy)
		content = plain.Replace(decoded.Text)
		return unfit
	})
	return content
}

// Write replaces a session's status file in one step.
func Write(dir, session, content string) error {
	root, err := ensure(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return whole.ReplaceIn(root, session+extension, []byte(content))
}

// Remove deletes a session's status file, if there is one.
func Remove(dir, session string) error {
	return ifPresent(dir, func(root *os.Root) error { return remove(root, session+extension) })
}

func ensure(dir string) (*os.Root, error) {
	path := filepath.Join(dir, folder)
	if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	root, err := open(dir)
	if err != nil {
		return nil, say.Errorf("%s cannot hold status files: %w", path, err)
	}
	if string(read(root, ".gitignore")) != ignoreAll {
		if err := whole.ReplaceIn(root, ".gitignore", []byte(ignoreAll)); err != nil {
			return nil, errors.Join(err, root.Close())
		}
	}
	return root, nil
}

func open(dir string) (*os.Root, error) {
	path := filepath.Join(dir, folder)
	seen, err := os.Lstat(path)
	if err != nil {
		return nil, err
	}
	if !seen.IsDir() {
		return nil, errNotFolder
	}
	// With the dot, a FIFO swapped in meanwhile fails to open instead of blocking.
	root, err := os.OpenRoot(path + string(filepath.Separator) + ".")
	if err != nil {
		return nil, err
	}
	if opened, err := root.Stat("."); err != nil || !os.SameFile(seen, opened) {
		return nil, errors.Join(errNotFolder, root.Close())
	}
	return root, nil
}

func ifPresent(dir string, use func(*os.Root) error) error {
	root, err := open(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errNotFolder) {
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	return use(root)
}

// read passes over a link. One that is put there after the look cannot lead out of the folder.
func read(root *os.Root, name string) (data []byte) {
	if seen, err := root.Lstat(name); err == nil && seen.Mode().IsRegular() {
		data, _ = whole.ReadIn(root, name, maxSize)
	}
	return data
}

func remove(root *os.Root, name string) error {
	if err := root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

const (
	completed     = "[COMPLETED]"
	evidenceLabel = "Evidence:"
	maxEvidence   = 2000
	// maxTasks keeps a whole file, at four bytes a character, within what Read returns.
	maxTasks = 13_000
)

// plain drops the marks and NULs that appending in another encoding leaves mid-file.
var plain = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\uFEFF", "", "\x00", "")

// Parse reports whether text claims that a session is complete, and with what evidence.
func Parse(text, session string) (evidence string, ok bool) {
	var lines []string
	for line := range strings.SplitSeq(plain.Replace(text), "\n") {
		bare := strings.TrimFunc(line, stray)
		if rest, marked := strings.CutPrefix(bare, completed); marked && strings.TrimFunc(rest, stray) == session {
			ok = true
		} else if rest, labelled := afterLabel(line); labelled {
			lines = append(lines, rest)
		} else if lines != nil {
			lines = append(lines, line)
		}
	}
	if !ok {
		return "", false
	}
	return strings.TrimSpace(strings.Join(lines, "\n")), true
}

// Format is the status file of a complete session.
func Format(session string, tasks []string, evidence string) string {
	return completed + " " + session + "\n" + field("Tasks:", strings.Join(tasks, ", "), maxTasks) + field(evidenceLabel, evidence, maxEvidence)
}

// field is one line, so that no value can pass for a marker.
func field(label, value string, limit int) string {
	value = text.OneLine(plain.Replace(strings.ToValidUTF8(value, "\uFFFD")))
	return strings.TrimSpace(fmt.Sprintf("%s %.*s", label, limit, value)) + "\n"
}

func stray(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("\"'`“”‘’", r) }

func afterLabel(line string) (rest string, ok bool) {
	line = strings.TrimSpace(line)
	bare := strings.TrimLeftFunc(line, stray)
	if len(bare) < len(evidenceLabel) || !strings.EqualFold(bare[:len(evidenceLabel)], evidenceLabel) {
		return "", false
	}
	// A closing quote is stray only if the line opened with one.
	opening := strings.TrimSpace(line[:len(line)-len(bare)])
	return strings.TrimSpace(strings.TrimSuffix(bare[len(evidenceLabel):], opening)), true
}
