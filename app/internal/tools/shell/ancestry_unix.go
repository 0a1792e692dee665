//go:build linux || darwin

package shell

import (
	"errors"
	"fmt"
	"syscall"
)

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
	return false, fmt.Errorf("process %d cannot be traced", pid)
}
