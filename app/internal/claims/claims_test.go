package claims

import (
	"fmt"
	"strings"
	"testing"

	"fanout/helpers/tool"
)

func TestLinesAreVerifiedOnlyIfTheyWereShown(t *testing.T) {
	expect(t, "", reviewLog(), map[string]string{
		"Wrong at `firmware/main.c:12`, main.c:35-50 and main.c:12:5.":  "+firmware/main.c:12 | +main.c:35-50 | +main.c:12:5",
		"main.c:300, main.c:55-61, ain.c:3, lib/main.c:3, gone.c:1":     "?main.c:300 | ?main.c:55-61 | ?ain.c:3 | ?lib/main.c:3 | ?gone.c:1",
		"[here](firmware/main.c#L12-L14), /home/me/p/firmware/main.c:2": "+firmware/main.c#L12-L14 | +/home/me/p/firmware/main.c:2",
		"See line 12 of main.c. Then lines 70-80 in `main.c`.":          "+line 12 of main.c | ?lines 70-80",
		"In main.c, line 12, 200 ms pass; main.c:3,99":                  "+main.c, line 12 | ?main.c:3,99",
		"`my docs/power notes.md:4` and `old notes.md:4`":               "+my docs/power notes.md:4 | ?old notes.md:4",
		"It is in power notes.md:5.":                                    "+power notes.md:5",
		"詳細は資料/電源の仕様.md:12を、次に配線.md:3とmain.c の12行目を参照。":                 "+資料/電源の仕様.md:12 | ?配線.md:3 | +main.c の12行目",
		"a.log:77 a.log:78 other.c:5 adc.c:31 gen.py:8 fake.c:9":        "+a.log:77 | ?a.log:78 | ?other.c:5 | +adc.c:31 | +gen.py:8 | ?fake.c:9",
		"boot.c:11 boot.c:13 adc.h:14 adc.h:1":                          "+boot.c:11 | ?boot.c:13 | +adc.h:14 | ?adc.h:1",
		"power.zen:4 power.zen:32 power.zen:33":                         "+power.zen:4 | +power.zen:32 | ?power.zen:33",
		"According to `limits.md`, it is fine. spec.md says so too.":    "?limits.md | +spec.md",
		"Create `limits.md`, and move main.c. I could not read gone.c.": "",
	})
}

func TestWrittenLinesCountAndCutLinesDoNot(t *testing.T) {
	written := call("write_file", "new.c", "Created new.c.")
	written.Call.Args = `{"path":"new.c","content":"a\nb\n"}`
	cut := call("read_file", "big.c", "1\ta\n2\tb\n[9000 characters left out.]\n900\tz\n")
	expect(t, "", []observation{written, cut}, map[string]string{
		"new.c:2 new.c:3 big.c:2 big.c:450 big.c:900 big.c:1-900": "+new.c:2 | ?new.c:3 | +big.c:2 | ?big.c:450 | +big.c:900 | ?big.c:1-900",
	})
}

func TestPagesAreMatchedWithTheirDocument(t *testing.T) {
	expect(t, "", reviewLog(), map[string]string{
		"Stable (ldo.pdf p. 6), but see ldo.pdf p. 3.":                            "+ldo.pdf p. 6 | ?ldo.pdf p. 3",
		"On datasheet page 7, and pp. 3-4.":                                       "?datasheet page 7 | +pp. 3-4",
		"Page 6 of other.pdf; `mcu.pdf`, pages 3 and 5":                           "?Page 6 of other.pdf | ?pages 3 and 5",
		"[a](https://example.com/mcu.pdf#page=3) http://x.org/a.pdf#page=6":       "+https://example.com/mcu.pdf#page=3 | ?http://x.org/a.pdf#page=6",
		"データシートの6ページと7ページ。全20ページ。":                                                "+6ページ | ?7ページ",
		"The STM32G474 datasheet, p. 6.":                                          "+STM32G474 | ?datasheet, p. 6",
		"Erase flash page 12. I could not read page 9 of the datasheet, 20 pages": "",
	})
}

