package shell

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/flash"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	defaultTimeout = 120 * time.Second
	maxTimeout     = 24 * time.Hour
	// settleTime lets a supervisor with nothing left to watch end, so that it is not taken for a straggler.
	settleTime = 250 * time.Millisecond
)

type shellArgs struct {
	Command    string  `json:"command"`
	Timeout    float64 `json:"timeout_s,omitempty" jsonschema:"default 120; none in the background"`
	Background bool    `json:"background,omitempty" jsonschema:"return an id at once"`
	Outside    bool    `json:"outside_sandbox,omitempty" jsonschema:"only after the sandbox blocked it; asks the user"`
}

// job is an agent's command. It flashes if it has Devices.
type job struct {
	flash.Flash
	background bool
	timeout    time.Duration
	// hint is added if it fails.
	hint string

	// These are set as it starts.
	*process
	out     *output
	started time.Time
}

func (s *Shell) prepare(ctx context.Context, env tool.Env, args shellArgs) (tool.Action, error) {
	command := strings.TrimLeft(args.Command, " \t\n")
	switch {
	case strings.TrimSpace(command) == "":
		return tool.Action{}, say.Errorf("command is empty")
	case strings.ContainsRune(command, 0):
		return tool.Action{}, say.Errorf("command holds a NUL character, which no shell can take")
	case len(command) > maxCommand:
		return tool.Action{}, say.Errorf("command has %d bytes; the limit is %d, so write long text with write_file", len(command), maxCommand)
	case args.Timeout < 0:
		return tool.Action{}, say.Errorf("timeout_s cannot be negative")
	}
	if env.Background == nil {
		env.Background = context.Background()
	}
	j := &job{Flash: flash.Flash{Thread: env.Thread, Command: command}, background: args.Background, timeout: seconds(args.Timeout, maxTimeout)}
	j.Devices, j.Lingers = flashing(command, s.options.Project)
	j.Lingers = j.Lingers || j.background
	intent := describe(command, j.Devices)
	var box *sandbox
	if j.Devices == nil {
		box = s.chooseSandbox(env.Mode, args.Outside, &intent)
	}
	if j.Devices != nil || j.background && j.timeout == 0 {
		j.timeout = endless
	}
	j.timeout = cmp.Or(j.timeout, defaultTimeout)
	approved := s.reveal(ctx, &intent, s.options.Project)
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		TraceIn(ctx).Script = command
		variables, warning, err := s.environment(ctx, true)
		if err != nil {
			return tool.Result{}, err
		}
		variables = slices.Concat(without(variables, slices.Concat(identity, colourless)), []string{"TERM=xterm"}, env.Variables)
		prog := program{Argv: commandLine(command, variables), Env: variables, Dir: s.options.Project}
		result, err := s.run(ctx, env, j, func() (*process, error) {
			if box == nil {
				return s.start(env.Background, prog, j.out)
			}
			hidden := s.hidden(ctx, s.options, runsGit(command), approved)
			j.hint = sandboxHint(len(hidden) > 0)
			p, err := s.startConfined(ctx, env.Background, box, prog, hidden, j.out)
			if errors.Is(err, errSetUp) {
				err = say.Errorf("%w. To ask to run it outside, set outside_sandbox", err)
			}
			return p, err
		})
		if said := remark(result.Text); box != nil && !said.IsZero() {
			result.Note = said
		}
		result.Text = warning + result.Text
		return result, err
	}}, nil
}

// Intent describes running a command in dir, outside the sandbox.
func (s *Shell) Intent(ctx context.Context, command, dir string) tool.Intent {
	devices, _ := flashing(command, dir)
	intent := describe(command, devices)
	s.reveal(ctx, &intent, dir)
	return intent
}

func describe(command string, devices []string) tool.Intent {
	intent := tool.Intent{
		Effect: tool.Command, Targets: targets(command), Sweeping: sweeping(command),
		Verb: "run", Subject: command, Activity: say.F("Running %s…", brief(command)),
	}
	if len(devices) > 0 {
		intent.Once, intent.Caution = true, say.F("This can change what is on a connected board. It runs outside the sandbox, with no time-out.")
	}
	return intent
}

