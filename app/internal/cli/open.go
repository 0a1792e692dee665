package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"fanout/app/internal/api"
	"fanout/app/internal/desktop"
	"fanout/app/internal/project"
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
		RunE: func(_ *cobra.Command, args []string) error {
			dir := cmp.Or(cmp.Or(args...), in.dir)
			if _, err := project.ResolveFolder(dir); err != nil && len(args) > 0 {
				return fmt.Errorf("%w, and no such command; see `fanout --help`", err)
			}
			return in.show(project.Request{Dir: dir})
		},
	}
}

func (in *invocation) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "demo", Short: "Watch a scripted model and its helpers check an example board; needs no key", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return in.show(project.Request{Demo: true}) },
	}
}

func (in *invocation) serveCommand() *cobra.Command {
	command := &cobra.Command{Use: "serve", Short: "Serve the app to a browser, and print its URL", Args: cobra.NoArgs}
	address := command.Flags().String("addr", loopback, "the address to listen on")
	settings := addSettingFlags(command, false)
	return runs(command, func() error { return in.app.StartWith(settings()) }, func([]string) error {
		return in.serve(*address, project.Request{Dir: cmp.Or(in.dir, ".")})
	})
}

func (in *invocation) adoptCommand() *cobra.Command {
	return &cobra.Command{
		Use: "adopt [FORMER_DIR]", Short: "Bring a moved project's threads over from where it was, or list such places", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				orphans := in.app.Orphans()
				return in.print(map[string]any{"folders": orphans}, cmp.Or(strings.Join(orphans, "\n"), "No folder that has gone has threads."))
			} else if in.err = in.openBriefly(); in.err == nil {
				in.err = in.app.Adopt(in.ctx, args[0])
			}
			return in.finish(api.Empty{})
		},
	}
}

// show opens the window or, where there can be none, serves a browser instead.
func (in *invocation) show(first project.Request) error {
	if !desktop.Available() {
		return in.serve(loopback, first)
	}
	window := desktop.New(in.app.Config)
	in.server.Window = window
	if err := in.start(first); err != nil {
		return err
	}
	return window.Run(in.ctx, in.server, func() bool { return in.app.Current().Busy() })
}

// start opens a project for a person to look at. With none named it tries the
// last one, and leaves the rest to the picker.
func (in *invocation) start(first project.Request) error {
	if first.Dir != "" || first.Demo {
		return in.app.Show(in.ctx, first)
	} else if recent := in.app.Recent(); len(recent) > 0 {
		if err := in.app.Show(in.ctx, project.Request{Dir: recent[0]}); err != nil {
			tell("fanout: %v", err)
		}
	}
	return nil
}

func (in *invocation) serve(address string, first project.Request) error {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return say.Refuse("--addr takes HOST:PORT, such as 127.0.0.1:8080, not %q", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if err := in.start(first); err != nil {
		return err
	}
	token, bound := rand.Text(), *listener.Addr().(*net.TCPAddr)
	exposed := !bound.IP.IsLoopback()
	if bound.IP.IsUnspecified() {
		bound.IP = net.IPv4(127, 0, 0, 1)
	}
	url := "http://" + bound.String() + "/?token=" + token
	if err := in.print(map[string]string{"url": url}, url); err != nil {
		return err
	}
	if in.attached() {
		tell("Another Fanout has this project open, so this one shows its threads and uses its settings.")
	} else if first.Demo {
		tell("This is a demo with a scripted model, on a throwaway copy in %s.", in.app.Current().Dir)
	}
	if exposed {
		tell("Warning: other machines can reach this address, and nothing is encrypted. Whoever has the token can run commands as you.")
	}
	tell("Open that address in a browser. Ctrl-C quits.")

	web := &http.Server{Handler: api.Guard(in.server, token), ReadHeaderTimeout: 30 * time.Second}
	defer context.AfterFunc(in.ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
