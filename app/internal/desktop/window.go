// Package desktop shows an http.Handler in a native window. It is the only importer of Wails, which
// it links only under the build tag "desktop".
package desktop

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"runtime"
	"slices"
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

var errNotOpen = say.Errorf("the window is not open")

// zoomLevels are in per cent.
var zoomLevels = []int{67, 75, 80, 90, 100, 110, 125, 150, 175, 200}

// Act does what a key or a menu item asks of the window.
func (w *Window) Act(action string) error {
	open := w.surface.Load()
	if open == nil {
		return errNotOpen
	}
	switch action {
	case "zoomIn":
		return w.zoomBy(open, 1)
	case "zoomOut":
		return w.zoomBy(open, -1)
	case "zoomReset":
		return w.zoomBy(open, 0)
	case "pasteFiles":
		open.pasteFiles()
	case "quit":
		open.close()
	case "heardQuit":
		w.askedAt.Store(nil)
	case "forceQuit":
		w.end()
	default:
		return say.Errorf("the window has no action %q", action)
	}
	return nil
}

// hungAfter is long enough that a double click on the close button is not taken for a second attempt.
const hungAfter = 3 * time.Second

// asksFirst reports whether the page is to ask before the window closes. A page
// that never heard the last question has hung, and must not keep the window open.
func (w *Window) asksFirst(now time.Time) bool {
	if !w.busy() {
		return false
	}
	if asked := w.askedAt.Load(); asked != nil {
		return now.Sub(*asked) < hungAfter
	}
	w.askedAt.Store(&now)
	return true
}

// zoomBy moves by steps, or with none goes back to 100%.
func (w *Window) zoomBy(open *surface, steps int) error {
	return w.remember(func(state *config.Window) {
		if steps == 0 {
			state.Zoom = 0
		} else {
			state.Zoom = zoomLevels[min(max(zoomIndex(state.Zoom)+steps, 0), len(zoomLevels)-1)]
		}
		open.zoom(zoomFactor(state.Zoom))
	})
}

// zoomIndex finds a level for any number, since the settings file can be edited.
func zoomIndex(percent int) int {
	index, _ := slices.BinarySearch(zoomLevels, cmp.Or(percent, 100))
	return min(index, len(zoomLevels)-1)
}

func zoomFactor(percent int) float64 { return float64(zoomLevels[zoomIndex(percent)]) / 100 }

// remember changes the window's state and, if that made a difference, saves it.
func (w *Window) remember(change func(*config.Window)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	before := w.state
	if change(&w.state); w.state == before {
		return nil
	}
	return w.store.Update(func(saved *config.Settings) { saved.Window = w.state })
}

// Dress makes the menus and the background match the page.
func (w *Window) Dress(light bool, language string) error {
	open := w.surface.Load()
	if open == nil {
		return errNotOpen
	}
	// Damaged settings are reported by the page, and this is no time to do so again.
	_ = w.remember(func(state *config.Window) {
		state.Light = light
		open.dress(light, language)
	})
	return nil
}

// Notify shows a system notification. A click on it raises the window, on the thread.
func (w *Window) Notify(thread, title, body string) error {
	open := w.surface.Load()
	if open == nil {
		return errNotOpen
	}
	return open.notify(thread, title, body)
}

// OpenURL opens an http, https or mailto link in the user's browser or mail program. Links come from
// models and web pages, so every other scheme is refused: it could start a program or open a file.
//
// Wails' BrowserOpenURL is not used because it silently drops URLs that hold parentheses or a tilde.
func (*Window) OpenURL(link string) error {
	u, err := url.Parse(link)
	if err != nil {
		return say.Errorf("cannot open the link: %w", err)
	}
	web := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	if !web && u.Scheme != "mailto" {
		return say.Errorf("cannot open %q: only http, https and mailto links are opened", link)
	}
	if err := launch(u.String()); err != nil {
		return say.Errorf("cannot open %q: %w", link, err)
	}
	return nil
}
