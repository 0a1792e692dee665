package shell

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"fanout/app/internal/variables"
	"fanout/helpers/say"
)

// keepTemp is how long a project's temporary folder outlasts its last command.
const keepTemp = 30 * 24 * time.Hour

// maxHidden keeps within the 9,000 arguments that bubblewrap takes.
const maxHidden = 2000

// redirected sends what builds write beside their output to the temporary folder.
var redirected = []string{
	"TMPDIR=/tmp", "XDG_RUNTIME_DIR=/tmp", "XDG_CACHE_HOME=/tmp/.cache",
	"CCACHE_DIR=/tmp/.cache/ccache", "GOCACHE=/tmp/.cache/go-build", "npm_config_cache=/tmp/.cache/npm",
}

// unreachable names services that a confined command would try in vain.
var unreachable = []string{"SSH_AUTH_SOCK", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "TMP", "TEMP"}

// sandbox confines the commands of one project.
type sandbox struct {
	options    Options
	bubblewrap []string
	// temp is /tmp to the commands.
	temp string
	// made has the paths of the folders that were missing.
	made sync.Map
}

func newSandbox(options Options) (*sandbox, error) {
	home := resolved(variables.Get(options.Environ, "HOME"))
	switch {
	case options.Temp == "":
		return nil, say.Errorf("it has no temporary folder")
	case options.Project == "/" || within(home, options.Project):
		return nil, say.Errorf("the project holds your home folder, whose start-up files a command could change")
	case slices.ContainsFunc(options.Private, func(dir string) bool { return resolved(dir) == options.Project }):
		return nil, say.Errorf("the project is Fanout's own folder")
	}
	bubblewrap, err := findBubblewrap(options.Environ, options.Project)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(options.Project))
	box := &sandbox{options: options, bubblewrap: bubblewrap, temp: filepath.Join(options.Temp, fmt.Sprintf("%x", sum[:8]))}
	box.pruneTemp()
	return box, nil
}

// confine looks at the project afresh, since the user may have changed it. The hidden files cannot be opened.
func (b *sandbox) confine(ctx context.Context, prog program, hidden []string) (program, error) {
	project := b.options.Project
	if len(hidden) > maxHidden {
		return program{}, say.Errorf("the project has %d files with keys or credentials, and at most %d can be hidden", len(hidden), maxHidden)
	}
	if err := b.makeTemp(); err != nil {
		return program{}, err
	}
	// Specs are written there while commands run, so it must be there to be protected.
	b.makeFolder(filepath.Join(project, ".embedr"))
	v := &view{mounts: map[string]mount{"/": {kind: readOnly}, "/run": {kind: emptyFolder}, "/tmp": {kind: replaced, source: b.temp}}}
	// NixOS keeps its programs there.
	if _, err := os.Stat("/run/current-system"); err == nil {
		v.mounts["/run/current-system"] = mount{kind: readOnly}
	}
	for _, dir := range b.options.readable {
		if dir = resolved(dir); dir != "" && dir != "/tmp" {
			v.mounts[dir] = mount{kind: readOnly}
		}
	}
	v.mounts[project] = mount{kind: writable}
	git := gitGuard{view: v, program: systemProgram("git", b.options.Environ, project), env: gitEnvironment(prog.Env), seen: map[string]bool{}, makeFolder: b.makeFolder}
	if err := git.guard(ctx, project); err != nil {
		return program{}, err
	}
	servers, instructions := filepath.Join(project, ".mcp.json"), filepath.Join(project, "AGENTS.md")
	for _, path := range []string{filepath.Join(project, ".embedr"), servers, instructions} {
		v.protect(path)
	}
	// The user may be the one who makes these, so they stay. New servers wait to be trusted, and new instructions are held.
	v.watched = slices.DeleteFunc(v.watched, func(w watched) bool { return w.Path == servers })
	for i, w := range v.watched {
		v.watched[i].Repository = w.Path == filepath.Join(project, ".git") && w.Link == ""
		if w.Path == instructions {
			v.watched[i].Hold = b.options.holdFile(instructions)
		}
	}
	for _, path := range b.secrets(prog.Env) {
		v.hide(path)
	}
	for _, path := range hidden {
		v.lock(path)
	}
	if err := errors.Join(v.err, b.clearWay(v)); err != nil {
		return program{}, err
	}

	argv := slices.Concat(b.bubblewrap, v.arguments(), []string{"--chdir", project})
	var env []string
	for _, variable := range with(without(withHookStore(prog.Env), unreachable), redirected...) {
		// These could make bubblewrap itself load a library from the project.
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "LD_") {
			argv = append(argv, "--setenv", name, value)
		} else {
			env = append(env, variable)
		}
	}
	return program{Argv: slices.Concat(argv, []string{"--"}, prog.Argv), Env: env, Dir: project, Watch: v.watched, sandboxed: true, hides: len(hidden) > 0}, nil
}

// withHookStore keeps the pre-commit tool on the hooks that it has installed. It can use them
// read-only, whereas in the sandbox's own cache it would have to download them.
func withHookStore(env []string) []string {
	cache := variables.Get(env, "XDG_CACHE_HOME")
	if cache == "" {
		cache = filepath.Join(variables.Get(env, "HOME"), ".cache")
	}
	store := filepath.Join(cache, "pre-commit")
	if _, err := os.Stat(store); err != nil || variables.Get(env, "PRE_COMMIT_HOME") != "" {
		return env
	}
	return append(slices.Clip(env), "PRE_COMMIT_HOME="+store)
}

func (b *sandbox) secrets(env []string) []string {
	paths := slices.Concat(b.options.Private, []string{b.options.Temp, variables.Get(env, "XDG_RUNTIME_DIR"), variables.Get(env, "GNUPGHOME")})
	return slices.Concat(paths, b.options.keyStores(), boundSockets())
}

// boundSockets lists this computer's sockets, as a read-only mount does not stop a connection.
func boundSockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); ok {
			if info, err := os.Lstat("/" + path); err == nil && info.Mode().Type() == fs.ModeSocket {
				paths = append(paths, "/"+path)
			}
		}
	}
	return paths
}

func (b *sandbox) makeTemp() error {
	if err := os.MkdirAll(b.temp, 0o700); err != nil {
		return err
	}
	return os.Chtimes(b.temp, time.Time{}, time.Now())
}

// clearWay removes links that a command has left where bubblewrap would follow
// them: a project under /tmp is mounted inside the temporary folder.
func (b *sandbox) clearWay(v *view) error {
	for target := range v.mounts {
		rest, ok := strings.CutPrefix(target, "/tmp/")
		if !ok {
			continue
		}
		path := b.temp
		for name := range strings.SplitSeq(rest, "/") {
			path = filepath.Join(path, name)
			if _, err := os.Readlink(path); err == nil {
				if err := os.Remove(path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *sandbox) pruneTemp() {
	entries, _ := os.ReadDir(b.options.Temp)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entry.Name() != heldFolder && time.Since(info.ModTime()) > keepTemp {
			_ = os.RemoveAll(filepath.Join(b.options.Temp, entry.Name()))
		}
	}
}

// makeFolder gives a mount something to protect, until the project closes.
func (b *sandbox) makeFolder(path string) {
	if os.Mkdir(path, 0o777) == nil {
		b.made.Store(path, nil)
	}
}

// close needs every command to have ended.
func (b *sandbox) close() {
	for path := range b.made.Range {
		_ = syscall.Rmdir(path.(string)) // fails unless it is still empty
	}
}

// resolved follows links, and is "" for what does not exist or is not absolute.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
		return real
	}
	return ""
}
