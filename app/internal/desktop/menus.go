//go:build desktop

package desktop

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"runtime"
	"strings"
	"sync"

	"github.com/wailsapp/wails/v2/pkg/menu"
	"github.com/wailsapp/wails/v2/pkg/menu/keys"

	"fanout/helpers/say"
)

func (v *view) menus(language string) *menu.Menu {
	item := func(name say.Text, key *keys.Accelerator, do func()) *menu.MenuItem {
		label := worded(name, language)
		if runtime.GOOS == "windows" {
			// There both the page and the menu would get the key, so the menu only shows it.
			label, key = label+"\t"+keys.Stringify(key, runtime.GOOS), nil
		}
		return menu.Text(label, key, func(*menu.CallbackData) { do() })
	}
	command := func(name say.Text, key, action string) *menu.MenuItem {
		return item(name, keys.CmdOrCtrl(key), func() { v.tell(action, nil) })
	}
	edit := func(name say.Text, key *keys.Accelerator, action string) *menu.MenuItem {
		return item(name, key, func() { v.edit(action) })
	}
	group := func(name say.Text, first *menu.MenuItem, rest ...*menu.MenuItem) *menu.MenuItem {
		return menu.SubMenu(worded(name, language), menu.NewMenuFromItems(first, rest...))
	}

	file := group(say.F("File"),
		command(say.F("New thread"), "n", "newThread"),
		command(say.F("Open folder…"), "o", "openFolder"),
		menu.Separator(),
		command(say.F("Settings"), ",", "settings"),
	)
	zoom := group(say.F("View"),
		command(say.F("Zoom in"), "+", "zoomIn"),
		command(say.F("Zoom out"), "-", "zoomOut"),
		command(say.F("Actual size"), "0", "zoomReset"),
	)
	if runtime.GOOS == "darwin" {
		// macOS routes Cmd-C, Cmd-V and Cmd-Q through its own menus.
		return menu.NewMenuFromItems(menu.AppMenu(), file, menu.EditMenu(), zoom, menu.WindowMenu())
	}
	file.SubMenu.AddSeparator()
	// Quit goes round the page, so that it works when the page does not. It fails only before the window opens.
	file.SubMenu.Append(item(say.F("Quit"), keys.CmdOrCtrl("q"), func() { _ = v.window.Act("quit") }))
	return menu.NewMenuFromItems(file, group(say.F("Edit"),
		edit(say.F("Undo"), keys.CmdOrCtrl("z"), "Undo"),
		edit(say.F("Redo"), keys.Combo("z", keys.CmdOrCtrlKey, keys.ShiftKey), "Redo"),
		menu.Separator(),
		edit(say.F("Cut"), keys.CmdOrCtrl("x"), "Cut"),
		edit(say.F("Copy"), keys.CmdOrCtrl("c"), "Copy"),
		edit(say.F("Paste"), keys.CmdOrCtrl("v"), "Paste"),
		menu.Separator(),
		edit(say.F("Select all"), keys.CmdOrCtrl("a"), "SelectAll"),
	), zoom)
}

// The page cannot word what the system draws, so the window reads its own Japanese.
//
//go:embed ja.json
var catalogue []byte

var japanese = sync.OnceValue(func() (words map[string]string) {
	_ = json.Unmarshal(catalogue, &words) // a test of the package say reads it too
	return words
})

// worded takes a text without values.
func worded(label say.Text, language string) string {
	if language == "ja" {
		return cmp.Or(japanese()[label.String()], label.String())
	}
	return label.String()
}

// systemLanguage is a first guess. The page knows better, and says so once it has loaded.
func systemLanguage(getenv func(string) string) string {
	if strings.HasPrefix(cmp.Or(getenv("LC_ALL"), getenv("LC_MESSAGES"), getenv("LANG")), "ja") {
		return "ja"
	}
	return "en"
}
