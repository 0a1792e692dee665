package demo

import (
	"maps"
	"slices"
	"strings"

	"fanout/app/internal/provider/script"
	"fanout/helpers/say"
)

const peakLoad = "350 mA peak for 20 ms while the radio sends, otherwise at most 25 mA"

func askAboutRegulator(scene take) script.Call {
	return call("ask_user", script.Args{
		"question": say.F("Which regulator should go on the 50 boards?").In(scene.words),
		"options":  []string{say.F("Switch to DEMO-LDO200").In(scene.words), say.F("Keep DEMO-LDO100 and stop at a 3.6 V cell").In(scene.words), say.F("Decide later").In(scene.words)},
	})
}

// lead is the main agent's part.
func lead(scene take) script.Step {
	start := startHelpers(scene)
	if step, ok := scene.Pending(
		script.Step{
			Think: say.F("An order is hard to undo. I should read the spec and see what is here before I split the work.").In(scene.words),
			Calls: calls(read(specPath), call("glob", script.Args{"pattern": "*.kicad_*"})),
		},
		start,
	); ok {
		return step
	}
	if result, _ := scene.Result(start.Calls[0]); result.IsError {
		return script.Step{Say: say.F("The helpers did not start, so the script ends here.\n\n%s", quote(result.Text)).In(scene.words)}
	}
	if step, ok := answerHelpers(scene); ok {
		return step
	}
	reports := latestReports(scene)
	// The question blocks this thread, so it comes after all that needs no click.
	if step, ok := waitFor(scene, reports, "Faraday", "Hopper", "Tesla", "Shannon"); ok {
		return step
	}
	if _, open := regulatorChoice(scene); open && strings.Contains(reports["Hopper"].Text, recommendation.In(scene.words)) {
		return script.Step{Pause: 20, Say: say.F("Hopper found a regulator that meets the spec on the same footprint. The choice is yours.").In(scene.words), Calls: calls(askAboutRegulator(scene))}
	}
	if step, ok := waitFor(scene, reports, "Lovelace", "Noether"); ok {
		if scene.JustCalled(askAboutRegulator(scene).Tool) {
			step.Say = say.F("I will sum up once the remaining reports are in. Helpers that are **waiting for you** need your answer above.").In(scene.words)
		}
		return step
	}
	return sumUp(scene, reports)
}

// regulatorChoice returns the user's answer, if there is one. Otherwise the
// question is still open, unless the user has declined it: typing a message or
// stopping the thread also ends a question.
func regulatorChoice(scene take) (choice string, open bool) {
	result, _ := scene.Result(askAboutRegulator(scene))
	if choice, answered := strings.CutPrefix(result.Text, "The user answered: "); answered {
		return choice, false
	}
	if !scene.JustCalled(askAboutRegulator(scene).Tool) {
		return "", result.Text == ""
	}
	return "", slices.ContainsFunc(scene.Inputs(script.Typed, script.Notice), func(input script.Input) bool { return input.New })
}

func startHelpers(scene take) script.Step {
	table := []say.Text{
		say.F("This splits into six independent jobs. **Four run at once**, and two wait in the queue.\n"),
		say.F("| Job | Helper type |"), say.Plain("| --- | --- |"),
	}
	var tasks []script.Args
	for _, role := range cast {
		table = append(table, say.F("| %s | `%s` |", role.topic, role.kind))
		tasks = append(tasks, script.Args{"type": role.kind, "task": role.task.In(scene.words)})
	}
	return script.Step{Pause: 15, Say: lines(table...).In(scene.words), Calls: calls(call("start_helpers", script.Args{"tasks": tasks, "wait": true}))}
}

// answerHelpers deals with all new messages in one step, since a helper that
// is left out is told that no answer came.
func answerHelpers(scene take) (step script.Step, ok bool) {
	for _, message := range scene.Inputs(script.Message) {
		switch {
		case !message.New:
		case message.From == "Hopper":
			e, text := evidence{scene: scene}, say.F("I cannot tell. See %s.", specPath)
			if where := e.cite(specPath, peakLoad); where != "" {
				text = say.F("Only the peak: 350 mA peak for 20 ms while the radio sends, otherwise at most 25 mA (%s).", where)
			}
			step.Calls = append(step.Calls, call("message_helper", script.Args{"name": message.From, "text": text.In(scene.words)}))
		case message.From == "Tesla":
			step.Say = say.F("That is all I needed from the log. I will stop Tesla and free its slot.").In(scene.words)
			step.Calls = append(step.Calls, call("stop_helper", script.Args{"name": message.From}))
		}
	}
	step.Pause = 25
	return step, len(step.Calls) > 0
}

