//go:build linux || darwin

package shell

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// A supervisor is this same executable, started under supervisorName. It reads
// a program from standard input, runs it with descriptor 3 as its output (or,
// if it is piped, with 4, 5 and 3 as its standard three), and prints its exit
// status. It lives as long as anything that the program
// started, and ends all of that when standard input closes. The kernel closes
// it even if the app is killed, which no code in the app could cover.
const supervisorName = "command-supervisor"

// consoleSupervisorName is for the user's own shell, whose processes must not pass for an agent's.
const consoleSupervisorName = "terminal-supervisor"

const (
	// grace lets make delete half-built files and a flasher release its probe.
	grace = 1500 * time.Millisecond
	// patience is how long to try for a process that is stuck in a driver or is root's.
	patience = 5 * time.Second
)

// This is an init so that no main or test binary can forget it, and then start
// a second app in place of a command.
func init() {
	if len(os.Args) == 1 && (os.Args[0] == supervisorName || os.Args[0] == consoleSupervisorName) {
		supervise(os.Stdin, os.Stdout, os.NewFile(3, "terminal"))
		syscall.Exit(0)
	}
}

func supervise(lifeline io.Reader, status io.Writer, screen *os.File) {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
	var prog program
	if json.NewDecoder(lifeline).Decode(&prog) != nil {
		return
	}
	adoptOrphans()
	child, err := launch(prog, screen)
	if err != nil {
		_, _ = fmt.Fprintf(screen, "%s could not start in %s: %v\n", prog.Argv[0], prog.Dir, err)
		_, _ = fmt.Fprintln(status, 126)
		return
	}
	defer restore(prog.Watch, screen)
	empty := make(chan struct{})
	go func() {
		reap(child, func(code int) {
			restore(prog.Watch, screen)
			_, _ = fmt.Fprintln(status, code)
		})
		awaitOrphans()
		close(empty)
	}()
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		stop <- syscall.SIGHUP
	}()
	select {
	case <-empty:
	case <-stop:
		if prog.Console {
			// An interactive shell ignores SIGTERM, and saves its history on this.
			signalFamily(os.Getpid(), syscall.SIGHUP)
		}
		endFamily(empty)
	}
}

func launch(prog program, screen *os.File) (pid int, err error) {
	syscall.CloseOnExec(int(screen.Fd()))
	// In a group of its own, a script's "kill 0" spares the supervisor.
	in, out, sys := screen, screen, &syscall.SysProcAttr{Setpgid: true}
	switch {
	case prog.Console:
		// The shell leads a session, so that job control and Ctrl-C work.
		sys = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	case prog.Piped:
		in, out = os.NewFile(4, "input"), os.NewFile(5, "output")
		syscall.CloseOnExec(4)
		syscall.CloseOnExec(5)
		defer closeAll([]*os.File{in, out})
	default:
		if in, err = os.Open(os.DevNull); err != nil {
			return 0, err
		}
		defer func() { _ = in.Close() }()
	}
	return syscall.ForkExec(prog.Argv[0], prog.Argv, &syscall.ProcAttr{Dir: prog.Dir, Env: prog.Env, Files: []uintptr{in.Fd(), out.Fd(), screen.Fd()}, Sys: sys})
}

// reap collects children until there are none, and reports the exit of one.
func reap(child int, report func(code int)) {
	for {
		var state syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &state, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid == child && state.Signaled():
			report(128 + int(state.Signal()))
		case pid == child:
			report(state.ExitStatus())
		}
	}
}

func endFamily(empty <-chan struct{}) {
	signalFamily(os.Getpid(), syscall.SIGTERM, syscall.SIGCONT)
	giveUp := time.After(grace + patience)
	for pause := grace; ; pause = 20 * time.Millisecond {
		select {
		case <-empty:
			return
		case <-giveUp:
			return
		case <-time.After(pause):
			signalFamily(os.Getpid(), syscall.SIGKILL)
		}
	}
}

// kin is a live process.
type kin struct{ pid, parent, session int }

// family returns the members of a leader's session and their descendants,
// without the leader. A process group would miss what timeout and ninja start.
func family(leader int) []int {
	var found []int
	children := map[int][]int{}
	for _, p := range allProcesses() {
		if p.session != leader {
			children[p.parent] = append(children[p.parent], p.pid)
		} else if p.pid != leader {
			found = append(found, p.pid)
		}
	}
	found = append(found, children[leader]...)
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}

func signalFamily(leader int, signals ...syscall.Signal) {
	for _, pid := range family(leader) {
		for _, sig := range signals {
			_ = syscall.Kill(pid, sig)
		}
	}
}
