package shell

import (
	"io"
	"sync"
)

func openConsole(prog program, _ []string, size Size, screen io.Writer) (*Console, error) {
	prog.Argv = []string{powerShell(), "-NoLogo"}
	// The lock keeps a resize from a pseudo-console that is closing.
	var closing sync.Mutex
	p, console, err := spawnOn(prog, size, screen, &closing)
	if err != nil {
		return nil, err
	}
	return &Console{
		process: p,
		Type: func(keys []byte) error {
			if closed(p.exited) {
				return io.ErrClosedPipe
			}
			_, err := console.Write(keys)
			return err
		},
		resize: func(size Size) {
			closing.Lock()
			defer closing.Unlock()
			if !closed(p.exited) {
				_ = console.Resize(size.Columns, size.Rows)
			}
		},
	}, nil
}
