// Package cli is the command line: a client of the API, in this process or another.
package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/helpers/say"
)

// invocation holds what all commands share.
type invocation struct {
	options api.Options
	project string
	json    bool
	// began is set once the arguments have been accepted.
	began bool
}

// Run runs a command line and returns its exit status: 0 done, 1 failed, 2 wrong use.
func Run(ctx context.Context, args []string, options api.Options) int {
	in := &invocation{options: options}
	root := in.windowCommand()
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.PersistentPreRun = func(*cobra.Command, []string) { in.began = true }
	root.PersistentFlags().StringVar(&in.project, "project", "", "the project's folder (default: the working directory)")
	root.PersistentFlags().BoolVar(&in.json, "json", false, "print one JSON object")
	root.PersistentFlags().StringVar(&in.options.RuntimeDir, "runtime-dir", "", "the folder of command files (default: runtime in the data folder)")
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
		return fmt.Errorf("%w (put -- before text that starts with a dash)", err)
	})
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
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

func (in *invocation) dir() (string, error) {
	if in.project == "" {
		return api.ResolveFolder(".")
	}
	return api.ResolveFolder(in.project)
}

// withServer opens the project here, or attaches to the process that has it.
func (in *invocation) withServer(ctx context.Context, use func(*api.Server) error) error {
	dir, err := in.dir()
	if err != nil {
		return err
	}
	server := api.NewServer(in.options)
	if err := server.Open(ctx, api.OpenRequest{Dir: dir}); err != nil {
		return err
	}
	return errors.Join(use(server), server.Close())
}

// withReader serves a command that starts no work, and so needs no running app.
func (in *invocation) withReader(ctx context.Context, use func(*api.Client) error) error {
	in.options.Transient = true
	return in.withServer(ctx, func(server *api.Server) error { return use(server.Client()) })
}

// withOwner serves a command whose effect must outlast it, which needs a running app.
func (in *invocation) withOwner(ctx context.Context, use func(*api.Client) error) error {
	dir, err := in.dir()
	if err != nil {
		return err
	}
	client, err := api.Dial(ctx, in.options.Config.Dirs(), dir)
	if err != nil {
		return fmt.Errorf("%w (%s); open it with `fanout` or `fanout serve`, or use `fanout run`", err, dir)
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
