package demo

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/provider/script"
)

const peakLoad = "350 mA peak for 20 ms while the radio sends, otherwise at most 25 mA"

var askAboutRegulator = call("ask_user", script.Args{
	"question": "Which regulator should go on the 50 boards?",
	"options":  []string{"Switch to DEMO-LDO200", "Keep DEMO-LDO100 and stop at a 3.6 V cell", "Decide later"},
})

// lead is the main agent's part.
func lead(scene script.Scene) script.Step {
	start := startHelpers()
	if step, ok := scene.Pending(
		script.Step{
			Think: "An order is hard to undo. I should read the spec and see what is here before I split the work.",
			Calls: calls(read(specPath), call("glob", script.Args{"pattern": "*.kicad_*"})),
		},
		start,
	); ok {
		return step
	}
	if result, _ := scene.Result(start.Calls[0]); result.IsError {
		return script.Step{Say: "The helpers did not start, so the script ends here.\n\n" + quote(result.Text)}
	}
	if step, ok := answerHelpers(scene); ok {
		return step
	}
	reports := latestReports(scene)
	// The question blocks this thread, so it comes after all that needs no click.
	if step, ok := waitFor(scene, reports, "Faraday", "Hopper", "Tesla", "Shannon"); ok {
		return step
	}
	if _, open := regulatorChoice(scene); open && strings.Contains(reports["Hopper"].Text, recommendation) {
		return script.Step{Pause: 20, Say: "Hopper found a regulator that meets the spec on the same footprint. The choice is yours.", Calls: calls(askAboutRegulator)}
	}
	if step, ok := waitFor(scene, reports, "Lovelace", "Noether"); ok {
		if scene.JustCalled(askAboutRegulator.Tool) {
			step.Say = "I will sum up once the remaining reports are in. Helpers that are **waiting for you** need your answer above."
		}
		return step
	}
	return sumUp(scene, reports)
}

// regulatorChoice returns the user's answer, if there is one. Otherwise the
// question is still open, unless the user has declined it: typing a message or
// stopping the thread also ends a question.
func regulatorChoice(scene script.Scene) (choice string, open bool) {
	result, _ := scene.Result(askAboutRegulator)
	if choice, answered := strings.CutPrefix(result.Text, "The user answered: "); answered {
		return choice, false
	}
	if !scene.JustCalled(askAboutRegulator.Tool) {
		return "", result.Text == ""
	}
	return "", slices.ContainsFunc(scene.Inputs(script.Typed, script.Notice), func(input script.Input) bool { return input.New })
}

func startHelpers() script.Step {
	lines := []string{
		"This splits into six independent jobs. **Four run at once**, and two wait in the queue.\n",
		"| Job | Helper type |", "| --- | --- |",
	}
	var tasks []script.Args
	for _, role := range cast {
		lines = append(lines, fmt.Sprintf("| %s | `%s` |", role.topic, role.kind))
		tasks = append(tasks, script.Args{"type": role.kind, "task": role.task})
	}
	return script.Step{Pause: 15, Say: strings.Join(lines, "\n"), Calls: calls(call("start_helpers", script.Args{"tasks": tasks, "wait": true}))}
}

// answerHelpers deals with all new messages in one step, since a helper that
// is left out is told that no answer came.
func answerHelpers(scene script.Scene) (step script.Step, ok bool) {
	for _, message := range scene.Inputs(script.Message) {
		switch {
		case !message.New:
		case message.From == "Hopper":
			e, text := evidence{scene: scene}, "I cannot tell. See "+specPath+"."
			if where := e.cite(specPath, peakLoad); where != "" {
				text = fmt.Sprintf("Only the peak: %s (%s).", peakLoad, where)
			}
			step.Calls = append(step.Calls, call("message_helper", script.Args{"name": message.From, "text": text}))
		case message.From == "Tesla":
			step.Say = "That is all I needed from the log. I will stop Tesla and free its slot."
			step.Calls = append(step.Calls, call("stop_helper", script.Args{"name": message.From}))
		}
	}
	step.Pause = 25
	return step, len(step.Calls) > 0
}

// latestReports keeps each helper's last report, other than a reply to typing
// and one from before the helper was resumed.
func latestReports(scene script.Scene) map[string]script.Input {
	reports := map[string]script.Input{}
	for _, report := range scene.Inputs(script.Report, script.Notice) {
		if report.Kind == script.Notice {
			maps.DeleteFunc(reports, func(name string, _ script.Input) bool { return strings.Contains(report.Text, "resumed "+name) })
			continue
		}
		report.Text = strings.TrimSpace(strings.Replace(report.Text, aside, "", 1))
		if _, known := reports[report.From]; !known || report.Text != "" {
			reports[report.From] = report
		}
	}
	return reports
}

// waitFor waits for those of the helpers that have not reported. A wait that
// brought nothing is not repeated: they are not running, and it would spin.
func waitFor(scene script.Scene, reports map[string]script.Input, names ...string) (script.Step, bool) {
	names = slices.DeleteFunc(names, func(name string) bool { return reports[name].From != "" })
	inputs := scene.Inputs(script.Typed, script.Message, script.Report, script.Notice)
	if scene.JustCalled("wait_for_helpers") && !inputs[len(inputs)-1].New {
		return script.Step{Say: "I have no report from " + strings.Join(names, ", ") + ". I will go on when more arrives."}, len(names) > 0
	}
	return script.Step{Calls: calls(call("wait_for_helpers", script.Args{"names": names}))}, len(names) > 0
}

func sumUp(scene script.Scene, reports map[string]script.Input) script.Step {
	verdict := "**The check is incomplete.** See what each helper got to."
	table := []string{"| Job | Helper | Result |", "| --- | --- | --- |"}
	for _, role := range cast {
		report := reports[role.name]
		result, _, _ := strings.Cut(report.Text, "\n")
		switch {
		case report.Status == "failed" && strings.Contains(report.Text, "staged"):
			result = "Not checked: it failed on purpose, for the demo."
		case report.Status == "failed":
			result = "Not checked: it failed."
		case report.Status == "stopped" && role.name == "Tesla" && toldOfResets(scene):
			result = "Stopped early. " + resetPattern + "."
		case report.Status == "stopped":
			result = "Stopped before it finished."
		case strings.Contains(report.Text, "**Critical**"), strings.Contains(report.Text, "**Major**"):
			verdict = "**Do not order yet.** The helpers found faults that need fixing first."
		}
		table = append(table, fmt.Sprintf("| %s | %s | %s |", role.topic, role.name, result))
	}
	paragraphs := []string{verdict, strings.Join(table, "\n")}
	if choice, _ := regulatorChoice(scene); choice != "" {
		paragraphs = append(paragraphs, "I have not changed the regulator. Your decision on it:", quote(choice))
	} else {
		paragraphs = append(paragraphs, "The choice of regulator is still open.")
	}
	paragraphs = append(paragraphs, "That ends the scripted demo. The words were prepared; the tool calls really ran. Click a helper's name to see its work, open the **Board** and **BOM** panels, or connect a real model in **Settings**.")
	return script.Step{Pause: 20, Say: strings.Join(paragraphs, "\n\n")}
}

func toldOfResets(scene script.Scene) bool {
	return slices.ContainsFunc(scene.Inputs(script.Message), func(message script.Input) bool {
		return strings.Contains(message.Text, resetPattern)
	})
}
