package serial

import (
	"io"
	"testing"

	device "go.bug.st/serial"
)

// esp32 is a board with Espressif's auto-reset circuit, which resets while RTS is up and DTR is down. Its
// driver lowers DTR first when the port closes, as on Windows. A pseudo-terminal has neither line.
type esp32 struct {
	device.Port
	dtr, rts bool
	resets   int
	closed   chan struct{}
}

func (b *esp32) set(dtr, rts bool) error {
	if b.dtr, b.rts = dtr, rts; rts && !dtr {
		b.resets++
	}
	return nil
}

func (b *esp32) SetDTR(up bool) error     { return b.set(up, b.rts) }
func (b *esp32) SetRTS(up bool) error     { return b.set(b.dtr, up) }
func (b *esp32) Read([]byte) (int, error) { <-b.closed; return 0, io.EOF }

func (b *esp32) Close() error {
	close(b.closed)
	_ = b.SetDTR(false)
	return b.SetRTS(false)
}

func TestListeningRaisesDTRAndDoesNotResetAnESP32(t *testing.T) {
	board := &esp32{closed: make(chan struct{})}
	m := New(func(string) bool { return false }, func() {})
	m.dial = func(_ string, mode *device.Mode) (device.Port, error) {
		if bits := mode.InitialStatusBits; bits != nil {
			return board, board.set(bits.DTR, bits.RTS)
		}
		return board, board.set(true, true)
	}
	if err := m.Connect("COM3", 115200); err != nil || !board.dtr || !board.rts {
		t.Fatalf("DTR %v, RTS %v: %v", board.dtr, board.rts, err)
	}
	if m.Close(); board.resets != 0 {
		t.Errorf("the board was reset %d times", board.resets)
	}
}
