// Package catalog loads helper types: those that the app hands in, and a project's own
// from the Markdown files in .embedr/agents. It loads skills too.
package catalog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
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

// Folder is one project's helper types and skills.
type Folder struct {
	// Project is the project's folder. With none, there are only the built-in types.
	Project string
	// Home, if set, is the user's home folder, which may have skills too.
	Home string
	// Withheld, if set, says why a skill's file must not instruct an agent, or else nil.
	Withheld func(path string) error
	// BuiltIn are the app's types. Each needs only its name, words and tools.
	BuiltIn []Type
	// Tools are those that a type can name, beside MCP tools. They are never called.
	Tools []tool.Tool
	// Encoding, if set, returns what a file that is not Unicode is taken to be in.
	Encoding func() text.Encoding
}

// Type is a kind of helper.
type Type struct {
	Name        string     `json:"name"`
	Label       say.Text   `json:"label"`
	Description say.Text   `json:"description"`
	Model       string     `json:"model"`
	Effort      llm.Effort `json:"effort"`
	Mode        string     `json:"mode"`
	// Source is BuiltIn or the name of the file.
	Source string `json:"source"`
	// Replaces is set when the file takes the place of a built-in type.
	Replaces bool `json:"replaces"`
	// Tools names the tools that the type may call. Nil means all; empty, none.
	Tools []string `json:"tools"`
	// ReadOnly keeps from it every tool that can edit or run anything, whatever Tools names, but for one that only proposes.
	ReadOnly bool `json:"-"`
	// Note says that the file's encoding was assumed.
	Note say.Text `json:"note,omitzero"`
	// UnknownTools are the names among Tools that give no tool.
	UnknownTools []string `json:"unknownTools,omitempty"`
	// Skills are loaded when a helper starts. UnknownSkills are those of them that no model can have.
	Skills        []string `json:"skills,omitempty"`
	UnknownSkills []string `json:"unknownSkills,omitempty"`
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
	// A draft's review may also give tools, and a skill folder, link or withheld.
	Reason string `json:"reason"`
	// Message gives the cause and the fix. It does not repeat File.
	Message say.Text `json:"message"`
}

func skip(reason string, message say.Text) *Skipped {
	return &Skipped{Reason: reason, Message: message}
}

// Set is a project's types, built-in ones first, and its skills. No slice is nil.
type Set struct {
	Types         []Type    `json:"types"`
	Skipped       []Skipped `json:"skipped"`
	Skills        Skills    `json:"skills"`
	SkippedSkills []Skipped `json:"skippedSkills"`
}

// SkillsNote reports a type's UnknownSkills, if it has any.
func (t Type) SkillsNote() say.Text {
	if t.UnknownSkills == nil {
		return say.Text{}
	}
	return say.F("These skills are missing, skipped or for you alone, so the helper goes without them: %s.", strings.Join(t.UnknownSkills, ", "))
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

// Load reads the types afresh. Whatever it cannot use is in Skipped.
func (f Folder) Load() Set {
	set := f.builtIn()
	set.Skills, set.SkippedSkills = f.Skills()
	for _, file := range f.files() {
		var t Type
		if file.problem == nil {
			t, file.problem = f.parseFile(file.name, file.data)
		}
		if file.problem == nil {
			file.problem = f.add(&set, &t)
		}
		if file.problem != nil {
			set.Skipped = append(set.Skipped, Skipped{file.name, file.problem.Reason, file.problem.Message})
		}
	}
	return set
}

func (f Folder) builtIn() Set {
	set := Set{Skipped: []Skipped{}}
	for _, t := range f.BuiltIn {
		t.Source, t.Mode, t.Instructions = BuiltIn, Isolated, strings.TrimSpace(t.Instructions)
		if t.Tools = slices.Clone(t.Tools); t.ReadOnly {
			f.makeReadOnly(&t)
		}
		set.Types = append(set.Types, t)
	}
	return set
}

// source is a file's content, or why there is none.
type source struct {
	name    string
	data    []byte
	problem *Skipped
}

func (f Folder) files() (files []source) {
	if f.Project == "" {
		return nil
	}
	entries, err := os.ReadDir(f.dir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		files = append(files, source{".embedr/agents", nil, skip("frontmatter", say.F("the folder cannot be read (%v); make it a folder that you may read", cause(err)))})
	}
	for _, entry := range entries {
		if isTypeFile(entry.Name()) {
			data, problem := read(filepath.Join(f.dir(), entry.Name()), maxFileBytes)
			files = append(files, source{entry.Name(), data, problem})
		}
	}
	return files
}

func (f Folder) dir() string { return filepath.Join(f.Project, ".embedr", "agents") }

// isTypeFile leaves out the locks and shadows that editors and macOS put beside
// a file: .#motor.md, ._motor.md, ~$motor.md.
func isTypeFile(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") && name[0] != '.' && name[0] != '~'
}

func (f Folder) add(s *Set, t *Type) *Skipped {
	for _, name := range t.Skills {
		if _, found := s.Skills.ForModels().Find(name); !found {
			t.UnknownSkills = append(t.UnknownSkills, name)
		}
	}
	switch i := s.index(t.Name); {
	case i >= 0 && s.Types[i].Source != BuiltIn:
		return skip("duplicate", say.F("the name %q is already taken by %s; give this file another name", t.Name, s.Types[i].Source))
	case i >= 0:
		if s.Types[i].ReadOnly {
			f.makeReadOnly(t)
		}
		t.Replaces = true
		s.Types[i] = *t
	case len(s.Types) == maxTypes:
		return skip("too-many", say.F("the project already has %d types, built-in ones included, which is the limit; remove a file that you no longer use", maxTypes))
	default:
		s.Types = append(s.Types, *t)
	}
	return nil
}

const pollEvery = 500 * time.Millisecond

// Watch calls changed at the start, and then whenever the files have changed, until ctx ends. It
// polls, which no replaced folder, edited target of a link or lost file event can blind.
func (f Folder) Watch(ctx context.Context, changed func()) {
	look := func() []any { return []any{f.files(), f.skillFiles()} }
	last := look()
	changed()
	for ticks := time.Tick(pollEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if now := look(); !reflect.DeepEqual(now, last) {
			last = now
			changed()
		}
	}
}
