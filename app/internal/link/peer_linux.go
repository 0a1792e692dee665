package link

import "golang.org/x/sys/unix"

// peerPID is 0 for a process outside this one's pid namespace.
func peerPID(fd int) (int, error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}
