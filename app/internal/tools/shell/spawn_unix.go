//go:build linux || darwin

package shell

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/creack/pty"
)

// spawn starts a program under a supervisor, which gets the environment own.
func spawn(prog program, own []string, out io.Writer) (*process, error) {
	term, err := openTerminal()
	if err != nil {
		return nil, err
	}
	supervisor, lifeline, status, err := startSupervisor(term.slave.Name(), own)
	if err != nil {
		term.close()
		return nil, err
	}
	p := newProcess(func() { _ = lifeline.Close() })
	exited, drained := make(chan struct{}), make(chan struct{})
	go func() {
		term.copyToMark(out)
		close(exited)
		term.copyToMark(out)
		close(drained)
	}()
	go func() {
		// If this fails the supervisor is dead, which the next step finds.
		_ = json.NewEncoder(lifeline).Encode(prog)
		if json.NewDecoder(status).Decode(&p.code) != nil {
			p.code = 128 + int(syscall.SIGKILL)
		}
		term.mark()
		<-exited
		close(p.exited)
		if supervisor.Wait() != nil {
			signalFamily(supervisor.Process.Pid, syscall.SIGKILL)
		}
		term.mark()
		<-drained
		term.close()
		close(p.gone)
	}()
	return p, nil
}

func startSupervisor(terminal string, own []string) (cmd *exec.Cmd, lifeline io.WriteCloser, status io.Reader, err error) {
	self, err := executable()
	if err != nil {
		return nil, nil, nil, err
	}
	// Write-only, so that a prompt which falls back on standard error gets no keyboard.
	screen, err := os.OpenFile(terminal, os.O_WRONLY|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, nil, err
	}
	defer func() { _ = screen.Close() }()
	cmd = &exec.Cmd{
		Path:       self,
		Args:       []string{supervisorName},
		Env:        append([]string{}, own...),
		ExtraFiles: []*os.File{screen},
		// The new session has no controlling terminal, so /dev/tty cannot be
		// opened, and password prompts fail instead of waiting.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	if lifeline, err = cmd.StdinPipe(); err != nil {
		return nil, nil, nil, err
	}
	if status, err = cmd.StdoutPipe(); err != nil {
		return nil, nil, nil, errors.Join(err, lifeline.Close())
	}
	return cmd, lifeline, status, cmd.Start()
}

// terminal is a pty. A straggler can hold it open for ever, so the end of the
// output is not its closing but a marker, written behind all that came before.
type terminal struct {
	master, slave *os.File
	marker        []byte
	unread        []byte
}

func openTerminal() (*terminal, error) {
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	// Wide, since programs cut their lines to fit.
	_ = pty.Setsize(master, &pty.Winsize{Cols: columns, Rows: rows})
	return &terminal{master: master, slave: slave, marker: []byte("\x00" + rand.Text())}, nil
}

func (t *terminal) mark() {
	if _, err := t.slave.Write(t.marker); err != nil {
		// The reader then ends on an error instead.
		t.close()
	}
}

func (t *terminal) close() {
	_ = t.slave.Close()
	_ = t.master.Close()
}

// copyToMark copies output up to the next marker.
func (t *terminal) copyToMark(out io.Writer) {
	buffer := make([]byte, 32<<10)
	for {
		text, rest, marked := bytes.Cut(t.unread, t.marker)
		if at := bytes.LastIndexByte(text, 0); !marked && at >= 0 && bytes.HasPrefix(t.marker, text[at:]) {
			text, rest = text[:at], text[at:]
		}
		_, _ = out.Write(text)
		t.unread = append(t.unread[:0], rest...)
		if marked {
			return
		}
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		t.unread = append(t.unread, buffer[:n]...)
	}
}
