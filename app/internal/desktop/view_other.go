//go:build desktop && !linux

package desktop

import (
	"context"
	"sync"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	wailsruntime "github.com/wailsapp/wails/v2/pkg/runtime"

	"fanout/helpers/say"
)

// These web views give the page its dropped and pasted files themselves.
const feedsFiles = false

func (*view) adopt()      {}
func (*view) pasteFiles() {}

func (v *view) restyle(languageBefore string) {
	if v.language != languageBefore {
		wailsruntime.MenuSetApplicationMenu(v.native, v.menus(v.language))
	}
}

// zoom is left to the page's styles, since Wails has no call for it.
func (v *view) zoom(factor float64) { v.tell("scale", factor) }

func (v *view) edit(command string) {
	<-v.started
	if command != "Paste" {
		v.tell("edit", command)
	} else if text, err := wailsruntime.ClipboardGetText(v.native); err == nil {
		v.tell("insert", text)
	}
}

func (v *view) notifier() func(thread, title, body string) error {
	prepare := sync.OnceValue(func() error {
		if err := wailsruntime.InitializeNotifications(v.native); err != nil {
			return err
		}
		wailsruntime.OnNotificationResponse(v.native, func(result wailsruntime.NotificationResult) {
			if thread, ok := result.Response.UserInfo["thread"].(string); ok {
				v.openThread(thread)
			}
		})
		_, err := wailsruntime.RequestNotificationAuthorization(v.native)
		return err
	})
	return func(thread, title, body string) error {
		if err := prepare(); err != nil {
			return say.Errorf("cannot show notifications: %w", err)
		}
		return wailsruntime.SendNotification(v.native, wailsruntime.NotificationOptions{
			ID: thread, Title: title, Body: body, Data: map[string]any{"thread": thread},
		})
	}
}

// runLoop stays on the caller's goroutine, which Wails has tied to the main thread.
func runLoop(_ context.Context, _ context.CancelFunc, app *options.App) error {
	return wails.Run(app)
}
