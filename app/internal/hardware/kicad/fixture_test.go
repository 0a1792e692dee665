package kicad

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fanout/app/internal/hardware/design"
	"fanout/helpers/need"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// These are set in wiring_test.go.
var (
	RunChecks func(ctx context.Context, c *CLI, dir, path string, names ...string) ([]design.Check, error)
	Tools     func(c *CLI, dir string) []tool.Tool
)

// Check runs a board's checks, but for that of its BOM.
func (c *CLI) Check(ctx context.Context, dir string, b design.Board, names ...string) []design.Check {
	checks, err := RunChecks(ctx, c, dir, b.Name, names...)
	if len(checks) == 0 {
		panic(err)
	}
	return slices.DeleteFunc(checks, func(check design.Check) bool { return check.Name == "bom" })
}

func (c *CLI) Components(ctx context.Context, b design.Board, variant string) ([]design.Component, []say.Text, error) {
	d, err := c.Load(ctx, b, variant)
	if err != nil {
		return nil, nil, err
	}
	var listed []design.Component
	for _, part := range d.Parts {
		if !part.Excluded {
			listed = append(listed, part.Component)
		}
	}
	return listed, d.BOMNotes(), d.Miscounted
}

func oneBoard(project, path string) (design.Board, error) {
	boards, err := Find(nil, project, path)
	if len(boards) != 1 {
		return design.Board{}, fmt.Errorf("found %v, %v", boards, err)
	}
	return boards[0], nil
}

// bare returns a CLI whose environment holds a home of its own and nothing but extra.
func bare(t *testing.T, extra ...string) *CLI {
	return New(Options{Environ: append([]string{"HOME=" + t.TempDir(), "SystemRoot=" + os.Getenv("SystemRoot")}, extra...), Cache: t.TempDir()})
}

func installed(t *testing.T) *CLI {
	t.Helper()
	t.Parallel()
	c := bare(t, "PATH="+os.Getenv("PATH"), "FANOUT_KICAD_CLI="+os.Getenv("FANOUT_KICAD_CLI"))
	_, err := c.locate()
	need.Works(t, "kicad-cli", err)
	return c
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func put(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		if err := write(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// project writes the files, and returns their folder and its only board.
func project(t *testing.T, files map[string]string) (string, design.Board) {
	t.Helper()
	dir := put(t, t.TempDir(), files)
	return dir, must(oneBoard(dir, dir))
}

func fingerprint(dir string) string {
	hash := sha256.New()
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		fmt.Fprintf(hash, "%s %s", design.Stamp(path), data)
		return nil
	})
	return string(hash.Sum(nil))
}

func contains(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("missing %q in:\n%s", want, text)
		}
	}
}

func notChecked(t *testing.T, check design.Check, reasons ...string) {
	t.Helper()
	if check.Status != design.NotChecked {
		t.Errorf("%s is %s, want not-checked", check.Name, check.Status)
	}
	contains(t, check.Reason.String(), reasons...)
}

func rulesOf(check design.Check) string {
	var rules []string
	for _, finding := range check.Findings {
		rules = append(rules, finding.Rule)
	}
	return strings.Join(rules, " ")
}

