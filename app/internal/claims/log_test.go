package claims

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

type observation = tool.Observation

func call(name, subject, result string) observation {
	args, _ := json.Marshal(map[string]string{"subject": subject})
	return observation{
		Thread: "t1", Call: llm.Call{ID: name + " " + subject, Name: name, Args: string(args)},
		Intent: tool.Intent{Targets: []string{subject}, Subject: subject}, Result: llm.Result{Text: result},
	}
}

func failed(o observation) observation {
	o.Result.IsError = true
	return o
}

func read(path string, first, last int) observation {
	var text strings.Builder
	for line := first; line <= last; line++ {
		fmt.Fprintf(&text, "%d\trow %d\n", line, line)
	}
	return call("read_file", path, text.String())
}

func edit(path, diff string) observation {
	o := call("edit_file", path, "Edited "+path+".")
	args, _ := json.Marshal(map[string]string{"path": path, "new": diff})
	o.Intent.Diff, o.Call.Args = "--- a/"+path+"\n+++ b/"+path+"\n"+diff, string(args)
	return o
}

func page(source string, number int, text string) observation {
	o := call("read_datasheet", source, fmt.Sprintf("Source: %s\nPage %d of 20. Take figures and units from the image.\n\n%s", source, number, text))
	o.Evidence = []tool.Evidence{{Source: source, Page: number}}
	return o
}

// checked takes lines such as "ERC: passed, 0 errors, 0 warnings".
func checked(board string, lines ...string) observation {
	o := call("check_board", board, board+"\n  "+strings.Join(lines, "\n  "))
	for _, line := range lines {
		status := strings.Replace(line[5:11], "not ch", notChecked, 1)
		o.Facts = append(o.Facts, tool.Fact{Subject: strings.ToLower(line[:3]), Property: "status", Value: status, Source: board})
	}
	return o
}

// expect compares each report's references with a list in which + is verified, ? unverified and ! contradicted.
func expect(t *testing.T, task string, seen []observation, reports map[string]string) {
	t.Helper()
	marks := map[tool.Standing]string{tool.Verified: "+", tool.Unverified: "?", tool.Contradicted: "!"}
	for report, want := range reports {
		var got []string
		references := Check(report, task, seen)
		wellFormed(t, report, references)
		for _, reference := range references {
			got = append(got, marks[reference.Standing]+reference.Text)
		}
		if got := strings.Join(got, " | "); got != want {
			t.Errorf("%s\n got %s\nwant %s", report, got, want)
		}
	}
}

func wellFormed(t *testing.T, report string, references []tool.Reference) {
	t.Helper()
	once := map[string]bool{}
	for _, r := range references {
		backed := r.Standing != tool.Unverified
		if r.Text == "" || !strings.Contains(report, r.Text) || r.Why.IsZero() || once[r.Kind+r.Text] || len(once) == maxReferences ||
			backed != (r.Call != "") || backed != (r.Thread != "") || len(r.Excerpt) > maxExcerpt+len("…") {
			t.Errorf("%q gave %+v", report, r)
		}
		once[r.Kind+r.Text] = true
	}
}

func reviewLog() []observation {
	return []observation{
		read("firmware/main.c", 1, 40), read("firmware/main.c", 41, 60), read("my docs/power notes.md", 1, 9), read("資料/電源の仕様.md", 1, 20),
		failed(call("read_file", "gone.c", "gone.c has only 3 lines")),
		call("grep", "brownout", "logs/a.log:77:brownout, see other.c:5\n"),
		failed(call("shell", "make", "src/adc.c:31:5: error: bad\n  File \"tools/gen.py\", line 8, in x\n")),
		call("shell", "echo fake.c:9", "fake.c:9\n"),
		call("shell", "sed -n '10,12p' boot.c", "a\nb\nc\n"), call("shell", "grep -n VREF adc.h", "14:#define VREF 3\n"),
		read("power.zen", 1, 30), edit("power.zen", "@@ -2,2 +2,4 @@\n two\n+part XC6206P332MR\n+holds the rail at all loads\n three\n"),
		call("read_file", "power.zen", "3\tpart XC6206P332MR\n4\tholds the rail at all loads\n"),
		page("docs/ldo.pdf", 1, "AP2112 600 mA regulator"),
		page("docs/ldo.pdf", 6, "The output is stable with a 1.0 μF ceramic\ncapacitor at −40 °C. Dropout is at most 250 mV."),
		page("https://example.com/mcu.pdf", 3, "STM32G474RET6"), page("https://example.com/mcu.pdf", 4, "入力電圧は最大で6Vまでとする。"),
		call("read_datasheet", "has reverse current protection", "Source: docs/ldo.pdf\n\"has reverse current protection\" is not in the text of its 20 pages."),
		call("read_file", "spec.md", "1\tThe rail must stay\n2\tabove 3.0 V in a send.\n"),
		call("find_parts", "AP2112K-3.3TRG1", "Shop: 1 part\n- AP2112K-3.3TRG1 (Diodes), lifecycle unknown: LDO\n  C51118: stock 9\n- LP5907MFX-3.3/NOPB (TI)\n- 0603WAF4701T5E"),
		call("find_parts", "TPS7A0233PDBVR", "Shop: nothing found for TPS7A0233PDBVR\n"),
		call("web_search", "MIC5219", "1 result for \"MIC5219\" from Search.\n1. Regulators"),
		checked("node.kicad_pro", "ERC: failed, 4 errors, 0 warnings", "DRC: passed, 0 errors, 0 warnings"),
		checked("node.kicad_pro", "ERC: passed with warnings, 0 errors, 1 warning", "DRC: failed, 2 errors, 3 warnings", "DFM: not checked: no profile"),
	}
}
