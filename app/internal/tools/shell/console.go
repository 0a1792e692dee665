package shell

import (
	"context"
	"io"
	"slices"
)

// Size is a screen's, in characters.
type Size struct {
	Columns int `json:"columns"`
	Rows    int `json:"rows"`
}

func (s Size) bounded() Size { return Size{min(max(s.Columns, 2), 1000), min(max(s.Rows, 1), 1000)} }

// Console is the user's login shell, on a terminal with a keyboard. It is not an
// agent's command, so what is typed into it may steer the app.
type Console struct {
	process *process
	// Type sends keys.
	Type   func(keys []byte) error
	resize func(Size)
}

// Console starts one in the project folder, with some more variables. It lasts until Close at most.
func (s *Shell) Console(variables []string, size Size, screen io.Writer) (console *Console, err error) {
	variables = append([]string{"TERM=xterm-256color", "COLORTERM=truecolor"}, variables...)
	_, err = s.keep(context.Background(), func() (*process, error) {
		env := with(without(s.options.Environ, slices.Concat(inherited, identity)), variables...)
		if console, err = openConsole(program{Env: env, Dir: s.options.Project, Console: true}, s.options.Environ, size.bounded(), screen); err != nil {
			return nil, err
		}
		return console.process, nil
	})
	return console, err
}

// inherited names what describes the terminal that the app was started from.
var inherited = []string{"_", "PWD", "OLDPWD", "SHLVL", "COLUMNS", "LINES", "GPG_TTY", "TMUX", "TMUX_PANE", "STY", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "VTE_VERSION"}

// Resize does nothing once the shell has ended.
func (c *Console) Resize(size Size) { c.resize(size.bounded()) }

// Wait returns the shell's exit status, once all that it started has been ended too.
func (c *Console) Wait() int {
	<-c.process.exited
	c.End()
	return c.process.code
}

// End returns when the shell and all that it started are gone.
func (c *Console) End() { c.process.end(context.Canceled) }
