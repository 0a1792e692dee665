// Package shell holds the tools that run commands on a pseudo-terminal.
package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"fanout/app/internal/flash"
	"fanout/app/internal/secret"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

const (
	defaultTimeout = 120 * time.Second
	maxTimeout     = 24 * time.Hour
	// maxCommand is under the 128 KB that Linux allows one argument.
	maxCommand = 100_000
)

var errClosed = say.Errorf("the project is closed, so no command can run")

// Options say where commands run, and with what environment.
type Options struct {
	// Project is the folder in which commands start.
	Project string
	// Environ is the app's own environment, which the login shell adds to.
	Environ []string
	// Setup returns the project's set-up command, if any. It may be nil.
	Setup func() string
	// Encoding returns what output that is not UTF-8 is taken to be in. It may be nil.
	Encoding func() text.Encoding
	// Hide names variables that commands never get, whoever sets them.
	Hide []string
	// Private lists folders that a sandboxed command cannot see, bar a project inside one.
	Private []string
	// Temp is a folder of the sandbox's own, for each project's temporary files.
	Temp string
	// Checkout is the user's own folder, if Project is a worktree made from it. The sandbox hides its secrets too.
	Checkout string

	// readable lists folders that the sandbox shows wherever they lie.
	readable []string
}

// Shell runs the commands of one project.
type Shell struct {
	options Options
	environ environ
	// sandbox tries it out when first called.
	sandbox func() (*sandbox, error)
	// confined is set once a command has used the sandbox.
	confined atomic.Pointer[sandbox]
	flashes  *flash.Queue
	finder   secret.Finder

	mu        sync.Mutex
	closed    bool
	processes map[*process]bool
	jobs      map[string]*job
	lastJob   int
}

// New returns a Shell. Nothing runs until the first command.
func New(options Options) *Shell {
	if options.Encoding == nil {
		options.Encoding = func() text.Encoding { return text.UTF8 }
	}
	return &Shell{
		options:   options,
		environ:   environ{turn: semaphore.NewWeighted(1), profileTimeout: profileTimeout},
		sandbox:   sync.OnceValues(func() (*sandbox, error) { return newSandbox(options) }),
		flashes:   flash.NewQueue(func() {}),
		processes: map[*process]bool{},
		jobs:      map[string]*job{},
	}
}

// Tools returns shell, shell_output and shell_stop.
func (s *Shell) Tools() []tool.Tool {
	const shells = "shell bash powershell execute runcommands terminalcommand runinterminal execute/runinterminal runcommands/runinterminal"
	return []tool.Tool{
		tool.New("shell", "Run a "+language+" command. Each starts afresh in the project folder and gets no input.", tool.Command, s.prepare).Worded(tool.Running).
			Named(tool.Naming{Aliases: shells, Broad: true, Apart: true}),
		tool.New("shell_output", "Get a background command's new output and its state.", tool.Command, s.prepareOutput).Worded(checkingOn).
			Named(tool.Naming{Aliases: shells + " bashoutput getterminaloutput execute/getterminaloutput", Apart: true}),
		tool.New("shell_stop", "Stop a background command.", tool.Command, s.prepareStop).Worded(stopping).
			Named(tool.Naming{Aliases: shells + " killshell killbash", Apart: true}),
	}
}

// Close ends every process, and returns when they are gone.
func (s *Shell) Close() {
	s.mu.Lock()
	s.closed = true
	var ending []*process
	for p := range s.processes {
		p.stop()
		ending = append(ending, p)
	}
	s.mu.Unlock()
	for _, p := range ending {
		<-p.gone
	}
	if box := s.confined.Load(); box != nil {
		box.close()
	}
}

// start runs a program, which lasts with all that it starts until life ends at most.
func (s *Shell) start(life context.Context, prog program, out *output) (*process, error) {
	p, err := s.keep(life, func(own []string) (*process, error) { return spawn(prog, own, out) })
	if err == nil && prog.started != nil {
		prog.started(p)
	}
	return p, err
}

// keep starts a process, and stops it when life ends or at Close.
func (s *Shell) keep(life context.Context, begin func(own []string) (*process, error)) (*process, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	if err := life.Err(); err != nil {
		return nil, err
	}
	p, err := begin(without(s.options.Environ, s.options.Hide))
	if err != nil {
		return nil, say.Errorf("the command could not start: %w", err)
	}
	s.processes[p] = true
	release := context.AfterFunc(life, p.stop)
	go func() {
		<-p.gone
		release()
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.processes, p)
	}()
	return p, nil
}

