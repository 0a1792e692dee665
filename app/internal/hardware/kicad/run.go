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
}

// cached lets one caller at a time make a missing output. It keeps no failure, so one caller's cancellation never reaches another.
func (c *CLI) cached(ctx context.Context, key string, produce func() (output, error)) (output, error) {
	done, err := c.netlists.Turn(ctx, key)
	if err != nil {
		return output{}, err
	}
	defer done()
	if out, ok := c.outputs.Get(key); ok {
		return out, nil
	}
	out, err := produce()
	if err != nil {
		return output{}, err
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

func (c *CLI) run(ctx context.Context, p install, j job) (output, error) {
	settings := c.settings(p)
	j.files = c.withTablesAnchored(j.files, settings, filepath.Dir(j.input))
	settings.files = c.withTablesAnchored(settings.files, settings, filepath.Dir(j.input))
	produce := func() (out output, err error) {
		select {
		case c.slots <- struct{}{}:
			defer func() { <-c.slots }()
		case <-ctx.Done():
			return output{}, ctx.Err()
		}
		err = c.inScratch(func(dir string) (err error) {
			out, err = c.runIn(ctx, p, j, settings, dir)
			return err
		})
		return out, err
	}

	hash := sha256.New()
	fmt.Fprintln(hash, p.path, p.version, j.args, j.input, j.files.sum(), settings.files.sum())
	if j.uncached || j.libraries && !c.stampLibraries(hash, j.files, settings) {
		return produce()
	}
	return c.cached(ctx, string(hash.Sum(nil)), produce)
}

func (c *CLI) runIn(ctx context.Context, p install, j job, settings settings, dir string) (output, error) {
	// The copy repeats the whole path, so that any ../ in a sheet's name leads where it did.
	mirror := filepath.Join(dir, "d")
	copyOf := func(path string) string { return filepath.Join(mirror, path[len(filepath.VolumeName(path)):]) }
	outDir := filepath.Join(dir, "out")
	err := os.Mkdir(outDir, 0o700)
	for path, data := range j.files {
		err = errors.Join(err, write(copyOf(path), data))
	}
	for name, data := range settings.files {
		err = errors.Join(err, write(filepath.Join(dir, "config", p.series(), name), data))
	}
	if err != nil {
		return output{}, say.Errorf("cannot copy the design for kicad-cli: %w", err)
	}

	input := copyOf(j.input)
	log, err := c.exec(ctx, p, dir, filepath.Dir(input), slices.Concat(j.args, []string{"-o", filepath.Join(outDir, j.output), input})...)
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return output{}, explain(p, j, say.Plain(strings.ReplaceAll(err.Error(), mirror, "")))
	} else if err != nil {
		return output{}, err
	}
	out := output{files: map[string][]byte{}, log: log}
	entries, _ := os.ReadDir(outDir)
	for _, entry := range entries {
		if out.files[entry.Name()], err = disk.Read(filepath.Join(outDir, entry.Name())); err != nil {
			return output{}, err
		}
	}
	if len(out.files) == 0 || j.output != "" && len(out.files[j.output]) == 0 {
		return output{}, explain(p, j, say.F("it wrote no result: %s", lastLines(log)))
	}
	return out, nil
}

// explain tells a file that is too new from a damaged one: kicad-cli says the same of both.
func explain(p install, j job, said say.Text) error {
	if reason := tooNew(p, j.input, j.files[j.input]); reason != nil {
		return reason
	}
	if p.major() < 9 {
		return say.Errorf("kicad-cli %s is too old for this (%s); %s", p.version, said, howToGet)
	}
	return say.Errorf("kicad-cli %s could not process %s, which may be damaged or from a newer KiCad (%s); open it in KiCad to see why", p.version, withFormat(j.input, j.files[j.input]), said)
}

func (c *CLI) exec(ctx context.Context, p install, scratch, dir string, args ...string) (string, error) {
	if p.flatpak {
		args = append([]string{"run", "--die-with-parent", "--filesystem=" + scratch, "--command=kicad-cli", flatpakID}, args...)
	}
	env := c.options.Environ.With("KICAD_CONFIG_HOME="+filepath.Join(scratch, "config"),
		"KICAD_CACHE_HOME="+filepath.Join(scratch, "cache"), "KICAD_DOCUMENTS_HOME="+filepath.Join(scratch, "documents"), "LANGUAGE=en")
	if runtime.GOOS == "linux" {
		// English messages, and file names that are not ASCII.
		env = append(env, "LC_ALL=C.UTF-8")
	}
	if c.home() == "" {
		env = append(env, "HOME="+scratch)
	}
	stdout, stderr, err := env.Run(ctx, c.timeout, dir, p.path, args...)
	log := string(stdout) + string(stderr)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		err = say.Errorf("%w: %s", err, lastLines(log))
	}
	return log, err
}

// inScratch gives use a folder of its own. That is in the cache folder, since Flatpak hides /tmp.
func (c *CLI) inScratch(use func(dir string) error) error {
	parent := ""
	if c.options.Cache != "" {
		if abs, err := filepath.Abs(filepath.Join(c.options.Cache, "kicad")); err == nil && os.MkdirAll(abs, 0o700) == nil {
			parent = abs
			sweep(parent)
		}
	}
	dir, err := os.MkdirTemp(parent, "run-")
	if err != nil {
		return say.Errorf("cannot make a folder for kicad-cli: %w", err)
	}
	defer os.RemoveAll(dir)
	return use(dir)
}

// sweep removes the copies that a killed Fanout left behind.
func sweep(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), "run-") && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		}
	}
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
