package models

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/app/internal/provider/openai"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Known lists the models of the providers that are ready, provider by provider,
// each vendor's newest and best first. An undated alias is listed only if the
// user has named it, as the default or in the plan. It contacts nothing.
func (r *Registry) Known() []llm.Info {
	settings := r.cfg.Saved()
	known := []llm.Info{}
	named := append(r.chosenPlan(settings), r.cfg.Variable("FANOUT_MODEL"), settings.Model)
	for _, p := range r.providers(settings) {
		if !p.Ready {
			continue
		}
		shelf := r.shelf(p, settings)
		offered := shelf.offered()
		for _, spec := range offered {
			known = append(known, r.info(p, spec, settings))
			if alias := undated(spec.ID); alias != spec.ID && slices.Contains(named, p.Name+"/"+alias) && find(offered, alias).ID == spec.ID {
				latest := r.info(p, shelf.describe(alias), settings)
				latest.Label = say.F("%s (latest)", latest.Label)
				known = append(known, latest)
			}
		}
	}
	return known
}

// Default is the model for a new thread, or "" if none is set up. Unless a variable names it, it is in the plan.
func (r *Registry) Default() string {
	if id := r.cfg.Variable("FANOUT_MODEL"); id != "" {
		return id
	}
	settings := r.cfg.Saved()
	plan := r.usablePlan(settings)
	suits := func(id string) bool {
		p, modelID, err := r.resolve(settings, id)
		return err == nil && !r.shelf(p, settings).withdrawn(modelID) && (plan == nil || slices.Contains(plan, id))
	}
	if suits(settings.Model) {
		return settings.Model
	}
	for _, p := range r.providers(settings) {
		if p.Ready {
			if id := p.Name + "/" + r.shelf(p, settings).everyday(); suits(id) {
				return id
			}
		}
	}
	if len(plan) == 0 {
		return ""
	}
	return plan[max(slices.IndexFunc(plan, suits), 0)]
}

// hostedOnly matches the families whose weights nobody has at home.
var hostedOnly = regexp.MustCompile(`(?i)claude|opus|sonnet|gemini|grok|gpt-?[3-9]|(^|/)o\d`)

// info lets a local server's word on the window stand, unless the user has set a smaller one.
func (r *Registry) info(p Provider, spec provider.Spec, settings config.Settings) llm.Info {
	info := llm.Info{ID: p.Name + "/" + spec.ID, Label: say.Plain(spec.Label), Window: spec.Window, Estimated: spec.Estimated}
	stored, _ := r.served.Load(p.BaseURL + " " + spec.ID)
	served, _ := stored.(openai.Served)
	chosen := settings.Models[info.ID].Window
	// A gateway on this computer may lead to a hosted model, so an address alone does not tell.
	info.Free = provider.Nearby(provider.Address(p.BaseURL)) && !strings.HasSuffix(spec.ID, "cloud") &&
		(served.Window > 0 || p.Name == localName && p.KeySource == "" && !hostedOnly.MatchString(spec.ID))
	if served.Window > 0 && (chosen <= 0 || served.Window < chosen) {
		info.Window, info.Enlarge = served.Window, served.Enlarge
	} else if chosen > 0 {
		info.Enlarge = say.F("Raise its window in settings.json.")
	}
	return info
}

const planVariable = "FANOUT_PLAN"

// Plan lists the enabled models of the providers that are ready: those in FANOUT_PLAN,
// else those in the settings, else all that are known.
func (r *Registry) Plan() []string {
	settings := r.cfg.Saved()
	plan := r.usablePlan(settings)
	if plan == nil && r.environmentPlan() == nil {
		for _, model := range r.Known() {
			plan = append(plan, model.ID)
		}
	}
	return plan
}

// SetPlan stores the enabled models. None stands for all.
func (r *Registry) SetPlan(plan []string) error {
	if r.environmentPlan() != nil {
		return overridden(llm.FaultRejection, planVariable)
	}
	return r.cfg.Update(func(settings *config.Settings) { settings.Plan = plan })
}

// usablePlan is nil if no plan is chosen, or none of its providers is ready.
func (r *Registry) usablePlan(settings config.Settings) (plan []string) {
	for _, id := range r.chosenPlan(settings) {
		if _, _, err := r.resolve(settings, id); err == nil {
			plan = append(plan, id)
		}
	}
	return plan
}

func (r *Registry) chosenPlan(settings config.Settings) []string {
	if plan := r.environmentPlan(); plan != nil {
		return plan
	}
	return slices.Clone(settings.Plan)
}