func TestAttributedQuotationsMustBeInAResult(t *testing.T) {
	expect(t, `Check that "the board survives a reversed cell".`, reviewLog(), map[string]string{
		`The datasheet says “stable with a 1.0 µF  Ceramic capacitor”.`:        "+stable with a 1.0 µF  Ceramic capacitor",
		`It says "The output is stable … at -40°C" (p. 6).`:                    "+The output is stable … at -40°C | +p. 6",
		`It says "stable with a 10 µF ceramic", and "dropout is at most 25".`:  "?stable with a 10 µF ceramic | ?dropout is at most 25",
		`- Too low (spec.md:1). "must stay above 3.0 V"`:                       "+spec.md:1 | +must stay above 3.0 V",
		`The datasheet says it "has reverse current protection".`:              "?has reverse current protection",
		`The design states "holds the rail at all loads".`:                     "?holds the rail at all loads",
		`データシートには「入力電圧は最大で6Vまで」とあり、「逆接続にも耐えられる」とある。`:                           "+入力電圧は最大で6Vまで | ?逆接続にも耐えられる",
		`It says "see line 12 of main.c".`:                                     "+line 12 of main.c",
		`You said "the board survives a reversed cell".`:                       "",
		`Click "Update PCB from Schematic", as the datasheet says.`:            "",
		`The "low power mode" at main.c:3 should print "no sensor was found".`: "+main.c:3",
		`A 0.1" header and a 0.2" gap, says the datasheet.`:                    "",
		`The datasheet does not say "safe for reverse current".`:               "",
	})
}

func TestPartNumbersMustComeFromAResult(t *testing.T) {
	expect(t, "Replace the AMS1117-3.3.", reviewLog(), map[string]string{
		"Use **AP2112K-3.3TRG1** (C51118) or LP5907MFX-3.3/NOPB, with 0603WAF4701T5E.": "+AP2112K-3.3TRG1 | +C51118 | +LP5907MFX-3.3/NOPB | +0603WAF4701T5E",
		"An STM32G474-based board, AP2112K/LP5907, STM32G4xx.":                         "+STM32G474 | +AP2112K | +LP5907 | +STM32G4",
		"STM32G474RET6TR, AP2112K-1.8TRG1, DEMO-LDO200, LCSC C5111":                    "?STM32G474RET6TR | ?AP2112K-1.8TRG1 | ?DEMO-LDO200 | ?C5111",
		"TPS7A0233PDBVR, MIC5219 and XC6206P332MR replace the AMS1117-3.3.":            "?TPS7A0233PDBVR | ?MIC5219 | ?XC6206P332MR",
		"1N4148W 74HC595 nRF52840 ESP32-S3-WROOM-1 USBLC6-2SC6 BAT54S AD8232 CP2102N":  "?1N4148W | ?74HC595 | ?nRF52840 | ?ESP32-S3-WROOM-1 | ?USBLC6-2SC6 | ?BAT54S | ?AD8232 | ?CP2102N",
		"C1 is a DEMO-C0603-10U, U3 a DEMO-TH20 on MCU-PA10 or BOOT-IO12.":             "?DEMO-C0603-10U | ?DEMO-TH20",
		"代替品はAP2112Kです。":                                                               "+AP2112K",
	})
}

