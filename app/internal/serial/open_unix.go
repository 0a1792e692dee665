//go:build linux || darwin

package serial

import (
	"os"
	"strconv"
	"syscall"

	device "go.bug.st/serial"
)

// openPort keeps the port from the app's children. The library would let each
// inherit it, a sandboxed command too, and does not tell which descriptor it is.
func openPort(name string, mode *device.Mode) (device.Port, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	port, err := device.Open(name, mode)
	if err != nil {
		return nil, err
	}
	descriptors, err := os.ReadDir("/dev/fd")
	if err != nil {
		_ = port.Close()
		return nil, err
	}
	for _, entry := range descriptors {
		if fd, _ := strconv.Atoi(entry.Name()); fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return port, nil
}
