package zener

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/hardwaretest"
	"fanout/app/internal/hardware/zener/pcbtest"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const mainBoard = `Resistor = Module("@stdlib/generics/Resistor.zen")
Supply = Module("./parts/supply.zen")
Far = Module("github.com/acme/parts/Far.zen")
MAKER = "Yageo"
VCC = Power(name="VCC")
Resistor(name="R_PU", value="10k", package="0402", mpn="RC0402FR-0710KL", manufacturer=MAKER)
Supply(name="A", mpn="AP2112K-1.8TRG1")
Supply(name="B", dnp=True)
Far(name="RADIO")
for i in range(4):
    Resistor(name=f"R_LED{i}", value="1k")
if DEBUG:
    Resistor(name="R_DBG", value="1k")
Resistor(name="R_SET", value=f"{ohms}")
Board(name="main", layers=2, layout_path="layout/main")
`

const supply = `mpn = config(str, default="AP2112K-3.3TRG1")
Component(name="LDO", part=Part(mpn=mpn, manufacturer="Diodes"), properties={"alternatives": [Part(mpn="TLV75533PDBVR", manufacturer="TI")]})
Component(name="LOGO", skip_bom=True)
`

// newProject holds main.zen and its module, unless more replaces them.
func newProject(t *testing.T, more map[string]string) (string, design.Board) {
	project := folder(t, map[string]string{"main.zen": mainBoard, "parts/supply.zen": supply}, more)
	return project, boardAt(project, filepath.Join(project, "main.zen"))
}

// Tools is set in wiring_test.go.
var Tools func(p *PCB, dir string) []tool.Tool

func boardAt(project, file string) design.Board { return Find(nil, project, file)[0] }

func (p *PCB) check(ctx context.Context, b design.Board) design.Check {
	check, err := p.Check(ctx, b)
	if err != nil {
		return design.NotRun(err)
	}
	return check
}

// components end with those of refs, in that order.
func (p *PCB) components(ctx context.Context, b design.Board, refs ...string) (components []design.Component, notes []string, err error) {
	d, err := p.Load(ctx, b)
	if err != nil {
		return nil, nil, err
	}
	for _, part := range d.Parts {
		components = append(components, part.Component)
	}
	slices.SortStableFunc(components, func(a, b design.Component) int { return slices.Index(refs, a.Ref) - slices.Index(refs, b.Ref) })
	return components, say.Strings(d.Notes), err
}

var must, says, folder = hardwaretest.Must, hardwaretest.Says, hardwaretest.Folder

func standIn(t *testing.T, script pcbtest.Script) *PCB {
	return New(Options{Environ: pcbtest.Install(t, script).Environ})
}

