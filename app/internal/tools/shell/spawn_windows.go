package shell

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/charmbracelet/x/conpty"
	"golang.org/x/sys/windows"
)

// A pseudo-console paints its screen some time after a program has written to
// it, and has no way to ask whether it has caught up.
const repaint = 100 * time.Millisecond

// spawn starts a program in a job object, which Windows ends with the app.
func spawn(prog program, _ []string, out io.Writer) (*process, error) {
	p, _, err := spawnOn(prog, Size{columns, rows}, out, new(sync.Mutex))
	return p, err
}

// spawnOn holds closing between the program's exit and the closing of its pseudo-console.
func spawnOn(prog program, size Size, out io.Writer, closing *sync.Mutex) (*process, *conpty.ConPty, error) {
	job, err := newJobObject()
	if err != nil {
		return nil, nil, err
	}
	console, err := conpty.New(size.Columns, size.Rows, 0)
	if err != nil {
		job.close()
		return nil, nil, err
	}
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(out, console)
		close(drained)
	}()
	pid, raw, err := console.Spawn(prog.Argv[0], prog.Argv, &syscall.ProcAttr{Dir: prog.Dir, Env: prog.Env, Sys: &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED}})
	handle := windows.Handle(raw)
	if err == nil {
		if err = job.resume(pid); err != nil {
			err = errors.Join(err, windows.TerminateProcess(handle, 1), windows.CloseHandle(handle))
		}
	}
	if err != nil {
		job.close()
		return nil, nil, errors.Join(err, console.Close())
	}
	p := newProcess(func() { _ = job.terminate() })
	go func() {
		code := uint32(1)
		_, _ = windows.WaitForSingleObject(handle, windows.INFINITE)
		_ = windows.GetExitCodeProcess(handle, &code)
		_ = windows.CloseHandle(handle)
		p.code = int(code)
		time.Sleep(repaint)
		close(p.exited)
		job.closeWhenEmpty()
		closing.Lock()
		_ = console.Close()
		closing.Unlock()
		<-drained
		close(p.gone)
	}()
	return p, console, nil
}

// spawnPiped starts a program in a job object, with the given standard input, output and error.
func spawnPiped(prog program, _ []string, standard []*os.File) (*process, error) {
	job, err := newJobObject()
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{Path: prog.Argv[0], Args: prog.Argv, Env: prog.Env, Dir: prog.Dir, Stdin: standard[0], Stdout: standard[1], Stderr: standard[2]}
	if err := job.start(cmd); err != nil {
		job.close()
		return nil, err
	}
	p := newProcess(func() { _ = job.terminate() })
	go func() {
		_ = cmd.Wait()
		p.code = cmd.ProcessState.ExitCode()
		close(p.exited)
		p.kill()
		job.closeWhenEmpty()
		close(p.gone)
	}()
	return p, nil
}
