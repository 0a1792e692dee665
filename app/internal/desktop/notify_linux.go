//go:build desktop

package desktop

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"

	"fanout/helpers/say"
)

const (
	notifications = "org.freedesktop.Notifications"
	notifyWait    = 5 * time.Second
)

// Servers read a body as markup.
var plain = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// notices talks to the desktop's notification server. Wails' own client is not
// used because it takes a dismissal for a click.
type notices struct {
	clicked func(thread string)

	mu  sync.Mutex
	bus *dbus.Conn
	// shown has each thread's latest notification, which its next replaces.
	shown map[string]uint32
}

func (v *view) notifier() func(thread, title, body string) error {
	return (&notices{clicked: v.openThread, shown: map[string]uint32{}}).send
}

func (n *notices) send(thread, heading, body string) error {
	n.mu.Lock()
	defer n.mu.Unlock()
	if err := n.connect(); err != nil {
		return say.Errorf("cannot reach the session bus for a notification: %w", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), notifyWait)
	defer cancel()
	var id uint32
	err := n.bus.Object(notifications, "/org/freedesktop/Notifications").CallWithContext(ctx, notifications+".Notify", 0,
		title, n.shown[thread], "fanout", heading, plain.Replace(body), []string{"default", title},
		map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant("fanout")}, int32(-1),
	).Store(&id)
	if err != nil {
		return say.Errorf("cannot show a notification: %w", err)
	}
	n.shown[thread] = id
	return nil
}

func (n *notices) connect() error {
	if n.bus != nil && n.bus.Connected() {
		return nil
	}
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err == nil {
		err = bus.AddMatchSignal(dbus.WithMatchInterface(notifications), dbus.WithMatchMember("ActionInvoked"))
	}
	if err != nil {
		_ = bus.Close()
		return err
	}
	signals := make(chan *dbus.Signal, 8)
	bus.Signal(signals)
	go n.follow(signals)
	n.bus = bus
	return nil
}

func (n *notices) follow(signals <-chan *dbus.Signal) {
	for signal := range signals {
		if signal.Name != notifications+".ActionInvoked" || len(signal.Body) == 0 {
			continue
		}
		n.mu.Lock()
		for thread, id := range n.shown {
			if signal.Body[0] == id {
				n.clicked(thread)
			}
		}
		n.mu.Unlock()
	}
}
