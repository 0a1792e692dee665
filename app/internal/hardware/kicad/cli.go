// Package kicad checks, questions and draws KiCad designs through kicad-cli, always on a copy.
package kicad

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/variables"
)

// Options are what New needs.
type Options struct {
	// Environ is kicad-cli's environment. It must hold no keys.
	Environ []string
	// Cache is the app's cache folder, where designs are copied for each run.
	Cache string
}

// CLI runs kicad-cli. It is safe for concurrent use.
type CLI struct {
	options Options
	timeout time.Duration
	slots   chan struct{}
	results *cache
}

// New returns a CLI. It does no work.
func New(options Options) *CLI {
	return &CLI{options: options, timeout: 5 * time.Minute, slots: make(chan struct{}, min(max(runtime.NumCPU()/2, 2), 4)), results: newCache()}
}

// program is an installed kicad-cli.
type program struct {
	path    string
	flatpak bool
	version string
}

const (
	flatpakID = "org.kicad.KiCad"
	howToGet  = "install KiCad 9 or later from https://www.kicad.org/download/, or set FANOUT_KICAD_CLI to where kicad-cli is"
)

// Version finds kicad-cli and asks for its version. The error says how to get it.
func (c *CLI) Version(ctx context.Context) (path, version string, err error) {
	p, err := c.program(ctx)
	if p.flatpak {
		p.path += " run --command=kicad-cli " + flatpakID
	}
	return p.path, p.version, err
}

// program looks afresh each time, so that installing KiCad needs no restart.
func (c *CLI) program(ctx context.Context) (program, error) {
	p, err := c.locate()
	if err != nil {
		return program{}, err
	}
	installed := p.path
	if p.flatpak {
		installed = c.flatpakApp()
	}
	out, err := c.results.get(ctx, "version "+stamp(installed), func() (output, error) {
		var log string
		err := c.inScratch(func(dir string) (err error) {
			log, err = c.exec(ctx, p, dir, dir, "version")
			return err
		})
		if err != nil {
			return output{}, fmt.Errorf("%s does not run: %w; %s", p.path, err, howToGet)
		}
		version := regexp.MustCompile(`(?m)^\d+\.\d+\.\d+`).FindString(log)
		if version == "" {
			return output{}, fmt.Errorf("%s did not give a KiCad version; %s", p.path, howToGet)
		}
		return output{log: version}, nil
	})
	p.version = out.log
	return p, err
}

// series is the version as KiCad names its settings folder: 9.0.
func (p program) series() string { return p.version[:strings.LastIndex(p.version, ".")] }

func (p program) major() int { return majorOf(p.version) }

func majorOf(version string) int {
	major, _, _ := strings.Cut(version, ".")
	return int(number(major))
}

func (c *CLI) locate() (program, error) {
	if given := c.getenv("FANOUT_KICAD_CLI"); given != "" {
		path := c.onPath(given)
		if strings.ContainsAny(given, `/\`) {
			path, _ = filepath.Abs(given)
		}
		if !isFile(path) {
			return program{}, fmt.Errorf("kicad-cli is not at %s, which FANOUT_KICAD_CLI names; %s", given, howToGet)
		}
		return program{path: path}, nil
	}
	if path := c.onPath("kicad-cli"); path != "" {
		return program{path: path}, nil
	}
	if path := c.onPath("flatpak"); path != "" && c.flatpakApp() != "" {
		return program{path: path, flatpak: true}, nil
	}
	var patterns []string
	switch runtime.GOOS {
	case "darwin":
		for _, root := range []string{"/", c.home()} {
			patterns = append(patterns, filepath.Join(root, "Applications/KiCad*/KiCad.app/Contents/MacOS/kicad-cli"), filepath.Join(root, "Applications/KiCad.app/Contents/MacOS/kicad-cli"))
		}
	case "windows":
		for _, root := range []string{c.getenv("ProgramFiles"), filepath.Join(c.getenv("LOCALAPPDATA"), "Programs"), `C:\Program Files`} {
			patterns = append(patterns, filepath.Join(root, "KiCad", "*", "bin", "kicad-cli.exe"))
		}
	}
	for _, pattern := range patterns {
		if paths, _ := filepath.Glob(pattern); len(paths) > 0 && filepath.IsAbs(pattern) {
			return program{path: slices.MaxFunc(paths, natural)}, nil
		}
	}
	return program{}, errors.New("kicad-cli was not found: " + howToGet)
}

// onPath searches the PATH of Options.Environ, and never a relative folder.
func (c *CLI) onPath(name string) string {
	for _, dir := range filepath.SplitList(c.getenv("PATH")) {
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	return ""
}

func (c *CLI) flatpakRoots() []string {
	return []string{filepath.Join(c.home(), ".local/share/flatpak"), "/var/lib/flatpak"}
}

func (c *CLI) flatpakApp() string {
	for _, root := range c.flatpakRoots() {
		if path, err := filepath.EvalSymlinks(filepath.Join(root, "app", flatpakID, "current/active")); err == nil {
			return path
		}
	}
	return ""
}

func (c *CLI) home() string { return cmp.Or(c.getenv("HOME"), c.getenv("USERPROFILE")) }

func (c *CLI) getenv(name string) string { return variables.Get(c.options.Environ, name) }

// stamp changes when the file does.
func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return path
	}
	return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
}
