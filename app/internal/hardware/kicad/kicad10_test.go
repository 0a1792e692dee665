package kicad

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/need"
	"fanout/helpers/say"
	"fanout/helpers/whole"
)

// kicad10 makes kicad-cli 9 do what KiCad 10's source does. It reads format 20260306 and exports the default
// variant. It names a pin NAME_NUMBER (netlist_exporter_xml.cpp). Like 9, it loads the one schematic that it
// is given, whatever top-level sheets the project lists (eeschema_helpers.cpp).
func kicad10(t *testing.T) *CLI {
	_, version, err := bare(t, "PATH="+os.Getenv("PATH"), "FANOUT_KICAD_CLI="+os.Getenv("FANOUT_KICAD_CLI")).Version(t.Context())
	if need.Works(t, "kicad-cli", err); majorOf(version) != 9 {
		t.Skip("needs kicad-cli 9, to stand in for 10")
	}
	return wrapped(t, `[ "$1" = version ] && exec echo 10.0.1
		echo "$2" >> "$HOME/runs"
		cp -R "$KICAD_CONFIG_HOME/10.0" "$KICAD_CONFIG_HOME/9.0"
		find . -name '*.kicad_sch' -exec sed -i.old -e 's/(version 20260306)/(version 20250114)/' -e '/^(variant /d' {} +
		"$real" "$@" || exit
		for arg; do case "$arg" in *.xml) sed -i.old -E 's/( pin="([^"]*)" pinfunction="[^"]*)"/\1_\2"/' "$arg" && rm "$arg.old";; esac; done`)
}

func savedBy10(text string) string {
	return strings.NewReplacer("20231120", "20260306", `"8.0"`, `"10.0"`).Replace(text)
}

