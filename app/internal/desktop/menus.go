//go:build desktop

package desktop

import (
	"runtime"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"
)

func (v *view) menus(language string) *menu.Menu {
	item := func(english string, key *keys.Accelerator, do func()) *menu.MenuItem {
		label := worded(english, language)
		if runtime.GOOS == "windows" {
			// There both the page and the menu would get the key, so the menu only shows it.
			label, key = label+"\t"+keys.Stringify(key, runtime.GOOS), nil
		}
		return menu.Text(label, key, func(*menu.CallbackData) { do() })
	}
	command := func(english, key, name string) *menu.MenuItem {
		return item(english, keys.CmdOrCtrl(key), func() { v.tell(name, nil) })
	}
	edit := func(english string, key *keys.Accelerator, name string) *menu.MenuItem {
		return item(english, key, func() { v.edit(name) })
	}
	group := func(english string, first *menu.MenuItem, rest ...*menu.MenuItem) *menu.MenuItem {
		return menu.SubMenu(worded(english, language), menu.NewMenuFromItems(first, rest...))
	}

	file := group("File",
		command("New thread", "n", "newThread"),
		command("Open folder…", "o", "openFolder"),
		menu.Separator(),
		command("Settings", ",", "settings"),
	)
	zoom := group("View",
		command("Zoom in", "+", "zoomIn"),
		command("Zoom out", "-", "zoomOut"),
		command("Actual size", "0", "zoomReset"),
	)
	if runtime.GOOS == "darwin" {
		// macOS routes Cmd-C, Cmd-V and Cmd-Q through its own menus.
		return menu.NewMenuFromItems(menu.AppMenu(), file, menu.EditMenu(), zoom, menu.WindowMenu())
	}
	file.SubMenu.AddSeparator()
	// Quit goes round the page, so that it works when the page does not. It fails only before the window opens.
	file.SubMenu.Append(item("Quit", keys.CmdOrCtrl("q"), func() { _ = v.window.Act("quit") }))
	return menu.NewMenuFromItems(file, group("Edit",
		edit("Undo", keys.CmdOrCtrl("z"), "Undo"),
		edit("Redo", keys.Combo("z", keys.CmdOrCtrlKey, keys.ShiftKey), "Redo"),
		menu.Separator(),
		edit("Cut", keys.CmdOrCtrl("x"), "Cut"),
		edit("Copy", keys.CmdOrCtrl("c"), "Copy"),
		edit("Paste", keys.CmdOrCtrl("v"), "Paste"),
		menu.Separator(),
		edit("Select all", keys.CmdOrCtrl("a"), "SelectAll"),
	), zoom)
}
