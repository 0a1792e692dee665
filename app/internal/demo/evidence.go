package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/llm"
)

const (
	specPath       = ".embedr/specs/rev-b.md"
	regulatorsPath = "parts/regulators.md"
	connectorPath  = "parts/connector.md"
	sensorPath     = "parts/sensor.md"
	stockPath      = "parts/stock.csv"
	firmwarePath   = "firmware/main.c"
	logPath        = "logs/rev-a.log"
)

func call(tool string, args script.Args) script.Call { return script.Call{Tool: tool, Args: args} }

func read(path string) script.Call { return call("read_file", script.Args{"path": path}) }

func calls(all ...script.Call) []script.Call { return all }

// evidence ties a script's statements to what its calls really returned. The
// user can edit the example, and then a prepared finding must not be made.
type evidence struct {
	scene   script.Scene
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
	if !slices.Contains(e.doubted, path) {
		e.doubted = append(e.doubted, path)
	}
	return ""
}

// rows returns the cells of a CSV file as it was read, without its heading.
// Only a row's last cells are exact: a quoted comma splits the first.
func (e *evidence) rows(path string) [][]string {
	result, _ := e.scene.Result(read(path))
	var rows [][]string
	for _, line := range numberedLine.FindAllStringSubmatch(result.Text, -1) {
		if cells := strings.Split(strings.TrimSpace(line[2]), ","); line[1] != "1" && len(cells) > 1 {
			rows = append(rows, cells)
		}
	}
	return rows
}

// report makes a helper's last step from its lines, if all that they cite was found.
func (e *evidence) report(lines ...string) script.Step {
	if len(e.doubted) > 0 {
		lines = []string{
			"I have no result: the files are not as this script expects.\n",
			"- **Not checked** `" + strings.Join(e.doubted, "`, `") + "` changed or could not be read. Start the demo again for a fresh copy.",
		}
	}
	return script.Step{Pause: 40, Say: strings.Join(lines, "\n")}
}

// why quotes the reason for a failed call, without the advice meant for a model.
func why(result llm.Result) string {
	reason, _, _ := strings.Cut(result.Text, " Do not ")
	return quote(reason)
}

// quote puts a tool's or the user's words into a Markdown quotation.
func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}
