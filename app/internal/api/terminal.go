package api

import (
	"context"
	"encoding/base64"

	"fanout/app/internal/flash"
	"fanout/app/internal/serial"
	"fanout/app/internal/terminal"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
)

// The routes of the Terminal tab. None is among the readingRoutes, so an agent's command can neither type nor watch.
var (
	Consoles   = route[Empty, ConsolesResponse]("consoles")
	Scrollback = route[ScrollbackRequest, ScrollbackResponse]("scrollback")

	StartShell  = route[StartShellRequest, Empty]("startShell")
	TypeKeys    = route[KeysRequest, Empty]("typeKeys")
	ResizeShell = route[shell.Size, Empty]("resizeShell")
	EndShell    = route[Empty, Empty]("endShell")

	SerialPorts = route[Empty, PortsResponse]("serialPorts")
	OpenSerial  = route[OpenSerialRequest, Empty]("openSerial")
	CloseSerial = route[Empty, Empty]("closeSerial")
	SendSerial  = route[Text, Empty]("sendSerial")
	ClearSerial = route[Empty, Empty]("clearSerial")
)

// ConsolesResponse may differ whenever the AppState has changed.
type ConsolesResponse struct {
	Shell   terminal.ShellState `json:"shell"`
	Serial  serial.SerialState  `json:"serial"`
	Flashes []flash.Flash       `json:"flashes"`
}

// ScrollbackRequest is a long poll for the output of the shell or the serial monitor. An Offset of -1 asks for all that is kept.
type ScrollbackRequest struct {
	Serial bool  `json:"serial,omitempty"`
	Offset int64 `json:"offset"`
}

// ScrollbackResponse has its Data in base64. If Fresh is set, it replaces what is on the screen.
type ScrollbackResponse struct {
	Data  string `json:"data"`
	Next  int64  `json:"next"`
	Fresh bool   `json:"fresh,omitempty"`
}

// StartShellRequest names the thread whose agent id the shell gets, if any.
type StartShellRequest struct {
	Thread string `json:"thread,omitempty"`
	shell.Size
}

// KeysRequest has its Data in base64, since a mouse report need not be UTF-8.
type KeysRequest struct {
	Data string `json:"data"`
}

// PortsResponse lists the serial ports.
type PortsResponse struct {
	Ports []string `json:"ports"`
}

// OpenSerialRequest connects the monitor.
type OpenSerialRequest struct {
	Port string `json:"port"`
	Baud int    `json:"baud"`
}

// consoles are a project's terminal and monitor, and the flash commands that the monitor gives way to.
type consoles struct {
	terminal *terminal.Terminal
	monitor  *serial.Monitor
	flashes  *flash.Queue
}

func newConsoles(commands *shell.Shell, changed func()) *consoles {
	c := &consoles{terminal: terminal.New(commands, changed)}
	c.flashes = flash.NewQueue(func() {
		c.monitor.Settle()
		changed()
	})
	c.monitor = serial.New(c.flashes.Holds, changed)
	commands.Share(c.flashes)
	return c
}

func (s *Server) routeTerminal() {
	inProject(s, Consoles, func(open *session, _ Empty) (ConsolesResponse, error) {
		c := open.consoles
		return ConsolesResponse{c.terminal.State(), c.monitor.State(), c.flashes.List()}, nil
	})
	handle(s, Scrollback, atOwner(s, Scrollback, readScrollback))
	onConsoles(s, StartShell, func(open *session, in StartShellRequest) error {
		return open.consoles.terminal.Start(open.project.Variables(in.Thread), in.Size)
	})
	onConsoles(s, TypeKeys, func(open *session, in KeysRequest) error {
		keys, err := base64.StdEncoding.DecodeString(in.Data)
		if err != nil {
			return say.Refuse("the keys are not base64")
		}
		return open.consoles.terminal.Type(keys)
	})
	onConsoles(s, ResizeShell, func(open *session, in shell.Size) error {
		open.consoles.terminal.Resize(in)
		return nil
	})
	onConsoles(s, EndShell, func(open *session, _ Empty) error {
		open.consoles.terminal.End()
		return nil
	})
	handle(s, SerialPorts, func(context.Context, Empty) (PortsResponse, error) {
		ports, err := serial.Ports()
		return PortsResponse{ports}, err
	})
	onConsoles(s, OpenSerial, func(open *session, in OpenSerialRequest) error {
		return open.consoles.monitor.Connect(in.Port, in.Baud)
	})
	onConsoles(s, SendSerial, func(open *session, in Text) error { return open.consoles.monitor.Send(in.Text) })
	onConsoles(s, CloseSerial, func(open *session, _ Empty) error {
		open.consoles.monitor.Close()
		return nil
	})
	onConsoles(s, ClearSerial, func(open *session, _ Empty) error {
		open.consoles.monitor.Received.Clear()
		return nil
	})
}

// onConsoles serves a route whose failures are all for the user to put right.
func onConsoles[In any](s *Server, route Route[In, Empty], do func(*session, In) error) {
	inProject(s, route, func(open *session, in In) (Empty, error) {
		if err := do(open, in); err != nil {
			return Empty{}, say.Refuse("%v", err)
		}
		return Empty{}, nil
	})
}

func readScrollback(ctx context.Context, open *session, in ScrollbackRequest) (ScrollbackResponse, error) {
	if open.project == nil {
		return ScrollbackResponse{}, errNoProject
	}
	buffer := &open.consoles.terminal.Screen
	if in.Serial {
		buffer = &open.consoles.monitor.Received
	}
	ctx, cancel := context.WithTimeout(ctx, holdFor)
	defer cancel()
	defer context.AfterFunc(open.ctx, cancel)()
	piece := buffer.Await(ctx, in.Offset)
	return ScrollbackResponse{base64.StdEncoding.EncodeToString(piece.Data), piece.Next, piece.Fresh}, nil
}
