package helpers

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fanout/helpers/internal/catalog"
	"fanout/helpers/internal/delegate"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/tool"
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

// equip chooses a run's tools and prompt. AGENTS.md is read here, once for the run.
func (p *Project) equip(run *engine.Run) engine.Equipment {
	self, dir := run.Thread(), p.options.Dir
	variables, identity := p.identity(self)
	var role, worktree string
	var tools func(context.Context) []tool.Tool
	switch {
	case self.Tab != nil && self.Tab.CLI != "":
		return engine.Equipment{Variables: variables, Drive: p.options.Agents[self.Tab.CLI].Drive}
	case self.Tier != nil:
		tier := p.runs.Role(run, p.options.Tools)
		allowed := append(tier.Tools, delegate.AskUser(run))
		role, worktree, tools = tier.Prompt, tier.Worktree, func(context.Context) []tool.Tool { return allowed }
	case self.IsHelper():
		profile, own := run.Profile(), delegate.HelperTools(run)
		role = fmt.Sprintf(helperPrompt, self.Name) + "\n" + profile.Instructions + "\n"
		if len(self.Files) > 0 {
			role += "\nOnly you can edit these while you work: " + strings.Join(self.Files, ", ") + "\n"
		}
		tools = func(ctx context.Context) []tool.Tool {
			offered := slices.Concat(p.options.Tools, p.options.MoreTools(ctx))
			return append(slices.DeleteFunc(offered, func(t tool.Tool) bool { return !catalog.Allows(profile.Tools, t.Name) }), own...)
		}
	default:
		role = mainPrompt
		general := p.checkingTrees()
		delegating := delegate.ParentTools(run, func() catalog.Set { return catalog.Load(dir) }, p.options.Models.Plan)
		tools = func(ctx context.Context) []tool.Tool {
			return slices.Concat(general, delegating(), p.options.MoreTools(ctx))
		}
	}
	fixed := fmt.Sprintf("%s\n%s\n# Project\nFolder: %s\nSystem: %s. Date: %s.\n%s",
		commonPrompt, role, cmp.Or(worktree, dir), runtime.GOOS, time.Now().Format(time.DateOnly), identity+projectInstructions(dir))
	return engine.Equipment{Tools: tools, Worktree: worktree, Variables: variables, System: func(settings thread.Settings) string {
		prompt := fixed
		if settings.Spec != "" && !self.IsHelper() {
			prompt += "\n# Spec\nThis thread implements " + settings.Spec + ". Read it first, and check your work against it.\n"
		}
		switch {
		case settings.Mode != tool.ModePlan:
		case self.IsHelper() || self.Tier != nil:
			prompt += "\nThe user is only planning: you can read and research, but not edit files or run commands.\n"
		default:
			prompt += "\n" + planPrompt
		}
		return prompt
	}}
}

// instructionsLimit is how much of AGENTS.md goes into every request, in bytes.
const instructionsLimit = 32 << 10

// projectInstructions words the project's AGENTS.md for the prompt.
func projectInstructions(dir string) string {
	text, err := readText(dir, "AGENTS.md", instructionsLimit+1)
	switch {
	case os.IsNotExist(err) || err == nil && strings.TrimSpace(text) == "":
		return ""
	case err != nil:
		return fmt.Sprintf("\nThe project's AGENTS.md could not be read (%v). Tell the user.\n", err)
	case len(text) > instructionsLimit:
		text = strings.ToValidUTF8(text[:instructionsLimit], "") + "\n[Cut here. Read the file for the rest.]"
	}
	return "\n# The project's instructions (AGENTS.md)\n" + strings.TrimSpace(text) + "\n"
}

// readText reads up to limit bytes of a UTF-8 or UTF-16 file in the project. It
// follows no link out of the project, since the text is sent without asking.
func readText(dir, name string, limit int64) (string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	if info, err := root.Stat(name); err != nil {
		return "", err
	} else if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", name)
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())), limit))
	return strings.ReplaceAll(string(data), "\r\n", "\n"), err
}
