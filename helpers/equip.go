package helpers

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"fanout/helpers/internal/catalog"
	"fanout/helpers/internal/delegate"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
	"fanout/helpers/whole"
)

var (
	//go:embed prompts/common.md
	commonPrompt string
	//go:embed prompts/main.md
	mainPrompt string
	//go:embed prompts/helper.md
	helperPrompt string
	//go:embed prompts/plan.md
	planPrompt string
)

// equip chooses a run's tools and prompt.
func (p *Project) equip(run *engine.Run) engine.Equipment {
	self := run.Thread()
	variables, identity := p.identity(self)
	equipment := engine.Equipment{Variables: variables}
	var role string
	// known is read once in each step, for its tools, and then serves its prompt.
	var known Catalog
	switch {
	case self.IsOutside():
		equipment.Drive = p.options.Agents[self.Tab.CLI].Drive
	case self.Tier != nil:
		tier := p.Role(run, p.options.Tools)
		allowed := append(tier.Tools, delegate.AskUser(run), skillTool(run, p.Types, &known))
		role, equipment.Worktree, equipment.Tools = tier.Prompt, tier.Worktree, func(context.Context) []tool.Tool {
			known.Skills, _ = p.Types.Skills()
			return tool.Offered(allowed)
		}
	case self.IsHelper():
		profile, own, loader := run.Profile(), delegate.HelperTools(run), skillTool(run, p.Types, &known)
		p.preload(run)
		role = fmt.Sprintf(helperPrompt, self.Name) + "\n" + profile.Instructions + "\n"
		if len(self.Files) > 0 {
			role += "\nOnly you can edit these while you work: " + strings.Join(self.Files, ", ") + "\n"
		}
		equipment.Tools = func(ctx context.Context) []tool.Tool {
			if catalog.Allows(profile.Tools, loadSkill) {
				known.Skills, _ = p.Types.Skills()
			}
			offered := slices.Concat(p.options.Tools, []tool.Tool{loader}, p.options.MoreTools(ctx))
			return append(tool.Offered(slices.DeleteFunc(offered, func(t tool.Tool) bool {
				return !catalog.Allows(profile.Tools, t.Name) || profile.ReadOnly && t.Effect.Changes() && !t.Proposes
			})), own...)
		}
	default:
		own := p.mainTools(run, &known)
		role, equipment.Tools = mainPrompt, func(ctx context.Context) []tool.Tool {
			known = p.Types.Load()
			return slices.Concat(tool.Offered(own), p.options.MoreTools(ctx))
		}
	}
	equipment.Prompt = func(settings thread.Settings) []thread.Section {
		self.Settings = settings
		return p.prompt(self.Summary, role, cmp.Or(equipment.Worktree, p.options.Dir), identity, known)
	}
	return equipment
}

func (p *Project) mainTools(run *engine.Run, known *Catalog) []tool.Tool {
	return slices.Concat(p.checkingTrees(), delegate.ParentTools(run, p.Types.Load, p.options.Models.Plan), []tool.Tool{skillTool(run, p.Types, known)})
}

// prompt is what a thread should know now. A section that changes is told again whole, so each is kept small.
func (p *Project) prompt(self thread.Summary, role, folder, identity string, known Catalog) []thread.Section {
	var types, spec, mode string
	main := !self.IsHelper() && self.Tier == nil
	if main {
		types = delegate.ListTypes(known)
	}
	if self.Settings.Spec != "" && !self.IsHelper() {
		spec = "# Spec\nThis thread implements " + self.Settings.Spec + ". Read it first, and check your work against it.\n"
	}
	if planning := self.Settings.Mode == tool.ModePlan; planning && main {
		mode = planPrompt
	} else if planning {
		mode = "The user is only planning: you can read and research, but not edit files or run commands.\n"
	}
	return []thread.Section{
		{Topic: "rules", Text: commonPrompt + p.options.Field},
		{Topic: "role", Text: role},
		{Topic: "types", Text: types, Ended: "You cannot start helpers."},
		{Topic: "skills", Text: listSkills(known.Skills), Ended: "There are no skills to load now."},
		{Topic: "project", Text: fmt.Sprintf("# Project\nFolder: %s\nSystem: %s.", folder, runtime.GOOS)},
		{Topic: "date", Text: "Date: " + time.Now().Format(time.DateOnly) + ".\n"},
		{Topic: "command files", Text: identity, Ended: "You cannot use command files now."},
		{Topic: "instructions", Text: p.instructions(), Ended: "The project no longer has instructions."},
		{Topic: "spec", Text: spec, Ended: "This thread no longer implements a spec."},
		{Topic: "mode", Text: mode, Ended: "Plan mode is over: you can edit files and run commands, as far as your tools and the user allow."},
	}
}

