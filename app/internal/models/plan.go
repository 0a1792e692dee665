package models

import (
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/helpers/llm"
)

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
