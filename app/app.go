// Package app is the program: its signals, its settings and its command line.
package app

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"fanout/app/internal/cli"
	"fanout/app/internal/config"
	"fanout/app/internal/project"
)

// Main runs the command in os.Args, with page as the front end, and returns its exit status.
func Main(page fs.FS) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)

	store := config.Open(config.FindDirs(os.Getenv), os.Getenv)
	return cli.Run(ctx, os.Args[1:], project.NewApp(store), page)
}
