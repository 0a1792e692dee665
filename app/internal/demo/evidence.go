package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const (
	specPath       = ".embedr/specs/rev-b.md"
	regulatorsPath = "parts/regulators.md"
	connectorPath  = "parts/connector.md"
	sensorPath     = "parts/sensor.md"
	schematicPath  = "sensor-node.kicad_sch"
	bomPath        = "bom.csv"
	firmwarePath   = "firmware/main.c"
	logPath        = "logs/rev-a.log"
)

func call(tool string, args script.Args) script.Call { return script.Call{Tool: tool, Args: args} }

func read(path string) script.Call { return call("read_file", script.Args{"path": path}) }

func calls(all ...script.Call) []script.Call { return all }

// evidence ties a script's statements to what its calls really returned. The
// user can edit the example, and then a prepared finding must not be made.
type evidence struct {
	scene   take
	doubted []string
}

var numberedLine = regexp.MustCompile(`(?m)^ *(\d+)\t(.*)$`)

// cite returns `path:line` for the line of a file, as it was read, that holds a text.
func (e *evidence) cite(path, text string) string {
	if result, _ := e.scene.Result(read(path)); !result.IsError {
		for _, line := range numberedLine.FindAllStringSubmatch(result.Text, -1) {
			if strings.Contains(line[2], text) {
				return fmt.Sprintf("`%s:%s`", path, line[1])
			}
		}
	}
	e.doubt(path)
	return ""
}

func (e *evidence) doubt(path string) {
	if !slices.Contains(e.doubted, path) {
		e.doubted = append(e.doubted, path)
	}
}

// report makes a helper's last step from its paragraphs, if all that they cite was found.
// A finding's bold severity is English in every language: the page makes a chip of it, and words that.
func (e *evidence) report(paragraphs ...say.Text) script.Step {
	if len(e.doubted) > 0 {
		paragraphs = []say.Text{
			say.F("I have no result: the files are not as this script expects."),
			say.F("- **Not checked** `%s` changed or could not be read. Start the demo again for a fresh copy.", strings.Join(e.doubted, "`, `")),
		}
	}
	return script.Step{Pause: 40, Say: say.Join(paragraphs, "\n\n").In(e.scene.words)}
}

func lines(all ...say.Text) say.Text { return say.Join(all, "\n") }

// reason is why a call failed, without the advice meant for a model.
func reason(result llm.Result) string {
	text, _, _ := strings.Cut(result.Text, " Do not ")
	return strings.TrimSpace(text)
}

// quote puts a tool's or the user's words into a Markdown quotation.
func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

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
func bomSource(scene take) string {
	if result, _ := scene.Result(readBOM(schematicPath)); result.IsError {
		return bomPath
	}
	return schematicPath
}

// bomLine returns a part's cells by their headings, from a BOM as it was read.
func bomLine(scene take, path, designator string) map[string]string {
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
