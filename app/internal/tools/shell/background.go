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

// leaveRunning gives a job an id, which only the thread that started it knows.
func (s *Shell) leaveRunning(env tool.Env, j *job) tool.Result {
	id := fmt.Sprintf("bg-%d", s.lastJob.Add(1))
	s.jobs.Store(id, j)
	context.AfterFunc(env.Background, func() { s.jobs.Delete(id) })
	go func() {
		if j.outlasts(context.Background(), j.timeout) {
			j.end(errTimedOut)
		}
	}()
	return tool.Result{Text: "Started in the background as " + id + ".", Note: say.F("in the background")}
}

func (s *Shell) job(thread, id string) (*job, error) {
	var ids []string
	for key, value := range s.jobs.Range {
		if j := value.(*job); j.Thread == thread && key == id {
			return j, nil
		} else if j.Thread == thread {
			ids = append(ids, key.(string))
		}
	}
	if len(ids) == 0 {
		return nil, say.Errorf("this thread has no background command %.40q; they end when a thread is stopped or a helper finishes", id)
	}
	slices.Sort(ids)
	return nil, say.Errorf("this thread has no background command %.40q; it has %s", id, strings.Join(ids, ", "))
}

// intent has no effect to approve: the command itself was approved.
func (j *job) intent(verb tool.Verb, activity say.Text) tool.Intent {
	return tool.Intent{Effect: tool.None, Verb: verb.Name, Subject: j.Command, Activity: activity}
}

// report hands over the output since the last report, once the job is gone or the wait is over.
func (j *job) report(ctx context.Context, wait time.Duration) (tool.Result, error) {
	state := "Still running."
	switch {
	case !j.outlasts(ctx, wait):
		return j.conclude(j.out.finish(), j.wait(ctx, endless)), nil
	case ctx.Err() != nil:
		return tool.Result{}, ctx.Err()
	case wait >= time.Second:
		// The engine stops a run whose calls and results repeat, and waiting is no such loop.
		state = fmt.Sprintf("Still running after %.1f s.", time.Since(j.started).Seconds())
	}
	return tool.Result{Text: withState(j.out.take(), state), Note: say.F("running")}, nil
}

type outputArgs struct {
	ID   string  `json:"id"`
	Wait float64 `json:"wait_s,omitempty" jsonschema:"longest wait for its end"`
}

func (s *Shell) prepareOutput(_ context.Context, env tool.Env, args outputArgs) (tool.Action, error) {
	j, err := s.job(env.Thread, args.ID)
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{Intent: j.intent(checkingOn, say.F("Checking on %s…", brief(j.Command))), Run: func(ctx context.Context) (tool.Result, error) {
		return j.report(ctx, seconds(args.Wait, maxWait))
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
	intent := j.intent(stopping, say.F("Stopping %s…", brief(j.Command)))
	// Its scripts may have changed since it began, so it flashes if they said so then or do now.
	if devices, _ := flashing(j.Command, s.options.Project); (j.Devices != nil || devices != nil) && !closed(j.gone) {
		intent.Effect, intent.Targets, intent.Once = tool.Command, []string{j.Command}, true
		intent.Caution = say.F("A flash that is cut short can leave the board unable to start.")
	}
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		j.end(context.Canceled)
		return j.report(ctx, 0)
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
