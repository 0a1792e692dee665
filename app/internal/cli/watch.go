package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"fanout/app/internal/api"
	"fanout/helpers"
)

// watch keeps up with the project's threads while a command waits for them.
type watch struct {
	*invocation
	*asker
	cursors api.SyncRequest
	tick    int64
	// threads are those that the cursors ask for, oldest first, and places has each one's index.
	threads []helpers.Thread
	places  map[string]int
	// told is what was last said of each subject.
	told map[string]string
	// footer is a few lines at the foot of a terminal that are rewritten in place.
	footer []string
}

func (in *invocation) newWatch() watch {
	return watch{invocation: in, asker: newAsker(), cursors: api.SyncRequest{App: -1}, places: map[string]int{}, told: map[string]string{}}
}

func (w *watch) sync() (api.SyncResponse, error) {
	state, err := ask(w.invocation, api.Sync, w.cursors)
	if err != nil {
		return state, err
	}
	w.tick, w.cursors.Epoch, w.cursors.Threads = state.Tick, state.Epoch, state.ThreadsCursor
	for _, t := range state.Threads {
		if i, known := w.places[t.ID]; known {
			w.threads[i] = t
		} else {
			w.places[t.ID], w.threads = len(w.threads), append(w.threads, t)
		}
	}
	return state, nil
}

// wait returns when something may have changed since the last sync.
func (w *watch) wait() error {
	_, err := ask(w.invocation, api.Wait, api.Tick{Tick: w.tick})
	return err
}

func (w *watch) resume(thread string) error {
	_, err := ask(w.invocation, api.Resume, api.ThreadRequest{Thread: thread})
	return err
}

// spendsAgain asks whether to go on from a pause at the budget.
func (w *watch) spendsAgain(reason any) bool {
	return w.confirm(w.ctx, fmt.Sprint(reason, " Spend as much again?"))
}

// update tells a line unless it is empty, or the last that was told of its subject.
func (w *watch) update(subject, line string) {
	if line != "" && line != w.told[subject] {
		w.clearFooter()
		tell("%s", line)
	}
	w.told[subject] = line
}

func (w *watch) drawFooter(lines []string) {
	if slices.Equal(lines, w.footer) || !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	w.clearFooter()
	// Wrapping is off meanwhile, so that each line takes one row.
	fmt.Fprintf(os.Stderr, "\x1b[?7l%s\x1b[?7h\n", plain(strings.Join(lines, "\n")))
	w.footer = lines
}

func (w *watch) clearFooter() {
	if w.footer != nil {
		fmt.Fprintf(os.Stderr, "\x1b[%dF\x1b[J", len(w.footer))
		w.footer = nil
	}
}
