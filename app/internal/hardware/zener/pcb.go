// Package zener reads and edits Zener (.zen) designs, and builds them with Diode's pcb when it is installed.
package zener

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"fanout/app/internal/hardware/plain"
	"fanout/app/internal/hardware/program"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// ErrNotInstalled is in the chain of every error that comes from having no pcb.
var ErrNotInstalled = say.Errorf("pcb, the Zener compiler, is not installed; get it from https://github.com/diodeinc/pcb and put it on PATH, or set FANOUT_PCB")

// Options configure a PCB.
type Options struct {
	// Environ is pcb's whole environment, already free of keys. Its PATH is where pcb is looked for.
	Environ []string
}

// PCB runs the pcb command.
type PCB struct {
	environ program.Environ
	// boms has the latest builtBOM of each board in the working tree, by its file.
	boms sync.Map
	// wirings has the latest builtWiring likewise.
	wirings sync.Map
}

// New does no work: pcb is looked for at each use, so it may be installed meanwhile.
func New(options Options) *PCB { return &PCB{environ: options.Environ} }

func (p *PCB) locate() (string, error) {
	if chosen := p.environ.Get("FANOUT_PCB"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", say.Errorf("FANOUT_PCB is %s, which cannot be run: %w", chosen, ErrNotInstalled)
		}
		return filepath.Abs(path)
	}
	// An app that is started from the desktop lacks the shell's additions to PATH.
	if path := p.environ.Find("pcb", filepath.Join(p.environ.Home(), ".local", "bin"), filepath.Join(p.environ.Home(), ".cargo", "bin")); path != "" {
		return path, nil
	}
	return "", ErrNotInstalled
}

// Version returns where pcb is and which it is. The error says how to get it.
func (p *PCB) Version(ctx context.Context) (path, version string, err error) {
	if path, err = p.locate(); err == nil {
		version, err = p.versionIn(ctx, path, filepath.Dir(path))
	}
	return path, version, err
}

// versionIn asks in a folder, since the launcher runs the toolchain that the workspace there names.
func (p *PCB) versionIn(ctx context.Context, path, dir string) (string, error) {
	stdout, err := p.run(ctx, path, dir, "--version")
	first, _, _ := strings.Cut(strings.TrimSpace(shown(stdout)), "\n")
	if strings.HasPrefix(first, "PCB version") {
		return "", say.Errorf("%s is gEDA's layout editor of the same name; %w", path, ErrNotInstalled)
	}
	// The toolchain calls itself pcbc.
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(first, "pcbc "), "pcb ")), err
}

// run returns standard output even if pcb fails.
func (p *PCB) run(ctx context.Context, path, dir string, args ...string) ([]byte, error) {
	stdout, stderr, err := p.environ.With("NO_COLOR=1").Run(ctx, program.Limit, dir, path, args...)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		said := say.Plain(text.Tail(strings.TrimSpace(shown(stderr)), 2000))
		err = say.Errorf("pcb %s failed (%w): %s", args[0], err, cmp.Or(said, say.F("it gave no reason")))
	} else if err != nil {
		err = say.Errorf("%s could not be run: %w", path, err)
	}
	return stdout, err
}

func shown(output []byte) string {
	decoded, _ := text.Decode(output, text.UTF8) // stray bytes are marked
	return decoded.Text
}

// ask decodes the JSON that a command prints, even if it fails. A launcher's messages may precede that.
func (p *PCB) ask(ctx context.Context, path, dir string, into any, args ...string) error {
	stdout, err := p.run(ctx, path, dir, args...)
	cause := say.Errorf("it has no JSON")
	if start := jsonStart().FindIndex(stdout); start != nil {
		cause = json.NewDecoder(bytes.NewReader(stdout[start[0]:])).Decode(into)
	}
	if err == nil && cause != nil {
		return say.Errorf("pcb's output is not in the form of version 0.4: %w", cause)
	}
	return err
}

var jsonStart = plain.Pattern(`(?m)^[{[]`)

// fileArgument keeps a file's name from being taken for an option.
func fileArgument(name string) string {
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}
