package delegate

import (
	"context"
	"fmt"
	"strings"

	"fanout/helpers/internal/catalog"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

type startArgs struct {
	Tasks []struct {
		Type  string   `json:"type"`
		Task  string   `json:"task" jsonschema:"the whole instruction: goal, known facts, paths, what to report"`
		Files []string `json:"files,omitempty" jsonschema:"globs of the files that only this helper may edit"`
	} `json:"tasks"`
	Wait bool `json:"wait,omitempty" jsonschema:"true: pause until they have reported; false: go on meanwhile"`
}

// ListTypes words the helper types for the main agent.
func ListTypes(types catalog.Set) string {
	list := "Helper types:"
	for _, t := range types.Types {
		list += fmt.Sprintf("\n- %s: %s", t.Name, text.OneLine(t.Description.String()))
		if t.Mode == catalog.Fork {
			list += " (Sees this conversation.)"
		}
	}
	return list + "\n"
}

func startHelpers(run *engine.Run, load func() catalog.Set, plan func() []string) tool.Tool {
	const description = "Start helpers, one per task, each in its own thread. Four run at once and the rest queue. " +
		"Each report reaches you by itself."
	return unlisted("start_helpers", description, func(_ context.Context, args startArgs) (string, error) {
		settings, types := run.Thread().Settings, load()
		starts := make([]engine.Start, len(args.Tasks))
		for i, task := range args.Tasks {
			t, err := findType(types, task.Type)
			if err != nil {
				return "", fmt.Errorf("nothing was started: %w", err)
			}
			starts[i] = Describe(t, settings, plan)
			starts[i].Task, starts[i].Files = task.Task, task.Files
		}
		started, err := run.StartHelpers(starts, NameAt)
		if err != nil {
			return "", fmt.Errorf("nothing was started: %w", err)
		}
		var names, listed []string
		for i, helper := range started {
			names, listed = append(names, helper.Name), append(listed, helper.Name+" ("+starts[i].Type.Name+")")
		}
		text := "Started " + strings.Join(listed, ", ") + "."
		if !args.Wait {
			return text + " Their reports will reach you, also if you end your turn.", nil
		}
		_, err = run.WaitFor(names)
		return text, err
	})
}

func findType(types catalog.Set, name string) (catalog.Type, error) {
	var known []string
	for _, t := range types.Types {
		known = append(known, t.Name)
	}
	t, ok := types.Find(strings.ToLower(strings.TrimSpace(name)))
	if !ok {
		return t, fmt.Errorf("there is no type %q; the types are %s", name, strings.Join(known, ", "))
	}
	return t, nil
}

// Describe settles what a helper of a type starts with, given its parent's settings.
func Describe(t catalog.Type, parent thread.Settings, plan func() []string) engine.Start {
	start := engine.Start{
		Type:     thread.Type{Name: t.Name, Label: t.Label, Replaces: t.Replaces},
		Profile:  thread.Profile{Instructions: t.Instructions, Tools: t.Tools, ReadOnly: t.ReadOnly, Limits: thread.Limits{CostUSD: t.MaxCost, Minutes: t.MaxMinutes, Steps: t.MaxSteps}},
		Settings: thread.Settings{Model: parent.Model, Effort: parent.Effort, Spec: parent.Spec},
		Fork:     t.Mode == catalog.Fork,
	}
	if t.Effort != "" {
		start.Settings.Effort = t.Effort
	}
	switch {
	case t.Model == "":
	case strings.EqualFold(t.Model, "inherit"):
		start.Note = say.F("This type inherits its model, so it uses the thread's model, %s.", parent.Model)
	default:
		if model := t.ModelIn(plan(), parent.Model); model != "" {
			start.Settings.Model = model
		} else {
			start.Note = say.F("This type names %s, which is not in your plan, so it uses the thread's model, %s.", t.Model, parent.Model)
		}
	}
	return start
}