func TestChecksAreComparedWithTheirLastResult(t *testing.T) {
	expect(t, "", reviewLog(), map[string]string{
		"ERC passed, but DRC failed with 2 errors.":                  "+ERC | +DRC",
		"ERC and DRC both pass.":                                     "+ERC | !DRC",
		"- **Passed** No DRC errors.\n- **Passed** No ERC errors.":   "!DRC | +ERC",
		"- **Passed** ERC: 0 errors, 1 warning (kicad-cli 9).":       "+ERC",
		"ERC failed. DRC reports 3 errors. DFM is clean.":            "!ERC | !DRC | !DFM",
		"DRC: 5 violations. I ran ERC and DFM.":                      "+DRC | +ERC | ?DFM",
		"ERC failed at first, and passes now.":                       "+ERC",
		"ERC had 4 errors; after the fix it has 0 errors.":           "+ERC",
		"DRC failed at first, and passes now.":                       "!DRC",
		"ERC initially failed with 4 errors. ERC now passes.":        "+ERC",
		"I fixed 4 ERC errors. One DRC error is a thin track.":       "+ERC | +DRC",
		"| ERC | passed |\n| DRC | 0 errors |\n| DFM | not run |":    "+ERC | !DRC",
		"DRC is clean except for two thin tracks.":                   "+DRC",
		"The board passes DRC.":                                      "!DRC",
		"Do not order yet: DRC failed.":                              "+DRC",
		"I did not change anything: DRC passed.":                     "!DRC",
		"I ran DRC to be sure: no errors.":                           "!DRC",
		"ERC passed and DRC was not run.":                            "+ERC",
		"- **Passed** DRC":                                           "!DRC",
		"ERCは合格、DRCはエラー2件です。DFMは実行していません。":                           "+ERC | +DRC",
		"DRCはエラーなし。ERCは不合格。":                                         "!DRC | !ERC",
		"Not checked: DRC. I could not run ERC. DFM was not checked": "",
	})
}

func TestCheckThatNeverRanIsUnverified(t *testing.T) {
	seen := []observation{
		call("shell", "echo kicad-cli sch erc a.kicad_sch", "kicad-cli sch erc a.kicad_sch"),
		failed(call("shell", "kicad-cli sch erc a.kicad_sch", "kicad-cli: not found")),
		call("shell", "cd hw && kicad-cli pcb drc a.kicad_pcb", "Found 0 violations\nFound 0 unconnected items"),
	}
	expect(t, "", seen, map[string]string{"ERC passed. DRC passed.": "?ERC | +DRC", "DRC failed.": "!DRC"})
}

func TestEachBoardHasItsOwnLastResult(t *testing.T) {
	seen := []observation{checked("a/left.kicad_pro", "DRC: failed, 1 error, 0 warnings"), checked("b/right.kicad_pro", "DRC: passed, 0 errors, 0 warnings")}
	expect(t, "", seen, map[string]string{
		"DRC failed on left. DRC passed on right.": "+DRC", "DRC passed for `left.kicad_pcb`.": "!DRC", "DRC passed on both boards.": "!DRC",
	})
}

var ordinary = []string{
	"At 10:30:15 the ratio was 3:1 on localhost:8080, example.com:443, 192.168.1.5:502, [fe80::1]:22 and https://example.com:8443/a/main.c:12.",
	"Fix:\n```c\n// main.c:99, ERC passed, LM317T\n```\n| Net | Volts |\n|:--|--:|\n| VBUS_5V | 5.0 |",
	"R101, C1001, U12.3, R101-R105, TP101, LED101, SW1, J1-A5, 100nF, 100NF, 4K7, 3V3, +3V3, P3V3, 10K0, 115200, 8N1, 48MHz, 100BASE-TX, 1920X1080",
	"SOT-23-5, QFN32, LQFP100, SOD-123FL, TO-220, DO-214AC, 0603, C0603, X7R, C0G, NP0, FR-4, UL94V-0, IP67, RJ45, AEC-Q100, MIL-STD-810",
	"USB2.0, RS-485, RS232, I2C1, IEC61000-4-2, UTF-8, SHA-256, SHA256, IEEE802.15.4, ISO9001, RGB565, CRC-16, AN2867, RM0440, Cortex-M4F",
	"GPIO12, PA11, PA10-PA15, P0.13, USART2_TX, ADC12_IN3, VDD33, TIM15, 0x44, 0XFF00, #FF8800, DEADBEEF12, 3f2a9c1, v1.2.3, V10.2.1, 2026-03-01T10:00Z, LM317.pdf, REQ-102",
	"Run DRC before ordering. If ERC passes, order. Make sure DRC is clean. DRC should pass. Passing ERC and DRC does not make it right.",
	"- **Not checked** ERC, DRC: kicad-cli failed.\n- [ ] DRC passes\nNo DRC was run. ERC failed to start. Neither ERC nor DRC ran. Did DFM pass?",
	"発注前にDRCを実行してください。ERCは未実施です。会議は10:30から、比率は3:1です。「保存」を押します。",
	"A clean ERC does not prove it. Do a final DFM pass. DRC fails if a track is thin. To do: DRC passes. ERCはバイパスコンデンサの欠落を検出しません。",
	`This is a "good enough for now" design. Page 2 of the plan follows line 3 of the table.`,
}

