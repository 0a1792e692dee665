package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/desktop"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const loopback = "127.0.0.1:0"

func (in *invocation) windowCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fanout [DIR]",
		Short: "An agent, with helpers, for electronics and firmware",
		Long: "Fanout is an agent, with helpers, for electronics and firmware.\n" +
			"With no command it opens the window on DIR, or on the last project.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			dir := cmp.Or(cmp.Or(args...), in.project)
			if _, err := api.ResolveFolder(dir); err != nil && len(args) > 0 {
				return fmt.Errorf("%w, and no such command; see `fanout --help`", err)
			}
			return in.show(command.Context(), api.OpenRequest{Dir: dir})
		},
	}
}

func (in *invocation) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Watch a scripted model and its helpers check an example board; needs no key",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return in.show(command.Context(), api.OpenRequest{Demo: true})
		},
	}
}

func (in *invocation) serveCommand() *cobra.Command {
	command := &cobra.Command{Use: "serve", Short: "Serve the app to a browser, and print its URL", Args: cobra.NoArgs}
	address := command.Flags().String("addr", loopback, "the address to listen on")
	settings := addSettingFlags(command, false)
	command.RunE = func(command *cobra.Command, _ []string) error {
		if err := settings.check(); err != nil {
			return err
		}
		// A missing key can still be pasted in the page.
		if settings.Model != "" {
			_, _, err := in.options.Models.Open(settings.Model)
			if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Fault == llm.FaultModel {
				return err
			}
		}
		in.options.Defaults = settings.Settings
		return in.serve(command.Context(), *address, api.OpenRequest{Dir: cmp.Or(in.project, ".")})
	}
	return command
}

// show opens the window or, where there can be none, serves a browser instead.
func (in *invocation) show(ctx context.Context, project api.OpenRequest) error {
	if !desktop.Available() {
		return in.serve(ctx, loopback, project)
	}
	window := desktop.New(in.options.Config)
	in.options.Desktop = window
	server, err := in.start(ctx, project)
	if err != nil {
		return err
	}
	return errors.Join(window.Run(ctx, server, server.Busy), server.Close())
}

// start opens a project for a person to look at. With none named it tries the
// last one, and leaves the rest to the picker.
func (in *invocation) start(ctx context.Context, project api.OpenRequest) (*api.Server, error) {
	server := api.NewServer(in.options)
	if project.Dir != "" || project.Demo {
		if err := server.Open(ctx, project); err != nil {
			return nil, err
		}
	} else if last := server.LastProject(); last != "" {
		if err := server.Open(ctx, api.OpenRequest{Dir: last}); err != nil {
			tell(os.Stderr, "fanout: %v", err)
		}
	}
	server.Remember()
	return server, nil
}

func (in *invocation) serve(ctx context.Context, address string, project api.OpenRequest) error {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return say.Refuse("--addr takes HOST:PORT, such as 127.0.0.1:8080, not %q", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	server, err := in.start(ctx, project)
	if err != nil {
		return err
	}
	token, bound := rand.Text(), *listener.Addr().(*net.TCPAddr)
	exposed := !bound.IP.IsLoopback()
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	url := "http://" + bound.String() + "/?token=" + token
	if err := in.print(map[string]string{"url": url}, url); err != nil {
		return errors.Join(err, server.Close())
	}
	if dir, owned := server.Dir(); dir != "" && !owned {
		tell(os.Stderr, "Another Fanout has this project open, so this one shows its threads and uses its settings.")
	} else if project.Demo {
		tell(os.Stderr, "This is a demo with a scripted model, on a throwaway copy in %s.", dir)
	}
	if exposed {
		tell(os.Stderr, "Warning: other machines can reach this address, and nothing is encrypted. Whoever has the token can run commands as you.")
	}
	tell(os.Stderr, "Open that address in a browser. Ctrl-C quits.")

	web := &http.Server{Handler: api.Guard(server, token), ReadHeaderTimeout: 30 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err = web.Serve(listener); errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, server.Close())
}
