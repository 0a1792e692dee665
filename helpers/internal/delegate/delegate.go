// Package delegate gives agents the tools with which they start helpers and
// talk to each other and to the user.
package delegate

import (
	"cmp"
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

// ParentTools returns a top-level thread's tools.
func ParentTools(run *engine.Run, types func() catalog.Set, plan func() []string) []tool.Tool {
	type waitArgs struct {
		Names []string `json:"names,omitempty" jsonschema:"default: all"`
	}
	type stopArgs struct {
		Name string `json:"name"`
	}
	type messageArgs struct {
		Name string `json:"name"`
		Text string `json:"text"`
	}
	type reportArgs struct {
		Name   string `json:"name"`
		Offset int    `json:"offset,omitempty" jsonschema:"characters to skip"`
	}
	return []tool.Tool{
		startHelpers(run, types, plan),
		unlisted("wait_for_helpers", "Pause until helpers have reported, or a message comes.",
			func(_ context.Context, a waitArgs) (string, error) {
				busy, err := run.WaitFor(a.Names)
				if len(busy) == 0 {
					return "Nothing to wait for: you have every report.", err
				}
				return "Waited for " + thread.Names(busy).String() + ".", err
			}),
		unlisted("message_helper", "Answer or redirect a helper. An ended one resumes, and reports anew.",
			func(_ context.Context, a messageArgs) (string, error) {
				restarted, err := run.MessageHelper(a.Name, a.Text)
				if restarted {
					return "Sent. It had ended, so it starts again and will report.", err
				}
				return "Sent.", err
			}),
		unlisted("stop_helper", "Stop a helper.",
			func(_ context.Context, a stopArgs) (string, error) { return "Stopped.", run.StopHelper(a.Name) }),
		unlisted("read_report", "Reread a helper's latest report, or the rest of a shortened one.",
			func(_ context.Context, a reportArgs) (string, error) {
				report, err := run.Report(a.Name)
				offset, page := max(0, a.Offset), run.Limit()-100
				_, report = thread.Cut(report, offset)
				text, rest := thread.Cut(report, page)
				if rest != "" {
					text += fmt.Sprintf("\n[More from offset %d.]", offset+page)
				}
				return text, err
			}),
		AskUser(run),
	}
}

// HelperTools returns the tools that every helper has, whatever its type allows. With no run, they cannot be called.
func HelperTools(run *engine.Run) []tool.Tool {
	if run != nil && run.Thread().Tab != nil {
		// Whoever started a tab reads its transcript, and would never see a message.
		return []tool.Tool{AskUser(run)}
	}
	type args struct {
		Text string `json:"text"`
		Wait bool   `json:"wait,omitempty" jsonschema:"pause for the answer"`
	}
	const description = "Ask the main agent a question, or tell it something that cannot wait. Not for your report."
	send := func(_ context.Context, a args) (string, error) { return "Sent.", run.MessageParent(a.Text, a.Wait) }
	return []tool.Tool{AskUser(run), unlisted("message_parent", description, send)}
}

// unlisted makes a tool with no verb, which the timeline leaves out of its tool
// lines because what it does has a row of its own.
func unlisted[A any](name, description string, do func(context.Context, A) (string, error)) tool.Tool {
	return tool.New(name, description, tool.None, func(_ context.Context, _ tool.Env, args A) (tool.Action, error) {
		return tool.Action{Run: func(ctx context.Context) (tool.Result, error) {
			text, err := do(ctx, args)
			return tool.Result{Text: text}, err
		}}, nil
	})
}

// AskUser returns the tool that puts a question to the user.
func AskUser(run *engine.Run) tool.Tool {
	type args struct {
		Question string   `json:"question"`
		Options  []string `json:"options,omitempty" jsonschema:"likely answers"`
	}
	return unlisted("ask_user", "Ask one question that only the user can answer, and wait.",
		func(ctx context.Context, a args) (string, error) {
			if strings.TrimSpace(a.Question) == "" {
				return "", say.Errorf("the question is empty")
			}
			return run.Ask(ctx, a.Question, a.Options)
		}).Named(tool.Naming{Aliases: "askuserquestion question"})
}

type startArgs struct {
	Tasks []struct {
		Type  string   `json:"type"`
		Task  string   `json:"task"`
		Files []string `json:"files,omitempty" jsonschema:"globs that only this helper may edit"`
	} `json:"tasks"`
	Wait bool `json:"wait,omitempty" jsonschema:"pause until they have reported"`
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
	const description = "Start one helper per task. Four run at once and the rest queue."
	return unlisted("start_helpers", description, func(_ context.Context, args startArgs) (string, error) {
		settings, types := run.Thread().Settings, load()
		starts := make([]engine.Start, len(args.Tasks))
		for i, task := range args.Tasks {
			t, err := findType(types, task.Type)
			if err != nil {
				return "", say.Errorf("nothing was started: %w", err)
			}
			starts[i] = Describe(t, settings, plan)
			starts[i].Task, starts[i].Files = task.Task, task.Files
		}
		started, err := run.StartHelpers(starts)
		if err != nil {
			return "", say.Errorf("nothing was started: %w", err)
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
		if known = append(known, t.Name); t.Name == strings.ToLower(strings.TrimSpace(name)) {
			return t, nil
		}
	}
	return catalog.Type{}, say.Errorf("there is no type %q; the types are %s", name, strings.Join(known, ", "))
}

// Describe settles what a helper of a type starts with, given its parent's settings.
func Describe(t catalog.Type, parent thread.Settings, plan func() []string) engine.Start {
	start := engine.Start{
		Type:     thread.Type{Name: t.Name, Label: t.Label, Replaces: t.Replaces},
		Profile:  thread.Profile{Instructions: t.Instructions, Tools: t.Tools, ReadOnly: t.ReadOnly, Skills: t.Skills, Limits: thread.Limits{CostUSD: t.MaxCost, Minutes: t.MaxMinutes, Steps: t.MaxSteps}},
		Settings: thread.Settings{Model: parent.Model, Effort: cmp.Or(t.Effort, parent.Effort), Spec: parent.Spec},
		Fork:     t.Mode == catalog.Fork,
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
	start.Note = say.Sentences(start.Note, t.SkillsNote())
	return start
}
