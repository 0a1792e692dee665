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

	"fanout/helpers/say"
)

// A supervisor is this same executable, started under supervisorName. It reads
// a program from standard input, runs it with descriptors 3, 4 and 5 as its standard
// three, and prints its exit status. It lives as long as anything that the program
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
		supervise(os.Stdin, os.Stdout, os.NewFile(5, "screen"))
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
	child, err := launch(prog)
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

func launch(prog program) (pid int, err error) {
	for fd := 3; fd <= 5; fd++ {
		syscall.CloseOnExec(fd)
	}
	// Held here, a pipe would hide from the app that the program has closed it.
	defer closeAll(os.NewFile(3, "input"), os.NewFile(4, "output"))
	// A console's shell leads a session, so that job control and Ctrl-C work.
	// Any other program has a group of its own, so that a script's "kill 0" spares the supervisor.
	sys := &syscall.SysProcAttr{Setsid: prog.Console, Setctty: prog.Console, Setpgid: !prog.Console}
	return syscall.ForkExec(prog.Argv[0], prog.Argv, &syscall.ProcAttr{Dir: prog.Dir, Env: prog.Env, Files: []uintptr{3, 4, 5}, Sys: sys})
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

// maxAncestors ends a walk that reused process ids have bent into a loop.
const maxAncestors = 4096

// Supervised reports whether a process descends from a command, of this app or
// of another. It asks the kernel, so a process's environment plays no part.
func Supervised(pid int) (supervised bool, err error) {
	// An ancestor that exits during the walk leaves the process to another.
	for range 3 {
		if supervised, err = findSupervisor(pid); err == nil {
			break
		}
	}
	return supervised, err
}

func findSupervisor(pid int) (bool, error) {
	for depth := 0; pid > 0 && depth < maxAncestors; depth++ {
		p, err := findProcess(pid)
		switch {
		case err != nil && depth > 0 && errors.Is(syscall.Kill(pid, 0), syscall.EPERM):
			// Other users' processes, such as sshd, may be hidden.
			return false, nil
		case err != nil:
			return false, err
		case isSupervisor(pid), isSupervisor(p.session):
			return true, nil
		case p.parent == 0:
			return false, nil
		}
		pid = p.parent
	}
	return false, say.Errorf("process %d cannot be traced", pid)
}
