package windowtest

import (
	"time"

	"github.com/godbus/dbus/v5"
)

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
	if err != nil {
		w.t.Fatal(err)
	}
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
	if err := bus.ExportMethodTable(map[string]any{"Notify": notify}, notificationsPath, notificationsName); err != nil {
		w.t.Fatal(err)
	}
	if _, err := bus.RequestName(notificationsName, 0); err != nil {
		w.t.Fatal(err)
	}
	return func() Notification {
		w.t.Helper()
		select {
		case notification := <-received:
			return notification
		case <-time.After(w.Timeout):
			w.t.Fatalf("no notification came in %v", w.Timeout)
			return Notification{}
		}
	}
}
