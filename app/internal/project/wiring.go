package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/changes"
	"fanout/app/internal/claims"
	"fanout/app/internal/claude"
	"fanout/app/internal/config"
	"fanout/app/internal/demo"
	"fanout/app/internal/flash"
	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/datasheet"
	"fanout/app/internal/hardware/explain"
	"fanout/app/internal/hardware/kicad"
	"fanout/app/internal/hardware/kicad/lock"
	"fanout/app/internal/hardware/parts"
	"fanout/app/internal/hardware/symbols"
	"fanout/app/internal/hardware/tools"
	"fanout/app/internal/hardware/zener"
	"fanout/app/internal/link"
	"fanout/app/internal/roles"
	"fanout/app/internal/serial"
	"fanout/app/internal/terminal"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/mcp"
	"fanout/app/internal/tools/shell"
	"fanout/app/internal/tools/web"
	"fanout/helpers"
	"fanout/helpers/tool"
)

func sharedBench(store *config.Store) hardware.Workbench {
	cache := store.Dirs().Cache
	keyless := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(config.SecretVariables(), name)
	})
	return hardware.Workbench{
		KiCad:      kicad.New(kicad.Options{Environ: keyless, Cache: cache}),
		Zener:      zener.New(zener.Options{Environ: keyless}),
		Library:    symbols.NewLibrary(symbols.Options{Environ: keyless, Cache: cache}),
		Market:     parts.New(parts.Options{Getenv: store.Variable, Cache: cache}),
		Datasheets: datasheet.New(datasheet.Options{Cache: filepath.Join(cache, "datasheets")}),
		Encoding:   store.Encoding,
	}
}

// Workbench returns the electronics of a folder, which need neither a model nor the log.
func (a *App) Workbench(dir string) *hardware.Workbench {
	bench, dirs := a.bench, a.Config.Dirs()
	bench.Dir, bench.Disk = dir, files.New(files.Options{Private: []string{dirs.Config, dirs.Data, a.runtimeDir()}, Encoding: a.Config.Encoding, OpenIn: lock.Holder})
	return &bench
}

// workspace is what agents work with in one folder: the project's, or a worktree of it.
type workspace struct {
	bench   *hardware.Workbench
	shell   *shell.Shell
	changes *changes.Tracker
	tools   []tool.Tool
}

func (p *Project) newWorkspace(dir string, tracker *changes.Tracker) workspace {
	w := workspace{bench: p.app.Workbench(dir), changes: tracker}
	if p.Demo {
		w.bench.Market = demo.Market()
	}
	w.shell = shell.New(shell.Options{
		Project: dir, Checkout: p.Dir, Environ: os.Environ(), Hide: config.SecretVariables(), Encoding: p.app.Config.Encoding,
		Private: p.app.privateDirs(), Temp: p.app.sandboxDir(),
		Setup: func() string { return p.app.Config.Saved().Projects[p.Dir].Setup },
	})
	w.shell.Share(p.Flashes)
	w.tools = tracker.Wrap(explain.Wrap(w.bench, p.app.tools(w.bench, w.shell)))
	return w
}

func (a *App) tools(bench *hardware.Workbench, commands *shell.Shell) []tool.Tool {
	return tools.All(bench, slices.Concat(bench.Disk.Tools(), commands.Tools(), web.Tools(), []tool.Tool{web.SearchTool(a.Models.Searcher)})...)
}

// Types returns the helper types and skills of a folder, which need neither a model nor the log.
func (a *App) Types(dir string) helpers.Types {
	commands := shell.New(shell.Options{Temp: a.sandboxDir()})
	return helpers.Options{
		Dir: dir, Home: userHome(), Tools: a.tools(a.Workbench(dir), commands), Occasional: new(serial.Monitor).Tools(),
		BuiltIn: roles.Types, Encoding: a.Config.Encoding, Withheld: commands.Withheld,
	}.Types()
}

// userHome is empty for a user who has none.
func userHome() string {
	home, _ := os.UserHomeDir()
	return home
}

func (a *App) sandboxDir() string { return filepath.Join(a.Config.Dirs().Cache, "sandbox") }

func (w workspace) close() {
	w.shell.Close()
	w.changes.Close()
}

