package kicad

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/whole"
)

func TestChecksFindFaultsAndAlterNothing(t *testing.T) {
	c := installed(t)
	files := supply()
	files["hw/~main.kicad_pcb.lck"] = "{}"
	files["common/~power.kicad_sch.lck"] = "{}"
	dir, b := project(t, files)
	before := fingerprint(dir) + fingerprint(c.home())

	checks := c.Check(t.Context(), dir, b)
	if len(checks) != 7 || checks[0].Name != "circuit" {
		t.Fatalf("got %+v", checks)
	}
	erc, drc, parity := checks[1], checks[2], checks[3]
	open := slices.IndexFunc(erc.Findings, func(f design.Finding) bool { return f.Rule == "pin_not_connected" })
	if erc.Status != design.Failed || open < 0 {
		t.Fatalf("got %+v", erc)
	}
	if f := erc.Findings[open]; *f.At != (design.Place{Sheet: "/Alimentación/", X: 50.8, Y: 58.42}) || !slices.Equal(f.Refs, []string{"U1"}) {
		t.Errorf("the open pin is %v at %v", f.Refs, f.At)
	}
	// Only a library that was found can differ from the schematic's copy.
	contains(t, rulesOf(erc), "lib_symbol_mismatch")
	contains(t, fmt.Sprint(erc.Notes), "KiCad has power.kicad_sch open", "similar_labels", "stock library tables")
	contains(t, fmt.Sprint(drc.Notes), "KiCad has main.kicad_pcb open", "silk_overlap")
	contains(t, rulesOf(parity), "missing_footprint", "extra_footprint")
	if drc.Status != design.Passed || strings.Contains(rulesOf(drc), "extra_footprint") || checks[5].Status != design.Passed {
		t.Errorf("got %+v and %+v", drc, checks[5])
	}
	if fingerprint(dir)+fingerprint(c.home()) != before {
		t.Error("the project or the home folder changed")
	}
	if left := must(os.ReadDir(filepath.Join(c.options.Cache, "kicad"))); len(left) > 0 {
		t.Errorf("copies were left: %v", left)
	}
}

func TestUsersOwnLibrariesAreUsedAndFollowed(t *testing.T) {
	c := installed(t)
	files := supply()
	delete(files, "hw/sym-lib-table")
	dir, b := project(t, files)
	config, _ := c.userFolders(must(c.program(t.Context())))
	if !whole.Within(c.home(), config) {
		t.Skip("this platform keeps KiCad's settings outside the home folder")
	}
	put(t, config, map[string]string{
		"sym-lib-table":     `(sym_lib_table (lib (name "own")(type "KiCad")(uri "${MINE}/own.kicad_sym")(options "")(descr "")))`,
		"kicad_common.json": string(marshal(object{"environment": object{"vars": object{"MINE": filepath.Join(dir, "common")}}, "system": object{"language": "Deutsch"}})),
	})
	before := fingerprint(c.home())
	erc := c.Check(t.Context(), dir, b, "erc")[0]
	contains(t, fmt.Sprint(erc), "lib_symbol_mismatch", "your KiCad library tables", "Pin not connected")

	put(t, dir, map[string]string{"common/own.kicad_sym": `(kicad_symbol_lib (version 20231120))`})
	if rules := rulesOf(c.Check(t.Context(), dir, b, "erc")[0]); strings.Contains(rules, "lib_symbol_mismatch") || rules == "" {
		t.Errorf("after the library changed: %s", rules)
	}
	if fingerprint(c.home()) != before {
		t.Error("the user's settings changed")
	}
}

