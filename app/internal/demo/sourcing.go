package demo

import (
	"fmt"
	"regexp"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
)

// bare is the part whose MPN the example's schematic lacks.
const bare = "C1"

func sourcing(scene script.Scene) script.Step {
	source := bomSource(scene)
	if step, ok := scene.Pending(script.Step{Pause: 60, Calls: calls(readBOM(schematicPath), readBOM(bomPath))}); ok {
		return step
	}
	line := bomLine(scene, schematicPath, bare)
	missing := line != nil && line["MPN"] == ""
	if source != schematicPath {
		fields := call("grep", script.Args{"pattern": `"Reference" "\w+\d"|"MPN" ""`, "path": schematicPath})
		if step, ok := scene.Pending(script.Step{Pause: 40, Say: "I could not make the schematic's BOM, so I will use `" + bomPath + "` and look at the schematic as text.", Calls: calls(fields)}); ok {
			return step
		}
		found, _ := scene.Result(fields)
		missing = capture(`"Reference" "`+bare+`".*\n.*("MPN" "")`, found) != ""
	}

	var steps []script.Step
	listed := bomLine(scene, bomPath, bare)
	edit := call("set_part", script.Args{"path": schematicPath, "parts": []script.Args{{"component": bare, "manufacturer": listed["Manufacturer"], "mpn": listed["MPN"]}}})
	if missing && listed["MPN"] != "" {
		say := fmt.Sprintf("%s has no MPN in the schematic. `%s` lists %s for it, so I will set that.", bare, bomPath, listed["MPN"])
		steps = append(steps, script.Step{Pause: 150, Say: say, Calls: calls(edit)})
	}
	price := call("source_bom", script.Args{"path": source, "boards": 50, "low_stock": 500})
	if step, ok := scene.Pending(append(steps, script.Step{Pause: 20, Calls: calls(price)})...); ok {
		return step
	}

	quoted, _ := scene.Result(price)
	summary, findings := describeOrder(quoted)
	if source != schematicPath {
		result, _ := scene.Result(readBOM(schematicPath))
		findings = append(findings, fmt.Sprintf("- **Not checked** Whether `%s`, which I priced, agrees with the schematic: %s", bomPath, reason(result)))
	}
	changed := unchanged
	switch result, made := scene.Result(edit); {
	case made && !result.IsError:
		summary = "I set the missing MPN of " + bare + ". " + summary
		changed = "\nFiles changed: `" + schematicPath + "`."
	case made:
		summary = "The edit was not made, so " + bare + " still has no MPN. " + summary
		findings = append(findings, fmt.Sprintf("- **Major** %s has no MPN in the schematic, though `%s` lists %s.\n\n%s", bare, bomPath, listed["MPN"], why(result)))
	case missing:
		findings = append(findings, fmt.Sprintf("- **Major** %s has no MPN in the schematic, and I found none in `%s`.", bare, bomPath))
	}
	return script.Step{Pause: 40, Say: summary + "\n\n" + strings.Join(findings, "\n") + "\n" + changed}
}

// describeOrder words the result of source_bom: its total, and each line that it flagged.
func describeOrder(result llm.Result) (summary string, findings []string) {
	total := capture(`^((?:Total|Partial total).*)$`, result)
	if total == "" {
		return "I have no prices.", []string{"- **Not checked** Stock and prices: " + reason(result)}
	}
	var low []string
	flag := regexp.MustCompile(`! ([\w-]+): (.*)`)
	for _, line := range regexp.MustCompile(`(?m)^(\S.*?): need \d+.*((?:\n  .*)+)`).FindAllStringSubmatch(result.Text, -1) {
		part, level := line[1], "Major"
		var messages []string
		for _, found := range flag.FindAllStringSubmatch(line[2], -1) {
			messages = append(messages, found[2])
			switch found[1] {
			case "low-stock":
				low = append(low, part)
			case "unknown":
				level = "Not checked"
			}
		}
		if len(messages) > 0 {
			findings = append(findings, fmt.Sprintf("- **%s** %s: %s.", level, part, strings.Join(messages, "; ")))
		}
	}
	stock := "No part with a known stock has under 500."
	if len(low) > 0 {
		stock = "Stock under 500: " + strings.Join(low, ", ") + "."
	}
	findings = append(findings, "- **Not checked** Real prices and stock. The only source was "+capture(`^Sources:\n +(.*)$`, result)+".")
	return stock + " " + total, findings
}
