package config

// Appearance is how Fanout looks. An empty field follows the system.
type Appearance struct {
	// Theme is "light" or "dark".
	Theme string `json:"theme"`
	// Language is "en" or "ja".
	Language string `json:"language"`
}

// Known returns the appearance without the values that Fanout does not have.
func (a Appearance) Known() Appearance {
	if a.Theme != "light" && a.Theme != "dark" {
		a.Theme = ""
	}
	if a.Language != "en" && a.Language != "ja" {
		a.Language = ""
	}
	return a
}

// Window is how the window was left.
type Window struct {
	Width     int  `json:"width,omitempty"`
	Height    int  `json:"height,omitempty"`
	Maximised bool `json:"maximised,omitempty"`
	// Zoom is in per cent. Zero means 100.
	Zoom int `json:"zoom,omitempty"`
	// Light is the theme that was showing, which is the best guess until the page has loaded.
	Light bool `json:"light,omitempty"`
}
