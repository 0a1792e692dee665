//go:build desktop

package desktop

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
)

const quitGrace = 2 * time.Second

// runLoop gives GTK a goroutine of its own, so that it can be left behind: its loop does not end
// while a dialog is open, and misses a signal that arrives before it has started.
func runLoop(ctx context.Context, cancel context.CancelFunc, app *options.App) error {
	// A signal asks to quit twice, through Wails and through ctx, and gtk_main_quit is not
	// thread-safe. Only the first request goes through.
	var quitting atomic.Bool
	stays := app.OnBeforeClose
	app.OnBeforeClose = func(native context.Context) (prevent bool) {
		if quitting.Load() || stays(native) {
			return true
		}
		defer cancel()
		return quitting.Swap(true)
	}

	ended := make(chan error, 1)
	go func() {
		// Wails panics if it cannot reach the display.
		defer func() {
			if cause := recover(); cause != nil {
				ended <- fmt.Errorf("cannot open the window: %v; check DISPLAY, or use `fanout serve`", cause)
			}
		}()
		ended <- wails.Run(app)
	}()

	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(quitGrace):
		return nil
	}
}
