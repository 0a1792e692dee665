package demo

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
)

func review(scene script.Scene) script.Step {
	check := call("check_board", script.Args{"checks": []string{"erc", "drc", "parity"}})
	powerTree, receptacle := call("query_netlist", script.Args{}), trace("J1")
	if step, ok := scene.Pending(
		script.Step{Pause: 20, Think: "Start from the spec's limits and KiCad's own checks, then follow the power from the connector to the rail.", Calls: calls(read(specPath), check)},
		script.Step{Pause: 40, Calls: calls(receptacle, read(connectorPath))},
		script.Step{Pause: 40, Calls: calls(powerTree, readBOM(bomSource(scene)), read(regulatorsPath))},
	); ok {
		return step
	}
	e := evidence{scene: scene}
	pins, _ := scene.Result(receptacle)
	tree, _ := scene.Result(powerTree)
	checked, _ := scene.Result(check)
	r := verdict{skipped: map[string][]string{}}
	r.usb(&e, pins)
	r.regulator(&e, bomSource(scene))
	r.checks(checked)
	r.capacitors(&e, tree)
	return e.report(r.headline()+"\n", r.list(), unchanged)
}

// verdict gathers a review's findings, and what its first line must say of them.
type verdict struct {
	findings, faults []string
	// skipped lists what was not checked for each reason, since one missing program stops many checks.
	skipped map[string][]string
}

func (v *verdict) add(level, format string, args ...any) {
	v.findings = append(v.findings, "- **"+level+"** "+fmt.Sprintf(format, args...))
}

func (v *verdict) skip(what, reason string) { v.skipped[reason] = append(v.skipped[reason], what) }

func (v *verdict) list() string {
	lines := slices.Clone(v.findings)
	for _, reason := range slices.Sorted(maps.Keys(v.skipped)) {
		lines = append(lines, fmt.Sprintf("- **Not checked** %s: %s", strings.Join(v.skipped[reason], ", "), reason))
	}
	return strings.Join(lines, "\n")
}

func (v *verdict) headline() string {
	text := "I found no fault."
	if len(v.faults) > 0 {
		text = "Do not order yet: " + strings.Join(v.faults, "; ") + "."
	}
	if len(v.skipped) > 0 {
		text += " Some of the board was not checked."
	}
	return text
}

func (v *verdict) usb(e *evidence, pins llm.Result) {
	switch cc1, cc2 := netOf("CC1", pins), netOf("CC2", pins); {
	case pins.IsError:
		v.skip("USB-C input", reason(pins))
	case cc1 == "" || cc2 == "":
		v.skip("USB-C input", "the netlist has no net for CC1 or CC2 of J1.")
	case cc1 != cc2:
		v.add("Passed", "CC1 and CC2 of J1 are on separate nets, `%s` and `%s`.", cc1, cc2)
	default:
		v.faults = append(v.faults, "some USB-C cables will not charge it")
		v.add("Critical", "CC1 and CC2 of J1 share the net `%s`, so an e-marked cable gives no power (%s). Give each pin its own 5.1 kΩ resistor.",
			cc1, e.cite(connectorPath, "e-marked"))
	}
}

func (v *verdict) regulator(e *evidence, source string) {
	if bomLine(e.scene, source, "U2")["MPN"] != "DEMO-LDO100" {
		v.skip("Regulator", "U2 in `"+source+"` is not the part that this script knows.")
		return
	}
	v.faults = append(v.faults, "the regulator misses the spec")
	v.add("Major", "U2 is a DEMO-LDO100 (`%s`), which drops 600 mV at 350 mA (%s). A 3.4 V cell leaves 2.8 V, and the spec needs 3.0 V (%s).",
		source, e.cite(regulatorsPath, "DEMO-LDO100 | 600 mV"), e.cite(specPath, "at or above 3.0 V"))
}

func (v *verdict) capacitors(e *evidence, tree llm.Result) {
	tenMicrofarads := func(rail string) string {
		return capture(`^`+regexp.QuoteMeta(rail)+`\n(?: .*\n)*? +decoupling: .*?(C\d+) \(10uF\)`, tree)
	}
	switch in, out := tenMicrofarads("VBAT"), tenMicrofarads("+3V3"); {
	case tree.IsError:
		v.skip("Power tree", reason(tree))
	case in == "" || out == "":
		v.skip("Regulator's capacitors", "they are not the ones that this script knows.")
	default:
		v.add("Passed", "%s on VBAT and %s on +3V3 are 10 µF nominal, above the 4.7 µF that the regulator needs (%s).", in, out, e.cite(regulatorsPath, "at least 4.7 µF"))
	}
}

// checks passes on what check_board said of each check, in its own words.
func (v *verdict) checks(result llm.Result) {
	// A check has its line, then rules and notes indented by four, and findings by six.
	checks := regexp.MustCompile(`(?m)^  (\S[^:\n]*): (passed|failed|not checked)[,:] (.*)((?:\n    .*)*)`).FindAllStringSubmatch(result.Text, -1)
	if result.IsError || len(checks) == 0 {
		v.skip("ERC, DRC, parity", reason(result))
		return
	}
	for _, check := range checks {
		name, status, detail, rest := check[1], check[2], check[3], check[4]
		switch status {
		case "passed":
			v.add("Passed", "%s: %s.", name, detail)
		case "failed":
			v.faults = append(v.faults, name+" failed")
			v.add("Major", "%s failed: %s.", name, detail)
		default:
			v.skip(name, detail)
		}
		for line := range strings.SplitSeq(rest, "\n") {
			if finding, ok := strings.CutPrefix(line, "      "); ok {
				v.findings = append(v.findings, "  - "+finding)
			}
		}
	}
}