func partsOf(t *testing.T, c *CLI, b design.Board, variant string) (parts, notes string) {
	t.Helper()
	components, said, err := c.Components(t.Context(), b, variant)
	if err != nil {
		return "error: " + err.Error(), ""
	}
	var lines []string
	for _, p := range components {
		line := strings.TrimSpace(p.Ref + " " + p.Value + " " + p.MPN)
		if p.DNP {
			line += " DNP"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "|"), say.Join(said, "\n").String()
}

func TestPinNamesAreTheSameInEveryVersion(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *CLI{"installed": installed, "10": kicad10} {
		t.Run(name, func(t *testing.T) {
			c := open(t)
			dir, _ := project(t, map[string]string{"main.kicad_sch": sheetFile("main", "/"+uuidOf("main"), "",
				symbol{"U1", "LDO", "", []string{"VIN power_in VBUS", "VOUT passive +3V3", "EN_3 input VBUS"}})})
			contains(t, ask(t, c, dir, `{}`), "sources: U1 (LDO) pin 2 VOUT, fed from VBUS")
			contains(t, ask(t, c, dir, `{"part":"U1"}`), "pin 3 EN_3 [input]")
		})
	}
}

func TestDamagedSheetOfKiCad10IsNotCalledNewer(t *testing.T) {
	c := kicad10(t)
	dir, b := project(t, map[string]string{"main.kicad_sch": savedBy10(sheetFile("main", "/", "(nonsense 1)"))})
	notChecked(t, c.Check(t.Context(), dir, b)[0], "may be damaged")
}

func topLevel(names ...string) string {
	var sheets []object
	for _, name := range names {
		sheets = append(sheets, object{"filename": name + ".kicad_sch", "name": strings.ToUpper(name), "uuid": uuidOf(name)})
	}
	return string(marshal(object{"meta": object{"version": 3}, "schematic": object{"top_level_sheets": sheets}}))
}

// flat has two top-level sheets, of which the second uses one sub-sheet twice. Pin 3 of U2 is left open.
func flat() map[string]string {
	io := "/" + uuidOf("io")
	channel := sheetFile("channel", io+"/"+uuidOf("useLeft"), "", passive("R1", "1k", "+3V3", "GND", ""))
	return map[string]string{
		"main.kicad_pro": topLevel("main", "io"),
		"main.kicad_sch": sheetFile("main", "/"+uuidOf("main"), `(sheet_instances (path "/" (page "1")))`, symbol{"U1", "LDO", "", []string{"VOUT power_out +3V3", "GND power_out GND"}}),
		"io.kicad_sch": sheetFile("io", io, subSheet("Left", "c.kicad_sch")+subSheet("Right", "c.kicad_sch")+`(sheet_instances (path "/" (page "2")))`,
			symbol{"U2", "MCU", "", []string{"VDD power_in +3V3", "VSS power_in GND", "EN input -"}}),
		"c.kicad_sch":    strings.Replace(channel, `(project "main"`, fmt.Sprintf(`(project "main" (path "%s/%s" (reference "R2") (unit 1))`, io, uuidOf("useRight")), 1),
		"main.kicad_pcb": boardFile(header("U2", 120, 2.54, "")),
	}
}

func TestEveryTopLevelSheetIsPartOfTheDesign(t *testing.T) {
	c := kicad10(t)
	dir := put(t, t.TempDir(), flat())
	before := fingerprint(dir)
	for _, path := range []string{".", "io.kicad_sch", "c.kicad_sch"} {
		if boards := must(Find(nil, dir, filepath.Join(dir, path))); len(boards) != 1 || boards[0].Name != "main.kicad_pro" {
			t.Errorf("%s gives %v", path, boards)
		}
	}
	b := must(oneBoard(dir, filepath.Join(dir, "main.kicad_pro")))
	if parts, _ := partsOf(t, c, b, ""); parts != "R1 1k|R2 1k|U1 LDO|U2 MCU" {
		t.Fatalf("got %s", parts)
	}
	contains(t, ask(t, c, dir, `{}`), "sources: U1 (LDO) pin 1 VOUT\n  loads: U2 (MCU) pin 1 VDD")
	contains(t, ask(t, c, dir, `{"part":"R2"}`), "on sheet /IO/Right/")

	checks := c.Check(t.Context(), dir, b, "erc", "parity")
	var errors []string
	for _, f := range checks[0].Findings {
		if f.Severity == design.Error {
			errors = append(errors, fmt.Sprint(f.Rule, f.Refs, *f.At))
		}
	}
	if want := []string{"pin_not_connected[U2] {/IO/ 25.4 55.88 }", "pin_not_driven[U2] {/IO/ 25.4 55.88 }"}; !slices.Equal(errors, want) {
		t.Errorf("ERC gives %q %s", errors, checks[0].Reason)
	}
	contains(t, fmt.Sprint(checks[1].Findings), "R2 (1k) is in the schematic, but not", "U1 (LDO) is in the schematic, but not")
	if strings.Contains(rulesOf(checks[1]), "extra_footprint") {
		t.Errorf("U2 is on the second sheet, but: %v", checks[1].Findings)
	}

	drawn := map[string]string{}
	for sheet, plot := range must(c.SheetPlots(t.Context(), b)) {
		drawn[sheet] = plot.Body
	}
	contains(t, drawn["/MAIN/"], "LDO")
	contains(t, drawn["/IO/"], "MCU")
	contains(t, drawn["/IO/Right/"], "R2")
	if fingerprint(dir) != before {
		t.Error("the project changed")
	}

	must(0, os.Remove(filepath.Join(dir, "io.kicad_sch")))
	notChecked(t, c.Check(t.Context(), dir, b, "erc")[0], "top-level sheet io.kicad_sch", "is missing")
}

func TestExclusionOnASecondTopLevelSheetHolds(t *testing.T) {
	c, files := kicad10(t), flat()
	io, pin := "/"+uuidOf("io"), uuidOf("open pin")
	files["io.kicad_sch"] = strings.Replace(files["io.kicad_sch"], "(instances", fmt.Sprintf(`(pin "3" (uuid %q)) (instances`, pin), 1)
	// The fields are those of SCH_MARKER::SerializeToString.
	files["main.kicad_pro"] = strings.Replace(files["main.kicad_pro"], "{", fmt.Sprintf(`{"erc":{"erc_exclusions":[["pin_not_connected|254000|558800|%s|%s|%s||","spare"]]},`, pin, nilUUID, io), 1)
	dir := put(t, t.TempDir(), files)
	erc := c.Check(t.Context(), dir, must(oneBoard(dir, filepath.Join(dir, "main.kicad_pro"))), "erc")[0]
	if !slices.ContainsFunc(erc.Findings, func(f design.Finding) bool { return f.Rule == "pin_not_connected" && f.Waived }) {
		t.Errorf("got %+v", erc)
	}
}

func TestTheProjectSaysWhichSheetIsOnTop(t *testing.T) {
	for name, tc := range map[string]struct{ tops, absent, want string }{
		"no sheet has the project's name":    {"io", "main.kicad_sch", "R1 1k|R2 1k|U2 MCU"},
		"the first sheet was taken out":      {"io", "", "R1 1k|R2 1k|U2 MCU"},
		"the list is left from its template": {"template", "", "U1 LDO"},
	} {
		t.Run(name, func(t *testing.T) {
			c, files := kicad10(t), flat()
			files["main.kicad_pro"] = topLevel(tc.tops)
			delete(files, tc.absent)
			delete(files, "main.kicad_pcb")
			dir := put(t, t.TempDir(), files)
			boards := must(Find(nil, dir, dir))
			i := slices.IndexFunc(boards, func(b design.Board) bool { return b.Name == "main.kicad_pro" })
			if i < 0 {
				t.Fatalf("found %v", boards)
			}
			if parts, _ := partsOf(t, c, boards[i], ""); parts != tc.want {
				t.Errorf("got %s", parts)
			}
		})
	}
}

func TestNestedLibraryTablesAreFollowedAndCached(t *testing.T) {
	for _, scope := range []string{"global", "project"} {
		t.Run(scope, func(t *testing.T) {
			c, files := kicad10(t), supply()
			row := func(name, kind, uri, extra string) string {
				return fmt.Sprintf(`(lib (name %q) (type %q) (uri %q) (options "") (descr "") %s)`, name, kind, uri, extra)
			}
			files["common/table"] = "(sym_lib_table " + row("own", "KiCad", "${KIPRJMOD}/../common/own.kicad_sym", "") + row("loop", "Table", "table", "") + ")"
			files["common/off"] = "(sym_lib_table " + row("own", "KiCad", "/nowhere.kicad_sym", "") + ")"
			delete(files, "hw/sym-lib-table")
			dir, b := project(t, files)
			folder := filepath.Join(dir, "hw")
			if scope == "global" {
				if folder, _ = c.userFolders(must(c.program(t.Context()))); !whole.Within(c.home(), folder) {
					t.Skip("this platform keeps KiCad's settings outside the home folder")
				}
			}
			put(t, folder, map[string]string{"sym-lib-table": "(sym_lib_table (version 7) " + row("KiCad", "Table", "${KICAD10_TEMPLATE_DIR}/sym-lib-table", "") +
				row("Mine", "Table", filepath.Join(dir, "common/table"), "") + row("Off", "Table", filepath.Join(dir, "common/off"), "(disabled)") + ")"})
			erc := func() string { return rulesOf(c.Check(t.Context(), dir, b, "erc")[0]) }
			contains(t, erc(), "lib_symbol_mismatch")
			erc()
			if runs := string(must(os.ReadFile(filepath.Join(c.home(), "runs")))); runs != "export\nerc\n" {
				t.Errorf("runs: %q", runs)
			}
			put(t, dir, map[string]string{"common/own.kicad_sym": `(kicad_symbol_lib (version 20231120))`})
			if rules := erc(); strings.Contains(rules, "lib_symbol_mismatch") || rules == "" {
				t.Errorf("after the library changed: %s", rules)
			}
		})
	}
}

// varied adds to the instance of a designator, on a line of its own.
func varied(sheet, ref, variant string) string {
	instance := fmt.Sprintf("(reference %q) (unit 1)", ref)
	return strings.Replace(sheet, instance, instance+"\n(variant "+variant+")\n", 1)
}

func TestVariantIsAppliedOrSaidNotToBe(t *testing.T) {
	c, root := kicad10(t), "/"+uuidOf("main")
	radio := strings.TrimSuffix(subSheet("Radio", "radio.kicad_sch"), ")") + fmt.Sprintf("(instances (project \"main\" (path %q (page \"2\")\n(variant (name \"Lite\") (dnp yes))\n))))", root)
	main := sheetFile("main", root, radio, passive("R1", "1k", "A", "B", `(property "MPN" "RC-1K" (at 0 0 0))`), passive("R2", "0", "A", "B", "(dnp yes)"), passive("R3", "3k", "A", "B", ""))
	main = varied(main, "R1", `(name "Lite") (field (name "Value") (value "2k")) (field (name "MPN") (value "${SERIES}-2K"))`)
	main = varied(varied(main, "R2", `(name "Lite") (dnp no)`), "R3", `(name "Lite") (in_bom no)`)
	dir, b := project(t, map[string]string{
		"main.kicad_pro":  `{"meta":{"version":3},"text_variables":{"SERIES":"RT"},"schematic":{"variants":[{"name":"Full"}]}}`,
		"main.kicad_sch":  savedBy10(main),
		"radio.kicad_sch": savedBy10(sheetFile("radio", root+"/"+uuidOf("useRadio"), "", passive("L1", "1nH", "A", "B", ""))),
	})
	const whole, unchosen = "L1 1nH|R1 1k RC-1K|R2 0 DNP|R3 3k", "No variant was chosen, so this is the default design. Its variants are Full, Lite."
	for variant, want := range map[string][2]string{
		"":     {whole, unchosen},
		"Full": {whole, "This is the variant Full."},
		"lite": {"L1 1nH DNP|R1 2k RT-2K|R2 0", "This is the variant Lite.\nExcluded from the BOM in KiCad: R3."},
		"Pro":  {`error: there is no variant "Pro"; there are Full, Lite`, ""},
	} {
		if parts, notes := partsOf(t, c, b, variant); [2]string{parts, notes} != want {
			t.Errorf("variant %q gives %s\n%s", variant, parts, notes)
		}
	}
	contains(t, ask(t, c, dir, `{"net":"A"}`), unchosen)
}

func TestBoardAloneHasVariantsToo(t *testing.T) {
	_, b := project(t, map[string]string{"a.kicad_pcb": boardFile(`(variants (variant (name "Lite")))` +
		header("J1", 105, 2.54, `(variant (name "Lite") (dnp yes))`) + header("J2", 110, 2.54, `(variant (name "Lite") (exclude_from_bom yes))`) +
		header("J3", 115, 2.54, `(attr through_hole dnp) (variant (name "Lite") (dnp no) (field (name "Value") (value "Socket")))`))})
	for variant, want := range map[string]string{"": "J1 Header|J2 Header|J3 Header DNP", "Lite": "J1 Header DNP|J3 Socket"} {
		parts, notes := partsOf(t, bare(t), b, variant)
		if contains(t, notes, "Lite."); parts != want {
			t.Errorf("variant %q gives %s", variant, parts)
		}
	}
}
