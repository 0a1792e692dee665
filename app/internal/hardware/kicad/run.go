package kicad

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/program"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// maxOutputs is about how many bytes of results stay in memory.
const maxOutputs = 64 << 20

// contents maps absolute paths in the project to the bytes that the copy gets.
type contents map[string][]byte

func (files contents) sum() string {
	hash := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%q %d ", path, len(files[path]))
		hash.Write(files[path])
	}
	return string(hash.Sum(nil))
}

// job is one run of kicad-cli.
type job struct {
	args  []string
	files contents
	// input is the key in files that kicad-cli opens.
	input string
	// output names the file to write, or is "" for a folder of files.
	output string
	// libraries is set if the result depends on the symbol and footprint libraries.
	libraries bool
	// uncached is set if it depends on files that are not tracked.
	uncached bool
}

// output is what a run wrote. It is shared, and must not be changed.
type output struct {
	files map[string][]byte
	log   string
	// version is that of kicad-cli, and tables says whose library tables it had.
	version string
	tables  say.Text
}

// cached lets one caller at a time make a missing output. It keeps no failure, so one caller's cancellation never reaches another.
// lasting names the output's one file, if that is to be kept on disk too.
func (c *CLI) cached(ctx context.Context, key, lasting string, produce func() (output, error)) (output, error) {
	done, err := c.shelf.Turn(ctx, key)
	if err != nil {
		return output{}, err
	}
	defer done()
	if out, ok := c.outputs.Get(key); ok {
		return out, nil
	}
	kept := c.shelf.Path([]byte(key), ".1")
	data, err := os.ReadFile(kept)
	out := output{files: map[string][]byte{lasting: data}}
	if err != nil || len(data) == 0 {
		if out, err = produce(); err != nil {
			return output{}, err
		} else if lasting != "" {
			c.shelf.Keep(kept, out.files[lasting])
		}
	}
	size := 0
	for _, kept := range slices.Backward(c.outputs.Values()) {
		for _, data := range kept.files {
			size += len(data)
		}
		if size > maxOutputs {
			c.outputs.RemoveOldest()
		}
	}
	c.outputs.Add(key, out)
	return out, nil
}

// run returns what a job wrote, as it was kept if nothing that it depends on has changed.
func (c *CLI) run(ctx context.Context, j job) (out output, err error) {
	p, err := c.program(ctx)
	if err != nil {
		return out, err
	}
	settings := c.settings(p)
	tables := tables{getenv: c.getenv, settings: settings, dir: filepath.Dir(j.input)}
	j.files, settings.files = tables.anchored(j.files), tables.anchored(settings.files)
	produce := func() (output, error) {
		out, err := c.exec(ctx, p, j, settings.files)
		if _, exited := errors.AsType[*exec.ExitError](err); exited {
			err = explain(p, j, say.Plain(err.Error()))
		} else if err == nil && (len(out.files) == 0 || j.output != "" && len(out.files[j.output]) == 0) {
			err = explain(p, j, say.F("it wrote no result: %s", lastLines(out.log)))
		}
		return out, err
	}
	hash := sha256.New()
	fmt.Fprintln(hash, p.stamp, p.version, j.args, j.input, j.files.sum(), settings.files.sum())
	if j.libraries {
		tables.stamp(hash)
	}
	if j.uncached {
		out, err = produce()
	} else {
		out, err = c.cached(ctx, string(hash.Sum(nil)), lo.Ternary(j.output == reportFile, reportFile, ""), produce)
	}
	out.version, out.tables = p.version, settings.origin
	return out, err
}

// explain tells a file that is too new from a damaged one: kicad-cli says the same of both.
func explain(p install, j job, said say.Text) error {
	if reason := tooNew(p.version, j.input, j.files[j.input]); reason != nil {
		return reason
	}
	if p.major() < 9 {
		return say.Errorf("kicad-cli %s is too old for this (%s); %s", p.version, said, howToGet)
	}
	return say.Errorf("kicad-cli %s could not process %s, which may be damaged or from a newer KiCad (%s); open it in KiCad to see why", p.version, withFormat(j.input, j.files[j.input]), said)
}

// exec runs a job on a copy of its files, with the files of a configuration. A job without an input has only a log.
func (c *CLI) exec(ctx context.Context, p install, j job, config contents) (out output, err error) {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return out, ctx.Err()
	}
	scratch, err := os.MkdirTemp(c.scratchParent(), "run-")
	if err != nil {
		return out, say.Errorf("cannot make a folder for kicad-cli: %w", err)
	}
	defer os.RemoveAll(scratch)
	// The copy repeats the whole path, so that any ../ in a sheet's name leads where it did.
	mirror, results := filepath.Join(scratch, "d"), filepath.Join(scratch, "out")
	copyOf := func(path string) string { return filepath.Join(mirror, path[len(filepath.VolumeName(path)):]) }
	err = os.Mkdir(results, 0o700)
	for path, data := range j.files {
		err = errors.Join(err, write(copyOf(path), data))
	}
	for name, data := range config {
		err = errors.Join(err, write(filepath.Join(scratch, "config", p.series(), name), data))
	}
	if err != nil {
		return out, say.Errorf("cannot copy the design for kicad-cli: %w", err)
	}

	args, input := j.args, copyOf(j.input)
	if j.input != "" {
		args = slices.Concat(args, []string{"-o", filepath.Join(results, j.output), input})
	}
	if p.flatpak {
		args = append([]string{"run", "--die-with-parent", "--filesystem=" + scratch, "--command=kicad-cli", flatpakID}, args...)
	}
	stdout, stderr, err := c.environIn(scratch).Run(ctx, c.timeout, filepath.Dir(input), p.path, args...)
	out = output{files: map[string][]byte{}, log: string(stdout) + string(stderr)}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = say.Errorf("%w: %s", err, lastLines(strings.ReplaceAll(out.log, mirror, "")))
	}
	entries, _ := os.ReadDir(results)
	for _, entry := range entries {
		if err == nil {
			out.files[entry.Name()], err = disk.Read(filepath.Join(results, entry.Name()))
		}
	}
	return out, err
}

// environIn keeps all that KiCad writes for itself in a folder.
func (c *CLI) environIn(scratch string) program.Environ {
	env := c.options.Environ.With("KICAD_CONFIG_HOME="+filepath.Join(scratch, "config"),
		"KICAD_CACHE_HOME="+filepath.Join(scratch, "cache"), "KICAD_DOCUMENTS_HOME="+filepath.Join(scratch, "documents"), "LANGUAGE=en")
	if runtime.GOOS == "linux" {
		// English messages, and file names that are not ASCII.
		env = append(env, "LC_ALL=C.UTF-8")
		if c.getenv("GLIBC_TUNABLES") == "" {
			// KiCad starts faster if its heap grows in large steps and large pages.
			env = append(env, "GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216")
		}
	}
	if c.home() == "" {
		env = append(env, "HOME="+scratch)
	}
	return env
}

// scratchParent is in the cache folder if it can be, since Flatpak hides /tmp. It removes the copies that a killed Fanout left behind.
func (c *CLI) scratchParent() string {
	parent, err := filepath.Abs(filepath.Join(c.options.Cache, "kicad"))
	if c.options.Cache == "" || err != nil || os.MkdirAll(parent, 0o700) != nil {
		return ""
	}
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "run-") && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
	return parent
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func lastLines(log string) string {
	words := []rune(text.OneLine(log))
	return string(words[max(0, len(words)-400):])
}
