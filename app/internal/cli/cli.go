// Package cli is the command line: a client of the API, in this process or another.
package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"runtime"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"fanout/app/internal/api"
	"fanout/app/internal/diagnostic"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// invocation holds what all commands share.
type invocation struct {
	app    *project.App
	server *api.Server
	folder string
	json   bool
	// began is set once the arguments have been accepted.
	began bool
}

// Run runs a command line and returns its exit status: 0 done, 1 failed, 2 wrong use.
func Run(ctx context.Context, args []string, app *project.App, page fs.FS) int {
	in := &invocation{app: app, server: api.NewServer(app, page)}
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
	root.PersistentFlags().StringVar(&in.folder, "project", "", "the project's folder (default: the working directory)")
	root.PersistentFlags().BoolVar(&in.json, "json", false, "print one JSON object")
	root.PersistentFlags().StringVar(&in.app.RuntimeDir, "runtime-dir", "", "the folder of command files (default: runtime in the data folder)")
	root.AddCommand(
		in.demoCommand(), in.serveCommand(), in.runCommand(), in.newCommand(), in.sendCommand(), in.answerCommand(),
		in.stopCommand(), in.resumeCommand(), in.threadsCommand(), in.viewCommand(), in.helpersCommand(),
		in.upCommand(), in.downCommand(), in.waiveCommand(),
		in.changesCommand(), in.undoCommand(), in.compactCommand(), in.adoptCommand(), in.trustCommand(), in.bomCommand(), in.checkCommand(), in.doctorCommand(),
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
		tell(os.Stderr, "fanout: %v\nUsage: %s", err, command.UseLine())
		return 2
	}
	tell(os.Stderr, "fanout: %v", err)
	if code := api.ProblemOf(err).Code; code == api.CodeInvalid || code == api.CodeModel {
		return 2
	}
	return 1
}

func (in *invocation) dir() (string, error) { return project.ResolveFolder(cmp.Or(in.folder, ".")) }

// withProject opens the project here, or attaches to the process that has it.
func (in *invocation) withProject(ctx context.Context, use func(*link.Client) error) error {
	if err := in.app.Open(ctx, project.Request{Dir: cmp.Or(in.folder, ".")}); err != nil {
		return err
	}
	return use(link.Direct(in.server))
}

func (in *invocation) attached() bool { return in.app.Current().Owner != nil }

// withReader serves a command that starts no work, and so needs no running app.
func (in *invocation) withReader(ctx context.Context, use func(*link.Client) error) error {
	in.app.Transient = true
	return in.withProject(ctx, use)
}

// withOwner serves a command whose effect must outlast it, which needs a running app.
func (in *invocation) withOwner(ctx context.Context, use func(*link.Client) error) error {
	dir, err := in.dir()
	if err != nil {
		return err
	}
	client, err := in.app.Dial(ctx, dir)
	if errors.Is(err, link.ErrNoOwner) {
		return fmt.Errorf("%w (%s); open it with `fanout` or `fanout serve`, or use `fanout run`", err, dir)
	} else if err != nil {
		return err
	}
	return errors.Join(use(client), client.Close())
}

// print writes a command's result: value with --json, and else text, if any.
func (in *invocation) print(value any, text string) error {
	if in.json {
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return err
		}
		_, err := os.Stdout.Write(say.English(data.Bytes()))
		return err
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Println(plain(text))
	return err
}

func tell(w io.Writer, format string, args ...any) {
	_, _ = fmt.Fprintln(w, plain(fmt.Sprintf(format, args...)))
}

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