func (r *Registry) environmentPlan() (plan []string) {
	for id := range strings.SplitSeq(r.cfg.Variable(planVariable), ",") {
		if id = strings.TrimSpace(id); id != "" && !slices.Contains(plan, id) {
			plan = append(plan, id)
		}
	}
	return plan
}

// shelf is all that is said of one provider's models: by the catalogue, by its own list and by the user.
type shelf struct {
	name string
	seed
	listed    []provider.Spec
	overrides map[string]config.Override
}

func (r *Registry) shelf(p Provider, settings config.Settings) shelf {
	return shelf{p.Name, catalogueOf(p), r.listing(p), settings.Models}
}

// withdrawn reports whether a vendor once had a model, and offers it no more.
func (s shelf) withdrawn(id string) bool {
	known := vendor(s.name) && find(s.Specs, id).ID != "" || retired(find(s.listed, id))
	return known && find(s.offered(), id).ID == ""
}

func retired(spec provider.Spec) bool {
	return spec.Retires != "" && spec.Retires <= time.Now().UTC().Format(time.DateOnly)
}

func lasting(spec provider.Spec) bool { return !spec.Deprecated && spec.Retires == "" }

// successor returns, of what a vendor offers, the newest model of an id's family that has no end in sight.
func successor(specs []provider.Spec, id string) string {
	return first(specs, func(spec provider.Spec) bool { return id != "" && lasting(spec) && family(spec.ID) == family(id) }).ID
}

// everyday picks the model for everyday work, which is not the dearest.
func (s shelf) everyday() string {
	specs, preferred := s.offered(), s.Preferred
	if vendor(s.name) {
		preferred = successor(specs, preferred)
	}
	return first(specs,
		func(spec provider.Spec) bool { return spec.ID == preferred },
		func(spec provider.Spec) bool { return lasting(spec) && !strings.HasSuffix(undated(spec.ID), "-pro") },
		func(provider.Spec) bool { return true }).ID
}

// offered is the provider's own list if it has been fetched, else the catalogue's, without the
// models that it calls retired. A gateway may serve one after its maker has stopped.
func (s shelf) offered() (specs []provider.Spec) {
	source := s.listed
	if len(source) == 0 {
		source = s.Specs
	}
	for _, spec := range source {
		if !retired(spec) {
			specs = append(specs, s.describe(spec.ID))
		}
	}
	if vendor(s.name) {
		slices.SortStableFunc(specs, newestFirst)
	}
	return specs
}

// describe lays the provider's list over the catalogue, and the user's overrides over both.
func (s shelf) describe(id string) provider.Spec {
	spec, own := find(s.Specs, id), find(s.listed, id)
	if spec.ID == "" {
		spec = assume(s.Specs, id)
	}
	override := s.overrides[s.name+"/"+id]
	spec.ID, spec.Deprecated, spec.Retires = id, own.Deprecated, cmp.Or(own.Retires, spec.Retires)
	spec.Estimated = spec.Estimated && override.Window <= 0 && own.Window == 0
	spec.Label = cmp.Or(own.Label, spec.Label, id)
	spec.Window = cmp.Or(max(override.Window, 0), own.Window, spec.Window)
	spec.MaxOutput = cmp.Or(max(override.MaxOutput, 0), own.MaxOutput, spec.MaxOutput)
	spec.TextOnly = spec.TextOnly || own.TextOnly
	if own.Thinking != "" {
		spec.Thinking, spec.Efforts = own.Thinking, own.Efforts
	}
	spec.Prices = reprice(spec.Prices, override)
	return spec
}

// reprice needs both main prices for a model that has none of its own; its cached tokens
// then cost as much as input unless the user says otherwise.
func reprice(known *provider.Prices, override config.Override) *provider.Prices {
	if override.Input == nil && override.Output == nil && override.CacheRead == nil && override.CacheWrite == nil {
		return known
	} else if known == nil || known.Estimated {
		if override.Input == nil || override.Output == nil {
			return known
		}
		known = &provider.Prices{CacheRead: *override.Input, CacheWrite: *override.Input}
	}
	return &provider.Prices{
		Input:      *cmp.Or(override.Input, &known.Input),
		Output:     *cmp.Or(override.Output, &known.Output),
		CacheRead:  *cmp.Or(override.CacheRead, &known.CacheRead),
		CacheWrite: *cmp.Or(override.CacheWrite, &known.CacheWrite),
	}
}
