//go:build linux || darwin

package link

import (
	"errors"
	"net"
	"os"
	"syscall"

	"fanout/app/internal/tools/shell"
)

// Self is this process.
func Self() Peer { return process(os.Getpid()) }

func process(pid int) Peer {
	agent, err := shell.Supervised(pid)
	return Peer{User: !agent && err == nil, Doubt: err}
}

func peerAt(conn net.Conn) Peer {
	local, ok := conn.(syscall.Conn)
	if !ok {
		return Peer{Doubt: errors.New("the connection is not local")}
	}
	raw, err := local.SyscallConn()
	if err != nil {
		return Peer{Doubt: err}
	}
	var pid int
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil || err != nil {
		return Peer{Doubt: errors.Join(controlErr, err)}
	}
	return process(pid)
}
