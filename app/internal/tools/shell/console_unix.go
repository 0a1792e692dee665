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
	login := variables.Get(prog.Env, "SHELL")
	if !runnable(login) {
		login = findShell(prog.Env)
	}
	prog.Argv = []string{login, "-l"}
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
	control(slave, func(fd int) {
		if modes, err := unix.IoctlGetTermios(fd, getTermios); err == nil {
			modes.Iflag |= unix.IUTF8
			_ = unix.IoctlSetTermios(fd, setTermios, modes)
		}
	})
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(screen, master)
		close(drained)
	}()
	p, err := startSupervised(prog, own, []*os.File{slave}, func() {}, func() {
		// A process of root's may still have the terminal open.
		_ = master.SetReadDeadline(time.Now().Add(time.Second))
		<-drained
		_ = master.Close()
	})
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

func control(file *os.File, do func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { do(int(fd)) })
	}
}
