package demo

import (
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
)

// capture returns the first group of a pattern in a call's result. A failed call has none.
func capture(pattern string, result llm.Result) string {
	if match := regexp.MustCompile("(?m)" + pattern).FindStringSubmatch(result.Text); match != nil && !result.IsError {
		return match[1]
	}
	return ""
}

func trace(part string) script.Call { return call("query_netlist", script.Args{"part": part}) }

// netOf returns the net of a named pin, from the result of a trace.
func netOf(pin string, pins llm.Result) string {
	return capture(`^ +pin \S+ `+pin+` \[\w+\] ([^\s:]+)(?::|$)`, pins)
}

func readBOM(path string) script.Call { return call("read_bom", script.Args{"path": path}) }

// bomSource is the schematic, unless reading its BOM has failed, as it does without kicad-cli.
func bomSource(scene script.Scene) string {
	if result, _ := scene.Result(readBOM(schematicPath)); result.IsError {
		return bomPath
	}
	return schematicPath
}

// bomLine returns a part's cells by their headings, from a BOM as it was read.
func bomLine(scene script.Scene, path, designator string) map[string]string {
	result, _ := scene.Result(readBOM(path))
	headings := strings.Split(capture(`^(Designators\|.*)$`, result), "|")
	for row := range strings.SplitSeq(result.Text, "\n") {
		if cells := strings.Split(row, "|"); len(cells) == len(headings) && slices.Contains(strings.Fields(cells[0]), designator) {
			line := map[string]string{}
			for i, heading := range headings {
				line[heading] = cells[i]
			}
			return line
		}
	}
	return nil
}
