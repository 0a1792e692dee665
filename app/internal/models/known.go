package models

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// Known lists the models of the providers that are ready, provider by provider,
// each vendor's newest and best first. An undated alias is listed only if the
// user has named it, as the default or in the plan. It contacts nothing.
func (r *Registry) Known() []llm.Info {
	settings, _ := r.cfg.Settings()
	known := []llm.Info{}
	named := append(r.chosenPlan(settings), strings.TrimSpace(r.getenv("FANOUT_MODEL")), settings.Model)
	for _, p := range r.providers(settings) {
		if !p.Ready {
			continue
		}
		offered := r.offered(p, settings)
		for _, spec := range offered {
			known = append(known, info(p, spec))
			if alias := undated(spec.ID); alias != spec.ID && slices.Contains(named, p.Name+"/"+alias) && find(offered, alias).ID == spec.ID {
				latest := describe(p, alias, r.listing(p), r.catalogue.of(p), settings)
				latest.Label += " (latest)"
				known = append(known, info(p, latest))
			}
		}
	}
	return known
}

// Plan lists the enabled models: FANOUT_PLAN, else the plan in the settings, else all that are known.
func (r *Registry) Plan() []string {
	settings, _ := r.cfg.Settings()
	plan := r.chosenPlan(settings)
	if len(plan) == 0 {
		for _, model := range r.Known() {
			plan = append(plan, model.ID)
		}
	}
	return plan
}

func (r *Registry) chosenPlan(settings config.Settings) []string {
	var plan []string
	for id := range strings.SplitSeq(r.getenv("FANOUT_PLAN"), ",") {
		if id = strings.TrimSpace(id); id != "" && !slices.Contains(plan, id) {
			plan = append(plan, id)
		}
	}
	if len(plan) > 0 {
		return plan
	}
	return slices.Clone(settings.Plan)
}

// Default is the model for a new thread, or "" if none is set up.
func (r *Registry) Default() string {
	if id := strings.TrimSpace(r.getenv("FANOUT_MODEL")); id != "" {
		return id
	}
	settings, _ := r.cfg.Settings()
	if _, _, err := r.resolve(settings, settings.Model); err == nil {
		return settings.Model
	}
	for _, p := range r.providers(settings) {
		if p.Ready {
			if id := r.choose(p, settings); id != "" {
				return id
			}
		}
	}
	return ""
}

// choose picks a provider's model for everyday work, which is not its dearest.
func (r *Registry) choose(p Provider, settings config.Settings) string {
	specs := r.offered(p, settings)
	preferred := r.catalogue.of(p).Preferred
	for _, suits := range []func(id string) bool{
		func(id string) bool { return p.Name == anthropicName && strings.Contains(id, "sonnet") },
		func(id string) bool { return id == preferred },
		func(id string) bool { return !strings.HasSuffix(undated(id), "-pro") },
		func(string) bool { return true },
	} {
		if i := slices.IndexFunc(specs, func(spec provider.Spec) bool { return suits(spec.ID) }); i >= 0 {
			return p.Name + "/" + specs[i].ID
		}
	}
	return ""
}

// offered is the provider's own list if it has been fetched, else the catalogue's.
func (r *Registry) offered(p Provider, settings config.Settings) []provider.Spec {
	listed, seed := r.listing(p), r.catalogue.of(p)
	source := listed
	if len(source) == 0 {
		source = seed.Specs
	}
	var specs []provider.Spec
	for _, spec := range source {
		specs = append(specs, describe(p, spec.ID, listed, seed, settings))
	}
	if vendor(p.Name) {
		slices.SortStableFunc(specs, func(a, b provider.Spec) int {
			return cmp.Or(slices.Compare(generation(b.ID), generation(a.ID)), cmp.Compare(outputPrice(b), outputPrice(a)))
		})
	}
	return specs
}

var versionNumber = regexp.MustCompile(`(\d+)(?:[.-](\d\d?)\b)?`)

// generation reads 4.5 from "claude-opus-4-5-20251101" and from "gpt-4.5".
func generation(id string) []int {
	match := versionNumber.FindStringSubmatch(undated(id))
	if match == nil {
		return nil
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return []int{major, minor}
}

func outputPrice(spec provider.Spec) float64 {
	if spec.Prices == nil {
		return 0
	}
	return spec.Prices.Output
}

// describe lays the provider's list over the catalogue, and the user's overrides over both.
func describe(p Provider, id string, listed []provider.Spec, seed seed, settings config.Settings) provider.Spec {
	spec, own := find(seed.Specs, id), find(listed, id)
	override := settings.Models[p.Name+"/"+id]
	spec.ID = id
	spec.Label = cmp.Or(own.Label, spec.Label, id)
	spec.Window = cmp.Or(max(override.Window, 0), own.Window, spec.Window)
	spec.MaxOutput = cmp.Or(own.MaxOutput, spec.MaxOutput)
	spec.TextOnly = spec.TextOnly || own.TextOnly
	if own.Thinking != "" {
		spec.Thinking, spec.Efforts = own.Thinking, own.Efforts
	}
	spec.Prices = reprice(spec.Prices, override)
	return spec
}

// reprice needs both main prices for a model that has none; its cached tokens
// then cost as much as input unless the user says otherwise.
func reprice(known *provider.Prices, override config.Override) *provider.Prices {
	if known == nil {
		if override.Input == nil || override.Output == nil {
			return nil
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

func info(p Provider, spec provider.Spec) llm.Info {
	return llm.Info{ID: p.Name + "/" + spec.ID, Label: spec.Label, Window: spec.Window}
}