func uuidOf(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// symbol is a part whose pins are "name type net", 2.54 mm apart. The net - leaves a pin open.
type symbol struct {
	ref, value, extra string
	pins              []string
}

func passive(ref, value, a, b, extra string) symbol {
	return symbol{ref, value, extra, []string{"~ passive " + a, "~ passive " + b}}
}

// sheetFile draws symbol i at x = 25.4·(i+1), y = 50.8.
func sheetFile(name, path, extra string, symbols ...symbol) string {
	var library, body strings.Builder
	for i, s := range symbols {
		x, kind := 25.4*float64(i+1), fmt.Sprint(name, i)
		fmt.Fprintf(&library, `(symbol "own:%s" (symbol "%[1]s_1_1"`, kind)
		fmt.Fprintf(&body, `(symbol (lib_id "own:%s") (at %.2f 50.8 0) (unit 1) (uuid %q) (property "Reference" %q (at %.2[2]f 45 0)) (property "Value" %[5]q (at %.2[2]f 47 0)) %[6]s
			(instances (project "main" (path %q (reference %[4]q) (unit 1)))))`+"\n", kind, x, uuidOf(kind), s.ref, s.value, s.extra, path)
		for n, pin := range s.pins {
			words := strings.Fields(pin)
			fmt.Fprintf(&library, `(pin %s line (at 0 %.2f 0) (length 2.54) (name %q) (number "%d"))`, words[1], -2.54*float64(n), words[0], n+1)
			if words[2] != "-" {
				fmt.Fprintf(&body, "(global_label %q (shape passive) (at %.2f %.2f 180) (uuid %q))\n", words[2], x, 50.8+2.54*float64(n), uuidOf(fmt.Sprint(kind, "label", n)))
			}
		}
		library.WriteString("))\n")
	}
	return fmt.Sprintf(`(kicad_sch (version 20231120) (generator "eeschema") (generator_version "8.0") (uuid %q) (paper "A4") (lib_symbols %s) %s %s)`, uuidOf(name), &library, &body, extra)
}

func subSheet(name, file string) string {
	return fmt.Sprintf(`(sheet (at 20 100) (size 20 10) (uuid %q) (property "Sheetname" %q (at 20 99 0)) (property "Sheetfile" %q (at 20 112 0)))`, uuidOf("use"+name), name, file)
}

// boardFile is 30 by 20 mm, with its corner at 100, 50.
func boardFile(items string) string {
	return `(kicad_pcb (version 20240108) (generator "pcbnew") (generator_version "8.0") (general (thickness 1.6)) (paper "A4")
	(layers (0 "F.Cu" signal) (31 "B.Cu" signal) (36 "B.SilkS" user) (37 "F.SilkS" user) (38 "B.Mask" user) (39 "F.Mask" user) (44 "Edge.Cuts" user))
	(setup (aux_axis_origin 100 70) (pcbplotparams (useauxorigin true)))
	(net 0 "") (net 1 "VBUS") (net 2 "GND")
	(gr_rect (start 100 50) (end 130 70) (stroke (width 0.1) (type default)) (layer "Edge.Cuts"))
	` + items + ")"
}

func track(y, width float64, net int) string {
	return fmt.Sprintf(`(segment (start 105 %g) (end 115 %[1]g) (width %g) (layer "F.Cu") (net %d) (uuid %q))`, y, width, net, uuidOf(fmt.Sprint(y)))
}

// header has two plated pads of 1.6 mm.
func header(ref string, x, pitch float64, extra string) string {
	return fmt.Sprintf(`(footprint "Header" (layer "F.Cu") (at %g 60) (property "Reference" %q (at 0 -3) (layer "F.SilkS")) (property "Value" "Header" (at 0 3) (layer "F.Fab")) %s
		(pad "1" thru_hole circle (at 0 0) (size 1.6 1.6) (drill 0.8) (layers "*.Cu" "*.Mask") (net 1 "VBUS"))
		(pad "2" thru_hole circle (at 0 %g) (size 1.6 1.6) (drill 0.8) (layers "*.Cu" "*.Mask") (net 2 "GND")))`, x, ref, extra, pitch)
}

const powerSheet = "common/power.kicad_sch"

// supply is a connector, a fuse and a regulator that feeds one chip. Its sub-sheet
// and its library lie outside its folder, and pin 4 of U1 is left open.
func supply() map[string]string {
	root := "/" + uuidOf("main")
	return map[string]string{
		"hw/main.kicad_pro": `{"meta":{"version":1},"erc":{"rule_severities":{"similar_labels":"ignore"}},"board":{"design_settings":{"meta":{"version":2},"rule_severities":{"silk_overlap":"ignore"}}}}`,
		"hw/main.kicad_sch": sheetFile("main", root, subSheet("Alimentación", "../"+powerSheet),
			symbol{"J1", "USB", "", []string{"VBUS passive VBUS", "GND passive GND"}},
			symbol{"U2", "MCU", `(property "Mfr. Part #" "STM32G031,X" (at 0 0 0)) (property "MPN" "~" (at 0 0 0)) (property "MFG" "ST" (at 0 0 0))`, []string{"VDD power_in +3V3", "VSS power_in GND", "SDA bidirectional SDA"}},
			passive("R10", "4k7", "+3V3", "SDA", "(dnp yes)"),
			passive("R2", "10k", "+3V3", "SDA", `(property "LCSC Part #" "C25804" (at 0 0 0)) (property "DNP" "no" (at 0 0 0))`),
			passive("TP1", "Probe", "SDA", "GND", "(in_bom no)"),
			symbol{"#FLG01", "PWR_FLAG", "", []string{"~ power_out GND"}}),
		powerSheet: sheetFile("power", root+"/"+uuidOf("useAlimentación"), "",
			passive("F1", "500mA", "VBUS", "FUSED", ""),
			symbol{"U1", "AP2112K-3.3", "", []string{"VIN power_in FUSED", "GND power_in GND", "VOUT power_out +3V3", "EN input -"}},
			passive("C1", "1uF", "+3V3", "GND", "")),
		"hw/sym-lib-table":     `(sym_lib_table (lib (name "own")(type "KiCad")(uri "${KIPRJMOD}/../common/own.kicad_sym")(options "")(descr "")))`,
		"common/own.kicad_sym": `(kicad_symbol_lib (version 20231120) (generator "test") (symbol "power0" (symbol "power0_1_1")))`,
		"hw/main.kicad_pcb":    boardFile(header("J9", 120, 2.54, "")),
	}
}
