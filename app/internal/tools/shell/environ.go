package shell

import (
	"cmp"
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
	"fanout/helpers/say"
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
func (s *Shell) Login(ctx context.Context) ([]string, error) {
	login, _, err := s.environment(ctx, false)
	return slices.Clone(login), err
}

// environment returns the login shell's variables. For a command they are as the set-up has
// left them, and come with a line to put before its result if they are not what the user expects.
func (s *Shell) environment(ctx context.Context, forCommand bool) (variables []string, warning string, err error) {
	e := &s.environ
	if err := e.turn.Acquire(ctx, 1); err != nil {
		return nil, "", err
	}
	defer e.turn.Release(1)
	if e.login == nil {
		e.login, err = withScratchFile(func(file string) ([]string, error) { return s.logIn(ctx, file) })
	}
	if err != nil || !forCommand {
		return e.login, "", err
	}
	setup := ""
	if s.options.Setup != nil {
		setup = strings.TrimSpace(s.options.Setup())
	}
	if setup == "" {
		e.ready = e.login
	} else if e.ready == nil || setup != e.setup {
		e.ready, err = withScratchFile(func(file string) ([]string, error) {
			return s.capture(ctx, commandLine(setupScript(setup, file), e.login), e.login, file, setupTimeout)
		})
	}
	if e.setup = setup; err != nil {
		return nil, "", cmp.Or(ctx.Err(), say.Errorf("the command was not run, because the project's set-up command `%s` failed and the user must fix it in Settings: %w", brief(setup), err))
	}
	warning, e.warning = e.warning, ""
	return e.ready, warning, ctx.Err()
}

// logIn falls back on the app's own environment, and leaves a warning. It needs the turn.
func (s *Shell) logIn(ctx context.Context, file string) ([]string, error) {
	own := s.tidy(s.options.Environ)
	s.environ.warning = ""
	for _, argv := range loginLines(own, file) {
		found, err := s.capture(ctx, argv, own, file, s.environ.profileTimeout)
		if err == nil || ctx.Err() != nil || errors.Is(err, errClosed) {
			return found, err
		}
		reason, _, _ := strings.Cut(err.Error(), "\n")
		s.environ.warning = fmt.Sprintf("[The start-up files of %s did not finish (%s), so PATH may lack what they add.]\n", argv[0], reason)
	}
	return own, nil
}

// capture runs a program that writes its environment to a file, and reads it.
// What it leaves running, such as an ssh-agent, lasts until Close.
func (s *Shell) capture(ctx context.Context, argv, env []string, file string, timeout time.Duration) ([]string, error) {
	out := s.newOutput()
	p, err := s.start(context.Background(), program{Argv: argv, Env: env, Dir: s.options.Project}, out)
	if err != nil {
		return nil, err
	}
	err = p.wait(ctx, timeout)
	switch dump, _ := os.ReadFile(file); {
	case err == context.Canceled || ctx.Err() != nil:
		return nil, cmp.Or(ctx.Err(), errClosed)
	case err == errTimedOut:
		err = say.Errorf("timed out after %g s", timeout.Seconds())
	case err != errKeys && len(dump) > 0:
		return s.tidy(strings.Split(string(dump), "\x00")), nil
	case err == nil:
		err = say.Errorf("it left the shell with exit or exec")
	}
	return nil, errors.New(strings.TrimSpace(err.Error() + "\n" + out.finish()))
}

// withScratchFile lends a path that only the user can read.
func withScratchFile(use func(file string) ([]string, error)) ([]string, error) {
	dir, err := os.MkdirTemp("", "fanout-env-")
	if err != nil {
		return nil, err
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
