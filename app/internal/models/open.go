package models

import (
	"reflect"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// opened is kept while nothing about it changes, as a model remembers what its server refused.
type opened struct {
	endpoint provider.Endpoint
	spec     provider.Spec
	model    llm.Model
}

// Open returns the model with a full id, whether or not it is known. It
// contacts no server. A failure is an *llm.Error.
func (r *Registry) Open(id string) (llm.Model, llm.Info, error) {
	settings, damage := r.cfg.Settings()
	p, modelID, err := r.resolve(settings, id)
	if err != nil && damage != nil {
		err = provider.Fail(llm.FaultRejection, say.F("%s.", damage))
	}
	if err != nil {
		return nil, llm.Info{}, err
	}
	endpoint, err := r.endpoint(p, "")
	if err != nil {
		return nil, llm.Info{}, err
	}
	spec := r.shelf(p, settings).describe(modelID)

	r.mu.Lock()
	defer r.mu.Unlock()
	entry := r.opened[id]
	if entry.endpoint != endpoint || !reflect.DeepEqual(entry.spec, spec) {
		entry = opened{endpoint: endpoint, spec: spec, model: kindOf(p.Name).open(endpoint, spec)}
		r.opened[id] = entry
	}
	return entry.model, r.info(p, spec, settings), nil
}

// resolve splits an id into a provider that is ready and that provider's id for the model.
func (r *Registry) resolve(settings config.Settings, id string) (Provider, string, error) {
	name, modelID, _ := strings.Cut(strings.TrimSpace(id), "/")
	known := names(settings)
	switch {
	case strings.TrimSpace(id) == "":
		return Provider{}, "", provider.Fail(llm.FaultModel, say.F(
			"No model is chosen. Connect a provider in Settings, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or name a model with --model."))
	case modelID == "" && slices.Contains(known, name):
		return Provider{}, "", provider.Fail(llm.FaultModel, say.F("%q names no model. Write it as %s/MODEL.", id, name))
	case name == "" || modelID == "":
		bare := strings.Trim(id, "/ ")
		// The local server has no prefix, and so takes any id that is left.
		likely := slices.IndexFunc(builtIns, func(k kind) bool { return strings.HasPrefix(bare, k.idPrefix) })
		return Provider{}, "", provider.Fail(llm.FaultModel, say.F(
			"The model %q names no provider. Write it as PROVIDER/MODEL, such as %s/%s.", id, builtIns[likely].name, bare))
	case !slices.Contains(known, name):
		return Provider{}, "", provider.Fail(llm.FaultModel, say.F(
			"There is no provider %q. Use one of %s, or add a server of that name in Settings.", name, strings.Join(known, ", ")))
	}
	p := r.provider(settings, name)
	return p, modelID, notReady(p)
}

func notReady(p Provider) error {
	switch {
	case p.Ready:
		return nil
	case vendor(p.Name):
		return provider.Fail(llm.FaultAuth, say.F("There is no key for %s. Paste one in Settings, or set %s.", p.Label, config.KeyVariable(p.Name)))
	case p.Name == localName:
		return provider.Fail(llm.FaultModel, say.F(
			"No local server is set up. Give its address, such as http://localhost:11434/v1, in Settings or in FANOUT_LOCAL_BASE_URL."))
	}
	return provider.Fail(llm.FaultModel, say.F("The server %q has no address. Give one in Settings.", p.Name))
}

// endpoint uses the given key, or else the provider's own if it has one.
func (r *Registry) endpoint(p Provider, key string) (provider.Endpoint, error) {
	address, err := cleanURL(p.Name, p.BaseURL)
	if err != nil {
		return provider.Endpoint{}, err
	}
	endpoint := provider.Endpoint{Label: p.Label.String(), BaseURL: address, Key: key, KeyTyped: key != "", Client: r.client}
	if p.Name == localName {
		endpoint.Label = ""
	}
	if key != "" || p.KeySource == "" {
		return endpoint, nil
	}
	key, source := r.cfg.Key(p.Name)
	if key == "" {
		return endpoint, provider.Fail(llm.FaultAuth, say.F(
			"The system keyring did not give the key for %s. Unlock the keyring and try again, or paste the key again in Settings.", p.Label))
	}
	if endpoint.Key = key; source == config.FromEnvironment {
		endpoint.KeyVariable = config.KeyVariable(p.Name)
	}
	return endpoint, nil
}
