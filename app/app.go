// Package app wires the core to models, tools, the window and the command line.
package app

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"fanout/app/internal/api"
	"fanout/app/internal/cli"
	"fanout/app/internal/config"
	"fanout/app/internal/models"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/app/internal/tools/web"
	"fanout/helpers/tool"
)

// Main runs the command in os.Args, with page as the front end, and returns its exit status.
func Main(page fs.FS) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	settings := config.Open(config.FindDirs(os.Getenv), os.Getenv)
	return cli.Run(ctx, os.Args[1:], api.Options{
		Config: settings,
		Models: models.New(settings, os.Getenv),
		Page:   page,
		Tools:  func(dir string) ([]tool.Tool, func()) { return projectTools(settings, dir) },
	})
}

func projectTools(settings *config.Store, dir string) (tools []tool.Tool, release func()) {
	commands := shell.New(shell.Options{
		Project: dir, Environ: os.Environ(), Hide: config.SecretVariables(),
		Setup: func() string {
			saved, _ := settings.Settings() // the window reports damaged settings
			return saved.Projects[dir].Setup
		},
	})
	own := settings.Dirs()
	return slices.Concat(files.New(own.Config, own.Data).Tools(), commands.Tools(), web.Tools()), commands.Close
}
