// Package desktop shows an http.Handler in a native window. It is the only importer of Wails, which
// it links only under the build tag "desktop".
package desktop

import (
	"context"
	"net/http"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/diagnostic"
	"fanout/helpers/say"
)

// Available reports whether this binary has a window and there is a display to show it on.
func Available() bool {
	return linked && (runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "")
}

// Window is the application's window. A process can run one, once.
type Window struct {
	// surface is nil until the window opens.
	surface atomic.Pointer[surface]
	// picking is held while the folder dialog is showing.
	picking sync.Mutex

	store *config.Store
	busy  func() bool
	// end closes the window without a question.
	end context.CancelFunc
	// askedAt is set from asking the page about closing until it says that it has heard.
	askedAt atomic.Pointer[time.Time]

	mu    sync.Mutex
	state config.Window
}

// surface is what the open window can do. Only builds with Wails have one.
type surface struct {
	dress      func(light bool, language string)
	zoom       func(factor float64)
	notify     func(thread, title, body string) error
	pickFolder func() (string, error)
	pasteFiles func()
	// close is as if the user had pressed the window's own button.
	close func()
}

// New returns a window that is not open yet. It keeps its size and zoom in store.
func New(store *config.Store) *Window { return &Window{store: store} }

// Run opens the window on handler's "/" and blocks until the user closes it, ctx ends, or SIGINT or
// SIGTERM arrives; all three return nil. The contexts of open requests end with it. While
// busy reports true, the user is asked before it closes.
//
// Call it if a window is Available, from the main goroutine, as macOS and Windows require. Wails keeps
// its hold on both signals afterwards, so they cannot interrupt the caller's clean-up, which must be bounded.
func (w *Window) Run(ctx context.Context, handler http.Handler, busy func() bool) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.busy, w.end = busy, cancel
	// Wails gives a request a context that never ends.
	return w.show(ctx, diagnostic.Surviving(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		within, cancel := context.WithCancel(ctx)
		defer cancel()
		handler.ServeHTTP(out, r.WithContext(within))
	})))
}

// PickFolder asks for a folder in the system's dialog. It returns "" if the user cancels.
func (w *Window) PickFolder() (string, error) {
	// Wails has one result channel for all dialogs, so two at once could swap answers.
	open := w.surface.Load()
	if open == nil || !w.picking.TryLock() {
		return "", say.Errorf("cannot ask for a folder: the window is not open, or is already asking")
	}
	defer w.picking.Unlock()
	return open.pickFolder()
}
