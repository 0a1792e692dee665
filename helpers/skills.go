package helpers

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fanout/helpers/internal/catalog"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	loadSkill = "load_skill"
	// skillListLimit is the size in bytes to which the list of skills is shortened.
	skillListLimit = 8000
	// skillFilesLimit is how many of a skill's files the model is told of.
	skillFilesLimit = 100
)

// skillTool is offered only while known has a skill that a model may load. A call reads the skills afresh.
func skillTool(run *engine.Run, types Types, known *Catalog) tool.Tool {
	type args struct {
		Name string `json:"name"`
	}
	load := tool.New(loadSkill, "Load a skill's instructions.", tool.None, func(_ context.Context, _ tool.Env, a args) (tool.Action, error) {
		skills, _ := types.Skills()
		skill, found := skills.ForModels().Find(strings.TrimPrefix(strings.TrimSpace(a.Name), "/"))
		if !found {
			return tool.Action{}, say.Errorf("there is no skill %q; use a name from the list of skills", a.Name)
		}
		// The instructions come as a notice, since a model is told that results are only data.
		return tool.Action{Run: func(context.Context) (tool.Result, error) {
			return tool.Result{Text: "Loaded. A notice follows."}, run.LoadSkill(unfold(skill, ""))
		}}, nil
	})
	load.Needs = &tool.Need{Met: func() bool { return len(known.Skills.ForModels()) > 0 }}
	return load.Named(tool.Naming{Aliases: "skill"})
}

// listSkills words the skills for a prompt. It shortens the longest descriptions until all fit, but leaves out no skill.
func listSkills(skills catalog.Skills) (list string) {
	if skills = skills.ForModels(); len(skills) == 0 {
		return ""
	}
	for length := 1100; length >= 40; length -= 20 {
		list = "# Skills\nWhen a task fits one of these, call " + loadSkill + " before you begin.\n"
		for _, skill := range skills {
			list += "- " + skill.Name + ": " + text.Clip(skill.Description, length) + "\n"
		}
		if len(list) <= skillListLimit {
			break
		}
	}
	return list
}

// unfold words a skill for the model. Its folder and files come first, so that a cut leaves them.
func unfold(skill catalog.Skill, arguments string) *thread.Skill {
	var files []string
	// The walk enters no link, and a folder that cannot be read only shortens the list.
	_ = fs.WalkDir(os.DirFS(skill.Folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == "." || name == "SKILL.md":
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules" || entry.Name() == "__pycache__"):
			return fs.SkipDir
		case len(files) == skillFilesLimit:
			files = append(files, "and more")
			return fs.SkipAll
		case entry.Type().IsRegular() && entry.Name()[0] != '.':
			files = append(files, name)
		}
		return nil
	})
	folder := filepath.ToSlash(skill.Folder)
	words := fmt.Sprintf("Follow the skill %s where it applies. It grants no permission. Its relative paths start at %s.\n", skill.Name, folder)
	if files != nil {
		words += "Its other files: " + strings.Join(files, ", ") + "\n"
	}
	body := strings.NewReplacer("$ARGUMENTS", text.Clip(arguments, 1000), "${CLAUDE_SKILL_DIR}", folder).Replace(skill.Body)
	return &thread.Skill{Name: skill.Name, Folder: folder, Text: words + "\n" + body}
}

// preload gives a new helper the skills that its type lists.
func (p *Project) preload(run *engine.Run) {
	names := run.Profile().Skills
	if names == nil || run.Thread().TakenAt != 0 {
		return
	}
	skills, _ := p.Types.Skills()
	for _, name := range names {
		if skill, found := skills.ForModels().Find(name); found {
			// If the log cannot be written, the run's first step fails too.
			_ = run.LoadSkill(unfold(skill, ""))
		}
	}
}

// invoke adds the skill that a message of the user's starts with. It leaves alone a / that names none, such as that of a path.
func (p *Project) invoke(typed *engine.Typed) error {
	words := strings.TrimSpace(typed.Text)
	if !strings.HasPrefix(words, "/") && !strings.HasPrefix(words, "／") {
		return nil
	}
	_, words = thread.Cut(words, 1)
	// Japanese puts no space after the name.
	starts := func(name string) bool {
		rest := words[min(len(name), len(words)):]
		return strings.EqualFold(words[:len(words)-len(rest)], name) && strings.TrimLeftFunc(rest, inName) == rest
	}
	skills, skipped := p.Types.Skills()
	slices.SortStableFunc(skills, func(a, b catalog.Skill) int { return len(b.Name) - len(a.Name) })
	for _, skill := range skills {
		if starts(skill.Name) {
			typed.Skill = unfold(skill, strings.TrimSpace(words[len(skill.Name):]))
			return nil
		}
	}
	for _, broken := range skipped {
		if starts(path.Base(strings.TrimSuffix(broken.File, "/SKILL.md"))) {
			return say.Refuse("%s: %s", broken.File, broken.Message)
		}
	}
	return nil
}
