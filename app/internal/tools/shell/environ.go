package shell

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"fanout/app/internal/variables"
)

const (
	profileTimeout = 10 * time.Second
	setupTimeout   = 3 * time.Minute
)

// unattended makes programs print and go on, where they would wait for a person.
var unattended = []string{
	"TERM=dumb", "NO_COLOR=1",
	"PAGER=cat", "GIT_PAGER=cat", "GH_PAGER=cat", "MANPAGER=cat", "SYSTEMD_PAGER=cat", "BAT_PAGER=cat", "AWS_PAGER=",
	"EDITOR=false", "VISUAL=false", "SUDO_EDITOR=false",
	// Git takes its proposed message, so a merge or a rebase can finish.
	"GIT_EDITOR=true", "GIT_SEQUENCE_EDITOR=true",
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "GH_PROMPT_DISABLED=1", "SSH_ASKPASS_REQUIRE=never",
	"DEBIAN_FRONTEND=noninteractive", "PIP_NO_INPUT=1",
}

// colourless is the part of that which a command does without, as the user watches its output.
var colourless = []string{"TERM", "NO_COLOR"}

// stale names what belongs to the shell or terminal that an environment came from.
var stale = []string{"_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "GPG_TTY", "SSH_ASKPASS", "SUDO_ASKPASS"}

// identity names what tells a command which agent runs it. It is never inherited from another Fanout.
var identity = []string{"FANOUT_AGENT_ID", "FANOUT_PORT", "FANOUT_RUNTIME_DIR"}

// environ caches the environment of commands.
type environ struct {
	// turn is a lock for the rest, which a stopped call need not wait for.
	turn           *semaphore.Weighted
	profileTimeout time.Duration
	login          []string
	// warning is about the login environment, and goes to the next command only.
	warning string
	// ready is login as the command setup left it.
	ready []string
	setup string
}

// Login returns the login shell's environment, without the hidden variables.
func (s *Shell) Login(ctx context.Context) (env []string, err error) {
	e := &s.environ
	if err := e.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer e.turn.Release(1)
	if e.login == nil {
		e.login, e.warning, err = s.loginEnvironment(ctx)
	}
	return slices.Clone(e.login), err
}

// environment returns the variables for a command, and a line to put before
// its result if they are not what the user expects.
func (s *Shell) environment(ctx context.Context) (variables []string, warning string, err error) {
	login, err := s.Login(ctx)
	e := &s.environ
	if err == nil {
		err = e.turn.Acquire(ctx, 1)
	}
	if err != nil {
		return nil, "", err
	}
	defer e.turn.Release(1)
	setup := ""
	if s.options.Setup != nil {
		setup = strings.TrimSpace(s.options.Setup())
	}
	if e.ready == nil || setup != e.setup {
		if e.ready, err = s.runSetup(ctx, setup, login); err != nil {
			return nil, "", err
		}
		e.setup = setup
	}
	warning, e.warning = e.warning, ""
	return e.ready, warning, ctx.Err()
}

func (s *Shell) loginEnvironment(ctx context.Context) (variables []string, warning string, err error) {
	own := s.tidy(s.options.Environ)
	err = withScratchFile(func(file string) error {
		for _, argv := range loginLines(own, file) {
			found, err := s.capture(ctx, argv, own, file, s.environ.profileTimeout)
			if err == nil {
				variables = found
				return nil
			}
			if ctx.Err() != nil || errors.Is(err, errClosed) {
				return err
			}
			reason, _, _ := strings.Cut(err.Error(), "\n")
			warning = fmt.Sprintf("[The start-up files of %s did not finish (%s), so PATH may lack what they add.]\n", argv[0], reason)
		}
		variables = own
		return nil
	})
	return variables, warning, err
}

func (s *Shell) runSetup(ctx context.Context, setup string, login []string) (variables []string, err error) {
	if setup == "" {
		return login, nil
	}
	err = withScratchFile(func(file string) error {
		variables, err = s.capture(ctx, commandLine(setupScript(setup, file), login), login, file, setupTimeout)
		return err
	})
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the command was not run, because the project's set-up command `%s` failed and the user must fix it in Settings: %w", brief(setup), err)
	}
	return variables, err
}

// capture runs a program that writes its environment to a file, and reads it.
// What it leaves running, such as an ssh-agent, lasts until Close.
func (s *Shell) capture(ctx context.Context, argv, env []string, file string, timeout time.Duration) ([]string, error) {
	out := s.newOutput(nil)
	p, err := s.start(context.Background(), program{Argv: argv, Env: env, Dir: s.options.Project}, out)
	if err != nil {
		return nil, err
	}
	why := p.wait(ctx, timeout)
	dump, _ := os.ReadFile(file)
	var reason string
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case why == timedOut:
		reason = fmt.Sprintf("timed out after %g s", timeout.Seconds())
	case why == wantedKeys:
		reason = "it waited for the keyboard"
	case why == stopped:
		return nil, errClosed
	case len(dump) > 0:
		return s.tidy(strings.Split(string(dump), "\x00")), nil
	case p.code != 0:
		reason = fmt.Sprintf("exit status %d", p.code)
	default:
		reason = "it left the shell with exit or exec"
	}
	return nil, errors.New(strings.TrimSpace(reason + "\n" + out.take()))
}

// withScratchFile lends a path that only the user can read.
func withScratchFile(use func(file string) error) error {
	dir, err := os.MkdirTemp("", "fanout-env-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	return use(filepath.Join(dir, "env"))
}

// tidy makes an environment fit for commands.
func (s *Shell) tidy(env []string) []string {
	return without(with(without(env, stale), unattended...), s.options.Hide)
}

// with sets variables, given as NAME=value.
func with(env []string, set ...string) []string { return append(without(env, set), set...) }

// without drops variables, given as NAME or NAME=value.
func without(env, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(variable string) bool {
		name, _, ok := strings.Cut(variable, "=")
		return !ok || slices.ContainsFunc(drop, func(other string) bool {
			other, _, _ = strings.Cut(other, "=")
			return variables.Same(name, other)
		})
	})
}
