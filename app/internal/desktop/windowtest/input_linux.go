package windowtest

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"
)

// locate is a JavaScript function that gives the point of the first match that a pointer could hit,
// or null. The point is in page widths from the bottom left, which neither zoom nor the menus change.
// It looks twice, a frame apart, to pass over an element that is moving.
const locate = `async (selector, text) => {
	const matches = [...document.querySelectorAll(selector)].filter(e => e.textContent.includes(text));
	for (const element of matches) {
		if (element.disabled || matches.some(other => other !== element && element.contains(other))) continue;
		element.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
		const centre = () => {
			const box = element.getBoundingClientRect();
			return [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor);
		};
		const [x, y] = centre();
		await new Promise(requestAnimationFrame);
		if (String(centre()) !== String([x, y])) return null;
		window.aimedAt = element;
		if (element.contains(document.elementFromPoint(x, y))) return [x / innerWidth, (innerHeight - y) / innerWidth];
	}
	return null;
}`

// Hover moves the pointer onto the first innermost element that matches a CSS selector and contains
// text (any, if text is empty). It waits for one that is enabled, still and not covered.
func (w *Window) Hover(selector, text string) {
	w.t.Helper()
	// On a busy machine the page can still move, or the pointer arrive late.
	w.Repeat(`await new Promise(done => setTimeout(() => done(aimedAt.matches(":hover")), 30))`, func() { w.aim(selector, text) })
}

func (w *Window) aim(selector, text string) {
	w.t.Helper()
	found := w.poll(
		fmt.Sprintf("a reachable %q with the text %q", selector, text),
		fmt.Sprintf("(%s)(%s, %s)", locate, quote(selector), quote(text)),
	)
	var point [2]float64
	must(w.t, json.Unmarshal([]byte(found), &point))
	width, height := w.Size()
	x, y := int(point[0]*float64(width)), height-int(point[1]*float64(width))
	w.run("xdotool", "mousemove", "--window", w.id, strconv.Itoa(x), strconv.Itoa(y))
}

// Size returns the window's size in pixels, with its menus.
func (w *Window) Size() (width, height int) {
	w.t.Helper()
	_, geometry, _ := strings.Cut(w.run("xdotool", "getwindowgeometry", w.id), "Geometry: ")
	if _, err := fmt.Sscanf(geometry, "%dx%d", &width, &height); err != nil {
		w.t.Fatalf("reading the size %q: %v", geometry, err)
	}
	return width, height
}

// Resize gives the window another size.
func (w *Window) Resize(width, height int) {
	w.t.Helper()
	w.run("xdotool", "windowsize", "--sync", w.id, strconv.Itoa(width), strconv.Itoa(height))
}

// WheelUp turns the mouse wheel where the pointer is.
func (w *Window) WheelUp(notches int) {
	w.t.Helper()
	w.run("xdotool", "click", "--repeat", strconv.Itoa(notches), "--delay", "10", "4")
}

// Menu chooses from the menu bar by keyboard. Both positions count from 0, and separators do not count.
func (w *Window) Menu(menu, item int) {
	w.t.Helper()
	w.waitWindows(1)
	// The key goes round the page first, so later ones could overtake it.
	w.Key("F10")
	w.waitWindows(2)
	w.Key(strings.Fields("Down " + strings.Repeat("Right ", menu) + strings.Repeat("Down ", item) + "Return")...)
}

// waitWindows waits until the program shows so many windows. An open menu is one.
func (w *Window) waitWindows(count int) {
	w.t.Helper()
	w.until(fmt.Sprint(count, " windows"), func() error {
		if shown := strings.Fields(w.run("xdotool", "search", "--onlyvisible", "--pid", strconv.Itoa(w.Pid()))); len(shown) != count {
			return fmt.Errorf("it shows %d", len(shown))
		}
		return nil
	})
}

// Repeat gives input until a JavaScript condition holds, for input that is lost if it comes early.
func (w *Window) Repeat(condition string, input func()) {
	w.t.Helper()
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); {
		if input(); w.Eval("Boolean("+condition+")") == true {
			return
		}
	}
	w.t.Fatalf("gave input for %v, and %s never held", timeout, condition)
}

// Click presses the left button on the element that Hover would choose.
func (w *Window) Click(selector, text string) {
	w.t.Helper()
	w.Hover(selector, text)
	w.run("xdotool", "click", "1")
}

// Type types text into whatever has the focus.
func (w *Window) Type(text string) {
	w.t.Helper()
	// xdotool remaps a key for each character outside the layout, and the program must keep up.
	delay := "15"
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		delay = "150"
	}
	w.run("xdotool", "type", "--delay", delay, "--", text)
}

// Key presses keys in turn, named as xdotool names them: "Return", "Escape", "ctrl+a".
func (w *Window) Key(keys ...string) {
	w.t.Helper()
	w.run("xdotool", append([]string{"key", "--"}, keys...)...)
}

// FocusDialog waits for the program's native dialog with this title, and gives it the keyboard.
// The returned function gives the keyboard back to the page.
func (w *Window) FocusDialog(title string) (back func()) {
	w.t.Helper()
	w.run("xdotool", "search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync")
	return func() {
		w.t.Helper()
		w.run("xdotool", "windowfocus", "--sync", w.id)
	}
}

// run runs an X client on the window's display and returns its output.
func (w *Window) run(name string, args ...string) string {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Env = []string{"DISPLAY=" + w.display, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}
