package kicad

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fanout/app/internal/hardware/design"
)

func TestManufacturingFilesAreFoundAndDated(t *testing.T) {
	c := installed(t)
	board := boardFile(header("J1", 120, 2.54, ""))
	dir := put(t, t.TempDir(), map[string]string{"a/main.kicad_pcb": board, "b/main.kicad_pcb": board, "a/main-panel.kicad_pcb": board})
	boards := must(Find(dir, dir))
	panel, a, b := boards[0], boards[1], boards[2]
	expect := func(b Board, want string) design.Check {
		t.Helper()
		check := c.Check(t.Context(), dir, b, "manufacturing")[0]
		if check.Status != design.Passed || rulesOf(check) != want {
			t.Errorf("%s: got %+v, want %q", b.Name, check, want)
		}
		return check
	}
	const nothing = "gerbers-missing drill-missing position-missing"
	expect(a, nothing)

	plots := map[string]string{}
	for output, args := range map[string]string{"": "gerbers --layers F.Cu,B.Cu,Edge.Cuts", "main-pos.csv": "pos --format csv", ".": "drill"} {
		j := job{args: strings.Fields("pcb export " + args), files: must(readLayout(a)).files, input: a.PCB, output: strings.Trim(output, ".")}
		for name, data := range must(c.run(t.Context(), must(c.program(t.Context())), j)).files {
			plots[name] = string(data)
		}
	}
	fab := put(t, filepath.Join(dir, "a/fab"), plots)
	expect(a, "")
	expect(b, nothing)
	expect(panel, nothing)

	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for name, text := range plots {
		if !strings.Contains(name, "B_Cu") {
			must(must(archive.Create("out/" + name)).Write([]byte(text)))
		}
	}
	if archive.Close() != nil || os.RemoveAll(fab) != nil {
		t.Fatal("cannot zip the plots")
	}
	put(t, dir, map[string]string{"a/order.zip": zipped.String()})
	contains(t, fmt.Sprint(expect(a, "gerbers-incomplete")), "a/order.zip lack B.Cu")

	later := time.Now().Add(time.Hour)
	if err := os.Chtimes(a.PCB, later, later); err != nil {
		t.Fatal(err)
	}
	expect(a, "gerbers-stale gerbers-incomplete drill-stale position-stale")
}
