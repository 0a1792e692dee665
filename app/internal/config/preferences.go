package config

import (
	"cmp"
	"slices"

	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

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
