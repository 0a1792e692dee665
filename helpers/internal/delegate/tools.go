// Package delegate gives agents the tools with which they start helpers and
// talk to each other and to the user.
package delegate

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"fanout/helpers/internal/catalog"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/tool"
)

// ParentTools returns a top-level thread's tools.
func ParentTools(run *engine.Run, types func() catalog.Set, plan func() []string) []tool.Tool {
	return []tool.Tool{startHelpers(run, types, plan), waitForHelpers(run), messageHelper(run), stopHelper(run), readReport(run), AskUser(run)}
}

// HelperTools returns the tools that every helper has, whatever its type allows. With no run, they cannot be called.
func HelperTools(run *engine.Run) []tool.Tool {
	if run != nil && run.Thread().Tab != nil {
		// Whoever started a tab reads its transcript, and would never see a message.
		return []tool.Tool{AskUser(run)}
	}
	return []tool.Tool{AskUser(run), messageParent(run)}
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
		Options  []string `json:"options,omitempty" jsonschema:"likely answers; the user can also write another"`
	}
	return unlisted("ask_user", "Ask the user one question that only they can answer, and wait for the answer.",
		func(ctx context.Context, a args) (string, error) {
			if strings.TrimSpace(a.Question) == "" {
				return "", errors.New("the question is empty")
			}
			return run.Ask(ctx, a.Question, a.Options)
		}).Named(tool.Naming{Aliases: "askuserquestion question"})
}

func waitForHelpers(run *engine.Run) tool.Tool {
	type args struct {
		Names []string `json:"names,omitempty" jsonschema:"default: all"`
	}
	return unlisted("wait_for_helpers", "Pause until helpers have reported. A message from the user or a helper ends the wait early.",
		func(_ context.Context, a args) (string, error) {
			busy, err := run.WaitFor(a.Names)
			if len(busy) == 0 {
				return "Nothing to wait for: you have every report.", err
			}
			return "Waited for " + thread.Names(busy).String() + ".", err
		})
}

func messageHelper(run *engine.Run) tool.Tool {
	type args struct {
		Name string `json:"name"`
		Text string `json:"text"`
	}
	return unlisted("message_helper", "Answer or redirect a helper. One that has ended starts again, with all it knew, and reports anew.",
		func(_ context.Context, a args) (string, error) {
			restarted, err := run.MessageHelper(a.Name, a.Text)
			if restarted {
				return "Sent. It had ended, so it starts again and will report.", err
			}
			return "Sent.", err
		})
}

func stopHelper(run *engine.Run) tool.Tool {
	type args struct {
		Name string `json:"name"`
	}
	return unlisted("stop_helper", "Stop a helper whose work is no longer needed.",
		func(_ context.Context, a args) (string, error) { return "Stopped.", run.StopHelper(a.Name) })
}

func readReport(run *engine.Run) tool.Tool {
	type args struct {
		Name   string `json:"name"`
		Offset int    `json:"offset,omitempty" jsonschema:"characters to skip"`
	}
	return unlisted("read_report", "Read a helper's latest report again, or the rest of one that was shortened.",
		func(_ context.Context, a args) (string, error) {
			report, err := run.Report(a.Name)
			offset, page := max(0, a.Offset), run.Limit()-100
			_, report = thread.Cut(report, offset)
			text, rest := thread.Cut(report, page)
			if rest != "" {
				text += fmt.Sprintf("\n[More from offset %d.]", offset+page)
			}
			return text, err
		})
}

func messageParent(run *engine.Run) tool.Tool {
	type args struct {
		Text string `json:"text"`
		Wait bool   `json:"wait,omitempty" jsonschema:"pause for the answer"`
	}
	return unlisted("message_parent", "Ask the main agent a question, or tell it something that cannot wait. Not for your report.",
		func(_ context.Context, a args) (string, error) { return "Sent.", run.MessageParent(a.Text, a.Wait) })
}
