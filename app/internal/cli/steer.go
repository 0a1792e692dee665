package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
)

func typed(words ...string) project.Message {
	return project.Message{Key: uuid.NewString(), Text: strings.Join(words, " ")}
}

func (in *invocation) newCommand() *cobra.Command {
	command := &cobra.Command{Use: "new [TEXT]", Short: "Create a thread in the running app, and print its id"}
	settings := addSettingFlags(command, true)
	return runs(command, in.dialOwner, func(args []string) error {
		settings.defaultModel()
		created, err := ask(in, api.New, api.NewRequest{Message: typed(args...), Changes: settings.changes()})
		if err != nil {
			return err
		}
		return in.print(map[string]string{"id": created.ID}, created.ID)
	})
}

func (in *invocation) sendCommand() *cobra.Command {
	command := &cobra.Command{Use: "send THREAD TEXT", Aliases: []string{"inject"}, Short: "Type into a thread", Args: cobra.MinimumNArgs(2)}
	return runs(command, in.dialOwner, func(args []string) error {
		return in.finish(ask(in, api.Send, api.SendRequest{Thread: args[0], Message: typed(args[1:]...)}))
	})
}

func (in *invocation) stopCommand() *cobra.Command {
	command := &cobra.Command{Use: "stop THREAD", Short: "Stop a thread's run", Args: cobra.ExactArgs(1)}
	all := command.Flags().Bool("all", false, "stop its helpers too")
	force := command.Flags().Bool("force", false, forceUsage)
	return runs(command, in.dialOwner, func(args []string) error {
		return suggestForce(in.finish(ask(in, api.Stop, api.StopRequest{Thread: args[0], All: *all, Force: *force})))
	})
}

const forceUsage = "stop even if that cuts a flash command short"

// suggestForce adds the way round a stop that was refused for a flash command.
func suggestForce(err error) error {
	if err != nil && api.ProblemOf(err).Code == api.CodeBusy {
		return fmt.Errorf("%v; wait for it, or use `fanout stop --force` or `fanout down --force`", err)
	}
	return err
}

// threadCommand makes a command that takes only a thread.
func (in *invocation) threadCommand(name string, route api.Route[api.ThreadRequest, api.Empty], short string) *cobra.Command {
	return runs(&cobra.Command{Use: name + " THREAD", Short: short, Args: cobra.ExactArgs(1)}, in.dialOwner, func(args []string) error {
		return in.finish(ask(in, route, api.ThreadRequest{Thread: args[0]}))
	})
}

func (in *invocation) answerCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "answer THREAD allow|allow-thread|allow-project|deny [REASON]|TEXT",
		Short: "Answer a thread's approval or question",
		Args:  cobra.MinimumNArgs(2),
	}
	id := command.Flags().String("request", "", "which request, if several are open")
	return runs(command, in.dialOwner, func(args []string) error {
		asked, err := in.findRequest(args[0], *id)
		if err != nil {
			return err
		}
		answer := parseAnswer(asked.Request, strings.Join(args[1:], " "))
		if err := asked.answer(in.ctx, in.client, answer); err != nil {
			return err
		}
		return in.print(
			map[string]any{"thread": asked.thread.ID, "request": asked.ID, "summary": asked.Summary, "verdict": answer.Verdict},
			fmt.Sprintf("%s (%s): %s", asked.Summary, asked.thread.Name, strings.Join(args[1:], " ")))
	})
}

// openRequest is a request with the thread that made it.
type openRequest struct {
	helpers.Request
	thread helpers.Thread
}

func (r openRequest) answer(ctx context.Context, client *link.Client, answer helpers.Answer) error {
	_, err := api.Answer.Call(ctx, client, api.AnswerRequest{Thread: r.thread.ID, Request: r.ID, Answer: answer})
	return err
}

// family returns a thread and all below it. A parent always comes before its children.
func family(threads []helpers.Thread, id string) (members []helpers.Thread) {
	within := map[string]bool{id: true}
	for _, t := range threads {
		if t.ID == id || t.Parent != nil && within[*t.Parent] {
			members, within[t.ID] = append(members, t), true
		}
	}
	return members
}

func openRequests(threads []helpers.Thread) (open []openRequest) {
	for _, t := range threads {
		for _, request := range t.Requests {
			open = append(open, openRequest{request, t})
		}
	}
	return open
}

// findRequest takes a thread's own request first. Its helpers' can be answered there too.
func (in *invocation) findRequest(name, id string) (openRequest, error) {
	named, err := ask(in, api.Find, api.ThreadRequest{Thread: name})
	if err != nil {
		return openRequest{}, err
	}
	open := openRequests([]helpers.Thread{named})
	if id != "" || len(open) == 0 {
		threads, err := in.allThreads()
		if err != nil {
			return openRequest{}, err
		}
		open = slices.DeleteFunc(openRequests(family(threads, named.ID)), func(r openRequest) bool { return id != "" && r.ID != id })
	}
	switch len(open) {
	case 0:
		return openRequest{}, say.Refuse("%s", strings.TrimSpace(named.Name+" has no open request "+id))
	case 1:
		return open[0], nil
	}
	message := fmt.Sprintf("%d requests are open; choose one with --request:", len(open))
	for _, request := range open {
		message += fmt.Sprintf("\n%s  %s: %s", request.ID, request.thread.Name, request.Summary)
	}
	return openRequest{}, say.Refuse("%s", message)
}

// parseAnswer reads what was typed: any words for a question, or deny to leave it; for an approval a
// verdict, which the server checks, and then a reason.
func parseAnswer(request helpers.Request, typed string) helpers.Answer {
	if request.Intent == nil && typed != "deny" {
		return helpers.Answer{Verdict: "reply", Text: typed}
	}
	verdict, reason, _ := strings.Cut(strings.TrimSpace(typed), " ")
	return helpers.Answer{Verdict: helpers.Verdict(strings.ToLower(strings.TrimRight(verdict, ":,"))), Text: strings.TrimSpace(reason)}
}
