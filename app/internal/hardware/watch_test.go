package hardware

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"fanout/app/internal/hardware/evidence"
	"fanout/app/internal/hardware/hardwaretest"
	"fanout/app/internal/tools/files"
)

func watched(t testing.TB, content map[string]string) (w *Watch, write func(name, text string)) {
	bench := &Workbench{Dir: hardwaretest.Folder(t, content), Disk: files.New(files.Options{})}
	return NewWatch(bench), func(name, text string) {
		hardwaretest.Must(t, os.MkdirAll(filepath.Dir(bench.absolute(name)), 0o755))
		hardwaretest.Must(t, os.WriteFile(bench.absolute(name), []byte(text), 0o644))
	}
}

// age makes all in the project as old as files usually are.
func age(t testing.TB, w *Watch) {
	then := time.Now().Add(-time.Hour)
	hardwaretest.Must(t, filepath.WalkDir(w.bench.Dir, func(path string, _ os.DirEntry, _ error) error { return os.Chtimes(path, then, then) }))
}

func TestRevisionMovesOnlyWithWhatResultsRestOn(t *testing.T) {
	for name, matters := range map[string]bool{
		"a.kicad_pcb": true, "sheets/new/power.kicad_sch": true, "a.kicad_dru": true, "Radio.zen": true, "fp-lib-table": true,
		".embedr/waivers.toml": true, ".embedr/fab.toml": true, ".embedr/parts/LM317.toml": true,
		"out/a-F_Cu.gtl": true, "out/a.gbx": true, "out/a.G2L": true, "out/a.zip": true, "bom/rev2.xlsx": true, "a-top-pos.csv": true,
		"fw/platformio.ini": true, "fw/a.ioc": true, ".embedr/pins.toml": true,
		"a.kicad_prl": false, "src/main.c": false, "logs/current.csv": false, ".git/index": false, "a-backups/a.zip": false, ".embedr/status/a.json": false,
	} {
		t.Run(name, func(t *testing.T) {
			w, write := watched(t, map[string]string{"b.kicad_pcb": "b"})
			for i, change := range []func(){
				func() { write(name, "1") },
				func() { write(name, "2") },
				func() { hardwaretest.Must(t, os.Remove(w.bench.absolute(name))) },
			} {
				age(t, w)
				before := w.Revision()
				if w.Revision() != before {
					t.Fatal("it moved by itself")
				}
				if change(); (w.Revision() != before) != matters {
					t.Errorf("change %d moved it: %v", i, !matters)
				}
			}
		})
	}
}

func TestSecondSaveWithTheSameTimeAndSizeIsSeen(t *testing.T) {
	w, write := watched(t, map[string]string{"a.kicad_pcb": "1"})
	path := w.bench.absolute("a.kicad_pcb")
	// Ahead, so that it is still young on a slow machine.
	at := time.Now().Add(settled / 2)
	hardwaretest.Must(t, os.Chtimes(path, at, at))
	before := w.Revision()
	write("a.kicad_pcb", "2")
	hardwaretest.Must(t, os.Chtimes(path, at, at))
	if w.Wait(t.Context(), before) == before {
		t.Fatal("it did not move")
	}
}

func TestWorkThatASaveOvertakesIsCancelledAndDoneAgain(t *testing.T) {
	w, write := watched(t, map[string]string{"a.kicad_pcb": "1"})
	runs := 0
	revision, err := w.Steady(t.Context(), func(ctx context.Context) error {
		if runs++; runs == 1 {
			write("a.kicad_pcb", "2")
			<-ctx.Done()
		}
		return ctx.Err()
	})
	if err != nil || runs != 2 || revision != w.Revision() {
		t.Fatalf("%d runs, for revision %d of %d: %v", runs, revision, w.Revision(), err)
	}
}

func TestFileThatWasReadIsWatchedWhereverItIs(t *testing.T) {
	w, write := watched(t, nil)
	sheet := filepath.Join(hardwaretest.Folder(t, map[string]string{"common.kicad_sch": "1"}), "common.kicad_sch")
	before := w.Revision()
	revision, _ := w.Steady(t.Context(), func(ctx context.Context) error {
		evidence.File(ctx, sheet)
		return nil
	})
	if revision != before {
		t.Fatal("reading it moved the revision")
	}
	if write(sheet, "2"); w.Revision() == before {
		t.Fatal("saving it did not move the revision")
	}
}

func BenchmarkLookAtAProjectOf200Folders(b *testing.B) {
	content := map[string]string{}
	for i := range 4000 {
		content[fmt.Sprintf("firmware/%d/%d.c", i%200, i)] = ""
		content[fmt.Sprintf("board/%d.kicad_sch", i%30)] = ""
	}
	w, _ := watched(b, content)
	age(b, w)
	for w.Revision(); b.Loop(); {
		w.Revision()
	}
}
