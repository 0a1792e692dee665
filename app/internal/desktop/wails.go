//go:build desktop

package desktop

import (
	"context"
	_ "embed"
	"net/http"
	"runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"
)

const (
	linked = true
	title  = "Fanout"
)

// icon.png is drawn by build/icon.sh.
//
//go:embed icon.png
var icon []byte

// show runs the window until ctx ends. However the window comes to close, cancel is called.
func (w *Window) show(ctx context.Context, cancel context.CancelFunc, handler http.Handler) error {
	app := appearance()
	app.AssetServer = &assetserver.Options{Handler: handler}
	app.OnStartup = func(native context.Context) {
		dialog := func() (string, error) {
			return wailsruntime.OpenDirectoryDialog(native, wailsruntime.OpenDialogOptions{
				Title:                "Open a project folder",
				CanCreateDirectories: true,
			})
		}
		w.folderDialog.Store(&dialog)
	}
	// A request to quit is lost unless the event loop is running, which a loaded page proves.
	app.OnDomReady = func(native context.Context) {
		context.AfterFunc(ctx, func() { wailsruntime.Quit(native) })
	}
	return runLoop(ctx, cancel, app)
}

func appearance() *options.App {
	app := &options.App{
		Title:     title,
		Width:     1440,
		Height:    900,
		MinWidth:  900,
		MinHeight: 600,
		// The page's own background, shown until it first paints and while the window is resized.
		BackgroundColour: options.NewRGB(0x13, 0x14, 0x16),
		// Wails then offers cut, copy and paste on text, and no menu elsewhere.
		EnableDefaultContextMenu: true,
		// The web view would otherwise replace the app with any file that is dropped on it.
		DragAndDrop: &options.DragAndDrop{DisableWebViewDrop: true},
		Linux: &linux.Options{
			Icon:        icon,
			ProgramName: "fanout",
			// Without a GPU, the other policies spend more than a core on a pulsing badge.
			WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Mac: &mac.Options{About: &mac.AboutInfo{Title: title, Icon: icon}},
	}
	if runtime.GOOS == "darwin" {
		// macOS routes Cmd-C, Cmd-V and Cmd-Q through the menu bar.
		app.Menu = menu.NewMenuFromItems(menu.AppMenu(), menu.EditMenu(), menu.WindowMenu())
	}
	return app
}
