// Package cli is the command line: a client of the API, in this process or another.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"fanout/app/internal/api"
	"fanout/app/internal/diagnostic"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const release = "0.1.0"

// invocation holds what all commands share.
type invocation struct {
	ctx    context.Context
	app    *project.App
	server *api.Server
	// dir is the project's folder: as given, until it has been found.
	dir  string
	json bool
	// err is the command's first failure. After it, nothing more is asked or printed.
	err error
	// began is set once the arguments have been accepted.
	began bool
}

// Run runs a command line and returns its exit status: 0 done, 1 failed, 2 wrong use.
func Run(ctx context.Context, args []string, app *project.App, page fs.FS) int {
	in := &invocation{ctx: ctx, app: app, server: api.NewServer(app, page)}
	root := in.windowCommand()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRun = func(command *cobra.Command, _ []string) {
		// A shell runs the completions at each start and at each tab.
		if in.began = true; !command.Hidden && !strings.HasPrefix(command.CommandPath(), "fanout completion") {
			diagnostic.Start(app.Config.Dirs().Data, app.Config.SeenSecrets)
			slog.Info("start", "version", root.Version, "system", runtime.GOOS+"/"+runtime.GOARCH, "command", command.CommandPath())
		}
	}
	root.PersistentFlags().Func("encoding", "the `NAME` of the encoding of files that are not Unicode, such as Shift-JIS (default: as in Settings, or by the system's language)", func(name string) error {
		chosen, err := text.Named(name)
		app.Config.OverrideEncoding(&chosen)
		return err
	})
	root.PersistentFlags().StringVar(&in.dir, "project", "", "the project's folder (default: the working directory)")
	root.PersistentFlags().BoolVar(&in.json, "json", false, "print one JSON object")
	root.PersistentFlags().StringVar(&in.app.RuntimeDir, "runtime-dir", "", "the folder of command files (default: runtime in the data folder)")
	root.AddCommand(
		in.demoCommand(), in.serveCommand(), in.runCommand(), in.newCommand(), in.sendCommand(), in.branchCommand(), in.answerCommand(),
		in.threadCommand("resume", api.Resume, "Continue a stopped or failed thread, and the helpers that stopped with it"),
		in.threadCommand("compact", api.Compact, "Have a thread's model work on from a summary of the conversation"),
		in.stopCommand(), in.threadsCommand(), in.viewCommand(), in.reportCommand(), in.helpersCommand(), in.skillsCommand(),
		in.upCommand(), in.downCommand(), in.waiveCommand(),
		in.changesCommand(), in.undoCommand(), in.adoptCommand(), in.trustCommand(), in.bomCommand(), in.checkCommand(), in.queryCommand(), in.diffCommand(), in.fabCommand(), in.mcpCommand(), in.doctorCommand(),
	)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		// Cobra checks the arguments only of a command that can run.
		completion.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
	}
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if _, value := errors.AsType[*pflag.InvalidValueError](err); value {
			return err
		}
		return fmt.Errorf("%w (put -- before text that starts with a dash)", err)
	})
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch err = errors.Join(err, app.Close()); {
	case err == nil:
		return 0
	case !in.began:
		tell("fanout: %v\nUsage: %s", err, command.UseLine())
		return 2
	}
	code := api.ProblemOf(err).Code
	if code == api.CodeBusy {
		// A command is refused so only for a flash.
		err = fmt.Errorf("%w; wait for it, or use `fanout stop --force` or `fanout down --force`", err)
	}
	if tell("fanout: %v", err); code == api.CodeInvalid || code == api.CodeModel {
		return 2
	}
	return 1
}

// version is the release and, if it was built in a checkout, the commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s (%.12s)", release, setting.Value)
			}
		}
	}
	return release
}

// runs gives a command its work, which follows one of the steps below.
func runs(command *cobra.Command, prepare func() error, do func(args []string) error) *cobra.Command {
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := prepare(); err != nil {
			return err
		}
		return do(args)
	}
	return command
}

