package desktop

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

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
