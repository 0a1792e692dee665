package checks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/design"
	"fanout/app/internal/hardware/hardwaretest"
	"fanout/helpers/say"
)

const (
	// cooler is a board file alone, with a fan on GPIO4 and a pump on GPIO5.
	cooler = `(kicad_pcb (net 1 "FAN") (net 2 "PUMP") (net 3 "GND")
	(footprint "Module" (at 5 5) (property "Reference" "U1") (property "Value" "ESP32-C3-WROOM-02")
		(pad "3" smd rect (net 1 "FAN") (pinfunction "IO4")) (pad "4" smd rect (net 2 "PUMP") (pinfunction "IO5")) (pad "5" smd rect (net 3 "GND") (pinfunction "IO6")))
	(footprint "Header" (at 1 5) (property "Reference" "J1") (property "Value" "Out") (pad "1" smd rect (net 1 "FAN")) (pad "2" smd rect (net 2 "PUMP"))))`
	sketch = "void setup() {\n  pinMode(FAN_PIN, OUTPUT);\n  pinMode(PUMP_PIN, OUTPUT);\n}\n"
	revA   = "[env:a]\nplatform = espressif32\nboard = esp32-c3-devkitm-1\nframework = arduino\nbuild_flags = -DFAN_PIN=4 -DPUMP_PIN=5\n"
	revB   = "[env:b]\nplatform = espressif32\nboard = esp32-c3-devkitm-1\nframework = arduino\nbuild_flags = -DFAN_PIN=5 -DPUMP_PIN=4\n"
)

func coolerWith(t *testing.T, ini string, more ...string) *hardware.Workbench {
	content := map[string]string{"hw/a.kicad_pcb": cooler, "fw/platformio.ini": ini, "fw/src/main.cpp": sketch}
	for i := 0; i < len(more); i += 2 {
		content[more[i]] = more[i+1]
	}
	return benchOf(t, content)
}

// pinsOf returns the results of pins among those of some checks, or of all.
func pinsOf(t *testing.T, w *hardware.Workbench, only ...string) (pins []design.Check, told string) {
	t.Helper()
	results, err := Run(t.Context(), w, Request{Only: only})
	hardwaretest.Must(t, err)
	for _, c := range results {
		if c.Name == "pins" {
			pins = append(pins, c)
		}
	}
	return pins, hardware.DescribeChecks(pins, 9, "") + hardware.DescribePins(pins)
}

func TestPinsDoesNotApplyWithoutFirmwareOrAController(t *testing.T) {
	for why, w := range map[string]*hardware.Workbench{
		"no firmware was found":        benchOf(t, map[string]string{"a.kicad_pcb": cooler}),
		"no microcontroller was found": coolerWith(t, revA, "hw/a.kicad_pcb", lamp),
		"gives this board no firmware": coolerWith(t, revA+revB, pinsPath, "[[pair]]\nfirmware = []"),
	} {
		if pins, told := pinsOf(t, w); pins != nil {
			t.Errorf("where %s: %s", why, told)
		}
		if pins, told := pinsOf(t, w, "pins"); len(pins) != 1 || pins[0].Optional || !strings.Contains(told, why) {
			t.Errorf("by name, where %s: %s", why, told)
		}
	}
}

func TestACheckThatDoesNotApplyLeavesTheTotal(t *testing.T) {
	var totals []int
	results, err := Run(t.Context(), benchOf(t, map[string]string{"a.kicad_pcb": cooler}), Request{Progress: func(_ []say.Text, total int) { totals = append(totals, total) }})
	hardwaretest.Must(t, err)
	if totals[0] != len(results)+1 || totals[len(totals)-1] != len(results) {
		t.Errorf("the totals were %v, for %d results", totals, len(results))
	}
}

func TestPinsNeedsNoFileWhileThereIsOneChoice(t *testing.T) {
	debug := strings.Replace(revA, "env:a", "env:debug", 1)
	_, told := pinsOf(t, coolerWith(t, revA+debug, "lamp/lamp.kicad_pcb", lamp), "pins")
	hardwaretest.Says(t, told, "Firmware pins: passed, 0 errors, 0 warnings (2 pins of U1 against fw (PlatformIO", "GPIO4, 3, FAN, FAN_PIN (fw/platformio.ini:5)", "GPIO6, 5, GND, not assigned")
	if strings.Contains(told, "lamp") {
		t.Errorf("a board with no controller is named: %s", told)
	}
}

func TestPinsAsksAndItsExampleAnswers(t *testing.T) {
	for why, w := range map[string]*hardware.Workbench{
		"several firmware builds":               coolerWith(t, revA+revB),
		"several boards with a microcontroller": coolerWith(t, revA, "other/b.kicad_pcb", cooler),
	} {
		pins, told := pinsOf(t, w)
		if hardwaretest.Says(t, told, why, pinsPath); pins[0].Status != design.NotChecked || !pins[0].Optional {
			t.Fatalf("got %+v", pins)
		}
		_, example, _ := strings.Cut(pins[0].Reason.String(), "\n")
		hardwaretest.Must(t, os.Mkdir(filepath.Join(w.Dir, ".embedr"), 0o700))
		hardwaretest.Must(t, os.WriteFile(filepath.Join(w.Dir, pinsPath), []byte(example), 0o600))
		if pins, told = pinsOf(t, w); len(pins) != 1 || pins[0].Status != design.Passed {
			t.Errorf("%s gives %s", example, told)
		}
	}
}