// latestReports keeps each helper's last report, other than a reply to typing
// and one from before the helper was resumed.
func latestReports(scene take) map[string]script.Input {
	reports := map[string]script.Input{}
	for _, report := range scene.Inputs(script.Report, script.Notice) {
		if report.Kind == script.Notice {
			maps.DeleteFunc(reports, func(name string, _ script.Input) bool { return strings.Contains(report.Text, "resumed "+name) })
			continue
		}
		report.Text = strings.TrimSpace(strings.Replace(report.Text, aside.In(scene.words), "", 1))
		if _, known := reports[report.From]; !known || report.Text != "" {
			reports[report.From] = report
		}
	}
	return reports
}

// waitFor waits for those of the helpers that have not reported. A wait that
// brought nothing is not repeated: they are not running, and it would spin.
func waitFor(scene take, reports map[string]script.Input, names ...string) (script.Step, bool) {
	names = slices.DeleteFunc(names, func(name string) bool { return reports[name].From != "" })
	inputs := scene.Inputs(script.Typed, script.Message, script.Report, script.Notice)
	if scene.JustCalled("wait_for_helpers") && !inputs[len(inputs)-1].New {
		return script.Step{Say: say.F("I have no report from %s. I will go on when more arrives.", strings.Join(names, ", ")).In(scene.words)}, len(names) > 0
	}
	return script.Step{Calls: calls(call("wait_for_helpers", script.Args{"names": names}))}, len(names) > 0
}

func sumUp(scene take, reports map[string]script.Input) script.Step {
	verdict := say.F("**The check is incomplete.** See what each helper got to.")
	table := []say.Text{say.F("| Job | Helper | Result |"), say.Plain("| --- | --- | --- |")}
	// A row holds a report's first line. The rest of its first paragraph follows the table.
	var details []say.Text
	for _, role := range cast {
		report := reports[role.name]
		opening, _, _ := strings.Cut(report.Text, "\n\n")
		headline, detail, more := strings.Cut(opening, "\n")
		if more && report.Status != "failed" && report.Status != "stopped" {
			details = append(details, say.Plain(detail))
		}
		result := say.Plain(headline)
		switch {
		case report.Status == "failed" && strings.Contains(report.Text, "staged"):
			result = say.F("Not checked: it failed on purpose, for the demo.")
		case report.Status == "failed":
			result = say.F("Not checked: it failed.")
		case report.Status == "stopped" && role.name == "Tesla" && toldOfResets(scene):
			result = say.F("Stopped early. %s.", resetPattern)
		case report.Status == "stopped":
			result = say.F("Stopped before it finished.")
		case strings.Contains(report.Text, "**Critical**"), strings.Contains(report.Text, "**Major**"):
			verdict = say.F("**Do not order yet.** The helpers found faults that need fixing first.")
		}
		table = append(table, say.F("| %s | %s | %s |", role.topic, role.name, result))
	}
	paragraphs := append([]say.Text{verdict, lines(table...)}, details...)
	if choice, _ := regulatorChoice(scene); choice != "" {
		paragraphs = append(paragraphs, say.F("I have not changed the regulator. Your decision on it:"), say.Plain(quote(choice)))
	} else {
		paragraphs = append(paragraphs, say.F("The choice of regulator is still open."))
	}
	paragraphs = append(paragraphs, say.F("That ends the scripted demo. The words were prepared; the tool calls really ran. Click a helper's name to see its work, open **Board** and **BOM** under **Workbench** at the top right, or connect a real model in **Settings**."))
	return script.Step{Pause: 20, Say: say.Join(paragraphs, "\n\n").In(scene.words)}
}

func toldOfResets(scene take) bool {
	return slices.ContainsFunc(scene.Inputs(script.Message), func(message script.Input) bool {
		return strings.Contains(message.Text, resetPattern.In(scene.words))
	})
}
