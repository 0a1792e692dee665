//go:build linux || darwin

package shell

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"fanout/app/internal/variables"
)

// spawn starts a program on a terminal without a keyboard.
func spawn(prog program, own []string, out io.Writer) (*process, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	// Wide, since programs cut their lines to fit.
	_ = pty.Setsize(master, &pty.Winsize{Cols: columns, Rows: rows})
	term := &terminal{master: master, slave: slave, marker: []byte("\x00" + rand.Text()), marked: make(chan struct{})}
	go term.copy(out)
	finish := func() {
		term.catchUp()
		closeAll(slave, master)
	}
	nothing, nothingErr := os.Open(os.DevNull)
	// Write-only, so that a prompt which falls back on standard error gets no keyboard.
	screen, err := os.OpenFile(slave.Name(), os.O_WRONLY|syscall.O_NOCTTY, 0)
	defer closeAll(nothing, screen)
	var p *process
	if err = errors.Join(err, nothingErr); err == nil {
		p, err = startSupervised(prog, own, []*os.File{nothing, screen, screen}, term.catchUp, finish)
	}
	if err != nil {
		finish()
		return nil, err
	}
	p.prompting = term.prompting
	return p, nil
}

// spawnPiped starts a program with the given standard input, output and error.
func spawnPiped(prog program, own []string, standard []*os.File, gone func()) (*process, error) {
	return startSupervised(prog, own, standard, func() {}, gone)
}

// startSupervised hands a program to a new supervisor, which gets the environment own and the standard three files.
// The two functions are called before the process counts as exited, and as gone.
func startSupervised(prog program, own []string, standard []*os.File, exited, gone func()) (*process, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	// The new session has no controlling terminal, so /dev/tty cannot be opened, and password prompts fail instead of waiting.
	supervisor := &exec.Cmd{Path: self, Args: []string{supervisorName}, Env: append([]string{}, own...), ExtraFiles: standard, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
	if prog.Console {
		supervisor.Args[0] = consoleSupervisorName
	}
	lifeline, err := supervisor.StdinPipe()
	if err != nil {
		return nil, err
	}
	status, err := supervisor.StdoutPipe()
	if err == nil {
		err = supervisor.Start()
	}
	if err != nil {
		_ = lifeline.Close()
		return nil, err
	}
	p := newProcess(func() { _ = lifeline.Close() })
	go func() {
		// If this fails the supervisor is dead, which the next step finds.
		_ = json.NewEncoder(lifeline).Encode(prog)
		if json.NewDecoder(status).Decode(&p.code) != nil {
			p.code = 128 + int(syscall.SIGKILL)
		}
		exited()
		if close(p.exited); prog.piped {
			// Stragglers would hold the pipes open, and so hide the end from the reader.
			p.kill()
		}
		if supervisor.Wait() != nil {
			signalFamily(supervisor.Process.Pid, syscall.SIGKILL)
		}
		gone()
		close(p.gone)
	}()
	return p, nil
}

// terminal is a pty. A straggler can hold it open for ever, so the end of the
// output is not its closing but a marker, written behind all that came before.
type terminal struct {
	master, slave *os.File
	marker        []byte
	// marked gets a signal at each marker, and closes when the copying ends.
	marked chan struct{}
	// quiet is set when a check finds single-key mode, and cleared by output.
	quiet atomic.Bool
}

// catchUp returns when all that has been written so far has been copied.
func (t *terminal) catchUp() {
	if _, err := t.slave.Write(t.marker); err != nil {
		// The reader then ends on an error instead.
		closeAll(t.slave, t.master)
	}
	<-t.marked
}

// copy ends at the second marker. One follows the program, and one its stragglers.
func (t *terminal) copy(out io.Writer) {
	defer close(t.marked)
	buffer, unread := make([]byte, 32<<10), []byte(nil)
	for marks := 0; marks < 2; {
		text, rest, marked := bytes.Cut(unread, t.marker)
		if at := bytes.LastIndexByte(text, 0); !marked && at >= 0 && bytes.HasPrefix(t.marker, text[at:]) {
			text, rest = text[:at], text[at:]
		}
		_, _ = out.Write(text)
		if unread = append(unread[:0], rest...); marked {
			marks++
			t.marked <- struct{}{}
			continue
		}
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		t.quiet.Store(false)
		unread = append(unread, buffer[:n]...)
	}
}

func (t *terminal) prompting() bool {
	singleKeys := false
	control(t.slave, func(fd int) {
		modes, err := unix.IoctlGetTermios(fd, getTermios)
		singleKeys = err == nil && modes.Lflag&unix.ICANON == 0
	})
	return t.quiet.Swap(singleKeys) && singleKeys
}

// watchScript reads a process group, and ends it if its input closes without a second line. The
// kernel closes that even if the app is killed. A parent-death signal would miss git's children.
const watchScript = `read group || exit; read finished && exit
kill -s TERM -- "-$group" && sleep 1 && kill -s KILL -- "-$group"`

func programAt(path string) string {
	if runnable(path) {
		return path
	}
	return ""
}

// runGroup runs a program in a session of its own, where a prompt finds no terminal.
func runGroup(ctx context.Context, cmd *exec.Cmd) error {
	watcher := exec.Command("/bin/sh", "-c", watchScript)
	watcher.Dir, watcher.Env, watcher.SysProcAttr = "/", []string{"PATH=/usr/bin:/bin:" + variables.Get(cmd.Env, "PATH")}, &syscall.SysProcAttr{Setsid: true}
	watched, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	watcher.Stdin = watched
	defer func() { _, _, _ = watched.Close(), lifeline.Close(), watcher.Wait() }()
	if err := watcher.Start(); err != nil {
		return err
	}

	// The program names its own group before it runs, so there is no instant at which it is unwatched.
	cmd.Args = append([]string{"sh", "-c", `echo $$ >&3 && exec "$@" 3>&-`, "sh", cmd.Path}, cmd.Args[1:]...)
	cmd.Path, cmd.ExtraFiles, cmd.SysProcAttr = "/bin/sh", []*os.File{lifeline}, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		return err
	}
	err = cmd.Wait()
	if ctx.Err() != nil {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	_, _ = fmt.Fprintln(lifeline)
	return err
}
