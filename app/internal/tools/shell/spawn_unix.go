//go:build linux || darwin

package shell

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// spawn starts a program under a supervisor, which gets the environment own.
func spawn(prog program, own []string, out io.Writer) (*process, error) {
	term, err := openTerminal()
	if err != nil {
		return nil, err
	}
	// Write-only, so that a prompt which falls back on standard error gets no keyboard.
	screen, err := os.OpenFile(term.slave.Name(), os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		term.close()
		return nil, err
	}
	defer func() { _ = screen.Close() }()
	supervisor, lifeline, status, err := startSupervisor(own, screen)
	if err != nil {
		term.close()
		return nil, err
	}
	p := newProcess(func() { _ = lifeline.Close() })
	p.prompting = term.prompting
	caughtUp, drained := make(chan struct{}), make(chan struct{})
	go func() {
		term.copyToMark(out)
		close(caughtUp)
		term.copyToMark(out)
		close(drained)
	}()
	go func() {
		p.code = hand(prog, lifeline, status)
		term.mark()
		<-caughtUp
		close(p.exited)
		if supervisor.Wait() != nil {
			signalFamily(supervisor.Process.Pid, syscall.SIGKILL)
		}
		term.mark()
		<-drained
		term.close()
		close(p.gone)
	}()
	return p, nil
}

// hand gives a supervisor its program, and waits for the exit status.
func hand(prog program, lifeline io.Writer, status io.Reader) (code int) {
	// If this fails the supervisor is dead, which the next step finds.
	_ = json.NewEncoder(lifeline).Encode(prog)
	if json.NewDecoder(status).Decode(&code) != nil {
		return 128 + int(syscall.SIGKILL)
	}
	return code
}

func startSupervisor(own []string, files ...*os.File) (cmd *exec.Cmd, lifeline io.WriteCloser, status io.Reader, err error) {
	return startNamed(supervisorName, own, files...)
}

func startNamed(name string, own []string, files ...*os.File) (cmd *exec.Cmd, lifeline io.WriteCloser, status io.Reader, err error) {
	self, err := executable()
	if err != nil {
		return nil, nil, nil, err
	}
	cmd = &exec.Cmd{
		Path:       self,
		Args:       []string{name},
		Env:        append([]string{}, own...),
		ExtraFiles: files,
		// The new session has no controlling terminal, so /dev/tty cannot be
		// opened, and password prompts fail instead of waiting.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if lifeline, err = cmd.StdinPipe(); err != nil {
		return nil, nil, nil, err
	}
	if status, err = cmd.StdoutPipe(); err != nil {
		return nil, nil, nil, errors.Join(err, lifeline.Close())
	}
	return cmd, lifeline, status, cmd.Start()
}