// chooseSandbox returns the sandbox if the command is to run in it, and tells the policy.
func (s *Shell) chooseSandbox(mode tool.Mode, outside bool, intent *tool.Intent) *sandbox {
	if mode != tool.ModeAuto {
		return nil
	}
	if outside {
		intent.Caution = say.F("This runs outside the sandbox, with all of your rights.")
		return nil
	}
	box, err := s.sandbox()
	if err != nil {
		intent.Caution = say.F("This runs with all of your rights, as there is no sandbox: %v.", err)
		return nil
	}
	intent.Sandboxed = true
	return box
}

// run starts a job once it has its devices, and keeps them for as long as it may be using them.
func (s *Shell) run(ctx context.Context, env tool.Env, j *job, start func() (*process, error)) (result tool.Result, err error) {
	if j.Devices != nil {
		release, err := s.takeDevices(ctx, env, j.Flash)
		if err != nil {
			return result, err
		}
		defer j.whenDone(release)
	}
	if j.out, j.started = s.newOutput(), time.Now(); !j.background {
		j.out.stream = env.Output
	}
	if j.process, err = start(); err != nil {
		return result, err
	}
	if j.background {
		TraceIn(ctx).Gone = j.gone
		return s.leaveRunning(env, j), nil
	}
	failure := j.wait(ctx, j.timeout)
	result = j.conclude(j.out.finish(), failure)
	if j.outlasts(context.Background(), settleTime) {
		TraceIn(ctx).Gone = j.gone
	}
	return result, nil
}

// whenDone calls release at once, unless the job has left something running on purpose.
func (j *job) whenDone(release func()) {
	if j.process == nil || !j.Lingers || closed(j.gone) {
		release()
		return
	}
	go func() {
		<-j.gone
		release()
	}()
}

// conclude words how a job has ended.
func (j *job) conclude(text string, failure error) tool.Result {
	result := tool.Result{Failed: failure != nil}
	state := "Stopped."
	switch {
	case failure == nil && !j.background:
		return tool.Result{Text: cmp.Or(text, "[No output.]")}
	case failure == nil:
		state, result.Note = "Exit status 0.", say.F("exit %d", 0)
	case failure == errTimedOut && j.background:
		state, result.Note = "Timed out and was stopped."+j.hint, say.Of(failure)
	case failure == errTimedOut:
		state, result.Note = fmt.Sprintf("Timed out after %g s and was stopped. Raise timeout_s, or use background.%s", j.timeout.Seconds(), j.hint), say.Of(failure)
	case failure == errKeys:
		state, result.Note = "Stopped, as it waited for the keyboard. Use no pager, editor or menu.", say.F("wanted keys")
	case failure == context.Canceled:
		result.Note, result.Failed = say.F("stopped"), !j.background
	default:
		state, result.Note = fmt.Sprintf("Exit status %d.%s", j.code, j.hint), say.F("exit %d", j.code)
	}
	result.Text = withState(text, state)
	return result
}

// sandboxHint follows a failure, which the sandbox may have caused.
func sandboxHint(hides bool) string {
	hint := " It ran in the sandbox: no network, devices or keys, and writes only to /tmp and the project's ordinary files." +
		" If that is the cause, set outside_sandbox to ask the user."
	if hides {
		hint += " Files with keys or credentials cannot be opened there, unless the command names them, which asks the user: `: src/secrets.h; make`."
	}
	return hint
}

func withState(text, state string) string {
	if text != "" {
		text += "\n"
	}
	return text + "[" + state + "]"
}

func seconds(n float64, limit time.Duration) time.Duration {
	return time.Duration(min(max(n, 0), limit.Seconds()) * float64(time.Second))
}

// brief is the start of a command, for one line on the screen.
func brief(command string) string {
	line, _, _ := strings.Cut(command, "\n")
	return strings.TrimSpace(fmt.Sprintf("%.60s", line))
}

// Trace is what an Action's Run has done in a shell.
type Trace struct {
	// Script is the command that it ran in the project folder.
	Script string
	// Gone is set if that left processes running, and closes when they are gone.
	Gone <-chan struct{}
}

type traceKey struct{}

// WithTrace returns a context for an Action's Run, which fills in the trace.
func WithTrace(ctx context.Context, trace *Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, trace)
}

// TraceIn returns the trace to fill in, which nobody may be reading.
func TraceIn(ctx context.Context) *Trace {
	trace, _ := ctx.Value(traceKey{}).(*Trace)
	return cmp.Or(trace, &Trace{})
}
