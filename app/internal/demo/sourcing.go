package demo

import (
	"regexp"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// bare is the part whose MPN the example's schematic lacks.
const bare = "C1"

func sourcing(scene take) script.Step {
	source := bomSource(scene)
	if step, ok := scene.Pending(script.Step{Pause: 60, Calls: calls(readBOM(schematicPath), readBOM(bomPath))}); ok {
		return step
	}
	line := bomLine(scene, schematicPath, bare)
	missing := line != nil && line["MPN"] == ""
	if source != schematicPath {
		fields := call("grep", script.Args{"pattern": `"Reference" "\w+\d"|"MPN" ""`, "path": schematicPath})
		if step, ok := scene.Pending(script.Step{Pause: 40, Say: say.F("I could not make the schematic's BOM, so I will use `%s` and look at the schematic as text.", bomPath).In(scene.words), Calls: calls(fields)}); ok {
			return step
		}
		found, _ := scene.Result(fields)
		missing = capture(`"Reference" "`+bare+`".*\n.*("MPN" "")`, found) != ""
	}

	var steps []script.Step
	listed := bomLine(scene, bomPath, bare)
	edit := call("set_part", script.Args{"path": schematicPath, "parts": []script.Args{{"component": bare, "manufacturer": listed["Manufacturer"], "mpn": listed["MPN"]}}})
	if missing && listed["MPN"] != "" {
		steps = append(steps, script.Step{Pause: 150, Say: say.F("%s has no MPN in the schematic. `%s` lists %s for it, so I will set that.", bare, bomPath, listed["MPN"]).In(scene.words), Calls: calls(edit)})
	}
	price := call("source_bom", script.Args{"path": source, "boards": 50, "low_stock": 500})
	if step, ok := scene.Pending(append(steps, script.Step{Pause: 20, Calls: calls(price)})...); ok {
		return step
	}

	quoted, _ := scene.Result(price)
	summary, findings := describeOrder(quoted)
	if source != schematicPath {
		result, _ := scene.Result(readBOM(schematicPath))
		findings = append(findings, say.F("- **Not checked** Whether `%s`, which I priced, agrees with the schematic: %s", bomPath, reason(result)))
	}
	changed := unchanged
	switch result, made := scene.Result(edit); {
	case made && !result.IsError:
		summary = lines(say.F("I set the missing MPN of %s.", bare), summary)
		changed = say.F("Files changed: `%s`.", schematicPath)
	case made:
		summary = lines(say.F("The edit was not made, so %s still has no MPN.", bare), summary)
		findings = append(findings, say.F("- **Major** %s is a %s in `%s`. Add that MPN to the schematic.\n\n%s", bare, listed["MPN"], bomPath, quote(reason(result))))
	case missing:
		findings = append(findings, say.F("- **Major** %s has no MPN in the schematic, and I found none in `%s`.", bare, bomPath))
	}
	return script.Step{Pause: 40, Say: say.Join([]say.Text{summary, lines(findings...), changed}, "\n\n").In(scene.words)}
}

// describeOrder words the result of source_bom: its total, and each line that it flagged.
func describeOrder(result llm.Result) (summary say.Text, findings []say.Text) {
	total := capture(`^((?:Total|Partial total).*)$`, result)
	if total == "" {
		return say.F("I have no prices."), []say.Text{say.F("- **Not checked** Stock and prices: %s", reason(result))}
	}
	var low []say.Text
	flag := regexp.MustCompile(`! ([\w-]+): (.*)`)
	for _, line := range regexp.MustCompile(`(?m)^(\S.*?): need \d+.*((?:\n  .*)+)`).FindAllStringSubmatch(result.Text, -1) {
		part, level := line[1], "Major"
		var messages []say.Text
		for _, found := range flag.FindAllStringSubmatch(line[2], -1) {
			message := say.F("%s: %s.", part, found[2])
			switch found[1] {
			case "low-stock":
				low = append(low, say.Plain(part))
				message = say.F("%s has %s in stock.", part, capture(`stock (\d+)`, llm.Result{Text: line[0]}))
			case "end-of-life":
				message = say.F("%s is end of life.", part)
			case "unknown":
				level = "Not checked"
			}
			messages = append(messages, message)
		}
		if len(messages) > 0 {
			findings = append(findings, say.F("- **%s** %s", level, say.Sentences(messages...)))
		}
	}
	stock := say.F("No part with a known stock has under 500.")
	if len(low) > 0 {
		stock = say.F("Stock under 500: %s.", say.Join(low, ", "))
	}
	findings = append(findings, say.F("- **Not checked** Real prices and stock. The only source was %s.", capture(`^Sources:\n +(.*)$`, result)))
	cost := say.Plain(total)
	if whole := regexp.MustCompile(`^Total: (\S+) (\w+) \((\S+) a board\), before tax and shipping\.$`).FindStringSubmatch(total); whole != nil {
		cost = say.F("Total: %s %s (%s a board), before tax and shipping.", whole[1], whole[2], whole[3])
	}
	return lines(stock, cost), findings
}
