package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"fanout/app/internal/api"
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
		changes := settings()
		changes.Model = cmp.Or(changes.Model, callersModel())
		created := ask(in, api.New, api.NewRequest{Message: typed(args...), Changes: changes})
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
		return in.finish(ask(in, api.Stop, api.StopRequest{Thread: args[0], All: *all, Force: *force}))
	})
}

const forceUsage = "stop even if that cuts a flash command short"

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
		ask(in, api.Answer, asked.with(answer))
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

func (r openRequest) with(answer helpers.Answer) api.AnswerRequest {
	return api.AnswerRequest{Thread: r.thread.ID, Request: r.ID, Answer: answer}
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
	named := ask(in, api.Find, api.ThreadRequest{Thread: name})
	open := openRequests([]helpers.Thread{named})
	if id != "" || len(open) == 0 {
		open = slices.DeleteFunc(openRequests(family(in.allThreads(), named.ID)), func(r openRequest) bool { return id != "" && r.ID != id })
	}
	switch len(open) {
	case 0:
		return openRequest{}, cmp.Or(in.err, say.Refuse("%s", strings.TrimSpace(named.Name+" has no open request "+id)))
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