// own wires the project and takes its log.
func (p *Project) own() (err error) {
	a := p.app
	// The serial monitor gives way to flash commands.
	p.Flashes = flash.NewQueue(func() {
		p.Monitor.Settle()
		a.Changed()
	})
	p.Monitor = serial.New(p.Flashes.Holds, a.Changed)
	p.changes = changes.New(p.Dir, filepath.Join(p.data(), "contents"), a.Workbench(p.Dir).Disk, a.privateDirs()...)
	p.seen = changes.NewSeen(p.Dir, filepath.Join(p.data(), "seen"), explain.Concerns)
	home := p.newWorkspace(p.Dir, p.changes)
	p.Bench, p.Disk, p.Terminal = home.bench, home.bench.Disk, terminal.New(home.shell, a.Changed)
	p.Watch = hardware.NewWatch(p.Bench)
	p.Servers = mcp.New(mcp.Options{Project: p.Dir, Config: a.Config, Shell: home.shell, Changed: a.Changed})
	p.Core, err = helpers.Open(helpers.Options{
		Dir: p.Dir, Home: userHome(), DataDir: p.data(), Models: p.Models, Tools: p.seen.Wrap(home.tools), Trees: p.treeOptions(home),
		Limits:  func() helpers.Limits { return a.Preferences().Limits },
		Budget:  func() float64 { return a.Preferences().Budget },
		Secrets: a.Config.SeenSecrets, LoadSecrets: func() { a.Models.Secrets() }, Changed: a.Feed.advance, Withheld: home.shell.Withheld,
		Occasional: p.Monitor.Tools(), Field: roles.Field, BuiltIn: roles.Types, Check: claims.Checker(tools.Current(home.bench)), Encoding: a.Config.Encoding,
		MoreTools: func(ctx context.Context) []tool.Tool {
			return append(p.changes.Wrap(p.Servers.Tools(ctx)), p.Monitor.Tools()...)
		},
		Agents: map[string]helpers.Agent{"claude": claude.Agent(claude.Options{
			Shell: home.shell, Disk: p.Disk, Bench: p.Bench, Changes: p.changes, Trusted: func() bool { return a.Config.Trusted(p.Dir) },
		})},
	})
	if err != nil {
		home.shell.Close()
		return err
	}
	p.recoverContents()
	p.cleanUps = append(p.cleanUps, func() error {
		// Close reports the same failure.
		_ = p.Core.Interrupt()
		p.Servers.Close()
		p.Monitor.Close()
		home.close()
		return p.Core.Close()
	})
	if a.Role != Host {
		return nil
	}
	if p.socket, err = link.Listen(p.data(), a.Feed.advance); err == nil {
		p.cleanUps = append(p.cleanUps, p.socket.Close)
	}
	return err
}

// treeOptions gives each worktree tools of its own. What they change is recorded apart from the project's files.
func (p *Project) treeOptions(home workspace) helpers.TreeOptions {
	data := p.app.Config.Dirs().Data
	// The log's folder is about to be made there, and fails with the same cause.
	_ = os.MkdirAll(data, 0o700)
	if resolved, err := filepath.EvalSymlinks(data); err == nil {
		data = resolved
	}
	worktrees := filepath.Join(data, "worktrees")
	return helpers.TreeOptions{Worktrees: worktrees, Exec: home.shell.Exec, Confine: home.shell.Confined, Workspace: func(dir string) ([]tool.Tool, func()) {
		if dir == p.Dir {
			return home.tools, func() {}
		}
		run, rest, _ := strings.Cut(filepath.ToSlash(dir[len(worktrees)+1:]), "/")
		worker, _, _ := strings.Cut(rest, "/")
		own := p.newWorkspace(dir, changes.New(dir, p.worktreeContents(run, worker), p.Disk))
		own.changes.Recover(p.Core.RecordChanges)
		return own.tools, own.close
	}}
}

func (p *Project) serveCommandFiles() error {
	if p.Core == nil || p.Demo || p.app.Role != Host {
		return nil
	}
	return p.Core.Serve(helpers.CommandFiles{Dir: p.app.runtimeDir(), MostMode: func() tool.Mode { return p.app.Preferences().TabMode }})
}

// privateDirs are Fanout's own folders, which are no business of an agent's.
func (a *App) privateDirs() []string {
	dirs := a.Config.Dirs()
	return []string{dirs.Config, dirs.Data, dirs.Cache, a.runtimeDir()}
}

func (a *App) runtimeDir() string {
	dir := cmp.Or(a.RuntimeDir, filepath.Join(a.Config.Dirs().Data, "runtime"))
	// No shell expands the ~ in --runtime-dir=~/x.
	if full, err := absolute(dir); err == nil {
		return full
	}
	return dir
}
