//go:build desktop

package desktop

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"time"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

const (
	linked = true
	title  = "Fanout"
)

// icon.png is drawn by build/icon.sh.
//
//go:embed icon.png
var icon []byte

// show runs the window until ctx ends.
func (w *Window) show(ctx context.Context, handler http.Handler) error {
	saved := w.store.Saved()
	look := saved.InForce().Appearance
	w.state = saved.Window
	if theme := look.Theme; theme != "" {
		w.state.Light = theme == "light"
	}
	view := &view{window: w, started: make(chan struct{})}
	view.language = cmp.Or(look.Language, systemLanguage(w.store.Getenv))

	app := appearance(w.state)
	app.Menu = view.menus(view.language)
	app.AssetServer = &assetserver.Options{Handler: handler}
	app.OnStartup = view.start
	// A request to quit is lost unless the event loop is running, which a loaded page proves.
	app.OnDomReady = func(native context.Context) {
		context.AfterFunc(ctx, func() { wailsruntime.Quit(native) })
	}
	app.OnBeforeClose = func(native context.Context) (prevent bool) {
		if ctx.Err() == nil && w.asksFirst(time.Now()) {
			view.raise()
			view.tell("confirmQuit", nil)
			return true
		}
		w.rememberSize(native)
		return false
	}
	return runLoop(ctx, w.end, app)
}

func (w *Window) rememberSize(native context.Context) {
	if wailsruntime.WindowIsMinimised(native) || wailsruntime.WindowIsFullscreen(native) {
		return
	}
	maximised := wailsruntime.WindowIsMaximised(native)
	width, height := wailsruntime.WindowGetSize(native)
	// The window is closing, so there is nowhere to show a failure.
	_ = w.remember(func(state *config.Window) {
		if state.Maximised = maximised; !maximised {
			state.Width, state.Height = width, height
		}
	})
}

func appearance(state config.Window) *options.App {
	const minWidth, minHeight, mostPixels = 900, 600, 8192
	app := &options.App{
		Title:            title,
		Width:            min(max(cmp.Or(state.Width, 1440), minWidth), mostPixels),
		Height:           min(max(cmp.Or(state.Height, 900), minHeight), mostPixels),
		MinWidth:         minWidth,
		MinHeight:        minHeight,
		BackgroundColour: background(state.Light),
		// Wails then offers cut, copy and paste on text, and no menu elsewhere.
		EnableDefaultContextMenu: true,
		DragAndDrop:              &options.DragAndDrop{DisableWebViewDrop: feedsFiles},
		Linux: &linux.Options{
			Icon:        icon,
			ProgramName: "fanout",
			// Without a GPU, the other policies spend more than a core on a pulsing badge.
			WebviewGpuPolicy: linux.WebviewGpuPolicyNever,
		},
		Mac: &mac.Options{About: &mac.AboutInfo{Title: title, Icon: icon}},
	}
	if state.Maximised {
		app.WindowStartState = options.Maximised
	}
	return app
}

// background is the page's own, shown until it first paints and while the window is resized.
func background(light bool) *options.RGBA {
	if light {
		return options.NewRGB(0xfb, 0xfa, 0xf8)
	}
	return options.NewRGB(0x13, 0x14, 0x16)
}

// view is the open window as Wails has it.
type view struct {
	window *Window
	// native is set before started is closed.
	native  context.Context
	started chan struct{}
	// language is what the menus were last made for. The window's lock guards it.
	language string
}

func (v *view) start(native context.Context) {
	v.native = native
	close(v.started)
	v.adopt()
	v.restyle(v.language)
	v.zoom(zoomFactor(v.window.state.Zoom))
	v.window.surface.Store(&surface{
		dress: v.dress, zoom: v.zoom, pickFolder: v.pickFolder, pasteFiles: v.pasteFiles, notify: v.notifier(),
		close: func() { wailsruntime.Quit(native) },
	})
}

func (v *view) pickFolder() (string, error) {
	v.window.mu.Lock()
	heading := worded(say.F("Open a project folder"), v.language)
	v.window.mu.Unlock()
	return wailsruntime.OpenDirectoryDialog(v.native, wailsruntime.OpenDialogOptions{Title: heading, CanCreateDirectories: true})
}

func (v *view) dress(light bool, language string) {
	colour, before := background(light), v.language
	wailsruntime.WindowSetBackgroundColour(v.native, colour.R, colour.G, colour.B, colour.A)
	v.language = language
	v.restyle(before)
	// The page dresses the window each time it loads, and where zoom is a style it has lost it.
	v.zoom(zoomFactor(v.window.state.Zoom))
}

// tell gives the page a command. frontend/src/native/commands.ts takes it.
func (v *view) tell(command string, value any) {
	<-v.started
	detail, _ := json.Marshal(map[string]any{"command": command, "value": value}) // plain data always encodes
	wailsruntime.WindowExecJS(v.native, `dispatchEvent(new CustomEvent("fanout", {detail: `+string(detail)+`}))`)
}

func (v *view) raise() {
	<-v.started
	wailsruntime.WindowUnminimise(v.native)
	wailsruntime.WindowShow(v.native)
}

func (v *view) openThread(id string) {
	v.raise()
	v.tell("openThread", id)
}
