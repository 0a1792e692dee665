package catalog

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func opened(t *testing.T, content string) (project string, draft Draft) {
	t.Helper()
	project = t.TempDir()
	write(t, filepath.Join(folder(project), "motor.md"), content)
	draft, err := in(project).Open("motor.md")
	must(t, err)
	return project, draft
}

func TestEditKeepsUnknownKeysAndComments(t *testing.T) {
	project, draft := opened(t, file("# Mine", "color:  red", "effort: low", "disallowedTools: Bash"))
	draft.Edits = map[string]string{"description": "Checks: fans #2", "effort": "", "tools": "[]", "instructions": "Spin it."}
	_, err := in(project).Save(draft)
	must(t, err)
	equal(t, held(t, project, "motor.md"), "---\ndescription: 'Checks: fans #2'\n# Mine\ncolor:  red\ndisallowedTools: Bash\ntools: []\n---\nSpin it.\n")
}

func TestToolsMeanTheSameAfterATripThroughTheForm(t *testing.T) {
	for _, tools := range []string{"[]", "''", "'*'", "\n  - Read\n  - Bash(git add, git diff)", "\n  bash: false\n  '*': true"} {
		project, draft := opened(t, file("tools: "+tools))
		before := in(project).Review(draft)
		draft.Edits = before.Fields
		after := in(project).Review(draft)
		equal(t, strings.Join(after.Type.Tools, " "), strings.Join(before.Type.Tools, " "))
		equal(t, after.Type.Tools == nil, before.Type.Tools == nil)
	}
}

func TestAnEditCannotAddANameThatGivesNoTool(t *testing.T) {
	project, draft := opened(t, file("tools: TodoWrite"))
	draft.Edits = map[string]string{"tools": "TodoWrite, read_fiel"}
	_, err := in(project).Save(draft)
	equal(t, err != nil && strings.Contains(err.Error(), `no tool "read_fiel"`), true)
	draft.Edits["tools"] = "TodoWrite, Read, mcp__parts"
	saved, err := in(project).Save(draft)
	must(t, err)
	equal(t, strings.Join(saved.UnknownTools, " "), "TodoWrite")
}

func TestSaveRefusesAFileThatChangedMeanwhile(t *testing.T) {
	project, draft := opened(t, file())
	write(t, filepath.Join(folder(project), "motor.md"), file("effort: low"))
	_, err := in(project).Save(draft)
	equal(t, err != nil && in(project).Review(draft).Outdated, true)
	equal(t, held(t, project, "motor.md"), file("effort: low"))
}

func TestNewTypeMustBeValidAndOverwritesNothing(t *testing.T) {
	project, _ := opened(t, "skipped, but mine")
	for name, reason := range map[string]string{"": "name", "../fan": "name", "motor": "duplicate"} {
		draft := Draft{Text: file(), Edits: map[string]string{"name": name}}
		equal(t, in(project).Review(draft).Problem.Reason, reason)
		_, err := in(project).Save(draft)
		equal(t, err != nil, true)
	}
	equal(t, held(t, project, "motor.md"), "skipped, but mine")
}

func TestOverrideStartsAsTheBuiltInAndRemovalRestoresIt(t *testing.T) {
	project := t.TempDir()
	for _, builtIn := range in("").Load().Types {
		draft, err := in(project).Override(builtIn.Name)
		must(t, err)
		saved, err := in(project).Save(draft)
		must(t, err)
		equal(t, saved.Replaces, true)
		equal(t, saved.Instructions, builtIn.Instructions)
		must(t, in(project).Remove(saved.Source))
		equal(t, in(project).Load().holder(builtIn.Name), "")
	}
}

func TestOnlyTheFoldersOwnFilesCanBeOpenedFixedOrRemoved(t *testing.T) {
	project, _ := opened(t, file())
	outside := filepath.Join(project, "README.md")
	write(t, outside, file("mode: subagent"))
	for _, name := range []string{"../../README.md", "a/../../../README.md", outside, ""} {
		_, err := in(project).Open(name)
		equal(t, err != nil && in(project).Remove(name) != nil && in(project).Fix(name).Status == failed, true)
	}
}

func TestFixLeavesALinksTargetAloneAndEditWritesToIt(t *testing.T) {
	project, _ := opened(t, file())
	target := filepath.Join(project, "theirs.md")
	write(t, target, file("mode: subagent"))
	for _, name := range []string{"fixed.md", "edited.md"} {
		if err := os.Symlink(target, filepath.Join(folder(project), name)); err != nil {
			t.Skip("links cannot be made here:", err)
		}
	}
	equal(t, in(project).Fix("fixed.md").Status, fixed)
	equal(t, held(t, project, "../../theirs.md"), file("mode: subagent"))
	draft, err := in(project).Open("edited.md")
	must(t, err)
	draft.Edits = map[string]string{"mode": "fork"}
	_, err = in(project).Save(draft)
	must(t, err)
	equal(t, held(t, project, "../../theirs.md"), file("mode: fork"))
}
