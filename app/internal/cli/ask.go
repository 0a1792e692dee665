package cli

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/term"

	"fanout/app/internal/link"
	"fanout/helpers"
)

// asker puts a run's approvals and questions to the person at the terminal, one
// at a time, or refuses them if there is none.
type asker struct {
	// input is nil with no terminal.
	input *bufio.Scanner
	// lines carries what is typed, and closes at the end of input.
	lines chan string
	// left are the requests that were open before the run, which it does not refuse.
	left []string
	// current is the request on screen; dismiss takes it off, and asking ends when it has gone.
	current string
	dismiss context.CancelFunc
	asking  chan struct{}
}

func newAsker() *asker {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return &asker{}
	}
	return &asker{input: bufio.NewScanner(os.Stdin)}
}

func (a *asker) leave(open []openRequest) {
	for _, request := range open {
		if a.left = append(a.left, request.ID); a.input == nil {
			tell("%s was already waiting for you, in the app or with `fanout answer`: %s", request.thread.Name, request.Summary)
		}
	}
}

// attend is given the open requests whenever they may have changed.
func (a *asker) attend(ctx context.Context, client *link.Client, open []openRequest) {
	if a.input == nil {
		for _, request := range open {
			if !slices.Contains(a.left, request.ID) {
				decline(ctx, client, request)
			}
		}
		return
	}
	if slices.ContainsFunc(open, func(r openRequest) bool { return r.ID == a.current }) {
		return
	}
	if a.current != "" {
		a.dismiss()
		<-a.asking
		a.current = ""
	}
	if len(open) > 0 {
		a.startReading()
		ctx, a.dismiss = context.WithCancel(ctx)
		a.current, a.asking = open[0].ID, make(chan struct{})
		go a.put(ctx, client, open[0])
	}
}

// startReading waits for the first request, since a job in the background stops when it reads the terminal.
func (a *asker) startReading() {
	if a.lines != nil {
		return
	}
	a.lines = make(chan string)
	go func() {
		defer close(a.lines)
		for a.input.Scan() {
			// A line typed while nothing is asked must not answer what is asked next.
			select {
			case a.lines <- a.input.Text():
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
}

func (a *asker) put(ctx context.Context, client *link.Client, request openRequest) {
	defer close(a.asking)
	tell("\n%s", prompt(request))
	for {
		select {
		case <-ctx.Done():
			return
		case line, ok := <-a.lines:
			if !ok {
				decline(ctx, client, request)
				return
			}
			err := request.answer(ctx, client, parseAnswer(request.Request, expand(request, line)))
			if err == nil || ctx.Err() != nil {
				return
			}
			tell("%v", err)
		}
	}
}

// confirm asks a question of yes or no. With no terminal the answer is no.
func (a *asker) confirm(ctx context.Context, question string) bool {
	if a.input == nil {
		return false
	}
	a.startReading()
	tell("%s [y/N]", question)
	select {
	case <-ctx.Done():
		return false
	case line := <-a.lines:
		return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
	}
}

func prompt(request openRequest) string {
	request.thread.Requests = []helpers.Request{request.Request}
	text := request.thread.Doing()[0]
	if request.Intent != nil {
		return strings.TrimSpace(text+"\n"+request.Intent.Diff+request.Intent.Caution.String()) +
			"\n[y] allow  [t] allow for this thread and its helpers  [p] always allow in this project  [n REASON] deny"
	}
	for i, option := range request.Options {
		text += "\n[" + strconv.Itoa(i+1) + "] " + option
	}
	return text
}

// expand turns the short forms of prompt into an answer's words.
func expand(request openRequest, line string) string {
	line = strings.TrimSpace(line)
	if request.Intent == nil {
		if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(request.Options) {
			return request.Options[n-1]
		}
		return line
	}
	word, reason, _ := strings.Cut(line, " ")
	verdicts := map[string]string{"y": "allow", "yes": "allow", "t": "allow-thread", "p": "allow-project", "n": "deny", "no": "deny"}
	if verdict, ok := verdicts[strings.ToLower(word)]; ok {
		return verdict + " " + reason
	}
	return line
}

func decline(ctx context.Context, client *link.Client, request openRequest) {
	reason := "Fanout is running with no terminal, so nobody can answer. Go on with your best assumption, and name it."
	if request.Intent != nil {
		reason = "Fanout is running with no terminal, so nobody can approve this. Do what you can without it, and say what is left."
	}
	// It fails only if the request has been closed from elsewhere.
	if request.answer(ctx, client, helpers.Answer{Verdict: "deny", Text: reason}) == nil {
		tell("Refused for lack of a terminal (see --mode): %s", request.Summary)
	}
}
