// Package zener reads and edits Zener (.zen) designs, and builds them with Diode's pcb when it is installed.
package zener

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"fanout/app/internal/variables"
)

const runLimit = 5 * time.Minute

// ErrNotInstalled is in the chain of every error that comes from having no pcb.
var ErrNotInstalled = errors.New("pcb, the Zener compiler, is not installed; get it from https://github.com/diodeinc/pcb and put it on PATH, or set FANOUT_PCB")

// Options configure a PCB.
type Options struct {
	// Environ is pcb's whole environment, already free of keys. Its PATH is where pcb is looked for.
	Environ []string
}

// PCB runs the pcb command.
type PCB struct{ environ []string }

// New does no work: pcb is looked for at each use, so it may be installed meanwhile.
func New(options Options) *PCB {
	// A nil environment would hand pcb the app's own, with its keys.
	return &PCB{environ: append([]string{}, options.Environ...)}
}

func (p *PCB) getenv(name string) string { return variables.Get(p.environ, name) }

func (p *PCB) locate() (string, error) {
	if chosen := p.getenv("FANOUT_PCB"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("FANOUT_PCB is %s, which cannot be run: %w", chosen, ErrNotInstalled)
		}
		return filepath.Abs(path)
	}
	dirs := filepath.SplitList(p.getenv("PATH"))
	// An app that is started from the desktop lacks the shell's additions to PATH.
	home := cmp.Or(p.getenv("HOME"), p.getenv("USERPROFILE"))
	for _, dir := range append(dirs, filepath.Join(home, ".local", "bin"), filepath.Join(home, ".cargo", "bin")) {
		// A relative entry would run a program out of the project.
		if path, err := exec.LookPath(filepath.Join(dir, "pcb")); err == nil && filepath.IsAbs(dir) {
			return path, nil
		}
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
		return "", fmt.Errorf("%s is gEDA's layout editor of the same name; %w", path, ErrNotInstalled)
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
	ctx, cancel := context.WithTimeoutCause(ctx, runLimit, fmt.Errorf("pcb %s did not finish in %.0f minutes", args[0], runLimit.Minutes()))
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env = dir, append([]string{"NO_COLOR=1"}, p.environ...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	// pcb is a launcher, and its child may hold the pipes open.
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	if ctx.Err() != nil {
		return output{}, context.Cause(ctx)
	}
	out := output{stdout: stdout.Bytes()}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		said := bytes.TrimSpace(stderr.Bytes())
		said = bytes.ToValidUTF8(said[max(0, len(said)-2000):], nil)
		out.failure = fmt.Errorf("pcb %s failed (%w): %s", args[0], err, cmp.Or(string(said), "it gave no reason"))
	} else if err != nil {
		return out, fmt.Errorf("%s could not be run: %w", path, err)
	}
	return out, nil
}

// decode reads the JSON in the output, which a launcher's messages may precede.
func (o output) decode(into any) error {
	at, cause := 0, errors.New("it has no JSON")
	for line := range bytes.Lines(o.stdout) {
		if line[0] == '{' || line[0] == '[' {
			if cause = json.NewDecoder(bytes.NewReader(o.stdout[at:])).Decode(into); cause == nil {
				return nil
			}
			break
		}
		at += len(line)
	}
	return cmp.Or(o.failure, fmt.Errorf("pcb's output is not in the form of version 0.4: %w", cause))
}

// fileArgument keeps a file's name from being taken for an option.
func fileArgument(name string) string {
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}
