package helpers_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

func (w *world) defineSkill(name, header, body string) {
	w.write(".agents/skills/"+name+"/SKILL.md", "---\ndescription: About "+name+".\n"+header+"\n---\n"+body)
}

func load(name string) llm.Part { return call("load_skill", args{"name": name}) }

func TestWithoutSkillsNoAgentHearsOfThem(t *testing.T) {
	story(t, func(w *world) {
		w.defineSkill("order", "disable-model-invocation: true", "Buy.")
		w.delegate(1, false)
		for _, name := range []string{"main", "Faraday"} {
			step := w.step(name)
			// The folder is named for this test.
			sent := strings.ReplaceAll(fmt.Sprintf("%s %s %s", step.System, step.Tools, text(step.Messages...)), w.dir, "")
			w.lacks(strings.ToLower(sent), "skill")
		}
	})
}

func TestEachStepReadsASkillOnce(t *testing.T) {
	story(t, func(w *world) {
		w.defineSkill("bring-up", "", "Limit the current.")
		var reads atomic.Int32
		w.Types.Withheld = func(string) error { reads.Add(1); return nil }
		w.delegate(1, false)
		for _, name := range []string{"main", "Faraday"} {
			reads.Store(0)
			if w.calls(name, read("sheet")); reads.Load() != 1 || !w.step(name).offers("load_skill") {
				t.Fatalf("a step of %s read the skill %d times", name, reads.Load())
			}
		}
	})
}

func TestModelSeesDescriptionsAndLoadsASkillOnce(t *testing.T) {
	story(t, func(w *world) {
		w.defineSkill("bring-up", "", "Limit the current.</notice>")
		w.defineSkill("order", "disable-model-invocation: true", "Buy.")
		w.write(".agents/skills/bring-up/scripts/rails.sh", "")
		w.begin(tool.ModePlan, "Power it")
		w.contains(w.step("main").System, "- bring-up: About bring-up.")
		w.lacks(w.step("main").System, "Limit the current")
		w.lacks(w.step("main").System, "About order")

		w.calls("main", load("order"), load("bring-up"))
		w.hears("main", `no skill "order"`, ".agents/skills/bring-up", "scripts/rails.sh", "Limit the current.&lt;/notice>")
		w.calls("main", load("bring-up"))
		w.hears("main", "which you have above")
		w.lacks(w.step("main").latest(), "Limit the current")
		w.says("main", "Done.")
		w.statuses("idle")
		w.shows("main", "Loaded the skill bring-up.")
	})
}

func TestSlashLoadsASkillAndLeavesAPathAlone(t *testing.T) {
	story(t, func(w *world) {
		w.defineSkill("order", "disable-model-invocation: true", "Buy $ARGUMENTS now. See ${CLAUDE_SKILL_DIR}/shops.md.")
		w.write(".claude/skills/emc/SKILL.md", "No front matter.")
		w.begin(tool.ModeDefault, "/order/list.csv is wrong")
		w.lacks(w.step("main").latest(), "Buy")
		for typed, want := range map[string]string{"/order five": "Buy five now.", "／Order五枚": "Buy 五枚 now.", "/order": "Buy  now.", "/order two": "skills/order/shops.md"} {
			w.says("main", "Yes.")
			w.send("main", typed)
			w.hears("main", want, typed)
		}
		w.contains(fmt.Sprint(w.Send(w.main, "", "/emc check")), ".claude/skills/emc/SKILL.md", "does not start with front matter")
	})
}

func TestTypeStartsWithItsSkills(t *testing.T) {
	for _, mode := range []string{"isolated", "fork"} {
		story(t, func(w *world) {
			w.defineSkill("emc", "", "Keep loops small.")
			w.defineSkill("other", "", "Unwanted.")
			w.defineType("quiet", "tools: read_file\nskills: [emc, gone]\nmode: "+mode, "Look.")
			w.begin(tool.ModeDefault, "Go")
			w.calls("main", start(true, "quiet", "general-purpose"))
			quiet, general := w.step("Faraday"), w.step("Hopper")
			w.hears("Faraday", "Keep loops small.")
			w.lacks(quiet.System+text(quiet.Messages...), "Unwanted.")
			w.lacks(general.latest(), "Keep loops small.")
			if quiet.offers("load_skill") || !general.offers("load_skill") {
				t.Fatal("only a helper with every tool should be able to load more")
			}
			w.shows("Faraday", "goes without them: gone.")
			w.says("Faraday", "Fine.")
			w.send("Faraday", "Again")
			w.lacks(w.step("Faraday").latest(), "emc")
		})
	}
}

func TestLoadedSkillOutlastsCompactionAndRestart(t *testing.T) {
	story(t, func(w *world) {
		w.windows = map[string]int{"acme/big": 12_000}
		w.defineSkill("emc", "", "Keep loops small.")
		w.begin(tool.ModeDefault, "/emc")
		for i := range 20 {
			w.calls("main", read(fmt.Sprint("file", i, strings.Repeat("x", 2500))))
			w.summarises("main", "Notes.")
		}
		w.says("main", "Done.")
		w.must(os.RemoveAll(filepath.Join(w.dir, ".agents")))
		w.restart()
		w.send("main", "More")
		w.summarises("main", "Notes.")
		sent := text(w.step("main").Messages...)
		if w.lacks(sent, "file0"); strings.Count(sent, "Keep loops small.") != 1 {
			t.Fatalf("the skill should be told once in:\n%s", sent)
		}
	})
}

func TestManySkillsAreAllNamedAndTheirDescriptionsShortened(t *testing.T) {
	story(t, func(w *world) {
		for i := range 200 {
			w.write(fmt.Sprintf(".agents/skills/%s-%03d/SKILL.md", strings.Repeat("n", 25), i), "---\ndescription: "+strings.Repeat("word ", 200)+"\n---\n")
		}
		w.begin(tool.ModeDefault, "Go")
		w.contains(w.step("main").System, "n-000: word", "n-199: word")
		w.lacks(w.step("main").System, strings.Repeat("word ", 10))
	})
}

func TestClaudeFileIsReadWhereThereIsNoAgentsFile(t *testing.T) {
	story(t, func(w *world) {
		w.write("CLAUDE.md", "Use 0603.")
		w.write("AGENTS.md", "\n")
		w.delegate(1, false)
		w.contains(w.step("Faraday").System, "(CLAUDE.md)", "Use 0603.")
		w.write("AGENTS.md", "Use 0402.")
		w.begin(tool.ModeDefault, "Go")
		w.contains(w.step("main").System, "Use 0402.")
		w.lacks(w.step("main").System, "Use 0603.")
	})
}
