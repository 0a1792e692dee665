// Package terminal keeps the user's own shell in a project, and what it has printed.
package terminal

import (
	"sync"

	"fanout/app/internal/scrollback"
	"fanout/app/internal/tools/shell"
	"fanout/helpers/say"
)

// tidyUp undoes the modes that a shell's last program may have left on: the
// second screen, the mouse, bracketed paste, colours and a hidden cursor.
const tidyUp = "\x1b[?1047l\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[!p\r\n"

// ShellState says whether a shell runs. If none does, Exit is the status of the last, if there was one.
type ShellState struct {
	Running bool `json:"running"`
	Exit    *int `json:"exit,omitempty"`
}

// Terminal runs one shell at a time. The last ends when its shell.Shell closes.
type Terminal struct {
	// Screen holds the output of all its shells.
	Screen  scrollback.Buffer
	shell   *shell.Shell
	changed func()

	mu      sync.Mutex
	console *shell.Console
	exit    *int
}

// New starts nothing. It calls changed when a shell has started or ended.
func New(commands *shell.Shell, changed func()) *Terminal {
	return &Terminal{shell: commands, changed: changed}
}

// Start starts a shell with some more variables, unless one runs.
func (t *Terminal) Start(variables []string, size shell.Size) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.console != nil {
		return nil
	}
	if t.exit != nil {
		_, _ = t.Screen.Write([]byte(tidyUp))
	}
	console, err := t.shell.Console(variables, size, &t.Screen)
	if err != nil {
		return err
	}
	t.console, t.exit = console, nil
	t.changed()
	go func() {
		code := console.Wait()
		t.mu.Lock()
		t.console, t.exit = nil, &code
		t.mu.Unlock()
		t.changed()
	}()
	return nil
}

// State says whether a shell runs.
func (t *Terminal) State() ShellState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return ShellState{Running: t.console != nil, Exit: t.exit}
}

func (t *Terminal) running() *shell.Console {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.console
}

// Type sends keys to the shell.
func (t *Terminal) Type(keys []byte) error {
	if console := t.running(); console != nil {
		return console.Type(keys)
	}
	return say.Errorf("the shell has ended; start a new one")
}

// Resize tells the shell, if there is one, the size of the screen.
func (t *Terminal) Resize(size shell.Size) {
	if console := t.running(); console != nil {
		console.Resize(size)
	}
}

// End returns when the shell and all that it started are gone.
func (t *Terminal) End() {
	if console := t.running(); console != nil {
		console.End()
	}
}
