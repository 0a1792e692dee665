package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// footer is a few lines at the foot of a terminal that are rewritten in place. Elsewhere it shows nothing.
type footer struct{ lines []string }

func (f *footer) draw(lines []string) {
	if slices.Equal(lines, f.lines) || !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	f.clear()
	// Wrapping is off meanwhile, so that each line takes one row.
	_, _ = fmt.Fprintf(os.Stderr, "\x1b[?7l%s\x1b[?7h\n", plain(strings.Join(lines, "\n")))
	f.lines = lines
}

func (f *footer) clear() {
	if f.lines != nil {
		_, _ = fmt.Fprintf(os.Stderr, "\x1b[%dF\x1b[J", len(f.lines))
		f.lines = nil
	}
}
