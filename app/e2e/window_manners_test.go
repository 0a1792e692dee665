//go:build window && linux

package e2e

import (
	"context"
	"strings"
	"testing"

	"fanout/app/internal/desktop/windowtest"
	"fanout/app/internal/provider/mock"
)

const composer = `document.querySelector("#composer")`

// answers gives the user a model that says whatever the test sends it.
func (u *user) answers() chan<- mock.Reply {
	replies := make(chan mock.Reply, 10)
	u.connect(mock.Start(u.TB, func(ctx context.Context, _ mock.Request) mock.Reply {
		select {
		case reply := <-replies:
			return reply
		case <-ctx.Done():
			return mock.Reply{}
		}
	}))
	return replies
}

func composerHolds(w *windowtest.Window, text string) {
	w.WaitFor(composer + ".value === `" + text + "`")
}

func TestWindowAsksBeforeInterruptingWork(t *testing.T) {
	u := newUser(t)
	u.answers()
	w := u.opens(u.project)
	say(w, "Keep busy")
	u.reaches("working")

	w.PressClose()
	w.WaitText("Threads are still working")
	u.photograph(w, "confirm-quit")
	w.Click("button", "Keep working")
	w.WaitFor(`!document.querySelector(".dialog")`)
	u.reaches("working")
	w.Key("ctrl+q")
	w.Click("button", "Stop and quit")
	w.WaitExit()

	w = u.opens(u.project)
	w.Click("button", "Resume")
	u.reaches("working")
	w.Close() // a signal asks nothing
}

func TestWindowKeepsItsSizeAndZoom(t *testing.T) {
	u := newUser(t)
	u.answers()
	w := u.opens(u.project)
	w.Click("#composer", "")
	w.Resize(1100, 700)
	w.WaitFor("innerWidth === 1100")
	w.Key("ctrl+minus", "ctrl+equal", "ctrl+plus", "ctrl+plus")
	w.WaitFor("innerWidth === 1100 / 1.25")

	w.Click("button[aria-label^='Mode:']", "")
	w.WaitFor(`(() => {
		const button = document.querySelector("button[aria-label^='Mode:']").getBoundingClientRect();
		const menu = document.querySelector(".menu").getBoundingClientRect();
		return Math.abs(menu.left - button.left) < 12 && Math.abs(menu.bottom - button.top) < 12;
	})()`)
	u.photograph(w, "zoomed")
	w.PressClose()
	w.WaitExit()

	w = u.opens(u.project)
	if width, height := w.Size(); width != 1100 || height != 700 {
		t.Errorf("the window opened again at %d by %d", width, height)
	}
	w.WaitFor("innerWidth === 1100 / 1.25")
	w.Click("#composer", "")
	w.Key("ctrl+0")
	w.WaitFor("innerWidth === 1100")
	w.Menu(0, 3)
	w.WaitExit()
}

func TestWindowHasEditKeysAndMenus(t *testing.T) {
	const file, edit = 0, 1
	u := newUser(t)
	u.answers()
	w := u.opens(u.project)
	w.Click("#composer", "")
	w.Type("4k7")
	composerHolds(w, "4k7")
	for _, step := range []struct{ keys, text string }{
		{"ctrl+a ctrl+x", ""}, {"ctrl+z", "4k7"}, {"ctrl+shift+z", ""}, {"ctrl+v ctrl+v", "4k74k7"},
	} {
		w.Key(strings.Fields(step.keys)...)
		composerHolds(w, step.text)
	}
	// A key that the page uses, as a terminal does, is not also the menus'.
	w.Eval(`void addEventListener("keydown", e => e.key === "v" && e.preventDefault())`)
	w.Key("ctrl+v", "x")
	composerHolds(w, "4k74k7x")

	w.Menu(edit, 5)
	w.WaitFor(composer + ".selectionStart === 0")
	w.Menu(edit, 2)
	composerHolds(w, "")
	w.Menu(edit, 4)
	composerHolds(w, "4k74k7x")

	w.Menu(file, 1)
	back := w.FocusDialog("Open a project folder")
	w.Key("Escape")
	back()
	w.Menu(file, 2)
	w.Click("[role=tab]", "Appearance")
	w.Click("[role=radio]", "日本語")
	w.Click("[role=radio]", "ダーク")
	w.WaitFor(`document.documentElement.dataset.theme === "dark"`)
	u.photograph(w, "settings-japanese")
	w.Key("Escape")
	w.WaitFor(`!document.querySelector(".dialog")`)
	w.Key("ctrl+o")
	w.FocusDialog("プロジェクトのフォルダーを開く")
	w.Close()
}

func TestWindowNotifiesOnlyFromBehind(t *testing.T) {
	u := newUser(t)
	replies := u.answers()
	w := u.opens(u.project)
	next := w.ServeNotifications()
	replies <- mock.Reply{Text: "It is 3.3 V."}
	say(w, "Check the rail")
	u.reaches("idle")
	w.WaitText("It is 3.3 V.")

	say(w, "Note it down")
	u.reaches("working")
	w.Key("ctrl+n")
	w.WaitFor(`location.hash === "#new"`)
	w.Leave()
	replies <- call("write_file", args{"path": "R&D.txt", "content": "3.3 V\n"})
	request := next()
	u.contains(request.Title+": "+request.Body, "Check the rail: Needs your approval", "R&amp;D.txt")
	request.Click()
	w.Click("button.primary", "Allow")
	u.until("3.3 V", func() string { return u.read("R&D.txt") })

	w.Leave()
	replies <- mock.Reply{Text: "Noted."}
	u.contains(next().Body, "The run has finished.")
	w.Close()
}
