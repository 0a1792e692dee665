package tree

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
)

var gadget = root + "dependencies = ['fw']\n" +
	sub("fw", "dependencies = 'hw'") + sub("boot", "parent = 'fw'") + sub("app", "parent = 'fw'", "dependencies = ['boot', 'lid', 'boot']") +
	sub("docs", "dependencies = 'sch'") +
	sub("hw") + sub("sch", "parent = 'hw'", "checkbox = 'checked'") + sub("lid", "parent = 'hw'")

func mustPlan(t *testing.T, tree *Tree, workers int) []Protocol {
	t.Helper()
	plan, err := Plan(tree, workers)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func toJSON(t *testing.T, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func fromJSON(t *testing.T, text string) *Tree {
	t.Helper()
	var tree Tree
	if err := json.Unmarshal([]byte(text), &tree); err != nil {
		t.Fatal(err)
	}
	return &tree
}

func TestStoredTreeAnswersManyReadersAtOnce(t *testing.T) {
	tree := fromJSON(t, toJSON(t, mustParse(t, gadget)))
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			tree.Leaves("r")[0] = "scribble"
			equal(t, tree.Leaves("r"), []string{"boot", "app", "docs", "sch", "lid"})
			equal(t, tree.Leaves("hw"), []string{"sch", "lid"})
			equal(t, tree.Leaves("app"), []string{"app"})
			equal(t, tree.Needs("app"), []string{"boot", "sch", "lid"})
			equal(t, tree.Needs("boot"), []string{"sch", "lid"})
			equal(t, tree.Needs("lid"), nil)
			equal(t, tree.Task("lid").Parent, "hw")
			equal(t, []bool{tree.IsLeaf("docs"), tree.IsLeaf("hw"), tree.IsLeaf("z")}, []bool{true, false, false})
			equal(t, tree.Task("z"), nil)
			equal(t, append(tree.Leaves("z"), tree.Needs("z")...), nil)
		})
	}
	readers.Wait()
}

func TestStoredFieldNamesStayFixed(t *testing.T) {
	tree := mustParse(t, root+"dependencies = 'a'\n"+sub("a", "description = 'd'", "deliverable = 'f'", "checkbox = true", "acceptance = {desc = 'e', cmd = 'c'}", "codebase_ref = 'p'"))
	equal(t, toJSON(t, tree), `{"tasks":[{"id":"r","name":"r","depth":1,"done":true,"dependencies":["a"]},`+
		`{"id":"a","parent":"r","name":"a","description":"d","deliverable":"f","depth":2,"done":true,"checks":[{"description":"e","command":"c"}],"refs":["p"]}],"depth":2}`)
}

func TestWorkersShareOpenLeavesInDependencyOrder(t *testing.T) {
	equal(t, toJSON(t, mustPlan(t, mustParse(t, gadget), 2)), `[`+
		`{"sessionId":"etherclaw-tier1-0","tier":1,"role":"Manager","tasks":["docs","lid","boot","app"],"supervisor":null,"subordinates":["etherclaw-tier2-0"],"delegation":"MustDelegateAll"},`+
		`{"sessionId":"etherclaw-tier2-0","tier":2,"role":"Manager","tasks":["docs","lid","boot","app"],"supervisor":"etherclaw-tier1-0","subordinates":["etherclaw-tier3-0","etherclaw-tier3-1"],"delegation":"MustDelegateAll"},`+
		`{"sessionId":"etherclaw-tier3-0","tier":3,"role":"Worker","tasks":["docs","boot"],"supervisor":"etherclaw-tier2-0","subordinates":[],"delegation":"CannotDelegate"},`+
		`{"sessionId":"etherclaw-tier3-1","tier":3,"role":"Worker","tasks":["lid","app"],"supervisor":"etherclaw-tier2-0","subordinates":[],"delegation":"CannotDelegate"}]`)
}

func TestRootAloneGetsOneWorker(t *testing.T) {
	equal(t, mustPlan(t, mustParse(t, root), 4), []Protocol{{"etherclaw-tier1-0", 1, Worker, []string{"r"}, nil, []string{}, "CannotDelegate"}})
}

func TestPlanRefusesWhatCannotRun(t *testing.T) {
	cyclic := fromJSON(t, `{"tasks":[{"id":"r","dependencies":["r"]}],"depth":1}`)
	for _, c := range []struct {
		tree    *Tree
		workers int
		want    string
	}{{mustParse(t, pair), 0, "from 1 to 4"}, {mustParse(t, pair), 5, "from 1 to 4"}, {&Tree{}, 1, "empty"}, {cyclic, 1, "cycle"}} {
		if _, err := Plan(c.tree, c.workers); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestProtocolReadsAsPlainLines(t *testing.T) {
	plan := mustPlan(t, mustParse(t, root+sub("a")), 2)
	equal(t, plan[0].String(), "sessionId: etherclaw-tier1-0\ntier: 1\nrole: Manager\ntasks: a\nsupervisor: none\n"+
		"subordinates: etherclaw-tier2-0, etherclaw-tier2-1\ndelegation: MustDelegateAll to etherclaw-tier2-0, etherclaw-tier2-1")
	equal(t, plan[2].String(), "sessionId: etherclaw-tier2-1\ntier: 2\nrole: Worker\ntasks: none\nsupervisor: etherclaw-tier1-0\nsubordinates: none\ndelegation: CannotDelegate")
	equal(t, plan[2].Tasks, []string{})
}

func TestLargestDenseTreeIsPlanned(t *testing.T) {
	tree := mustParse(t, root+repeat(1999, func(i int) string {
		return sub(fmt.Sprint(i), "dependencies = ["+repeat(min(100, 1998-i), func(d int) string { return fmt.Sprint(i+d+1, ",") })+"]")
	}))
	manager := mustPlan(t, tree, 4)[0]
	equal(t, len(manager.Tasks), 1999)
	if text := manager.String(); !strings.Contains(text, "tasks: 1998, 1997, ") || !strings.Contains(text, ", 1799 and 1799 more\n") {
		t.Error(text)
	}
}

func FuzzWhateverLoadsCanBePlanned(f *testing.F) {
	f.Add(gadget)
	for _, c := range shapes {
		f.Add(c.text)
	}
	for _, c := range refusals {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := Parse("plan.toml", []byte(text), legacy)
		if err != nil {
			return
		}
		equal(t, fromJSON(t, toJSON(t, tree)).Tasks, tree.Tasks)
		planned := map[string]bool{}
		for _, id := range mustPlan(t, tree, 3)[0].Tasks {
			for _, need := range tree.Needs(id) {
				if !planned[need] && !tree.Task(need).Done {
					t.Fatalf("%q comes before %q, which it needs", id, need)
				}
			}
			planned[id] = true
		}
		for _, task := range tree.Tasks {
			equal(t, planned[task.ID], tree.IsLeaf(task.ID) && !task.Done)
		}
	})
}
