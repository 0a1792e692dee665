//go:build linux || darwin

package shell

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"syscall"
)

// spawn starts a program on a terminal without a keyboard.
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
	caughtUp := make(chan struct{}, 2)
	go func() {
		for range cap(caughtUp) {
			term.copyToMark(out)
			caughtUp <- struct{}{}
		}
	}()
	catchUp := func() {
		term.mark()
		<-caughtUp
	}
	p, err := startSupervised(prog, own, []*os.File{screen}, catchUp, func() {
		catchUp()
		term.close()
	})
	if err != nil {
		term.close()
		return nil, err
	}
	p.prompting = term.prompting
	return p, nil
}

// spawnPiped starts a program with the given standard input, output and error.
func spawnPiped(prog program, own []string, standard []*os.File) (*process, error) {
	return startSupervised(prog, own, []*os.File{standard[2], standard[0], standard[1]}, func() {}, func() {})
}

// startSupervised hands a program to a new supervisor, which gets the environment own and the files.
// The two functions are called before the process counts as exited, and as gone.
func startSupervised(prog program, own []string, files []*os.File, exited, gone func()) (*process, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	// The new session has no controlling terminal, so /dev/tty cannot be opened, and password prompts fail instead of waiting.
	supervisor := &exec.Cmd{Path: self, Args: []string{supervisorName}, Env: append([]string{}, own...), ExtraFiles: files, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if prog.Console {
		supervisor.Args[0] = consoleSupervisorName
	}
	lifeline, err := supervisor.StdinPipe()
	if err != nil {
		return nil, err
	}
	status, err := supervisor.StdoutPipe()
	if err == nil {
		err = supervisor.Start()
	}
	if err != nil {
		_ = lifeline.Close()
		return nil, err
	}
	p := newProcess(func() { _ = lifeline.Close() })
	go func() {
		// If this fails the supervisor is dead, which the next step finds.
		_ = json.NewEncoder(lifeline).Encode(prog)
		if json.NewDecoder(status).Decode(&p.code) != nil {
			p.code = 128 + int(syscall.SIGKILL)
		}
		exited()
		if close(p.exited); prog.Piped {
			// Stragglers would hold the pipes open, and so hide the end from the reader.
			p.kill()
		}
		if supervisor.Wait() != nil {
			signalFamily(supervisor.Process.Pid, syscall.SIGKILL)
		}
		gone()
		close(p.gone)
	}()
	return p, nil
}
