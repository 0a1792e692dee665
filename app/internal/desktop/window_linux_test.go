//go:build window

package desktop

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fanout/app/internal/desktop/windowtest"
)

func TestWindow(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "page")
	build := exec.Command("go", "build", "-tags", "desktop,production,webkit2_41", "-ldflags", "-s -w", "-o", binary, "./testdata/page")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	open := func(t *testing.T) *windowtest.Window {
		return windowtest.Start(t, []string{"HOME=" + t.TempDir()}, binary)
	}
	closeCleanly := func(t *testing.T, w *windowtest.Window) {
		w.Close()
		if !strings.Contains(w.Output(), "Run returned") {
			t.Error("the program ended before Run returned")
		}
	}

	t.Run("takes input", func(t *testing.T) {
		w := open(t)
		if width, height := w.Size(); width != 1440 || height != 900 {
			t.Errorf("the window opened at %d by %d", width, height)
		}
		w.Click("input", "")
		w.Type("R12 is 4k7!")
		w.Key("BackSpace")
		w.Click("button", "Copy")
		w.WaitFor(`document.querySelector("p").textContent === "Copied R12 is 4k7"`)
		w.Hover("button", "Other")
		w.WaitFor(`document.querySelector("button:hover").textContent === "Other"`)
		w.Reload()
		if text := w.Eval(`document.querySelector("p").textContent`); text != "" {
			t.Errorf("%q outlived a reload", text)
		}
		closeCleanly(t, w)
	})

	t.Run("repaints with the X input method", func(t *testing.T) {
		w := windowtest.Start(t, []string{"HOME=" + t.TempDir(), "GTK_IM_MODULE=xim"}, binary)
		w.Click("input", "")
		w.Type("R12")
		w.WaitFor(`document.querySelector("input").value === "R12"`)
		for _, colour := range []string{"#123456", "#654321"} {
			w.Eval(`void (document.documentElement.style.background = "` + colour + `")`)
			w.WaitColour(colour)
		}
	})

	t.Run("held requests block no others", func(t *testing.T) {
		w := open(t)
		// More than the six connections that a browser allows to one host.
		w.Eval(`void (window.held = Array.from({length: 10}, () => post("hold").then(r => r.text())))`)
		if host := w.Eval(`post("request").then(r => r.json()).then(r => r.host)`); host != "wails" {
			t.Errorf("the handler saw the host %v, want wails", host)
		}
		if state := w.Eval(`Promise.race([...held, "held"])`); state != "held" {
			t.Fatalf("a request ended early with %v", state)
		}
		w.Eval(`post("release")`)
		w.WaitFor(`Promise.all(held).then(texts => texts.every(text => text === "released"))`)
	})

	t.Run("a panic fails one request", func(t *testing.T) {
		w := open(t)
		if status := w.Eval(`post("panic").then(r => r.status)`); status != 500.0 {
			t.Errorf("status %v, want 500", status)
		}
		closeCleanly(t, w)
	})

	const ask = `void post("folder").then(r => r.text()).then(text => document.querySelector("p").textContent = text)`
	const dialog = "Open a project folder"

	t.Run("picks a folder", func(t *testing.T) {
		home := t.TempDir()
		w := windowtest.Start(t, []string{"HOME=" + home}, binary)
		w.Eval(ask)
		w.FocusDialog(dialog)
		w.Key("Escape")
		w.WaitText(`"" <nil>`)

		w.Eval(ask)
		w.FocusDialog(dialog)
		w.Key("alt+Home")
		// Open does nothing until the dialog has read the folder, and nothing shows when that is.
		for range 200 {
			w.Key("alt+o")
			if w.Eval(`document.querySelector("p").textContent.startsWith('"/')`) == true {
				break
			}
		}
		w.WaitText(fmt.Sprintf("%q <nil>", home))
	})

	t.Run("ends with a dialog and a request open", func(t *testing.T) {
		w := open(t)
		w.Eval(`void post("hold")`)
		w.Eval(ask)
		w.FocusDialog(dialog)
		closeCleanly(t, w)
	})

	t.Run("an unreachable display is an error", func(t *testing.T) {
		cmd := exec.Command(binary)
		cmd.Env = []string{"HOME=" + t.TempDir(), "DISPLAY=not a display", "DBUS_SESSION_BUS_ADDRESS=disabled:"}
		out, err := cmd.CombinedOutput()
		if err == nil || !strings.Contains(string(out), "cannot open the window") {
			t.Errorf("got %v and:\n%s", err, out)
		}
	})
}
