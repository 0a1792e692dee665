package models

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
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
		offered := r.offered(p, settings)
		for _, spec := range offered {
			known = append(known, r.info(p, spec, settings))
			if alias := undated(spec.ID); alias != spec.ID && slices.Contains(named, p.Name+"/"+alias) && find(offered, alias).ID == spec.ID {
				latest := r.info(p, describe(p, alias, r.listing(p), catalogueOf(p), settings), settings)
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
		return err == nil && !r.withdrawn(p, modelID, settings) && (plan == nil || slices.Contains(plan, id))
	}
	if suits(settings.Model) {
		return settings.Model
	}
	for _, p := range r.providers(settings) {
		if p.Ready {
			if id := r.choose(p, settings); suits(id) {
				return id
			}
		}
	}
	if len(plan) == 0 {
		return ""
	}
	return plan[max(slices.IndexFunc(plan, suits), 0)]
}

// withdrawn reports whether a vendor once had a model, and offers it no more.
func (r *Registry) withdrawn(p Provider, id string, settings config.Settings) bool {
	known := find(vendorSeeds[p.Name].Specs, id).ID != "" || retired(find(r.listing(p), id))
	return known && find(r.offered(p, settings), id).ID == ""
}

func retired(spec provider.Spec) bool {
	return spec.Retires != "" && spec.Retires <= time.Now().UTC().Format(time.DateOnly)
}

func lasting(spec provider.Spec) bool { return !spec.Deprecated && spec.Retires == "" }

// successor returns the newest model of an id's family that has no end in sight.
func successor(specs []provider.Spec, id string) string {
	return newest(specs, func(spec provider.Spec) bool { return id != "" && lasting(spec) && family(spec.ID) == family(id) }).ID
}

// choose picks a provider's model for everyday work, which is not its dearest.
func (r *Registry) choose(p Provider, settings config.Settings) string {
	specs := r.offered(p, settings)
	preferred := catalogueOf(p).Preferred
	if vendor(p.Name) {
		preferred = successor(specs, preferred)
	}
	for _, suits := range []func(provider.Spec) bool{
		func(spec provider.Spec) bool { return spec.ID == preferred },
		func(spec provider.Spec) bool { return lasting(spec) && !strings.HasSuffix(undated(spec.ID), "-pro") },
		func(provider.Spec) bool { return true },
	} {
		if i := slices.IndexFunc(specs, suits); i >= 0 {
			return p.Name + "/" + specs[i].ID
		}
	}
	return ""
}

// offered is the provider's own list if it has been fetched, else the catalogue's, without the
// models that it calls retired. A gateway may serve one after its maker has stopped.
func (r *Registry) offered(p Provider, settings config.Settings) []provider.Spec {
	listed, seed := r.listing(p), catalogueOf(p)
	source := listed
	if len(source) == 0 {
		source = seed.Specs
	}
	var specs []provider.Spec
	for _, spec := range source {
		if !retired(spec) {
			specs = append(specs, describe(p, spec.ID, listed, seed, settings))
		}
	}
	if vendor(p.Name) {
		slices.SortStableFunc(specs, newestFirst)
	}
	return specs
}

// describe lays the provider's list over the catalogue, and the user's overrides over both.
func describe(p Provider, id string, listed []provider.Spec, seed seed, settings config.Settings) provider.Spec {
	spec, own := find(seed.Specs, id), find(listed, id)
	if spec.ID == "" {
		spec = assume(seed.Specs, id)
	}
	override := settings.Models[p.Name+"/"+id]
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

// hostedOnly matches the families whose weights nobody has at home.
var hostedOnly = regexp.MustCompile(`(?i)claude|opus|sonnet|gemini|grok|gpt-?[3-9]|(^|/)o\d`)

// info lets a local server's word on the window stand, unless the user has set a smaller one.
func (r *Registry) info(p Provider, spec provider.Spec, settings config.Settings) llm.Info {
	info := llm.Info{ID: p.Name + "/" + spec.ID, Label: say.Plain(spec.Label), Window: spec.Window, Estimated: spec.Estimated}
	chosen, served := settings.Models[info.ID].Window, r.servedBy(p, spec.ID)
	// A gateway on this computer may lead to a hosted model, so an address alone does not tell.
	info.Free = provider.Nearby(hostname(p.BaseURL)) && !strings.HasSuffix(spec.ID, "cloud") &&
		(served.Window > 0 || p.Name == localName && p.KeySource == "" && !hostedOnly.MatchString(spec.ID))
	if served.Window > 0 && (chosen <= 0 || served.Window < chosen) {
		info.Window, info.Enlarge = served.Window, served.Enlarge
	} else if chosen > 0 {
		info.Enlarge = say.F("Raise its window in settings.json.")
	}
	return info
}
