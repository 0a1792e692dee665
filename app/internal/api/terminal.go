package api

import (
	"context"

	"fanout/app/internal/flash"
	"fanout/app/internal/project"
	"fanout/app/internal/scrollback"
	"fanout/app/internal/serial"
	"fanout/app/internal/terminal"
	"fanout/app/internal/tools/shell"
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

// StartShellRequest names the thread whose agent id the shell gets, if any.
type StartShellRequest struct {
	Thread string `json:"thread,omitempty"`
	shell.Size
}

// The routes of the Terminal tab. None is marked as reading, so an agent's command can neither type nor watch.
var (
	_ = route("consoles", inProject|repeats, func(c *call, _ Empty) (ConsolesResponse, error) {
		return ConsolesResponse{c.Terminal.State(), c.Monitor.State(), c.Flashes.List()}, nil
	})
	_ = route("scrollback", inProject|repeats, func(c *call, in ScrollbackRequest) (scrollback.Piece, error) {
		buffer := &c.Terminal.Screen
		if in.Serial {
			buffer = &c.Monitor.Received
		}
		ctx, cancel := context.WithTimeout(c, project.HoldFor)
		defer cancel()
		piece := buffer.Await(ctx, in.Offset)
		piece.Data = append([]byte{}, piece.Data...) // nil would be sent as null
		return piece, nil
	})

	_ = action("startShell", inProject, func(c *call, in StartShellRequest) error {
		return refusing(c.Terminal.Start(c.Core.Variables(in.Thread), in.Size))
	})
	// The keys are bytes, since a mouse report need not be UTF-8.
	_ = action("typeKeys", inProject, func(c *call, in struct{ Data []byte }) error { return refusing(c.Terminal.Type(in.Data)) })
	_ = signal("resizeShell", func(c *call, in shell.Size) { c.Terminal.Resize(in) })
	_ = signal("endShell", func(c *call, _ Empty) { c.Terminal.End() })

	_ = route("serialPorts", here, func(*call, Empty) ([]string, error) { return serial.Ports() })
	_ = action("openSerial", inProject, func(c *call, in struct {
		Port string
		Baud int
	}) error {
		return refusing(c.Monitor.Connect(in.Port, in.Baud))
	})
	_ = action("sendSerial", inProject, func(c *call, in Text) error { return refusing(c.Monitor.Send(in.Text)) })
	_ = signal("closeSerial", func(c *call, _ Empty) { c.Monitor.Close() })
	_ = signal("clearSerial", func(c *call, _ Empty) { c.Monitor.Received.Clear() })
)

// signal declares an action that cannot fail.
func signal[In any](name string, do func(*call, In)) Route[In, Empty] {
	return action(name, inProject, func(c *call, in In) error {
		do(c, in)
		return nil
	})
}
