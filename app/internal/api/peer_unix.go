//go:build linux || darwin

package api

import (
	"errors"
	"net"
	"syscall"

	"fanout/app/internal/tools/shell"
)

func startedByAgent(conn net.Conn) (bool, error) {
	local, ok := conn.(syscall.Conn)
	if !ok {
		return false, errors.New("the connection is not local")
	}
	raw, err := local.SyscallConn()
	if err != nil {
		return false, err
	}
	var pid int
	if controlErr := raw.Control(func(fd uintptr) { pid, err = peerPID(int(fd)) }); controlErr != nil || err != nil {
		return false, errors.Join(controlErr, err)
	}
	return shell.Supervised(pid)
}