// findFolder is for a command that needs neither a model nor the log.
func (in *invocation) findFolder() (err error) {
	in.dir, err = project.ResolveFolder(cmp.Or(in.dir, "."))
	return err
}

// open opens the project here, or attaches to the process that has it.
func (in *invocation) open() error {
	return in.app.Open(in.ctx, project.Request{Dir: cmp.Or(in.dir, ".")})
}

// openBriefly is for a command that starts no work, and so needs no running app.
func (in *invocation) openBriefly() error {
	in.app.Role = project.Reader
	return in.open()
}

// dialOwner is for a command whose effect must outlast it, which needs a running app.
func (in *invocation) dialOwner() error {
	in.app.Role = project.Guest
	err := in.findFolder()
	if err == nil {
		err = in.open()
	}
	if errors.Is(err, link.ErrNoOwner) {
		return fmt.Errorf("%w (%s); open it with `fanout` or `fanout serve`, or use `fanout run`", err, in.dir)
	}
	return err
}

func (in *invocation) attached() bool { return in.app.Current().Owner != nil }

// ask calls a route of the project. Its failure becomes the command's, and the answer is then zero.
func ask[In, Out any](in *invocation, route api.Route[In, Out], request In) (none Out) {
	if in.err != nil {
		return none
	}
	out, err := route.Call(in.ctx, in.server, request)
	if in.err = err; err != nil {
		return none
	}
	return out
}

// finish ends a command that has nothing to tell.
func (in *invocation) finish(api.Empty) error { return in.print(map[string]bool{"ok": true}, "") }

// print writes a command's result, unless it has failed: value with --json, and else the words, if any.
func (in *invocation) print(value any, words string) error {
	switch {
	case in.err != nil:
	case in.json:
		var line []byte
		if line, in.err = text.JSON(value); in.err == nil {
			_, in.err = os.Stdout.Write(say.English(line))
		}
	case words != "":
		_, in.err = fmt.Println(plain(words))
	}
	return in.err
}

// tell writes progress or a remark, which is no part of the result.
func tell(format string, args ...any) { fmt.Fprintln(os.Stderr, plain(fmt.Sprintf(format, args...))) }

// plain keeps text from models and files from steering the terminal. A control
// code shows as a mark, so that it cannot hide a part of a command either.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// addSettingFlags adds the flags that choose a thread's settings, and returns a reader of those that were given.
func addSettingFlags(command *cobra.Command, withSpec bool) func() project.Changes {
	chosen, flags := &helpers.Settings{}, command.Flags()
	flags.StringVar(&chosen.Model, "model", "", "PROVIDER/MODEL (default: FANOUT_MODEL, or as last chosen)")
	flags.StringVar((*string)(&chosen.Effort), "effort", "", "low, medium, high, xhigh or max")
	flags.StringVar((*string)(&chosen.Mode), "mode", "", "plan, default, acceptEdits, auto or bypassPermissions")
	flags.Func("budget", "what one message or one run of a tree may spend, in US `dollars` (default: 20, or as in Settings)", func(text string) (err error) {
		if chosen.Budget, err = strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64); err != nil || !(chosen.Budget > 0 && chosen.Budget < 1e9) {
			return errors.New("give an amount of more than 0, such as 5 or 0.50")
		}
		return nil
	})
	if withSpec {
		flags.StringVar(&chosen.Spec, "spec", "", "the spec to implement, such as .embedr/specs/NAME.md")
	}
	return func() project.Changes {
		return project.Changes{Model: given(chosen.Model), Effort: given(chosen.Effort), Mode: given(chosen.Mode), Spec: given(fromHere(chosen.Spec)), Budget: given(chosen.Budget)}
	}
}

// callersModel makes the caller's FANOUT_MODEL count, whichever process owns the project.
func callersModel() *string { return given(os.Getenv("FANOUT_MODEL")) }

// fromHere looks for a path from the working directory, and else leaves it to the project's.
func fromHere(path string) string {
	if _, err := os.Stat(path); err == nil {
		path, _ = filepath.Abs(path)
	}
	return path
}

func given[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
