package shell

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/variables"
	"fanout/helpers/say"
)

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
		if err == nil && runnable(file) && !within(dir, project) && !within(file, project) {
			return filepath.Join(dir, name)
		}
	}
	return ""
}