func TestOrdinaryProseHasNoReferences(t *testing.T) {
	for _, report := range ordinary {
		expect(t, "", nil, map[string]string{report: ""})
	}
}

func TestEvidenceOpensTheCallAndItsPassage(t *testing.T) {
	got := Check(`main.c:12, ldo.pdf p. 6 says "dropout is at most 250 mV". C51118. DRC passed.`, "", reviewLog())
	want := [][3]string{
		{"line", "read_file firmware/main.c", "11\trow 11\n12\trow 12\n13\trow 13"},
		{"page", "read_datasheet docs/ldo.pdf", "The output is stable with a 1.0 μF ceramic\ncapacitor at −40 °C. Dropout is at most 250 mV."},
		{"quote", "read_datasheet docs/ldo.pdf", "capacitor at −40 °C. Dropout is at most 250 mV."},
		{"part", "find_parts AP2112K-3.3TRG1", "C51118: stock 9"},
		{"check", "check_board node.kicad_pro", "DRC: failed, 2 errors, 3 warnings"},
	}
	if len(got) != len(want) {
		t.Fatalf("got %+v", got)
	}
	for i, r := range got {
		if [3]string{r.Kind, r.Call, r.Excerpt} != want[i] {
			t.Errorf("got %+v, want %q", r, want[i])
		}
	}
}

func TestLongReportCannotBuryAnAlarm(t *testing.T) {
	var report strings.Builder
	for line := 1; line <= 301; line++ {
		fmt.Fprintf(&report, "a.c:%d\n", line)
	}
	got := Check(report.String(), "", []observation{read("a.c", 1, 300)})
	if len(got) != maxReferences || got[len(got)-1].Standing != tool.Unverified {
		t.Errorf("got %d, ending in %+v", len(got), got[len(got)-1])
	}
}

func FuzzCheck(f *testing.F) {
	for _, seed := range append(ordinary, "`my docs/power notes.md:4` ldo.pdf p. 6 says “stable … ceramic capacitor” AP2112K. ERC: 0 errors", "仕様.md の3行目「あいうえおかきくけこ」とある。7ページ") {
		f.Add(seed, "1\t"+seed+"\na.c:2:x\n@@ -1 +1,2 @@\n")
	}
	log := reviewLog()
	f.Fuzz(func(t *testing.T, report, result string) {
		seen := append([]observation{call("read_file", "a.c", result), call("shell", "cat a.c", result), call("grep", "x", result), edit("a.c", result), page("a.pdf", 1, result)}, log...)
		wellFormed(t, report, Check(report, "", seen))
	})
}

// BenchmarkCheck has a report of 50 KB and 250 results of 50 KB. Absent parts and quotations make it read them all.
func BenchmarkCheck(b *testing.B) {
	var file, matches, report strings.Builder
	for line := 1; file.Len() < 50_000; line++ {
		fmt.Fprintf(&file, "%d\tThe regulator U%d holds 3.3 V while the radio sends, see note %d.\n", line, line, line*7)
		fmt.Fprintf(&matches, "logs/a.log:%d:the radio sent its packet at 3.%d V, and stayed up\n", line, line)
	}
	var seen []observation
	for i := range 125 {
		seen = append(seen, call("read_file", fmt.Sprintf("src/f%d.c", i), file.String()), call("grep", "radio", matches.String()))
	}
	for i := 0; report.Len() < 50_000; i++ {
		fmt.Fprintf(&report, "- **Major** The TPS%d drops out (`src/f%d.c:%d`), and ldo.pdf p. %d says \"the regulator holds %d V at most\". ERC passed. %s\n",
			62000+i, i, i+1, i+1, i, strings.Repeat("The rail sags when the radio sends, so the margin is small. ", 6))
	}
	for b.Loop() {
		if got := Check(report.String(), "", seen); len(got) != maxReferences {
			b.Fatal(len(got))
		}
	}
}
