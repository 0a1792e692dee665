package shell

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/variables"
	"fanout/helpers/say"
	"fanout/helpers/whole"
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
}

func newSandbox(options Options) (*sandbox, error) {
	home := resolved(variables.Get(options.Environ, "HOME"))
	switch {
	case options.Temp == "":
		return nil, say.Errorf("it has no temporary folder")
	case options.Project == "/" || whole.Within(options.Project, home):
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
	if err := cmp.Or(os.MkdirAll(b.temp, 0o700), os.Chtimes(b.temp, time.Time{}, time.Now())); err != nil {
		return program{}, err
	}
	// Specs are written there while commands run, so it must be there to be protected.
	b.makeFolder(filepath.Join(project, ".embedr"))
	v := &view{mounts: map[string]mount{"/": readOnly, "/run": emptyFolder, "/tmp": {writable.option, b.temp}}}
	// NixOS keeps its programs there.
	if _, err := os.Stat("/run/current-system"); err == nil {
		v.mounts["/run/current-system"] = readOnly
	}
	for _, dir := range b.options.readable {
		if dir = resolved(dir); dir != "" && dir != "/tmp" {
			v.mounts[dir] = readOnly
		}
	}
	v.mounts[project] = writable
	git := gitGuard{view: v, program: systemProgram("git", b.options.Environ, project), env: gitEnvironment(prog.Env), seen: map[string]bool{}, makeFolder: b.makeFolder}
	if err := git.guard(ctx, project); err != nil {
		return program{}, err
	}
	servers, instructions := filepath.Join(project, ".mcp.json"), []string{"AGENTS.md", "CLAUDE.md", ".agents", ".claude"}
	for _, name := range append([]string{".embedr", ".mcp.json"}, instructions...) {
		v.protect(filepath.Join(project, name))
	}
	// A skill may be a link to any folder of the project.
	for _, name := range []string{".embedr", ".agents", ".claude"} {
		v.protect(filepath.Join(project, name, "skills"))
		for _, skill := range skillsIn(filepath.Join(project, name)) {
			v.protect(skill)
		}
	}
	// The user may be the one who makes these, so they stay. New servers wait to be trusted, and new instructions are held.
	v.watched = slices.DeleteFunc(v.watched, func(w watched) bool { return w.Path == servers })
	for i, w := range v.watched {
		v.watched[i].Repository = w.Path == filepath.Join(project, ".git") && w.Link == ""
		if filepath.Dir(w.Path) == project && slices.Contains(instructions, filepath.Base(w.Path)) {
			v.watched[i].Hold = filepath.Join(b.options.Temp, heldFolder)
		}
	}
	private := []string{b.options.Temp, variables.Get(prog.Env, "XDG_RUNTIME_DIR"), variables.Get(prog.Env, "GNUPGHOME")}
	for _, path := range slices.Concat(b.options.Private, private, b.options.keyStores(), boundSockets()) {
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
	return program{Argv: slices.Concat(argv, []string{"--"}, prog.Argv), Env: env, Dir: project, Watch: v.watched}, nil
}

// withHookStore keeps the pre-commit tool on the hooks that it has installed. It can use them
// read-only, whereas in the sandbox's own cache it would have to download them.
func withHookStore(env []string) []string {
	cache := cmp.Or(variables.Get(env, "XDG_CACHE_HOME"), filepath.Join(variables.Get(env, "HOME"), ".cache"))
	store := filepath.Join(cache, "pre-commit")
	if _, err := os.Stat(store); err != nil || variables.Get(env, "PRE_COMMIT_HOME") != "" {
		return env
	}
	return append(slices.Clip(env), "PRE_COMMIT_HOME="+store)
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
		b.options.made.Store(path, nil)
	}
}

// resolved follows links, and is "" for what does not exist or is not absolute.
func resolved(path string) string {
	if real, err := filepath.EvalSymlinks(path); err == nil && filepath.IsAbs(path) {
		return real
	}
	return ""
}

const probeTimeout = 10 * time.Second

// isolation lacks --die-with-parent, which would end stragglers with their
// command; the supervisor ends them. Root would keep its capabilities unless told.
var isolation = []string{"--unshare-all", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"}

// CheckSandbox runs a trial command in the sandbox, with bubblewrap from the
// PATH in environ. Its error says why that failed and what the user can do.
func CheckSandbox(environ []string) error {
	_, err := findBubblewrap(environ, "")
	return err
}

// findBubblewrap returns the start of a command line that is known to work.
func findBubblewrap(environ []string, project string) ([]string, error) {
	bwrap := systemProgram("bwrap", environ, project)
	if bwrap == "" {
		return nil, say.Errorf("bubblewrap is not installed; install your system's bubblewrap package")
	}
	ctx, cancel := context.WithTimeout(context.Background(), probeTimeout)
	defer cancel()
	var reason string
	// In a namespace of its own, a command could rename what is mounted here.
	// Bubblewrap can forbid that from version 0.8, unless it is setuid.
	for _, extra := range [][]string{{"--unshare-user", "--disable-userns"}, nil} {
		argv := slices.Concat([]string{bwrap}, extra, isolation)
		trial := exec.CommandContext(ctx, bwrap, slices.Concat(argv[1:], []string{"/bin/sh", "-c", ":"})...)
		trial.Env, trial.Dir, trial.WaitDelay = []string{}, "/", time.Second
		out, err := trial.CombinedOutput()
		if err == nil {
			return argv, nil
		}
		if reason, _, _ = strings.Cut(string(out), "\n"); reason == "" {
			reason = err.Error()
		}
	}
	return nil, say.Errorf("bubblewrap cannot run (%.200s); it needs user namespaces, which a container, AppArmor or a sysctl may forbid", reason)
}

// systemProgram finds a program to run unconfined, so never one in the project.
func systemProgram(name string, environ []string, project string) string {
	for _, dir := range append(filepath.SplitList(variables.Get(environ, "PATH")), "/usr/bin", "/bin") {
		file, err := filepath.EvalSymlinks(filepath.Join(dir, name))
		if err == nil && runnable(file) && !whole.Within(project, dir) && !whole.Within(project, file) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}