func TestWhatCannotRunIsNotChecked(t *testing.T) {
	newer := strings.NewReplacer("20231120", "20990101", "20240108", "20990101", `"8.0"`, `"83.0"`).Replace
	unknownWord := func(text string) string { return strings.Replace(text, `(paper "A4")`, `(nonsense 1)`, 1) }
	half := func(text string) string { return text[:len(text)/2] }
	for _, tc := range []struct {
		name, file     string
		change         func(string) string
		checks, reason string
	}{
		{"missing sub-sheet", powerSheet, nil, "circuit erc parity", "power.kicad_sch, used by main.kicad_sch as /Alimentación/, is missing"},
		{"newer sub-sheet", powerSheet, newer, "erc", "newer than the installed kicad-cli"},
		{"damaged sub-sheet", powerSheet, unknownWord, "erc", "may be damaged"},
		{"newer schematic", "hw/main.kicad_sch", newer, "erc", "saved by KiCad 83.0"},
		{"newer board", "hw/main.kicad_pcb", newer, "drc dfm", "newer than the installed kicad-cli"},
		{"cut board", "hw/main.kicad_pcb", half, "drc parity dfm manufacturing", "main.kicad_pcb is damaged"},
		{"damaged project", "hw/main.kicad_pro", half, "erc drc", "main.kicad_pro is damaged"},
		{"no board", "hw/main.kicad_pcb", nil, "drc dfm", "has no board file"},
		{"unnumbered part", powerSheet, strings.NewReplacer(`"C1"`, `"C?"`).Replace, "parity", "annotate"},
		{"mistake in the custom rules", "hw/main.kicad_dru", func(string) string { return "(version 1)(rule a (constraint clearence (min 1mm)))" }, "drc", "cannot read the custom rules"},
		{"sheet in itself", powerSheet, func(string) string { return sheetFile("x", "/", subSheet("again", "power.kicad_sch")) }, "erc", "contains itself"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c, files := installed(t), supply()
			if tc.change == nil {
				delete(files, tc.file)
			} else {
				files[tc.file] = tc.change(files[tc.file])
			}
			dir := put(t, t.TempDir(), files)
			b := must(oneBoard(dir, filepath.Join(dir, "hw")))
			for _, check := range c.Check(t.Context(), dir, b, strings.Fields(tc.checks)...) {
				notChecked(t, check, tc.reason)
			}
			if strings.Contains(tc.name, "sub-sheet") {
				if _, _, err := c.Components(t.Context(), b, ""); err == nil {
					t.Error("a short BOM was given")
				}
			}
		})
	}
}

func TestBoardAloneGetsDRCButNoParity(t *testing.T) {
	c := installed(t)
	dir, b := project(t, map[string]string{"a.kicad_pcb": boardFile(header("J1", 110, 2.54, "") + header("J2", 120, 2.54, ""))})
	checks := c.Check(t.Context(), dir, b, "drc", "parity")
	contains(t, fmt.Sprint(checks[0].Status, checks[0].Notes, rulesOf(checks[0])), "failed", "no .kicad_pro", "unconnected_items unconnected_items")
	notChecked(t, checks[1], "has no schematic")
}

func TestMissingKiCadSaysHowToGetIt(t *testing.T) {
	dir, b := project(t, supply())
	for _, check := range bare(t, "FANOUT_KICAD_CLI="+filepath.Join(dir, "none")).Check(t.Context(), dir, b, "erc", "drc", "parity", "dfm") {
		notChecked(t, check, "FANOUT_KICAD_CLI", "kicad.org")
	}
}

// wrapped puts a shell script in front of the real kicad-cli, which it calls $real.
func wrapped(t *testing.T, script string) *CLI {
	c := installed(t)
	found := must(c.locate())
	if runtime.GOOS == "windows" || found.flatpak {
		t.Skip("needs a shell script around kicad-cli")
	}
	path := filepath.Join(t.TempDir(), "kicad-cli")
	if err := os.WriteFile(path, fmt.Appendf(nil, "#!/bin/sh\nreal='%s'\n%s\n", found.path, script), 0o700); err != nil {
		t.Fatal(err)
	}
	c.options.Environ = append(c.options.Environ, "FANOUT_KICAD_CLI="+path)
	return c
}

