//go:build linux || darwin

package serial

import (
	"os"
	"strconv"
	"syscall"

	device "go.bug.st/serial"
	"golang.org/x/sys/unix"

	"fanout/app/internal/tools/shell"
)

// openPort keeps the port from the app's children. The library would let each
// inherit it, a sandboxed command too, and does not tell which descriptor it is.
func openPort(name string, mode *device.Mode) (device.Port, error) {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	keepLinesUp(name)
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

// keepLinesUp stops a port from lowering DTR and RTS when it closes. The kernel raises both at every
// open, whatever a program asks, and it is that rise which resets a board. Open reports any failure.
func keepLinesUp(name string) {
	if fd, err := unix.Open(name, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		shell.SetModes(fd, func(modes *unix.Termios) { modes.Cflag &^= unix.HUPCL })
		_ = unix.Close(fd)
	}
}
