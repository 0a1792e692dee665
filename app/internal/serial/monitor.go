// Package serial is the serial monitor, and the tool by which agents read it.
package serial

import (
	"errors"
	"io/fs"
	"sync"
	"time"

	device "go.bug.st/serial"

	"fanout/app/internal/scrollback"
	"fanout/helpers/say"
)

const (
	// retryEvery is how often a port that has gone is looked for. A board with native USB goes at each reset.
	retryEvery = 250 * time.Millisecond
	maxBaud    = 20_000_000
	maxLine    = 4096
)

// Link is how the monitor stands with its port.
type Link string

// The links. From yielded and lost, the monitor comes back by itself.
const (
	Closed  Link = "closed"
	Open    Link = "open"
	Yielded Link = "yielded"
	Lost    Link = "lost"
)

// SerialState describes the monitor. Port and Baud stay when it is closed.
type SerialState struct {
	Link Link   `json:"link"`
	Port string `json:"port"`
	Baud int    `json:"baud"`
}

// Monitor listens to one port at a time, at 8 bits, no parity and 1 stop bit.
type Monitor struct {
	// Received is what the port has sent.
	Received scrollback.Buffer
	taken    func(port string) bool
	changed  func()

	mu    sync.Mutex
	state SerialState
	port  device.Port
	retry *time.Timer
}

// New returns a closed monitor, which keeps off a port while that is taken. It calls changed when its state has changed.
func New(taken func(port string) bool, changed func()) *Monitor {
	return &Monitor{taken: taken, changed: changed, state: SerialState{Link: Closed}}
}

// Ports lists the system's serial ports.
func Ports() ([]string, error) {
	ports, err := device.GetPortsList()
	return append([]string{}, ports...), err
}

// State describes the monitor.
func (m *Monitor) State() SerialState {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.state
}

// Connect listens to a port, in place of any other.
func (m *Monitor) Connect(port string, baud int) error {
	if port == "" {
		return say.Errorf("choose a port")
	} else if baud < 1 || baud > maxBaud {
		return say.Errorf("%d is not a baud rate; a usual one is 115200", baud)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.drop(Closed)
	before := m.state
	m.state.Port, m.state.Baud = port, baud
	if m.taken(port) {
		m.drop(Yielded)
	} else if err := m.open(); err != nil {
		m.state = before
		return explain(port, err)
	}
	if port != before.Port {
		// An agent would take the old board's words for the new one's. The reader waits for the lock.
		m.Received.Clear()
	}
	return nil
}

// Close lets go of the port, and keeps what it sent.
func (m *Monitor) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.drop(Closed)
}

// Settle lets go of the port if it is taken, and otherwise takes it back.
func (m *Monitor) Settle() {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.state.Link == Closed:
	case m.taken(m.state.Port):
		m.drop(Yielded)
	case m.port == nil && m.open() != nil:
		m.drop(Lost)
	}
}

// Send writes to the port.
func (m *Monitor) Send(text string) error {
	m.mu.Lock()
	port, name := m.port, m.state.Port
	m.mu.Unlock()
	if port == nil {
		return say.Errorf("the monitor is not connected, so nothing was sent")
	} else if len(text) > maxLine {
		return say.Errorf("the line has %d bytes; the limit is %d", len(text), maxLine)
	}
	for rest := []byte(text); len(rest) > 0; {
		n, err := port.Write(rest)
		if err != nil {
			return say.Errorf("cannot write to %s: %w", name, err)
		}
		rest = rest[n:]
	}
	return nil
}

// open and drop need the lock.
func (m *Monitor) open() error {
	port, err := openPort(m.state.Port, &device.Mode{BaudRate: m.state.Baud})
	if err != nil {
		return err
	}
	m.port, m.state.Link = port, Open
	m.changed()
	go m.listen(port)
	return nil
}

func (m *Monitor) drop(link Link) {
	if m.port != nil {
		_ = m.port.Close()
		m.port = nil
	}
	if m.retry != nil {
		m.retry.Stop()
	}
	if link == Lost {
		m.retry = time.AfterFunc(retryEvery, m.Settle)
	}
	if m.state.Link != link {
		m.state.Link = link
		m.changed()
	}
}

func (m *Monitor) listen(port device.Port) {
	buffer := make([]byte, 4096)
	for listening := true; listening; {
		n, err := port.Read(buffer)
		m.mu.Lock()
		if listening = m.port == port; listening && err != nil {
			m.drop(Lost)
			listening = false
		} else if listening {
			_, _ = m.Received.Write(buffer[:n])
		}
		m.mu.Unlock()
	}
}

func explain(port string, err error) error {
	known, _ := errors.AsType[*device.PortError](err)
	is := func(code device.PortErrorCode) bool { return known != nil && known.Code() == code }
	switch {
	case errors.Is(err, fs.ErrNotExist), is(device.PortNotFound):
		return say.Errorf("there is no port %s; check that the board is plugged in", port)
	case is(device.PortBusy):
		return say.Errorf("another program has %s open; close it there first", port)
	case is(device.PermissionDenied):
		return say.Errorf("you may not open %s; on Linux, join the group that owns it, often dialout, and log in again", port)
	case is(device.InvalidSerialPort):
		return say.Errorf("cannot use %s: it is not a serial port, or does not take this baud rate", port)
	}
	return say.Errorf("cannot open %s: %w", port, err)
}
