package windowtest

import (
	"encoding/json"
	"errors"
	"fmt"
	"image/png"
	"math/rand/v2"
	"net"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// timeout limits each call.
	timeout      = 60 * time.Second
	pollInterval = 50 * time.Millisecond
)

// Window is a running program's window. Its methods fail the test on any error, and so must be
// called from the test's goroutine.
type Window struct {
	// Launched is when the program was started.
	Launched time.Time

	t         testing.TB
	program   *process
	inspector *inspector
	display   string
	bus       string
	id        string
	// neighbourPath is empty until that program has been built.
	neighbourPath string
}

// Start runs binary and returns once its page has loaded. Everything it starts ends with the test.
//
// The program's environment is env and nothing else, but for DISPLAY, DBUS_SESSION_BUS_ADDRESS and
// WEBKIT_INSPECTOR_HTTP_SERVER. Give it a HOME, where WebKit keeps its caches.
func Start(t testing.TB, env []string, binary string, args ...string) *Window {
	t.Helper()
	return Launch(t, env, binary, args...).Attach()
}

// Launch is Start without the wait, which would disturb a start that is being timed.
func Launch(t testing.TB, env []string, binary string, args ...string) *Window {
	t.Helper()
	w := &Window{t: t, display: startDisplay(t), bus: startBus(t)}
	w.inspector = &inspector{addr: freeAddr(t)}
	cmd := exec.Command(binary, args...)
	cmd.Env = slices.Concat(env, []string{
		"DISPLAY=" + w.display,
		"DBUS_SESSION_BUS_ADDRESS=" + w.bus,
		"WEBKIT_INSPECTOR_HTTP_SERVER=" + w.inspector.addr,
	})
	w.Launched, w.program = time.Now(), start(t, cmd)
	t.Cleanup(func() {
		w.inspector.close()
		if t.Failed() {
			t.Logf("output of %s:\n%s", binary, w.Output())
		}
	})
	return w
}

// Pid is the id of the program's process.
func (w *Window) Pid() int { return w.program.cmd.Process.Pid }

// Attach waits for the page of a program that has been launched.
func (w *Window) Attach() *Window {
	w.t.Helper()
	w.WaitFor(`location.protocol === "wails:" && document.readyState === "complete"`)
	w.id = strings.Fields(w.run("xdotool", "search", "--sync", "--onlyvisible", "--pid", fmt.Sprint(w.Pid())))[0]
	// There is no window manager to give the window the keyboard.
	w.run("xdotool", "windowfocus", "--sync", w.id)
	return w
}

// freeAddr keeps below the ports that the kernel hands out, one of which another test could get before WebKit binds it.
func freeAddr(t testing.TB) string {
	t.Helper()
	var listener net.Listener
	var err error
	for range 20 {
		if listener, err = net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", 20000+rand.IntN(12000))); err == nil {
			break
		}
	}
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// Eval returns the value of a JavaScript expression, awaited, as encoding/json decodes it.
func (w *Window) Eval(js string) any {
	w.t.Helper()
	text, err := w.inspector.eval(timeout, js)
	var value any
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
	if err != nil {
		w.t.Fatalf("evaluating %s: %v", js, err)
	}
	return value
}

// WaitFor waits until a JavaScript expression is truthy. One that throws is tried again.
func (w *Window) WaitFor(condition string) {
	w.t.Helper()
	w.poll(condition, "Boolean(await (\n"+condition+"\n))")
}

// WaitText waits until text is part of the page's visible text.
func (w *Window) WaitText(text string) {
	w.t.Helper()
	w.poll(fmt.Sprintf("the text %q", text), "document.body.innerText.includes("+quote(text)+")")
}

// Reload loads the page again and waits for it.
func (w *Window) Reload() {
	w.t.Helper()
	w.Eval("window.beforeReload = true")
	// The page may be gone before it can answer.
	_, _ = w.inspector.eval(timeout, "location.reload()")
	w.WaitFor(`!window.beforeReload && document.readyState === "complete"`)
}

// poll returns the JSON of the expression's first truthy value.
func (w *Window) poll(what, js string) (value string) {
	w.t.Helper()
	w.until(what, func() (err error) {
		if value, err = w.inspector.eval(timeout, "(await (\n"+js+"\n)) || null"); value == "null" {
			return errors.New("it never held")
		}
		return err
	})
	return value
}

// until tries again and again, for as long as the program runs and there is time.
func (w *Window) until(what string, try func() error) {
	w.t.Helper()
	deadline := time.Now().Add(timeout)
	for problem := try(); problem != nil; problem = try() {
		if w.program.endsWithin(pollInterval) {
			w.t.Fatalf("waiting for %s: the program ended (%v)", what, w.program.cmd.ProcessState)
		} else if time.Now().After(deadline) {
			page, _ := w.inspector.eval(3*time.Second, "document.body.innerText")
			w.t.Fatalf("waited %v for %s: %v\nthe page says: %s", timeout, what, problem, page)
		}
	}
}

// Screenshot writes the window as an image, in the format that path's extension names.
func (w *Window) Screenshot(path string) {
	w.t.Helper()
	// The second frame begins only when the first, with the latest changes, has been painted.
	w.Eval("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
	w.run("import", "-silent", "-screen", "-window", w.id, path)
}

// WaitColour waits until the screen shows a colour, such as #123456, in the window's lower left corner.
func (w *Window) WaitColour(colour string) {
	w.t.Helper()
	w.until("the colour "+colour, func() error {
		shown, err := png.Decode(strings.NewReader(w.run("import", "-silent", "-screen", "-window", w.id, "png:-")))
		must(w.t, err)
		r, g, b, _ := shown.At(5, shown.Bounds().Dy()-5).RGBA()
		if found := fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8); found != colour {
			return errors.New("it is " + found)
		}
		return nil
	})
}

// Output returns what the program has written to standard output and standard error.
func (w *Window) Output() string { return w.program.output() }

// Close sends the program SIGTERM, and fails the test unless it then exits with status 0.
func (w *Window) Close() {
	w.t.Helper()
	w.inspector.close()
	must(w.t, w.program.cmd.Process.Signal(syscall.SIGTERM))
	w.WaitExit()
}

// WaitExit fails the test unless the program exits with status 0.
func (w *Window) WaitExit() {
	w.t.Helper()
	if !w.program.endsWithin(timeout) {
		w.t.Fatalf("the program still runs after %v", timeout)
	} else if state := w.program.cmd.ProcessState; !state.Success() {
		w.t.Fatalf("the program ended with: %v", state)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// quote returns text as a JavaScript string literal.
func quote(text string) string {
	literal, _ := json.Marshal(text) // a string always encodes
	return string(literal)
}
