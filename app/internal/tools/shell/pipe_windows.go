package shell

import (
	"errors"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// spawnPiped starts a program in a job object, with the given standard input, output and error.
func spawnPiped(prog program, _ []string, standard []*os.File) (*process, error) {
	group, err := newJobObject()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: prog.Argv[0], Args: prog.Argv, Env: prog.Env, Dir: prog.Dir,
		Stdin: standard[0], Stdout: standard[1], Stderr: standard[2],
		SysProcAttr: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW},
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(group))
	}
	if err := resumeIn(group, cmd.Process.Pid); err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		return nil, errors.Join(err, windows.CloseHandle(group))
	}
	// Once, so that the handle is not used after it is closed.
	p := newProcess(sync.OnceFunc(func() { _ = windows.TerminateJobObject(group, 1) }))
	go func() {
		_ = cmd.Wait()
		p.code = cmd.ProcessState.ExitCode()
		close(p.exited)
		p.kill()
		for hasProcesses(group) {
			time.Sleep(repaint)
		}
		_ = windows.CloseHandle(group)
		close(p.gone)
	}()
	return p, nil
}
