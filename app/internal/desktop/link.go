package desktop

import (
	"net/url"

	"fanout/helpers/say"
)

// OpenURL opens an http, https or mailto link in the user's browser or mail program. Links come from
// models and web pages, so every other scheme is refused: it could start a program or open a file.
//
// Wails' BrowserOpenURL is not used because it silently drops URLs that hold parentheses or a tilde.
func (*Window) OpenURL(link string) error {
	u, err := url.Parse(link)
	if err != nil {
		return say.Errorf("cannot open the link: %w", err)
	}
	web := (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
	if !web && u.Scheme != "mailto" {
		return say.Errorf("cannot open %q: only http, https and mailto links are opened", link)
	}
	if err := launch(u.String()); err != nil {
		return say.Errorf("cannot open %q: %w", link, err)
	}
	return nil
}
