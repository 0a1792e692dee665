// Package app wires the core to models, tools, the window and the command line.
package app

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"fanout/app/internal/api"
	"fanout/app/internal/cli"
	"fanout/app/internal/config"
	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/hardware/symbols"
	"fanout/app/internal/hardware/zener"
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

	dirs := config.FindDirs(os.Getenv)
	settings := config.Open(dirs, os.Getenv)
	registry := models.New(settings, os.Getenv)
	bench := workbench(settings)
	defer bench.Datasheets.Close()
	return cli.Run(ctx, os.Args[1:], api.Options{
		Config: settings, Models: registry, Page: page, Workbench: bench,
		Kit: func(project, dir, runtime string) api.Kit {
			disk, commands := files.New(dirs.Config, dirs.Data, runtime), projectShell(settings, project, dir, runtime)
			tools := slices.Concat(disk.Tools(), commands.Tools(), web.Tools(), []tool.Tool{web.SearchTool(registry.Searcher)})
			return api.Kit{Tools: tools, Disk: disk, Shell: commands}
		},
	})
}

func projectShell(settings *config.Store, project, dir, runtime string) *shell.Shell {
	dirs := settings.Dirs()
	return shell.New(shell.Options{
		Project: dir, Checkout: project, Environ: os.Environ(), Hide: config.SecretVariables(),
		Private: []string{dirs.Config, dirs.Data, dirs.Cache, runtime}, Temp: filepath.Join(dirs.Cache, "sandbox"),
		Setup: func() string {
			saved, _ := settings.Settings() // the window reports damaged settings
			return saved.Projects[project].Setup
		},
	})
}

func workbench(settings *config.Store) hardware.Workbench {
	dirs := settings.Dirs()
	keyless := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(config.SecretVariables(), name)
	})
	return hardware.Workbench{
		Disk:       files.New(dirs.Config, dirs.Data),
		KiCad:      kicad.New(kicad.Options{Environ: keyless, Cache: dirs.Cache}),
		Zener:      zener.New(zener.Options{Environ: keyless}),
		Library:    symbols.NewLibrary(symbols.Options{Environ: keyless, Cache: dirs.Cache}),
		Market:     parts.New(parts.Options{Getenv: settings.Variable, Cache: dirs.Cache}),
		Datasheets: datasheet.New(datasheet.Options{Cache: filepath.Join(dirs.Cache, "datasheets")}),
	}
}
