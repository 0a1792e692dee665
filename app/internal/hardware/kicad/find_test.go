package kicad

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestFindListsBoardsButNotCopiesOrSubSheets(t *testing.T) {
	files := supply()
	for name := range strings.FieldsSeq(`hw/main-backups/main.kicad_pcb hw/_autosave-main.kicad_sch hw/main-rescue.kicad_sch hw/rescue-backup/main.kicad_sch
		.history/main.kicad_pcb .pcb/x/layout.kicad_pcb node_modules/x/a.kicad_pcb battery-backup/ups.kicad_pcb common/power.kicad_pro qt/app.pro`) {
		files[name] = "()"
	}
	files["old/amp.sch"] = "EESchema Schematic File Version 4\nF1 \"stage.sch\" 50\n"
	files["old/stage.sch"] = "EESchema Schematic File Version 4\n"
	files["eagle/x.sch"], files["eagle/x.brd"] = "<?xml", "<?xml"
	dir := put(t, t.TempDir(), files)
	for path, want := range map[string]string{
		".":                 "battery-backup/ups.kicad_pcb hw/main.kicad_pro old/amp.sch",
		"hw/main.kicad_pcb": "hw/main.kicad_pro",
		powerSheet:          "hw/main.kicad_pro",
		"old/stage.sch":     "old/amp.sch",
		"common":            "",
		"eagle/x.sch":       "",
	} {
		var names []string
		for _, b := range must(Find(nil, dir, filepath.Join(dir, path))) {
			names = append(names, b.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	notChecked(t, bare(t).Check(t.Context(), dir, must(oneBoard(dir, filepath.Join(dir, "old"))))[0], "KiCad 5 or earlier")
}