func TestThePinsFileChoosesOrSaysWhatIsWrongWithIt(t *testing.T) {
	for keys, want := range map[string]string{
		`variant = "b"`: "fw/platformio.ini:10: FAN_PIN and PUMP_PIN are crossed",
		"variant = 'B'\nboard = 'hw'\nmcu = 'u1'\nfirmware = '.\\fw\\'": "are crossed",
		"variant = 'b'\npins = { GPIO5 = 'IO4', GPIO4 = 4 }":            "passed, 0 errors",
		`firmware = "fw"`:                     `pair 1: firmware and variant must name one of "fw" with "a", "fw" with "b"`,
		`firmware = "code"`:                   "has no file or folder code",
		`firmware = 3`:                        "firmware must be a folder",
		`board = "b.kicad_pro"`:               "board must name one of hw/a.kicad_pcb",
		`mcu = "U9"`:                          "mcu must name one of U1",
		`env = "a"`:                           "line 2: there is no key pair.env",
		"variant = 'a'\npins = { 4 = 'PA1' }": "U1 has no pin PA1",
		"variant = 'a'\nmcu = 'J1'":           "not checked: no pin of J1 was compared",
	} {
		_, told := pinsOf(t, coolerWith(t, revA+revB, pinsPath, "[[pair]]\n"+keys), "pins")
		hardwaretest.Says(t, told, want)
	}
}

func TestAChoiceThatThePinsFileLeavesOpenFailsNothing(t *testing.T) {
	for keys, open := range map[string]bool{`firmware = "fw"`: true, `variant = "c"`: false} {
		if pins, told := pinsOf(t, coolerWith(t, revA+revB, pinsPath, "[[pair]]\n"+keys)); pins[0].Optional != open || !strings.Contains(told, "pair 1: firmware and variant") {
			t.Errorf("%s gives %s", keys, told)
		}
	}
}

func TestAWaiverOfPinsOutlastsAMovedLineButNotAChangedPin(t *testing.T) {
	w := coolerWith(t, revB)
	pins, _ := pinsOf(t, w, "pins")
	if !pins[0].Pins[0].Faulty || pins[0].Pins[2].Faulty {
		t.Errorf("the table is %+v", pins[0].Pins)
	}
	hardwaretest.Must(t, Waive(t.Context(), w, "hw/a.kicad_pcb", pins[0].Findings[0].ID, "The cable crosses them."))
	save := func(ini string) {
		hardwaretest.Must(t, os.WriteFile(filepath.Join(w.Dir, "fw/platformio.ini"), []byte(ini), 0o600))
	}
	save("; Moved down.\n" + revB)
	if pins, told := pinsOf(t, w, "pins"); pins[0].Status != design.Passed || pins[0].Pins[0].Faulty {
		t.Errorf("waived: %s", told)
	}
	hardwaretest.Must(t, os.WriteFile(filepath.Join(w.Dir, "hw/a.kicad_pcb"), []byte(strings.Replace(cooler, `"J1"`, `"J2"`, 1)), 0o600))
	_, told := pinsOf(t, w, "pins")
	hardwaretest.Says(t, told, "failed, 1 error", "has lapsed, since that pin has changed")
}

func TestPinsGoesStaleWithTheFirmware(t *testing.T) {
	w := coolerWith(t, revA)
	watch := hardware.NewWatch(w)
	revision, err := watch.Steady(t.Context(), func(ctx context.Context) error {
		_, err := Run(ctx, w, Request{Only: []string{"pins"}})
		return err
	})
	if hardwaretest.Must(t, err); watch.Revision() != revision {
		t.Fatal("it moved by itself")
	}
	hardwaretest.Must(t, os.WriteFile(filepath.Join(w.Dir, "fw/src/main.cpp"), []byte("void setup() {}"), 0o600))
	if watch.Revision() == revision {
		t.Error("the result is still current")
	}
}

func TestALabelThatCubeMXAndItsHeaderPutOnDifferentPinsIsFound(t *testing.T) {
	board := strings.NewReplacer("ESP32-C3-WROOM-02", "STM32F103C8Tx", `"IO`, `"PA`).Replace(cooler)
	for _, pins := range [][2]int{{4, 5}, {5, 4}} {
		_, told := pinsOf(t, benchOf(t, map[string]string{
			"a.kicad_pcb":   board,
			"fw/a.ioc":      fmt.Sprintf("Mcu.Name=STM32F103C8Tx\nPA%d.GPIO_Label=FAN\nPA%[1]d.Signal=GPIO_Output", pins[0]),
			"fw/Inc/main.h": fmt.Sprintf("#define FAN_Pin GPIO_PIN_%d\n#define FAN_GPIO_Port GPIOA", pins[1]),
		}))
		hardwaretest.Says(t, told, map[int]string{4: "fw/Inc/main.h:1", 5: "fw/a.ioc:2"}[pins[0]]+": FAN is PA5", "generate the code again")
	}
}

func TestTheExampleGivesNoBuildToAChipOfAnotherSeries(t *testing.T) {
	second := strings.NewReplacer("ESP32-C3-WROOM-02", "STM32F103C8Tx", `"IO`, `"PA`, "U1", "U2").Replace(cooler[strings.Index(cooler, "(footprint"):])
	_, told := pinsOf(t, coolerWith(t, revA, "hw/a.kicad_pcb", strings.TrimSuffix(cooler, ")")+strings.ReplaceAll(second, "J1", "J2")))
	hardwaretest.Says(t, told, `firmware = "fw"`, "firmware = []")
}