// CheckModel asks a model's provider about it, and returns an error if its window is too small for a new thread.
func (p *Project) CheckModel(ctx context.Context, id string) error {
	if learner, ok := p.options.Models.(llm.Learner); ok {
		learner.Learn(ctx, id)
	}
	// A model that cannot be opened is refused when the thread is created.
	_, info, _ := p.options.Models.Open(id)
	known := p.Types.Load()
	system := thread.Prompt(p.prompt(thread.Summary{}, mainPrompt, p.options.Dir, "", known))
	return engine.Cramped(info, system, tool.Describe(append(tool.Offered(p.mainTools(nil, &known)), p.options.MoreTools(ctx)...)))
}

// instructionsLimit is how much of the project's instructions goes into every request, in bytes.
const instructionsLimit = 32 << 10

// instructions words the project's AGENTS.md or, where that says nothing, its CLAUDE.md for the prompt.
func (p *Project) instructions() (section string) {
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		decoded, err := p.readText(name)
		if err == nil && p.options.Withheld != nil {
			err = p.options.Withheld(filepath.Join(p.options.Dir, name))
		}
		words := strings.TrimSpace(decoded.Text)
		switch {
		case os.IsNotExist(err), err == nil && words == "":
			continue
		case err != nil:
			section += fmt.Sprintf("The project's %s could not be read (%v). Tell the user.\n", name, err)
			continue
		case len(words) > instructionsLimit:
			words = text.Head(words, instructionsLimit) + "\n[Cut here. Read the file for the rest.]"
		}
		if decoded.Assumed {
			words += "\n[The file is not UTF-8, so it was read as " + decoded.Encoding + ". If it looks garbled, tell the user.]"
		}
		return section + "# The project's instructions (" + name + ")\n" + words + "\n"
	}
	return section
}

// textLimit is how much of a spec or of the instructions is read, in bytes.
const textLimit = 1 << 20

// readText follows no link out of the project, since the text is sent without asking.
func (p *Project) readText(name string) (decoded text.Decoded, err error) {
	root, err := os.OpenRoot(p.options.Dir)
	if err != nil {
		return decoded, err
	}
	defer func() { _ = root.Close() }()
	data, err := whole.ReadIn(root, name, textLimit)
	if err == nil {
		decoded, err = text.Decode(text.Start(data, textLimit), p.options.Encoding())
	}
	decoded.Text = strings.ReplaceAll(decoded.Text, "\r\n", "\n")
	return decoded, err
}

var generalPurpose = HelperType{
	Name: "general-purpose", Label: say.F("General-purpose"),
	Description:  say.F("A copy of the main agent with all its tools, for digging through logs, exploring code or trying another approach."),
	Instructions: "Do the task as the main agent would, and stay within it. Check your result before you report it, and keep what you saw apart from what you infer. Say what you ruled out, so that nobody repeats it.",
}

// Types returns the helper types and skills of a project with these options, which need not be open.
func (o Options) Types() Types {
	return Types{
		Project: o.Dir, Home: o.Home, Withheld: o.Withheld, BuiltIn: append(slices.Clip(o.BuiltIn), generalPurpose), Encoding: o.Encoding,
		Tools: slices.Concat(o.Tools, o.Occasional, delegate.HelperTools(nil), []tool.Tool{skillTool(nil, Types{}, &Catalog{})}),
	}
}

// TypeModels returns, by name, the model of each type that names one in the plan, for a thread with a model of its own.
func TypeModels(types Catalog, own string, plan []string) map[string]string {
	models := map[string]string{}
	for _, t := range types.Types {
		if model := t.ModelIn(plan, own); model != "" {
			models[t.Name] = model
		}
	}
	return models
}
