//go:build linux || darwin

package shell

import (
	"os"
	"syscall"
)

// spawnPiped starts a program under a supervisor, with the given standard input, output and error.
func spawnPiped(prog program, own []string, standard []*os.File) (*process, error) {
	supervisor, lifeline, status, err := startSupervisor(own, standard[2], standard[0], standard[1])
	if err != nil {
		return nil, err
	}
	p := newProcess(func() { _ = lifeline.Close() })
	go func() {
		p.code = hand(prog, lifeline, status)
		close(p.exited)
		// Stragglers would hold the pipes open, and so hide the end from the reader.
		_ = lifeline.Close()
		if supervisor.Wait() != nil {
			signalFamily(supervisor.Process.Pid, syscall.SIGKILL)
		}
		close(p.gone)
	}()
	return p, nil
}
