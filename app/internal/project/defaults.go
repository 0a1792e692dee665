package project

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/demo"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Changes are the settings of a thread to change; the rest stay.
type Changes struct {
	Model  *string     `json:"model,omitempty"`
	Effort *llm.Effort `json:"effort,omitempty"`
	Mode   *tool.Mode  `json:"mode,omitempty"`
	Spec   *string     `json:"spec,omitempty"`
	Budget *float64    `json:"budget,omitempty"`
}

func (c Changes) apply(settings *helpers.Settings) {
	set(&settings.Model, c.Model)
	set(&settings.Effort, c.Effort)
	set(&settings.Mode, c.Mode)
	set(&settings.Spec, c.Spec)
	set(&settings.Budget, c.Budget)
}

func (c Changes) check() error {
	settings := helpers.Settings{Mode: tool.ModeDefault}
	c.apply(&settings)
	return helpers.CheckSettings(settings)
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

// choose changes what the user has chosen, if change is not nil, and returns it.
func (a *App) choose(change func(*helpers.Settings)) helpers.Settings {
	a.mu.Lock()
	defer a.mu.Unlock()
	if change != nil {
		change(&a.chosen)
	}
	return a.chosen
}

// StartWith overrides the saved settings for new threads.
func (a *App) StartWith(changes Changes) error {
	changes.apply(&a.chosen)
	a.firstMode = a.chosen.Mode
	if err := changes.check(); err != nil || changes.Model == nil {
		return err
	}
	_, _, err := a.Models.Open(*changes.Model)
	if failure, ok := errors.AsType[*llm.Error](err); ok && failure.Fault == llm.FaultModel {
		return err
	}
	// A missing key can still be pasted in the page.
	return nil
}

// Preferences returns those in force.
func (a *App) Preferences() config.Preferences {
	saved := a.Config.Saved().Preferences
	saved.Budget = cmp.Or(a.choose(nil).Budget, saved.Budget)
	if a.Config.EncodingOverridden() {
		saved.Encoding = a.Config.Encoding().Name
	}
	return saved.InForce()
}

// Prefer saves those of the given preferences that their JSON names. Each replaces the one that the app was started with.
func (a *App) Prefer(given config.Preferences, patch []byte) error {
	var named struct{ Budget, Encoding any }
	if err := cmp.Or(given.Check(), json.Unmarshal(patch, &named)); err != nil {
		return err
	}
	if named.Encoding != nil {
		a.Config.OverrideEncoding(nil)
	}
	if named.Budget != nil {
		a.choose(func(chosen *helpers.Settings) { chosen.Budget = 0 })
	}
	return a.Config.Update(func(saved *config.Settings) {
		_ = json.Unmarshal(patch, &saved.Preferences) // it has just been read
	})
}

// Disconnect forgets a provider, and the choice of a model of its.
func (a *App) Disconnect(provider string) error {
	a.dropModel(func(model string) bool { return strings.HasPrefix(model, provider+"/") })
	return a.Models.Disconnect(provider)
}

// SetPlan sets the enabled models. None means all.
func (a *App) SetPlan(plan []string) error {
	if a.Current().Demo {
		return say.Refuse("the demo has only its scripted model; open a project of your own to choose a plan")
	}
	err := a.Models.SetPlan(plan)
	a.dropModel(func(model string) bool { return err == nil && len(plan) > 0 && !slices.Contains(plan, model) })
	return err
}

func (a *App) dropModel(gone func(string) bool) {
	a.choose(func(chosen *helpers.Settings) {
		if gone(chosen.Model) {
			chosen.Model = ""
		}
	})
}

// Defaults are the settings of a new thread. The mode never comes from disk: a
// lenient one chosen for one project must not carry over to the next.
func (p *Project) Defaults() helpers.Settings {
	settings := p.app.choose(nil)
	// The app's budget is looked up at each step, so that Settings can change it.
	settings.Mode, settings.Budget = cmp.Or(settings.Mode, tool.ModeDefault), 0
	if p.Demo {
		settings.Model = demo.Model
		return settings
	}
	if settings.Model == "" {
		settings.Model = p.app.Models.Default()
	}
	settings.Effort = cmp.Or(settings.Effort, llm.Effort(p.app.Config.Saved().Effort))
	return settings
}

// startingSettings are those of a thread that is being created.
func (p *Project) startingSettings(changes Changes) helpers.Settings {
	if changes.Model == nil && !p.Demo {
		p.app.Models.PrepareDefault(p.Life)
	}
	settings := p.Defaults()
	changes.apply(&settings)
	return settings
}

// Configure changes a thread's settings or, with no thread, the defaults. Of those, the model and effort are kept for next time.
func (p *Project) Configure(thread string, changes Changes) error {
	if changes.Model != nil {
		if _, _, err := p.Models.Open(*changes.Model); err != nil {
			return err
		}
	}
	if thread != "" {
		found, err := p.Core.Find(thread)
		if err != nil {
			return err
		}
		return p.Core.Configure(found.ID, changes.apply)
	}
	if changes.Spec = nil; p.Demo {
		changes.Model = nil
	}
	if err := changes.check(); err != nil {
		return err
	}
	defer p.app.Changed()
	if p.app.choose(changes.apply); changes.Model == nil && changes.Effort == nil {
		return nil
	}
	return p.app.Config.Update(func(saved *config.Settings) {
		set(&saved.Model, changes.Model)
		set(&saved.Effort, (*string)(changes.Effort))
	})
}
