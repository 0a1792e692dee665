package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const maxWait = 10 * time.Minute

// job is a command in the background. Only the thread that started it knows it.
type job struct {
	id, thread, command string
	process             *process
	out                 *output
	// life ends with the thread's Background, or at the time-out.
	life context.Context
	// hint is added if it fails.
	hint    string
	started time.Time
}

func (s *Shell) background(ctx context.Context, env tool.Env, command string, prog program, timeout time.Duration) (tool.Result, error) {
	life, release := env.Background, func() {}
	if timeout > 0 {
		life, release = context.WithTimeout(life, timeout)
	}
	j := &job{thread: env.Thread, command: command, out: s.newOutput(nil), life: life, hint: prog.hint(), started: time.Now()}
	var err error
	if j.process, err = s.start(life, prog, j.out); err != nil {
		release()
		return tool.Result{}, err
	}
	j.process.announce(ctx, 0)
	go func() {
		<-j.process.gone
		release()
	}()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastJob++
	j.id = fmt.Sprintf("bg-%d", s.lastJob)
	s.jobs[j.id] = j
	context.AfterFunc(env.Background, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.jobs, j.id)
	})
	return tool.Result{Text: "Started in the background as " + j.id + ".", Note: say.F("in the background")}, nil
}

func (s *Shell) job(thread, id string) (*job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var ids []string
	for _, j := range s.jobs {
		if j.thread == thread && j.id == id {
			return j, nil
		} else if j.thread == thread {
			ids = append(ids, j.id)
		}
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("this thread has no background command %.40q; they end when a thread is stopped or a helper finishes", id)
	}
	slices.Sort(ids)
	return nil, fmt.Errorf("this thread has no background command %.40q; it has %s", id, strings.Join(ids, ", "))
}

// intent has no effect to approve: the command itself was approved.
func (j *job) intent(verb tool.Verb, activity say.Text) tool.Intent {
	return tool.Intent{Effect: tool.None, Verb: verb.Name, Subject: j.command, Activity: activity}
}

// report hands over the output since the last report.
func (j *job) report(waited time.Duration) tool.Result {
	// Looking first means that a final state comes with all of the output.
	gone := closed(j.process.gone)
	text := j.out.take()
	switch cut := j.process.stopped.Load(); {
	case !gone && waited >= time.Second:
		// The engine stops a run whose calls and results repeat, and waiting is no such loop.
		return tool.Result{Text: withState(text, fmt.Sprintf("Still running after %.1f s.", time.Since(j.started).Seconds())), Note: say.F("running")}
	case !gone:
		return tool.Result{Text: withState(text, "Still running."), Note: say.F("running")}
	case cut && j.life.Err() == context.DeadlineExceeded:
		return ended(text, "Timed out and was stopped."+j.hint, say.F("timed out"))
	case cut:
		return tool.Result{Text: withState(text, "Stopped."), Note: say.F("stopped")}
	}
	if status := j.process.code; status != 0 {
		return ended(text, fmt.Sprintf("Exit status %d.", status)+j.hint, say.F("exit %d", status))
	}
	return tool.Result{Text: withState(text, "Exit status 0."), Note: say.F("exit %d", 0)}
}

type outputArgs struct {
	ID   string  `json:"id"`
	Wait float64 `json:"wait_s,omitempty" jsonschema:"first wait up to this long for it to end"`
}

func (s *Shell) prepareOutput(_ context.Context, env tool.Env, args outputArgs) (tool.Action, error) {
	j, err := s.job(env.Thread, args.ID)
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{Intent: j.intent(checkingOn, say.F("Checking on %s…", brief(j.command))), Run: func(ctx context.Context) (tool.Result, error) {
		wait := seconds(args.Wait, maxWait)
		select {
		case <-j.process.gone:
		case <-time.After(wait):
		case <-ctx.Done():
			return tool.Result{}, ctx.Err()
		}
		return j.report(wait), nil
	}}, nil
}

type stopArgs struct {
	ID string `json:"id"`
}

func (s *Shell) prepareStop(_ context.Context, env tool.Env, args stopArgs) (tool.Action, error) {
	j, err := s.job(env.Thread, args.ID)
	if err != nil {
		return tool.Action{}, err
	}
	intent := j.intent(stopping, say.F("Stopping %s…", brief(j.command)))
	if devices, _ := flashing(j.command, s.options.Project); len(devices) > 0 && !closed(j.process.gone) {
		intent.Effect, intent.Targets, intent.Once = tool.Command, []string{j.command}, true
		intent.Caution = say.F("A flash that is cut short can leave the board unable to start.")
	}
	return tool.Action{Intent: intent, Run: func(context.Context) (tool.Result, error) {
		j.process.end()
		return j.report(0), nil
	}}, nil
}

var (
	checkingOn = tool.Verb{Name: "check on", Do: say.F("Check on"), Did: say.F("Checked on"), Tally: func(n int) say.Text {
		return say.Count(n, "checked on %d command", "checked on %d commands")
	}}
	stopping = tool.Verb{Name: "stop", Do: say.F("Stop"), Did: say.F("Stopped"), Tally: func(n int) say.Text {
		return say.Count(n, "stopped %d command", "stopped %d commands")
	}}
)
