package windowtest

import (
	"bytes"
	_ "embed"
	"net/url"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/godbus/dbus/v5"
)

//go:embed testdata/neighbour.c
var neighbourSource []byte

// neighbour starts another program on the window's display, and waits until it is ready.
func (w *Window) neighbour(args ...string) {
	w.t.Helper()
	if w.neighbourPath == "" {
		w.neighbourPath = filepath.Join(w.t.TempDir(), "neighbour")
		build := exec.Command("sh", "-c", `cc -x c - -o "$0" $(pkg-config --cflags --libs gtk+-3.0 x11)`, w.neighbourPath)
		build.Stdin = bytes.NewReader(neighbourSource)
		if out, err := build.CombinedOutput(); err != nil {
			w.t.Fatalf("building the neighbour: %v\n%s", err, out)
		}
	}
	cmd := exec.Command(w.neighbourPath, args...)
	cmd.Env = []string{"DISPLAY=" + w.display, "DBUS_SESSION_BUS_ADDRESS=" + w.bus, "HOME=" + filepath.Dir(w.neighbourPath)}
	startServer(w.t, cmd)
}

func withURIs(verb string, paths []string) []string {
	args := []string{verb}
	for _, path := range paths {
		args = append(args, (&url.URL{Scheme: "file", Path: path}).String())
	}
	return args
}

// Drag drags files from another program to the middle of the window, moves them about until a
// JavaScript condition shows that the page has noticed, and drops them.
func (w *Window) Drag(noticed string, paths ...string) {
	w.t.Helper()
	w.neighbour(withURIs("window", paths)...)
	w.run("xdotool", "mousemove", "10", "10", "mousedown", "1")
	w.Repeat(noticed, func() {
		w.run("xdotool", "mousemove", "30", "30", "mousemove", "--window", w.id, "600", "300", "mousemove_relative", "5", "5")
	})
	w.run("xdotool", "mouseup", "1")
}

// CopyImage has another program put a picture on the clipboard.
func (w *Window) CopyImage(path string) {
	w.t.Helper()
	w.neighbour("image", path)
}

// CopyFiles has another program put files on the clipboard.
func (w *Window) CopyFiles(paths ...string) {
	w.t.Helper()
	w.neighbour(withURIs("files", paths)...)
}

// Leave gives the keyboard to another program. The returned function gives it back.
func (w *Window) Leave() (back func()) {
	w.t.Helper()
	w.neighbour("window")
	back = w.FocusDialog("^Neighbour$")
	w.WaitFor("!document.hasFocus()")
	return back
}

// PressClose does what the window's close button does.
func (w *Window) PressClose() {
	w.t.Helper()
	w.neighbour("close", w.id)
}

const (
	notificationsName = "org.freedesktop.Notifications"
	notificationsPath = "/org/freedesktop/Notifications"
)

// Notification is one that the program has sent.
type Notification struct {
	Title, Body string
	// Click does what a click on it does.
	Click func()
}

// ServeNotifications plays the desktop's notification server, on the test's own bus. The returned
// function waits for the next notification.
func (w *Window) ServeNotifications() (next func() Notification) {
	w.t.Helper()
	bus, err := dbus.Connect(w.bus)
	must(w.t, err)
	w.t.Cleanup(func() { _ = bus.Close() })
	received := make(chan Notification, 100)
	notify := func(call dbus.Message, _ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
		id := call.Serial()
		received <- Notification{title, body, func() {
			if err := bus.Emit(notificationsPath, notificationsName+".ActionInvoked", id, "default"); err != nil {
				w.t.Error(err)
			}
		}}
		return id, nil
	}
	must(w.t, bus.ExportMethodTable(map[string]any{"Notify": notify}, notificationsPath, notificationsName))
	_, err = bus.RequestName(notificationsName, 0)
	must(w.t, err)
	return func() Notification {
		w.t.Helper()
		select {
		case notification := <-received:
			return notification
		case <-time.After(timeout):
			w.t.Fatalf("no notification came in %v", timeout)
			return Notification{}
		}
	}
}
