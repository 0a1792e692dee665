//go:build linux || darwin

package shell

import (
	"bytes"
	"crypto/rand"
	"io"
	"os"
	"sync/atomic"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// terminal is a pty. A straggler can hold it open for ever, so the end of the
// output is not its closing but a marker, written behind all that came before.
type terminal struct {
	master, slave *os.File
	marker        []byte
	unread        []byte
	// quiet is set when a check finds single-key mode, and cleared by output.
	quiet atomic.Bool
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
		t.quiet.Store(false)
		t.unread = append(t.unread, buffer[:n]...)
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
