//go:build desktop && !linux

package desktop

import (
	"context"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
)

// runLoop stays on the caller's goroutine, which Wails has tied to the main thread.
func runLoop(_ context.Context, _ context.CancelFunc, app *options.App) error {
	return wails.Run(app)
}