type shellArgs struct {
	Command    string  `json:"command"`
	Timeout    float64 `json:"timeout_s,omitempty" jsonschema:"default 120; none in the background"`
	Background bool    `json:"background,omitempty" jsonschema:"return an id at once, for shell_output and shell_stop"`
	Outside    bool    `json:"outside_sandbox,omitempty" jsonschema:"only after the sandbox blocked it; asks the user"`
}

func (s *Shell) prepare(ctx context.Context, env tool.Env, args shellArgs) (tool.Action, error) {
	command := strings.TrimLeft(args.Command, " \t\n")
	switch {
	case strings.TrimSpace(command) == "":
		return tool.Action{}, errors.New("command is empty")
	case strings.ContainsRune(command, 0):
		return tool.Action{}, errors.New("command holds a NUL character, which no shell can take")
	case len(command) > maxCommand:
		return tool.Action{}, fmt.Errorf("command has %d bytes; the limit is %d, so write long text with write_file", len(command), maxCommand)
	case args.Timeout < 0:
		return tool.Action{}, errors.New("timeout_s cannot be negative")
	}
	timeout := seconds(args.Timeout, maxTimeout)
	if env.Background == nil {
		env.Background = context.Background()
	}
	devices, detached := flashing(command, s.options.Project)
	intent := describe(command, devices)
	var box *sandbox
	if len(devices) == 0 {
		box = s.chooseSandbox(env.Mode, args.Outside, &intent)
	}
	approved := s.reveal(ctx, &intent, s.options.Project)
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		TraceIn(ctx).Script = command
		variables, warning, err := s.environment(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		variables = slices.Concat(without(variables, slices.Concat(identity, colourless)), []string{"TERM=xterm"}, env.Variables)
		prog := program{Argv: commandLine(command, variables), Env: variables, Dir: s.options.Project}
		if box != nil {
			s.confined.Store(box)
			if prog, err = box.confine(ctx, prog, s.hidden(ctx, s.options, runsGit(command), approved)); err != nil {
				return tool.Result{}, fmt.Errorf("the command was not run, because the sandbox could not be set up: %w. To ask to run it outside, set outside_sandbox", err)
			}
		}
		var result tool.Result
		if len(devices) > 0 {
			want := flash.Flash{Thread: env.Thread, Command: command, Devices: devices, Lingers: detached || args.Background}
			result, err = s.runFlash(ctx, env, want, prog, args.Background)
		} else if args.Background {
			result, err = s.background(ctx, env, command, prog, timeout)
		} else {
			result, err = s.foreground(ctx, env, prog, timeout)
		}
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

func (s *Shell) foreground(ctx context.Context, env tool.Env, prog program, timeout time.Duration) (tool.Result, error) {
	if timeout == 0 {
		timeout = defaultTimeout
	}
	out := s.newOutput(env.Output)
	p, err := s.start(env.Background, prog, out)
	if err != nil {
		return tool.Result{}, err
	}
	why := p.wait(ctx, timeout)
	text := out.take()
	p.announce(ctx, settleTime)
	switch {
	case why == timedOut:
		return ended(text, fmt.Sprintf("Timed out after %g s and was stopped. Raise timeout_s, or use background.", timeout.Seconds())+prog.hint(), say.F("timed out")), nil
	case why == wantedKeys:
		return ended(text, "Stopped, as it waited for the keyboard. Use no pager, editor or menu.", say.F("wanted keys")), nil
	case why == stopped:
		return ended(text, "Stopped.", say.F("stopped")), nil
	case p.code != 0:
		return ended(text, fmt.Sprintf("Exit status %d.", p.code)+prog.hint(), say.F("exit %d", p.code)), nil
	case text == "":
		return tool.Result{Text: "[No output.]"}, nil
	}
	return tool.Result{Text: text}, nil
}

// hint follows a failure, which the sandbox may have caused.
func (p program) hint() string {
	if !p.sandboxed {
		return ""
	}
	hint := " It ran in the sandbox: no network, devices or keys, and writes only to /tmp and the project's ordinary files." +
		" If that is the cause, set outside_sandbox to ask the user."
	if p.hides {
		hint += " Files with keys or credentials cannot be opened there, unless the command names them, which asks the user: `: src/secrets.h; make`."
	}
	return hint
}

// ended is the result of a command that did not succeed.
func ended(text, how string, note say.Text) tool.Result {
	return tool.Result{Text: withState(text, how), Failed: true, Note: note}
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