func TestFindListsEachBoardOnce(t *testing.T) {
	project, _ := newProject(t, map[string]string{
		"pcb.toml": "[board]\npath = \"main.zen\"\n", "b/pcb.toml": "\ufeff[board]\r\npath = 'top.zen'\r\n", "b/top.zen": "",
		"broken.zen": "Board(name=", "module.zen": `Layout(name="m", path="l")`, "note.zen": "# Board()\n",
		"c/pcb.toml": "[board]\npath\u00a0= 'top.zen'\n", "c/top.zen": "",
		"vendor/x.zen": "Board()", ".pcb/x.zen": "Board()", "node_modules/x.zen": "Board()",
	})
	for path, want := range map[string]string{"": "b/top.zen broken.zen c/top.zen main.zen module.zen", "b": "b/top.zen", "b/pcb.toml": "b/top.zen", "note.zen": "note.zen", "parts": ""} {
		boards := Find(nil, project, filepath.Join(project, path))
		var names []string
		for _, b := range boards {
			names = append(names, b.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%q: got %q, want %q", path, got, want)
		}
	}
}

func TestABoardIsBuiltWithItsWholeWorkspace(t *testing.T) {
	project, _ := newProject(t, map[string]string{"pcb.toml": "[workspace]\n", "b/pcb.toml": "[board]\nname = 'b'\n", "b/top.zen": ""})
	pcb := pcbtest.Install(t, pcbtest.Script{})
	opened := filepath.Join(project, "b")
	check := New(Options{Environ: pcb.Environ}).check(t.Context(), boardAt(opened, filepath.Join(opened, "top.zen")))
	if check.Status != design.Passed {
		t.Errorf("%+v", check)
	}
	says(t, strings.Join(pcb.Calls(), "\n"), "build b/top.zen --diagnostics - --offline")
}

func TestCheckReportsDiagnosticsAndLeavesTheProjectAlone(t *testing.T) {
	project, b := newProject(t, nil)
	check := standIn(t, pcbtest.Script{Exit: 1, Diagnostics: `[
		{"location":"main.zen:6:1-9","kind":null,"severity":"error","body":"P1 is missing","occurrences":2},
		{"location":"main.zen:7:1","kind":"pin.no_connect","severity":"warning","body":"open","suppressed":true},
		{"kind":"style.naming","severity":"advice","body":"rename"}]`}).check(t.Context(), b)
	want := []design.Finding{
		{Severity: design.Error, Rule: "build", Message: say.F("%s (%d times)", "main.zen:6:1-9: P1 is missing", 2), Refs: []string{}},
		{Severity: design.Warning, Rule: "pin.no_connect", Message: say.Plain("main.zen:7:1: open"), Waived: true, Refs: []string{}},
	}
	if check.Status != design.Failed || !reflect.DeepEqual(check.Findings, want) {
		t.Errorf("%+v", check)
	}
	says(t, fmt.Sprint(check.Source, check.Notes[0]), "pcb 0.4.34", "style.naming")
	if _, err := os.Stat(filepath.Join(project, ".pcb")); err == nil {
		t.Error("pcb wrote into the project")
	}
}

func TestADiagnosticIsPlacedOnTheUsersInnermostLine(t *testing.T) {
	_, b := newProject(t, nil)
	for _, library := range []string{"/project/.pcb/stdlib/x.zen:9:1", "/project/vendor/acme/x.zen:9:1", "/elsewhere/cache/x.zen:9:1"} {
		check := standIn(t, pcbtest.Script{Diagnostics: `[{"location":"` + library + `","severity":"warning","body":"odd","stack":[
			{"location":"/project/main.zen:7:1-9"},{"location":"/project/parts/supply.zen:2:1-9"},{"location":"` + library + `"}]}]`}).check(t.Context(), b)
		if len(check.Findings) != 1 || check.Findings[0].Message.String() != "parts/supply.zen:2:1-9: odd" {
			t.Errorf("%s: %+v", library, check)
		}
	}
}

func TestTheVersionIsThatOfTheWorkspacesToolchain(t *testing.T) {
	_, b := newProject(t, map[string]string{"pcb.toml": "[workspace]\npcb-version = \"0.3\"\n"})
	says(t, standIn(t, pcbtest.Script{}).check(t.Context(), b).Source.String(), "pcb 0.3.90 build")
}

func TestTheRealPCBsOutputIsRead(t *testing.T) {
	sample := func(name string) string {
		data, err := os.ReadFile("../../../../../shared/samples/zener/" + name)
		if err != nil {
			t.Skip("the output of the real pcb is not in ../shared/samples/zener")
		}
		return string(data)
	}
	var diagnostics map[string]json.RawMessage
	must(t, json.Unmarshal([]byte(sample("diagnostics.json")), &diagnostics))
	project, _ := newProject(t, map[string]string{"lamp.zen": sample("lamp.zen"), "pcb.toml": sample("pcb.toml")})
	b := boardAt(project, filepath.Join(project, "lamp.zen"))
	pcb := standIn(t, pcbtest.Script{Diagnostics: string(diagnostics["lamp.zen"]), BOM: sample("bom.json")})
	if found := pcb.check(t.Context(), b).Findings; len(found) != 1 || !strings.HasPrefix(found[0].Message.String(), "lamp.zen:10:1-62: No house LED") {
		t.Errorf("%+v", found)
	}
	got, _, err := pcb.components(t.Context(), b, "C2")
	must(t, err)
	want := design.Component{
		Ref: "C2", Value: "1uF 10V", Footprint: "0402", Description: "1uF 10V", DNP: true,
		Manufacturer: "Murata Electronics", MPN: "GRM155Z71A105KE01D", Alternates: []string{"GRM155Z71A105KE01J"},
	}
	if len(got) != 4 || !reflect.DeepEqual(got[3], want) {
		t.Errorf("%+v", got)
	}
}

func TestABuildThatDidNotRunIsNotChecked(t *testing.T) {
	_, b := newProject(t, map[string]string{"main.zen": "\nBoard(name=)\n"})
	for reason, pcb := range map[string]*PCB{
		"github.com/diodeinc/pcb":  New(Options{}),
		"main.zen: line 2: syntax": New(Options{}),
		"toolchain is not cached":  standIn(t, pcbtest.Script{Exit: 1, Stderr: "toolchain is not cached"}),
		"not in the form":          standIn(t, pcbtest.Script{Stdout: "Built 1 board"}),
		"editor of the same name":  standIn(t, pcbtest.Script{Version: "PCB version 4.2.2"}),
	} {
		if check := pcb.check(t.Context(), b); check.Status != design.NotChecked || !strings.Contains(check.Reason.String(), reason) {
			t.Errorf("want %q: %+v", reason, check)
		}
	}
}

func TestComponentsComeFromAnOfflineBOM(t *testing.T) {
	_, b := newProject(t, map[string]string{
		"main.zen":         strings.Replace(mainBoard, `name="R_PU",`, `name="R_PU", properties={"LCSC": "C25744"},`, 1),
		"parts/supply.zen": strings.Replace(supply, `properties={`, `properties={"LCSC Part": "C51118", `, 1),
	})
	got, notes, err := standIn(t, pcbtest.Script{BOM: `[
		{"path":"R_PU.R","designator":"R1","package":"0402","component_type":"Resistor","dnp":true,"resistance":{"nominal":"10000","unit":"Ohms"}},
		{"path":"A.LDO","designator":"U1","mpn":"AP2112K-3.3TRG1","manufacturer":"Diodes","alternatives":[{"mpn":"TLV75533PDBVR","manufacturer":"TI"}]}]`,
		Matched: `[{"path":"A.LDO","designator":"U1","mpn":"A-COMPATIBLE-ONE","availability":{}}]`}).components(t.Context(), b)
	must(t, err)
	want := []design.Component{
		{Ref: "R1", Value: "10000 Ohms", Footprint: "0402", Description: "Resistor", LCSC: "C25744", DNP: true},
		{Ref: "U1", LCSC: "C51118", MPN: "AP2112K-3.3TRG1", Manufacturer: "Diodes", Alternates: []string{"TLV75533PDBVR"}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	says(t, notes[0], "bom --offline")
	if got, _, err := standIn(t, pcbtest.Script{Exit: 1}).components(t.Context(), b); err == nil {
		t.Errorf("a failed build gave %+v", got)
	}
}

func TestAWiredDesignHasTheSourcesLCSCNumbers(t *testing.T) {
	_, b := newProject(t, map[string]string{
		"main.zen": strings.Replace(mainBoard, `name="R_PU",`, `name="R_PU", properties={"LCSC": "C25744"},`, 1), "parts/supply.zen": supply,
	})
	d, err := standIn(t, pcbtest.Script{Netlist: `{"instances":{"main.zen:<root>.R_PU.R":{"kind":"Component","reference_designator":"R1"}}}`}).Wired(t.Context(), b)
	must(t, err)
	if got := d.Part("R1").LCSC; got != "C25744" {
		t.Errorf("the LCSC number is %q", got)
	}
}

func TestWithoutPCBTheSourceIsReadAndItsGapsAreNamed(t *testing.T) {
	_, b := newProject(t, nil)
	got, notes, err := New(Options{}).components(t.Context(), b, "R_PU", "A.LDO", "B.LDO", "R_SET")
	must(t, err)
	other := []string{"TLV75533PDBVR"}
	want := []design.Component{
		{Ref: "R_PU", Value: "10k", Footprint: "0402", Description: "Resistor", Manufacturer: "Yageo", MPN: "RC0402FR-0710KL"},
		{Ref: "A.LDO", Manufacturer: "Diodes", MPN: "AP2112K-1.8TRG1", Alternates: other},
		{Ref: "B.LDO", Manufacturer: "Diodes", MPN: "AP2112K-3.3TRG1", Alternates: other, DNP: true},
		{Ref: "R_SET", Description: "Resistor"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%+v", got)
	}
	says(t, strings.Join(notes, "\n"), "instance names", "House parts", "RADIO at main.zen:9", "main.zen:11 (its name is an f-string, in a loop)", "R_DBG at main.zen:13", "R_SET at main.zen:14 (value)")
}

func TestAModuleThatIncludesItselfIsNamed(t *testing.T) {
	_, b := newProject(t, map[string]string{"parts/supply.zen": `Module("../main.zen")(name="UP")`})
	_, notes, err := New(Options{}).components(t.Context(), b)
	must(t, err)
	says(t, strings.Join(notes, "\n"), "../main.zen includes itself")
}

func prepare(t *testing.T, p *PCB, name, project, path string) tool.Action {
	all := Tools(p, project)
	which := all[slices.IndexFunc(all, func(each tool.Tool) bool { return each.Name == name })]
	args, _ := json.Marshal(map[string]string{"path": path})
	action, err := which.Prepare(t.Context(), tool.Env{Project: project}, args)
	must(t, err)
	return action
}

func TestListComponentsSaysWhatCanBeEdited(t *testing.T) {
	project, _ := newProject(t, nil)
	result, err := prepare(t, New(Options{}), "list_components", project, "main.zen").Run(t.Context())
	must(t, err)
	says(t, fmt.Sprint(result.Facts), "{R_PU value 10000 Ω main.zen 0}", "{A.LDO mpn AP2112K-1.8TRG1  main.zen 0}", "{B.LDO fitted false  main.zen 0}")
	says(t, result.Text, "main.zen:6 R_PU Resistor 10k 0402 | Yageo RC0402FR-0710KL | not editable: its manufacturer is the variable MAKER",
		"main.zen:7 A ./parts/supply.zen | editable", "parts/supply.zen:2 A.LDO Component | Diodes AP2112K-1.8TRG1", "main.zen:14 R_SET Resistor | computed: value | editable")
}

func TestLayoutIsFoundOnceUpdateLayoutHasMadeIt(t *testing.T) {
	project, b := newProject(t, nil)
	pcb := standIn(t, pcbtest.Script{Layout: "layout/main/layout.kicad_pcb"})
	if _, err := pcb.Layout(t.Context(), b); !errors.Is(err, ErrNoLayout) {
		t.Fatal(err)
	}
	action := prepare(t, pcb, "update_layout", project, "main.zen")
	if line := "pcb layout main.zen --no-open -f json"; action.Effect != tool.Command || action.Subject != line || action.Targets[0] != line {
		t.Errorf("%+v", action.Intent)
	}
	result, err := action.Run(t.Context())
	must(t, err)
	says(t, result.Text, "updated layout/main/layout.kicad_pcb")
	for _, finder := range []*PCB{pcb, New(Options{})} {
		if got, err := finder.Layout(t.Context(), b); got != filepath.Join(project, "layout/main/layout.kicad_pcb") {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestAZenerDesignLoadsFromAnEdit(t *testing.T) {
	project, _ := newProject(t, nil)
	edited := design.Edited(project, map[string][]byte{"main.zen": nil, "new/top.zen": []byte(strings.NewReplacer("./parts", "../parts", `"10k"`, `"4k7 1%"`).Replace(mainBoard))})
	boards := Find(edited, project, project)
	if len(boards) != 1 {
		t.Fatalf("found %v", boards)
	}
	d, err := New(Options{}).Load(t.Context(), boards[0])
	must(t, err)
	if p := d.Part("R_PU"); p.Parsed.Amount != 4700 || p.Parsed.Tolerance != 1 || p.File != "new/top.zen" || p.Line != 6 || d.Part("B.LDO").Fitted || !d.Partial {
		t.Errorf("%+v", p)
	}
	// The stand-in fails unless the file is in its copy.
	d, err = standIn(t, pcbtest.Script{BOM: `[{"path":"R_PU.R","designator":"R1","value":"4k7"}]`}).Load(t.Context(), boards[0])
	if must(t, err); d.Part("R1").Line != 6 || d.Partial {
		t.Errorf("%+v", d.Part("R1"))
	}
}

func TestAHiddenFolderIsCopiedForTheBuild(t *testing.T) {
	project, _ := newProject(t, map[string]string{".designs/top.zen": ""})
	// The stand-in fails unless the file is in its copy.
	if check := standIn(t, pcbtest.Script{}).check(t.Context(), boardAt(project, filepath.Join(project, ".designs/top.zen"))); check.Status != design.Passed {
		t.Errorf("%+v", check)
	}
}

func TestTheBOMIsBuiltAgainOnlyWhenTheWorkspaceMayHaveChanged(t *testing.T) {
	project, b := newProject(t, map[string]string{"parts/ldo.kicad_sym": "()"})
	installed := pcbtest.Install(t, pcbtest.Script{BOM: `[{"path":"R_PU.R","designator":"R1"}]`})
	pcb, module := New(Options{Environ: installed.Environ}), filepath.Join(project, "parts/supply.zen")
	builds := func(after string, want int) {
		t.Helper()
		for range 2 {
			d, err := pcb.Load(t.Context(), b)
			if must(t, err); d.Part("R1").Line != 6 {
				t.Errorf("after %s: %+v", after, d.Part("R1"))
			}
		}
		if got := strings.Count(strings.Join(installed.Calls(), "\n"), "bom main.zen"); got != want {
			t.Errorf("after %s: %d builds, want %d", after, got, want)
		}
	}
	builds("the start", 1)
	before, err := os.Stat(module)
	must(t, err)
	must(t, os.WriteFile(module, []byte(strings.Replace(supply, "3.3", "1.8", 1)), 0o644))
	must(t, os.Chtimes(module, before.ModTime(), before.ModTime()))
	builds("an edit that keeps size and time", 2)
	must(t, os.WriteFile(filepath.Join(project, "parts/ldo.kicad_sym"), []byte("(symbol)"), 0o644))
	builds("an edit of a symbol", 3)
	must(t, os.Symlink(t.TempDir(), filepath.Join(project, "outside")))
	builds("a link out of the workspace", 5)
}
