package demo

import (
	"fmt"
	"strconv"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
)

const (
	recommendation = "Use DEMO-LDO200: it holds the rail and fits the same footprint."
	unchanged      = "\nFiles changed: none."
)

func review(scene script.Scene) script.Step {
	if step, ok := scene.Pending(
		script.Step{Pause: 20, Think: "Start from the spec's limits, then follow the power from the connector to the rail.", Calls: calls(read(specPath))},
		script.Step{Pause: 70, Calls: calls(read("usb.zen"), read(connectorPath))},
		script.Step{Pause: 70, Calls: calls(read("power.zen"), read(regulatorsPath))},
	); ok {
		return step
	}
	e := evidence{scene: scene}
	return e.report(
		"Do not order yet: one fault stops USB-C charging with some cables, and the regulator misses the spec.\n",
		fmt.Sprintf("- **Critical** CC1 and CC2 share one 5.1 kΩ pull-down (%s), so an e-marked cable gives no power (%s). Give each pin its own resistor.",
			e.cite("usb.zen", `"CC1": CC, "CC2": CC}`), e.cite(connectorPath, "e-marked")),
		fmt.Sprintf("- **Major** The regulator (%s) drops 600 mV at 350 mA (%s). A 3.4 V cell leaves 2.8 V, and the spec needs 3.0 V (%s).",
			e.cite("power.zen", `mpn="DEMO-LDO100"`), e.cite(regulatorsPath, "DEMO-LDO100 | 600 mV"), e.cite(specPath, "at or above 3.0 V")),
		fmt.Sprintf("- **Passed** Its capacitors are 10 µF nominal (%s, %s), above the 4.7 µF it needs (%s).",
			e.cite("power.zen", `"C_IN", value="10uF"`), e.cite("power.zen", `"C_OUT", value="10uF"`), e.cite(regulatorsPath, "at least 4.7 µF")),
		"- **Not checked** ERC and DRC: I ran neither, and the example has no layout.",
		unchanged,
	)
}

func research(scene script.Scene) script.Step {
	if step, ok := scene.Pending(
		script.Step{Pause: 40, Calls: calls(call("glob", script.Args{"pattern": "parts/*"}))},
		script.Step{Pause: 50, Calls: calls(read(regulatorsPath))},
		script.Step{
			Pause: 40, Think: "Continuous and peak ratings differ, so the choice depends on the kind of load.",
			Calls: calls(call("message_parent", script.Args{"text": "Is 350 mA the continuous load, or only the radio's peak?", "wait": true})),
		},
		script.Step{Pause: 40, Calls: calls(read(specPath), read(stockPath))},
	); ok {
		return step
	}
	e := evidence{scene: scene}
	return e.report(
		recommendation+"\n",
		"| Made-up part | Rail from 3.4 V at 350 mA | No load | Verdict | Source |",
		"| --- | --- | --- | --- | --- |",
		"| DEMO-LDO100 | 2.80 V | 4 µA | under 3.0 V | "+e.cite(regulatorsPath, "DEMO-LDO100 | 600 mV | 4 µA | 400 mA | 500 mA | VIN GND EN NC VOUT")+" |",
		"| **DEMO-LDO200** | 3.22 V | 2 µA | meets the spec | "+e.cite(regulatorsPath, "DEMO-LDO200 | 180 mV | 2 µA | 250 mA | 500 mA | VIN GND EN NC VOUT")+" |",
		"| DEMO-LDO300 | 3.28 V | 90 µA | over 10 µA | "+e.cite(regulatorsPath, "DEMO-LDO300 | 120 mV | 90 µA")+" |\n",
		fmt.Sprintf("- **Passed** Same SOT-23-5 pinout as now, and 5,400 on the made-up stock list (%s).", e.cite(stockPath, "DEMO-LDO200,5400,")),
		fmt.Sprintf("- **Minor** It is rated 250 mA continuous, which is enough only because 350 mA is a 20 ms peak (%s).", e.cite(specPath, peakLoad)),
		unchanged,
	)
}

