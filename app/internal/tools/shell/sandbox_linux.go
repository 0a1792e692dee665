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
	"sync/atomic"
	"time"

	"fanout/app/internal/variables"
)

// keepTemp is how long a project's temporary folder outlasts its last command.
const keepTemp = 30 * 24 * time.Hour

// keyStores are under the home folder.
var keyStores = []string{
	".ssh", ".gnupg", ".pki", ".password-store", ".local/share/keyrings", ".local/share/kwalletd",
	".aws", ".azure", ".kube", ".docker", ".config/gcloud", ".config/gh", ".config/glab-cli", ".config/op",
	".netrc", ".git-credentials", ".config/git/credentials", ".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml",
	".mozilla", ".config/chromium", ".config/google-chrome", ".Xauthority",
}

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
	// madeEmbedr is set if the project had no .embedr folder.
	madeEmbedr atomic.Bool
}

func newSandbox(options Options) (*sandbox, error) {
	home := resolved(variables.Get(options.Environ, "HOME"))
	switch {
	case options.Temp == "":
		return nil, errors.New("it has no temporary folder")
	case options.Project == "/" || within(home, options.Project):
		return nil, errors.New("the project holds your home folder, whose start-up files a command could change")
	case slices.ContainsFunc(options.Private, func(dir string) bool { return resolved(dir) == options.Project }):
		return nil, errors.New("the project is Fanout's own folder")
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

// confine looks at the project afresh, since the user may have changed it.
func (b *sandbox) confine(ctx context.Context, prog program) (program, error) {
	project := b.options.Project
	if err := b.makeTemp(); err != nil {
		return program{}, err
	}
	// Specs are written there while commands run, so a new one could not be set aside.
	if os.Mkdir(filepath.Join(project, ".embedr"), 0o777) == nil {
		b.madeEmbedr.Store(true)
	}
	v := &view{mounts: map[string]mount{"/": {kind: readOnly}, "/run": {kind: emptyFolder}, "/tmp": {kind: replaced, source: b.temp}}}
	// NixOS keeps its programs there.
	if _, err := os.Stat("/run/current-system"); err == nil {
		v.mounts["/run/current-system"] = mount{kind: readOnly}
	}
	v.mounts[project] = mount{kind: writable}
	git := gitGuard{view: v, program: systemProgram("git", b.options.Environ, project), env: gitEnvironment(prog.Env), seen: map[string]bool{}}
	if err := git.guard(ctx, project); err != nil {
		return program{}, err
	}
	for _, name := range []string{".embedr", ".mcp.json", "AGENTS.md"} {
		v.protect(filepath.Join(project, name))
	}
	for _, path := range b.secrets(prog.Env) {
		v.hide(path)
	}
	if err := errors.Join(v.err, b.clearWay(v)); err != nil {
		return program{}, err
	}

	argv := slices.Concat(b.bubblewrap, v.arguments(), []string{"--chdir", project})
	var env []string
	for _, variable := range append(without(prog.Env, slices.Concat(redirected, unreachable)), redirected...) {
		// These could make bubblewrap itself load a library from the project.
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "LD_") {
			argv = append(argv, "--setenv", name, value)
		} else {
			env = append(env, variable)
		}
	}
	return program{Argv: slices.Concat(argv, []string{"--"}, prog.Argv), Env: env, Dir: project, Watch: v.watched, sandboxed: true}, nil
}

func (b *sandbox) secrets(env []string) []string {
	paths := slices.Concat(b.options.Private, []string{b.options.Temp, variables.Get(env, "XDG_RUNTIME_DIR"), variables.Get(env, "GNUPGHOME")})
	for _, store := range keyStores {
		paths = append(paths, filepath.Join(variables.Get(b.options.Environ, "HOME"), store))
	}
	return append(paths, boundSockets()...)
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
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepTemp {
			_ = os.RemoveAll(filepath.Join(b.options.Temp, entry.Name()))
		}
	}
}

// close needs every command to have ended.
func (b *sandbox) close() {
	if b.madeEmbedr.Load() {
		_ = os.Remove(filepath.Join(b.options.Project, ".embedr")) // fails unless it is still empty
	}
}

// resolved follows links, and is "" for what does not exist or is not absolute.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
		return real
	}
	return ""
}
