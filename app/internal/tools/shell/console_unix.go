//go:build linux || darwin

package shell

import (
	"cmp"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"fanout/app/internal/variables"
	"fanout/helpers/say"
)

// typePatience is how long keys may wait for a program that does not read them.
const typePatience = 5 * time.Second

func openConsole(prog program, own []string, size Size, screen io.Writer) (*Console, error) {
	prog.Argv = []string{loginShell(prog.Env), "-l"}
	// An app that the desktop starts may have no locale, and a shell without one garbles Japanese.
	if cmp.Or(variables.Get(prog.Env, "LC_ALL"), variables.Get(prog.Env, "LC_CTYPE"), variables.Get(prog.Env, "LANG")) == "" {
		prog.Env = with(prog.Env, "LC_CTYPE="+utf8Locale)
	}
	master, slave, err := openPollable()
	if err != nil {
		return nil, err
	}
	defer func() { _ = slave.Close() }()
	resize := func(size Size) {
		control(master, func(fd int) {
			_ = unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(size.Columns), Row: uint16(size.Rows)})
		})
	}
	resize(size)
	// So that Backspace takes back a whole character, not one byte of it.
	control(slave, func(fd int) { SetModes(fd, func(modes *unix.Termios) { modes.Iflag |= unix.IUTF8 }) })
	p, err := startSupervised(prog, own, []*os.File{slave, slave, slave}, func() {}, drain(screen, master))
	if err != nil {
		return nil, errors.Join(err, master.Close())
	}
	return &Console{process: p, resize: resize, Type: func(keys []byte) error {
		_ = master.SetWriteDeadline(time.Now().Add(typePatience))
		_, err := master.Write(keys)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return say.Errorf("the program in the terminal is not reading, so some of the input was dropped")
		}
		return err
	}}, nil
}

// openPollable opens a pty whose master takes deadlines.
func openPollable() (master, slave *os.File, err error) {
	blocking, slave, err := pty.Open()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = blocking.Close() }()
	fd, err := unix.FcntlInt(blocking.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, nil, errors.Join(err, slave.Close())
	}
	_ = syscall.SetNonblock(fd, true)
	return os.NewFile(uintptr(fd), blocking.Name()), slave, nil
}

// SetModes changes the modes of a terminal or a serial port, if it is one.
func SetModes(fd int, change func(*unix.Termios)) {
	if modes, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
		change(modes)
		_ = unix.IoctlSetTermios(fd, setTermios, modes)
	}
}

func control(file *os.File, do func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { do(int(fd)) })
	}
}