func sourcing(scene script.Scene) script.Step {
	if step, ok := scene.Pending(
		script.Step{Pause: 60, Calls: calls(read("bom.csv"), read(stockPath))},
		script.Step{Pause: 120, Calls: calls(read("power.zen"))},
	); ok {
		return step
	}
	const bare = `Capacitor(name="C_IN", value="10uF", package="0603", P1=VBAT, P2=GND`
	e := evidence{scene: scene}
	inSource, inBOM := e.cite("power.zen", bare+")"), e.cite("bom.csv", "2,10uF,0603,Example Parts,DEMO-C0603-10U")
	edit := call("edit_file", script.Args{
		"path": "power.zen", "old": bare + ")",
		"new": bare + ",\n          mpn=\"DEMO-C0603-10U\", manufacturer=\"Example Parts\")",
	})
	result, made := scene.Result(edit)
	if !made && len(e.doubted) == 0 {
		return script.Step{Pause: 150, Say: "`C_IN` has no MPN in the source. The BOM lists DEMO-C0603-10U for both 10 µF capacitors, so I will set that.", Calls: calls(edit)}
	}
	summary, findings := checkStock(&e)
	if result.IsError {
		return e.report(
			"The edit was not made, so `C_IN` still has no MPN. "+summary+"\n",
			fmt.Sprintf("- **Major** `C_IN` has no MPN (%s), though the BOM lists DEMO-C0603-10U (%s).", inSource, inBOM),
			findings, "\n"+why(result), unchanged,
		)
	}
	return e.report(
		"I set the missing MPN of `C_IN`. "+summary+"\n",
		fmt.Sprintf("- **Passed** `C_IN` (%s) is now DEMO-C0603-10U, as in the BOM (%s).", inSource, inBOM),
		findings, "\nFiles changed: `power.zen`.",
	)
}

func checkStock(e *evidence) (summary, findings string) {
	stock := map[string]int{}
	for _, row := range e.rows(stockPath) {
		if count, err := strconv.Atoi(row[1]); err == nil {
			stock[row[0]] = count
		}
	}
	var low, lines []string
	for _, row := range e.rows("bom.csv") {
		if mpn := row[len(row)-1]; stock[mpn] < 500 {
			low = append(low, mpn)
			lines = append(lines, fmt.Sprintf("- **Major** %s has only %d on the made-up stock list (%s).", mpn, stock[mpn], e.cite(stockPath, mpn+",")))
		}
	}
	findings = strings.Join(append(lines, "- **Not checked** Prices: the example has none, and I asked no distributor."), "\n")
	if len(low) == 0 {
		return "No part has stock under 500.", findings
	}
	return "Stock under 500: " + strings.Join(low, ", ") + ".", findings
}

const resetPattern = "Revision A browns out on every radio send at a cell voltage of 3.55 V or less"

func digLog(scene script.Scene) script.Step {
	if step, ok := scene.Pending(
		script.Step{Pause: 80, Calls: calls(call("grep", script.Args{"pattern": "brownout", "path": "logs"}))},
		script.Step{Pause: 120, Calls: calls(read(logPath))},
	); ok {
		return step
	}
	e := evidence{scene: scene}
	finding := fmt.Sprintf("%s (%s), and not at 3.60 V (%s).", resetPattern, e.cite(logPath, "3.55V boot reason=brownout"), e.cite(logPath, "3.60V send ok"))
	ask := script.Step{Pause: 200, Calls: calls(call("message_parent", script.Args{"text": finding + " Shall I keep digging?", "wait": true}))}
	if step, ok := scene.Pending(ask); ok && len(e.doubted) == 0 {
		return step
	}
	return e.report(finding, unchanged)
}

func checkFirmware(scene script.Scene) script.Step {
	const command = "cc -fsyntax-only " + firmwarePath
	compile := call("shell", script.Args{"command": command})
	if step, ok := scene.Pending(
		script.Step{Pause: 30, Calls: calls(read(firmwarePath))},
		script.Step{Pause: 60, Calls: calls(read("board.zen"), read(sensorPath))},
		script.Step{Pause: 60, Say: "I have what I need for the addresses. That leaves the compiler.", Calls: calls(compile)},
	); ok {
		return step
	}
	compiled := "- **Passed** `" + command + "` ran without error."
	if result, _ := scene.Result(compile); result.IsError {
		compiled = "- **Not checked** Whether it compiles: `" + command + "` did not run, or did not succeed.\n\n" + why(result)
	}
	e := evidence{scene: scene}
	return e.report(
		"The firmware would never get a reading: it calls the sensor at the wrong I²C address.\n",
		fmt.Sprintf("- **Critical** It uses 0x45 (%s), but ADDR is tied to GND (%s), which selects 0x44 (%s). Change `SENSOR_ADDRESS` to 0x44.",
			e.cite(firmwarePath, "SENSOR_ADDRESS 0x45"), e.cite("board.zen", `"ADDR": GND`), e.cite(sensorPath, "GND | 0x44")),
		compiled, unchanged,
	)
}

func failOnCue(scene script.Scene) script.Step {
	if step, ok := scene.Pending(script.Step{Pause: 30, Calls: calls(read(connectorPath))}); ok {
		return step
	}
	return script.Step{Pause: 70, Fail: &llm.Error{
		Fault:   llm.FaultRejection,
		Message: "This failure is staged, to show how a failed helper looks. Nothing is wrong with your set-up.",
	}}
}
