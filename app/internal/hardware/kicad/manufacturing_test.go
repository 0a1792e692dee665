package kicad

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/need"
)

func TestManufacturingFilesAreFoundAndDated(t *testing.T) {
	c := installed(t)
	board := boardFile(header("J1", 120, 2.54, ""))
	dir := put(t, t.TempDir(), map[string]string{"a/main.kicad_pcb": board, "b/main.kicad_pcb": board, "a/main-panel.kicad_pcb": board})
	boards := must(Find(nil, dir, dir))
	panel, a, b := boards[0], boards[1], boards[2]
	expect := func(b design.Board, status design.Outcome, want string) design.Check {
		t.Helper()
		check := c.Check(t.Context(), dir, b, "manufacturing")[0]
		if check.Status != status || rulesOf(check) != want {
			t.Errorf("%s: got %+v, want %q", b.Name, check, want)
		}
		return check
	}
	const nothing = "gerbers-missing drill-missing position-missing"
	expect(a, design.Passed, nothing)

	plots := map[string]string{}
	for output, args := range map[string]string{"": "gerbers --layers F.Cu,B.Cu,F.Mask,B.Mask,Edge.Cuts", "main-pos.csv": "pos --format csv", ".": "drill"} {
		j := job{args: strings.Fields("pcb export " + args), files: must(c.layout(t.Context(), a, "")).files, input: a.PCB, output: strings.Trim(output, ".")}
		for name, data := range must(c.run(t.Context(), j)).files {
			plots[name] = string(data)
		}
	}
	fab := put(t, filepath.Join(dir, "a/fab"), plots)
	expect(a, design.Passed, "")
	expect(b, design.Passed, nothing)
	expect(panel, design.Passed, nothing)

	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, text := range plots {
		if !strings.Contains(name, "B_Cu") && !strings.Contains(name, "F_Mask") {
			must(must(archive.Create("out/" + name)).Write([]byte(text)))
		}
	}
	if archive.Close() != nil {
		t.Fatal("cannot zip the plots")
	}
	put(t, dir, map[string]string{"a/order.zip": zipped.String()})
	expect(a, design.Passed, "gerbers-incomplete")
	if err := os.RemoveAll(fab); err != nil {
		t.Fatal(err)
	}
	contains(t, fmt.Sprint(expect(a, design.Failed, "gerbers-incomplete")), "a/order.zip lack B.Cu, F.Mask")

	later := time.Now().Add(time.Hour)
	if err := os.Chtimes(a.PCB, later, later); err != nil {
		t.Fatal(err)
	}
	expect(a, design.Failed, "gerbers-stale gerbers-incomplete drill-stale position-stale")
}

func TestCheckoutOrCopyDoesNotMakeGerbersStale(t *testing.T) {
	need.Program(t, "git")
	files := map[string]string{"main.kicad_pcb": boardFile("")}
	for i, function := range []string{"Copper,L1,Top", "Copper,L2,Bot", "Soldermask,Top", "Soldermask,Bot", "Profile,NP"} {
		files[fmt.Sprintf("fab/main-%d.gbr", i)] = "%TF.CreationDate,2020-01-01T00:00:00+00:00*%\n%TF.FileFunction," + function + "*%\n%FSLAX46Y46*%\n"
	}
	dir, b := project(t, files)
	c := bare(t)
	expect := func(state string, status design.Outcome, rules string) {
		t.Helper()
		if check := c.Check(t.Context(), dir, b, "manufacturing")[0]; check.Status != status || rulesOf(check) != rules {
			t.Errorf("%s: got %+v", state, check)
		}
	}
	git := func(args ...string) {
		cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + t.TempDir(), "GIT_COMMITTER_DATE=2020-01-02T00:00:00Z"}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	expect("copied", design.Passed, "gerbers-undated")
	git("init")
	git("add", ".")
	git("commit", "-m", "Plot")
	expect("checked out", design.Passed, "")
	saved := time.Date(2020, 1, 1, 12, 0, 0, 0, time.UTC)
	if err := os.Chtimes(b.PCB, saved, saved); err != nil {
		t.Fatal(err)
	}
	expect("saved between the plot and the commit", design.Failed, "gerbers-stale")
	put(t, dir, map[string]string{"main.kicad_pcb": boardFile(track(60, 0.2, 1))})
	expect("edited", design.Failed, "gerbers-stale")
	git("commit", "-am", "Edit")
	expect("edited and committed", design.Failed, "gerbers-stale")
}
