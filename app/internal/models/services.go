package models

import (
	"slices"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// SetServiceKey stores the key of a distributor or a search engine, unchecked. An empty key removes it.
func (r *Registry) SetServiceKey(variable, key string) error {
	if !slices.Contains(config.ServiceVariables(), variable) {
		return provider.Fail(llm.FaultRejection, say.F("%q is not the key of a distributor or a search engine.", variable))
	}
	key, err := cleanKey(variable, key)
	if err != nil {
		return err
	}
	if key != "" && r.cfg.KeySource(variable) == config.FromEnvironment {
		return overridden(llm.FaultAuth, variable)
	}
	_, err = r.cfg.SetKey(variable, key)
	return err
}