func TestHelpersAskingAtOnceShareOneRun(t *testing.T) {
	c := wrapped(t, `echo "$1" >> "$HOME/runs"; exec "$real" "$@"`)
	files := supply()
	dir, b := project(t, files)
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() {
			if _, _, err := c.Components(t.Context(), b, ""); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if runs := string(must(os.ReadFile(filepath.Join(c.home(), "runs")))); runs != "version\nsch\n" {
		t.Errorf("runs: %q", runs)
	}
	put(t, dir, map[string]string{powerSheet: strings.Replace(files[powerSheet], "1uF", "2uF", 1)})
	if parts, _, err := c.Components(t.Context(), b, ""); err != nil || parts[0].Value != "2uF" {
		t.Errorf("after an edit: %v, %v", parts, err)
	}
}

func TestTimeOutAndStopAreNotChecked(t *testing.T) {
	c := wrapped(t, `[ "$1" = version ] && exec "$real" version; exec tail -f /dev/null`)
	dir, b := project(t, supply())
	must(c.program(t.Context()))
	c.timeout = 50 * time.Millisecond
	notChecked(t, c.Check(t.Context(), dir, b, "erc")[0], "did not finish")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	for _, check := range c.Check(stopped, dir, b) {
		notChecked(t, check, "canceled")
	}
}

func TestERCPositionsAreRightWithAndWithoutTheFault(t *testing.T) {
	_, b := project(t, supply())
	s := must(installed(t).schematic(t.Context(), b, ""))
	for _, factor := range []float64{1, 0.01} {
		r := reportOf(t, fmt.Sprintf(`{"sheets":[{"path":"/","violations":[{"items":[{"uuid":%q,"pos":{"x":%g,"y":%g}}]}]}]}`, uuidOf("power0"), 25.4*factor, 50.8*factor))
		if at := *ercFindings(r, s)[0].At; at != (design.Place{Sheet: "/Alimentación/", X: 25.4, Y: 50.8}) {
			t.Errorf("factor %g: %v", factor, at)
		}
	}
}

func TestParityGivesTheValuesOfBoardAndSchematic(t *testing.T) {
	c := installed(t)
	dir, b := project(t, map[string]string{
		"main.kicad_sch": sheetFile("main", "/"+uuidOf("main"), "", passive("R2", "120", "VBUS", "GND", "")),
		"main.kicad_pcb": boardFile(strings.Replace(header("R2", 110, 2.54, ""), `"Value" "Header"`, `"Value" "110"`, 1)),
	})
	contains(t, fmt.Sprint(c.Check(t.Context(), dir, b, "parity")[0].Findings), "R2 is 110 on the board, but 120 in the schematic")
}

func TestParityFailsUnlessTheDifferenceIsExcluded(t *testing.T) {
	c := installed(t)
	settings := `{"board":{"design_settings":{"rule_severities":{"extra_footprint":"ignore"},"drc_exclusions":[%s]}}}`
	dir, b := project(t, map[string]string{
		"main.kicad_pro": fmt.Sprintf(settings, ""),
		"main.kicad_sch": sheetFile("main", "/"+uuidOf("main"), "", passive("J1", "Header", "VIN", "GND", ""), passive("M1", "Motor", "VIN", "GND", "(on_board no)")),
		"main.kicad_pcb": boardFile(header("J1", 110, 2.54, "") + header("J2", 120, 2.54, `(uuid "`+uuidOf("J2")+`")`)),
	})
	if check := c.Check(t.Context(), dir, b, "parity")[0]; check.Status != design.Failed || rulesOf(check) != "extra_footprint" {
		t.Errorf("got %+v", check)
	}
	put(t, dir, map[string]string{"main.kicad_pro": fmt.Sprintf(settings, `["extra_footprint|120000000|60000000|`+uuidOf("J2")+`|`+nilUUID+`", "a spare"]`)})
	if check := c.Check(t.Context(), dir, b, "parity")[0]; check.Status != design.Passed || check.Findings[0].Reason != "a spare" {
		t.Errorf("once excluded, got %+v", check)
	}
}

func TestUnchangedDesignRunsNothingAfterARestart(t *testing.T) {
	c := wrapped(t, `echo "$1 $2" >> "$HOME/runs"; exec "$real" "$@"`)
	files := supply()
	files["hw/fp-lib-table"] = `(fp_lib_table (lib (name "lost")(type "KiCad")(uri "${UNSET}/lost.pretty")(options "")(descr "")))`
	dir, b := project(t, files)
	runs := func() string {
		defer os.Remove(filepath.Join(c.home(), "runs"))
		c = New(c.options)
		checks := c.Check(t.Context(), dir, b, "erc", "drc", "parity")
		ran, _ := os.ReadFile(filepath.Join(c.home(), "runs"))
		return fmt.Sprint(checks[0].Status, " ", checks[1].Status, " ", strings.Fields(string(ran)))
	}
	runs()
	if got := runs(); got != "failed passed []" {
		t.Errorf("unchanged: %s", got)
	}
	put(t, dir, map[string]string{"hw/main.kicad_pcb": boardFile(header("J8", 110, 2.54, "") + header("J9", 120, 2.54, ""))})
	if got := runs(); got != "failed failed [pcb drc]" {
		t.Errorf("with another board: %s", got)
	}
}
