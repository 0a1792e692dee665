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

	"fanout/app/internal/hardware/program"
	"fanout/helpers/say"
)

// ErrNotInstalled is in the chain of every error that comes from having no pcb.
var ErrNotInstalled = say.Errorf("pcb, the Zener compiler, is not installed; get it from https://github.com/diodeinc/pcb and put it on PATH, or set FANOUT_PCB")

// Options configure a PCB.
type Options struct {
	// Environ is pcb's whole environment, already free of keys. Its PATH is where pcb is looked for.
	Environ []string
}

// PCB runs the pcb command.
type PCB struct{ environ program.Environ }

// New does no work: pcb is looked for at each use, so it may be installed meanwhile.
func New(options Options) *PCB { return &PCB{options.Environ} }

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
	if path, err = p.locate(); err != nil {
		return "", "", err
	}
	if version, err = p.versionIn(ctx, path, filepath.Dir(path)); err != nil {
		return "", "", err
	}
	return path, version, nil
}

// versionIn asks in a folder, since the launcher runs the toolchain that the workspace there names.
func (p *PCB) versionIn(ctx context.Context, path, dir string) (string, error) {
	out, err := p.run(ctx, path, dir, "--version")
	if err = cmp.Or(err, out.failure); err != nil {
		return "", err
	}
	first, _, _ := strings.Cut(strings.TrimSpace(string(out.stdout)), "\n")
	if strings.HasPrefix(first, "PCB version") {
		return "", say.Errorf("%s is gEDA's layout editor of the same name; %w", path, ErrNotInstalled)
	}
	// The toolchain calls itself pcbc.
	return strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(first, "pcbc "), "pcb ")), nil
}

// output is what a run of pcb that came to its end left.
type output struct {
	stdout []byte
	// failure is set, with the end of standard error, if the exit status was not 0.
	failure error
}

func (p *PCB) run(ctx context.Context, path, dir string, args ...string) (output, error) {
	stdout, stderr, err := p.environ.With("NO_COLOR=1").Run(ctx, program.Limit, dir, path, args...)
	out := output{stdout: stdout}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		said := bytes.TrimSpace(stderr)
		said = bytes.ToValidUTF8(said[max(0, len(said)-2000):], nil)
		out.failure = say.Errorf("pcb %s failed (%w): %s", args[0], err, cmp.Or(say.Plain(string(said)), say.F("it gave no reason")))
	} else if err != nil {
		return out, say.Errorf("%s could not be run: %w", path, err)
	}
	return out, nil
}

// decode reads the JSON in the output, which a launcher's messages may precede.
func (o output) decode(into any) error {
	at, cause := 0, say.Errorf("it has no JSON")
	for line := range bytes.Lines(o.stdout) {
		if line[0] == '{' || line[0] == '[' {
			if cause = json.NewDecoder(bytes.NewReader(o.stdout[at:])).Decode(into); cause == nil {
				return nil
			}
			break
		}
		at += len(line)
	}
	return cmp.Or(o.failure, say.Errorf("pcb's output is not in the form of version 0.4: %w", cause))
}

// fileArgument keeps a file's name from being taken for an option.
func fileArgument(name string) string {
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}
