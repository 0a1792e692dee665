package config

import (
	"cmp"
	"slices"

	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// Settings is the content of settings.json. It holds no keys.
type Settings struct {
	Version int `json:"version"`
	// Model and Effort were used last, and are the choice for new threads.
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	// Plan lists the enabled models by full id. Empty means all.
	Plan    []string `json:"plan,omitempty"`
	Servers []Server `json:"servers,omitempty"`
	// MCP lists the MCP servers that every project has.
	MCP []MCPServer `json:"mcp,omitempty"`
	Preferences
	Window Window `json:"window,omitzero"`
	// Recent lists project folders.
	Recent []string `json:"recent,omitempty"`
	// Projects is keyed by absolute folder. It is never nil.
	Projects map[string]Project `json:"projects,omitempty"`
	// Models is keyed by full model id. It is never nil.
	Models map[string]Override `json:"models,omitempty"`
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

// Server is the address of a provider.
type Server struct {
	Name    string `json:"name"`
	BaseURL string `json:"baseUrl"`
}

// Project holds the user's choices for one project.
type Project struct {
	// Setup is run before the agent's commands, to prepare their environment.
	Setup string `json:"setup,omitempty"`
	// Trusted is the Digest of the project's own settings that the user agreed to.
	Trusted string `json:"trusted,omitempty"`
}

// Override corrects what is known of a model. Prices are in US dollars per
// million tokens; nil keeps the known price.
type Override struct {
	Window     int      `json:"window,omitempty"`
	MaxOutput  int      `json:"maxOutput,omitempty"`
	Input      *float64 `json:"input,omitempty"`
	Output     *float64 `json:"output,omitempty"`
	CacheRead  *float64 `json:"cacheRead,omitempty"`
	CacheWrite *float64 `json:"cacheWrite,omitempty"`
}

// Preferences are the settings that the page reads and writes as they are, so a new one needs only
// its field, a line in each method below, and its form. A zero value stands for the default.
type Preferences struct {
	// Limits cap one run of a helper whose type sets none.
	Limits helpers.Limits `json:"limits"`
	// Budget is what one message or one run of a tree may spend, in US dollars.
	Budget float64 `json:"budget"`
	// TabMode is the most permission that a tab may have.
	TabMode tool.Mode `json:"tabMode"`
	// Encoding is that of files which are not Unicode. By default it follows the system's language.
	Encoding   string     `json:"encoding"`
	Appearance Appearance `json:"appearance"`
}

// Appearance is how Fanout looks. An empty field follows the system.
type Appearance struct {
	Theme    string `json:"theme"`
	Language string `json:"language"`
}

var themes, languages = []string{"", "light", "dark"}, []string{"", "en", "ja"}

// Check refuses a value that is not to be saved.
func (p Preferences) Check() (err error) {
	switch {
	case min(p.Limits.CostUSD, p.Limits.Minutes, float64(p.Limits.Steps), p.Budget) < 0:
		return say.Refuse("a limit cannot be negative; 0 means the default")
	case !slices.Contains(themes, p.Appearance.Theme) || !slices.Contains(languages, p.Appearance.Language):
		return say.Refuse(`the theme is "light" or "dark", and the language "en" or "ja"; leave either empty to follow the system`)
	case p.Encoding != "":
		_, err = text.Named(p.Encoding)
	}
	return cmp.Or(err, helpers.CheckSettings(helpers.Settings{Mode: cmp.Or(p.TabMode, tool.ModeDefault)}))
}

// InForce puts the defaults in the place of what is missing or, as the file can be edited, wrong.
func (p Preferences) InForce() Preferences {
	usual := helpers.DefaultLimits()
	chosen, _ := text.Named(p.Encoding)
	return Preferences{
		Limits:     helpers.Limits{CostUSD: positive(p.Limits.CostUSD, usual.CostUSD), Minutes: positive(p.Limits.Minutes, usual.Minutes), Steps: positive(p.Limits.Steps, usual.Steps)},
		Budget:     positive(p.Budget, helpers.DefaultBudget),
		TabMode:    oneOf(tool.Modes(), p.TabMode, tool.ModeAcceptEdits),
		Encoding:   chosen.Name,
		Appearance: Appearance{oneOf(themes, p.Appearance.Theme, ""), oneOf(languages, p.Appearance.Language, "")},
	}
}

func positive[T int | float64](value, usual T) T { return cmp.Or(max(value, 0), usual) }

func oneOf[T comparable](known []T, value, usual T) T {
	if slices.Contains(known, value) {
		return value
	}
	return usual
}
