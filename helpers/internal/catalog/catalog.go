// Package catalog loads helper types: the built-in ones, and a project's own
// from the Markdown files in .embedr/agents.
package catalog

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"fanout/helpers/llm"
)

// The values of Type.Mode.
const (
	Isolated = "isolated" // sees only its task
	Fork     = "fork"     // starts from the parent's conversation
)

// BuiltIn is the Source of a type that comes with Fanout.
const BuiltIn = "built-in"

const (
	maxTypes     = 24
	maxFileBytes = 32768
)

// Type is a kind of helper.
type Type struct {
	Name        string     `json:"name"`
	Label       string     `json:"label"`
	Description string     `json:"description"`
	Model       string     `json:"model"`
	Effort      llm.Effort `json:"effort"`
	Mode        string     `json:"mode"`
	// Source is BuiltIn or the name of the file.
	Source string `json:"source"`
	// Replaces is set when the file takes the place of a built-in type.
	Replaces bool `json:"replaces"`
	// Tools names the tools that the type may call. Nil means all; empty, none.
	Tools []string `json:"tools"`
	// UnknownTools are the names among Tools that give no tool.
	UnknownTools []string `json:"unknownTools,omitempty"`
	// MaxCost (in US dollars), MaxMinutes and MaxSteps cap one run; 0 leaves it to the settings.
	MaxCost      float64 `json:"maxCost,omitempty"`
	MaxMinutes   float64 `json:"maxMinutes,omitempty"`
	MaxSteps     int     `json:"maxSteps,omitempty"`
	Instructions string  `json:"-"`
}

// Skipped is a file that did not load.
type Skipped struct {
	File string `json:"file"`
	// Reason is one of file-large, frontmatter, name, description-missing,
	// description-long, label-long, body-long, effort, mode, duplicate, too-many.
	// A draft's review may also give tools.
	Reason string `json:"reason"`
	// Message gives the cause and the fix. It does not repeat File.
	Message string `json:"message"`
}

func skip(reason, format string, args ...any) *Skipped {
	return &Skipped{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Set is a project's types, built-in ones first. Neither slice is nil.
type Set struct {
	Types   []Type    `json:"types"`
	Skipped []Skipped `json:"skipped"`
}

// Find returns the type with a name.
func (s Set) Find(name string) (Type, bool) {
	if i := s.index(name); i >= 0 {
		return s.Types[i], true
	}
	return Type{}, false
}

func (s Set) index(name string) int {
	return slices.IndexFunc(s.Types, func(t Type) bool { return t.Name == name })
}

// Load reads a project's types afresh. Whatever it cannot use is in Skipped.
func Load(project string) Set {
	set := Set{Skipped: []Skipped{}}
	for _, t := range builtIns() {
		t.Tools = slices.Clone(t.Tools)
		set.Types = append(set.Types, t)
	}
	if project == "" {
		return set
	}
	entries, err := os.ReadDir(folder(project))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problem := skip("frontmatter", "the folder cannot be read (%v); make it a folder that you may read", cause(err))
		problem.File = ".embedr/agents"
		set.Skipped = append(set.Skipped, *problem)
	}
	for _, entry := range entries {
		if !isTypeFile(entry.Name()) {
			continue
		}
		if problem := set.load(filepath.Join(folder(project), entry.Name())); problem != nil {
			problem.File = entry.Name()
			set.Skipped = append(set.Skipped, *problem)
		}
	}
	return set
}

func folder(project string) string { return filepath.Join(project, ".embedr", "agents") }

// isTypeFile leaves out the locks and shadows that editors and macOS put beside
// a file: .#motor.md, ._motor.md, ~$motor.md.
func isTypeFile(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") && name[0] != '.' && name[0] != '~'
}

func (s *Set) load(path string) *Skipped {
	data, problem := read(path)
	if problem != nil {
		return problem
	}
	t, problem := parse(filepath.Base(path), data)
	if problem != nil {
		return problem
	}
	return s.add(t)
}

func (s *Set) add(t Type) *Skipped {
	switch i := s.index(t.Name); {
	case i >= 0 && s.Types[i].Source != BuiltIn:
		return skip("duplicate", "the name %q is already taken by %s; give this file another name", t.Name, s.Types[i].Source)
	case i >= 0:
		if s.Types[i].Tools != nil && !slices.Contains(s.Types[i].Tools, editFile) {
			t.Tools = without(t.Tools, changing)
		}
		t.Replaces = true
		s.Types[i] = t
	case len(s.Types) == maxTypes:
		return skip("too-many", "the project already has %d types, built-in ones included, which is the limit; remove a file that you no longer use", maxTypes)
	default:
		s.Types = append(s.Types, t)
	}
	return nil
}

func read(path string) ([]byte, *Skipped) {
	unreadable := func(err error) *Skipped {
		return skip("frontmatter", "the file cannot be read (%v); check its permissions and, if it is a link, its target", cause(err))
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !info.Mode().IsRegular():
		return nil, skip("frontmatter", "this is not an ordinary file; replace it with a Markdown file")
	case info.Size() > maxFileBytes:
		return nil, skip("file-large", "the file has %d bytes; the limit is %d. Move reference material to another file and give its path in the instructions", info.Size(), maxFileBytes)
	}
	// The flag and the limit hold even if the file is swapped after the Stat.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes))
	if err != nil {
		return nil, unreadable(err)
	}
	return data, nil
}

// cause drops the path from an error, since Skipped names the file already.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

//go:embed builtin/*.md
var builtInFiles embed.FS

// builtIns panics on a file that does not load, which is a programming error.
var builtIns = sync.OnceValue(func() []Type {
	var types []Type
	for _, file := range []string{"reviewer.md", "component-research.md", "sourcing-bom.md", "general-purpose.md"} {
		data, err := builtInFiles.ReadFile("builtin/" + file)
		if err != nil {
			panic(err)
		}
		t, problem := parse(file, data)
		if problem != nil {
			panic(file + ": " + problem.Message)
		}
		t.Source = BuiltIn
		types = append(types, t)
	}
	return types
})
