//go:build desktop

package desktop

/*
#cgo pkg-config: gtk+-3.0
#cgo !webkit2_41 pkg-config: webkit2gtk-4.0
#cgo webkit2_41 pkg-config: webkit2gtk-4.1
#include <stdlib.h>
#include "view_linux.h"
*/
import "C"

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime/cgo"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"

	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
)

// later runs jobs on GTK's thread, in the order of the calls.
func later(job func()) { C.view_later(C.uintptr_t(cgo.NewHandle(job))) }

//export viewRun
func viewRun(job C.uintptr_t) {
	handle := cgo.Handle(job)
	defer handle.Delete()
	handle.Value().(func())()
}

func withText(text string, use func(*C.char)) {
	copied := C.CString(text)
	defer C.free(unsafe.Pointer(copied))
	use(copied)
}

// adopt finds the widgets that Wails made. It comes before every other use of them.
func (v *view) adopt() { later(func() { C.view_adopt(C.uintptr_t(cgo.NewHandle(v))) }) }

// zoom is WebKit's own, under which the page's coordinates stay consistent.
func (*view) zoom(factor float64) { later(func() { C.view_zoom(C.double(factor)) }) }

func (*view) pasteFiles() { later(func() { C.view_paste_files() }) }

func (v *view) edit(command string) {
	<-v.started
	later(func() { withText(command, func(name *C.char) { C.view_edit(name) }) })
}

const menuStyle = `
#menus { background: %[1]s; box-shadow: inset 0 -1px %[2]s; }
#menus > menuitem { color: %[3]s; padding: 4px 10px; }
#menus > menuitem:hover { background: %[2]s; box-shadow: none; }
#menus menu { background: %[1]s; border: 1px solid %[2]s; }
#menus menu menuitem { color: %[3]s; }
#menus menu menuitem:hover, #menus menu separator { background: %[2]s; }
#menus accelerator { color: %[4]s; }`

// restyle changes the menus in place, since Wails cannot replace them on Linux.
func (v *view) restyle(languageBefore string) {
	css, language := fmt.Sprintf(menuStyle, "#1a1c1f", "#2a2d32", "#e7e5e1", "#9a9da4"), v.language
	if v.window.state.Light {
		css = fmt.Sprintf(menuStyle, "#f3f1ed", "#e0ddd6", "#1f2023", "#5f6269")
	}
	later(func() {
		withText(css, func(text *C.char) { C.view_style(text) })
		for english := range japanese() {
			withText(worded(say.Plain(english), languageBefore), func(before *C.char) {
				withText(worded(say.Plain(english), language), func(after *C.char) { C.view_relabel(before, after) })
			})
		}
	})
}

func viewOf(handle C.uintptr_t) *view { return cgo.Handle(handle).Value().(*view) }

//export viewDragging
func viewDragging(owner C.uintptr_t, over C.int) { viewOf(owner).tell("dragging", over != 0) }

//export viewFiles
func viewFiles(owner C.uintptr_t, lines *C.char) {
	uris := C.GoString(lines)
	go func() { viewOf(owner).tell("files", readFiles(uris)) }()
}

//export viewImage
func viewImage(owner C.uintptr_t, png *C.char, size C.int) {
	go viewOf(owner).tell("files", []fedFile{fed("image.png", C.GoBytes(unsafe.Pointer(png), size))})
}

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

// WebKitGTK can replace the app with a dropped file, and shows the page no pasted one. The window
// therefore takes both, and reads them for the page.
const feedsFiles = true

// largestFile is the page's limit for an attachment.
const largestFile = 20 << 20

// fedFile has either Data or a Problem, which is "large" or "unreadable".
type fedFile struct {
	Name    string `json:"name"`
	Data    []byte `json:"data,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// readFiles reads the local files among URIs, one to a line.
func readFiles(uris string) []fedFile {
	all := []fedFile{}
	for line := range strings.Lines(uris) {
		if uri, err := url.Parse(strings.TrimSpace(line)); err == nil && uri.Scheme == "file" {
			all = append(all, readFile(uri.Path))
		}
	}
	return all
}

// readFile opens no pipe or serial port, which could block, or reset a board.
func readFile(path string) fedFile {
	name := filepath.Base(path)
	if data, err := files.ReadFile(path, largestFile); err == nil {
		return fed(name, data)
	} else if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return fedFile{Name: name, Problem: "large"}
	}
	return fedFile{Name: name, Problem: "unreadable"}
}

func fed(name string, data []byte) fedFile {
	if len(data) > largestFile {
		return fedFile{Name: name, Problem: "large"}
	}
	return fedFile{Name: name, Data: data}
}
