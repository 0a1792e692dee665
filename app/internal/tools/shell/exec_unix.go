//go:build linux || darwin

package shell

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"fanout/app/internal/variables"
)

// watchScript reads a process group, and ends it if its input closes without a second line. The
// kernel closes that even if the app is killed. A parent-death signal would miss git's children.
const watchScript = `read group || exit; read finished && exit
kill -s TERM -- "-$group" && sleep 1 && kill -s KILL -- "-$group"`

func programAt(path string) string {
	if runnable(path) {
		return path
	}
	return ""
}

// runGroup runs a program in a session of its own, where a prompt finds no terminal.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	watcher := exec.Command("/bin/sh", "-c", watchScript)
	watcher.Dir, watcher.Env, watcher.SysProcAttr = "/", []string{"PATH=/usr/bin:/bin:" + variables.Get(cmd.Env, "PATH")}, &syscall.SysProcAttr{Setsid: true}
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	watcher.Stdin = watched
	defer func() { _, _, _ = watched.Close(), lifeline.Close(), watcher.Wait() }()
	if err := watcher.Start(); err != nil {
		return err
	}

	// The program names its own group before it runs, so there is no instant at which it is unwatched.
	cmd.Args = append([]string{"sh", "-c", `echo $$ >&3 && exec "$@" 3>&-`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles, cmd.SysProcAttr = "/bin/sh", []*os.File{lifeline}, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err = cmd.Wait()
	if ctx.Err() != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	_, _ = fmt.Fprintln(lifeline)
	return err
}
