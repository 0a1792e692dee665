package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

func overridden(fault llm.Fault, variable string) error {
	return provider.Fail(fault, say.F("%s is set, and Fanout uses it instead of what is entered here. Change or unset it, and restart Fanout.", variable))
}

// Connect checks a key and an address by listing the provider's models. Only on
// success does it store them and the list; it then returns the model to use. An
// empty key or address stands for the one in use. A name that is not
// built in adds a Chat Completions server.
func (r *Registry) Connect(ctx context.Context, name, key, baseURL string) (model string, err error) {
	settings, err := r.cfg.Settings()
	if err != nil {
		return "", err
	}
	c, err := r.propose(settings, name, key, baseURL)
	if err != nil {
		return "", err
	}
	endpoint, err := r.endpoint(c.next, c.key)
	if err != nil {
		return "", err
	}
	specs, err := fetch(ctx, c.next.Name, endpoint)
	if err != nil {
		return "", err
	}
	if err := r.save(c, specs); err != nil {
		return "", err
	}
	if model = r.shelf(c.next, settings).everyday(); model != "" {
		model = c.next.Name + "/" + model
	}
	return model, nil
}

// NameFor names a server that the user has given no name.
func (r *Registry) NameFor(baseURL string) string {
	address, _ := cleanURL(localName, baseURL) // Connect refuses a wrong one
	return r.freeName(localName, address)
}

// freeName returns the name of the server at an address or else the first of stem, stem-2 and so on that replaces nothing.
func (r *Registry) freeName(stem, address string) string {
	settings := r.cfg.Saved()
	for _, p := range r.providers(settings) {
		if p.Ready && !vendor(p.Name) && p.BaseURL == address {
			return p.Name
		}
	}
	for n, name := 2, stem; ; n, name = n+1, fmt.Sprintf("%s-%d", stem, n) {
		if p := r.provider(settings, name); !p.Ready && p.KeySource == "" {
			return name
		}
	}
}

// Replaces says what Connect would overwrite, if anything. What is wrong with the input is left to Connect.
func (r *Registry) Replaces(name, key, baseURL string) (loss say.Text) {
	c, err := r.propose(r.cfg.Saved(), name, key, baseURL)
	if err != nil || !c.now.Ready {
		return loss
	}
	if stored, _ := r.cfg.Key(c.now.Name); c.next.KeySource != c.now.KeySource || c.now.KeySource != "" && c.key != "" && c.key != stored {
		return say.F("This deletes the key that is saved for %s.", c.now.Label)
	} else if c.next.BaseURL != c.now.BaseURL {
		return say.F("This replaces the address that is saved for %s.", c.now.Label)
	}
	return loss
}

// Test lists a provider's models with the key and address in use, keeps the list, and counts it.
func (r *Registry) Test(ctx context.Context, name string) (int, error) {
	if _, err := r.Connect(ctx, name, "", ""); err != nil {
		return 0, err
	}
	settings, err := r.cfg.Settings()
	return len(r.listing(r.provider(settings, name))), err
}

// change is a provider as it is, and as it would be with a new key and address.
type change struct {
	now, next Provider
	key       string
}

// propose cleans what the user has entered. It refuses what the environment would override, which would seem to work and not.
func (r *Registry) propose(settings config.Settings, name, key, baseURL string) (c change, err error) {
	name, badName := cleanName(name)
	key, badKey := cleanKey(name, key)
	if err := cmp.Or(badName, badKey); err != nil {
		return c, err
	}
	p := r.provider(settings, name)
	if c.now = p; key != "" && p.KeySource == config.FromEnvironment {
		if inUse, _ := r.cfg.Key(name); inUse != key {
			return c, overridden(llm.FaultAuth, config.KeyVariable(name))
		}
	}
	if unwrap(baseURL) != "" {
		if p.BaseURL, err = cleanURL(name, baseURL); err != nil {
			return c, err
		}
		if variable := kindOf(name).urlVariable; p.BaseURL != c.now.BaseURL && r.cfg.Variable(variable) != "" {
			return c, overridden(llm.FaultRejection, variable)
		}
		// One server's key is not shown to another that takes over its name.
		if !vendor(name) && provider.Address(p.BaseURL).Host != provider.Address(c.now.BaseURL).Host {
			p.KeySource = ""
		}
	}
	p.Ready = p.BaseURL != "" && (key != "" || p.KeySource != "" || !vendor(name))
	return change{c.now, p, key}, notReady(p)
}

func (r *Registry) save(c change, specs []provider.Spec) (err error) {
	server := config.Server{Name: c.next.Name, BaseURL: c.next.BaseURL}
	if c.key != "" || c.next.KeySource != c.now.KeySource {
		_, err = r.cfg.SetKey(server.Name, c.key)
	}
	if err == nil && server.BaseURL != c.now.BaseURL {
		err = r.cfg.Update(func(settings *config.Settings) {
			if i := slices.IndexFunc(settings.Servers, named(server.Name)); i >= 0 {
				settings.Servers[i] = server
			} else {
				settings.Servers = append(settings.Servers, server)
			}
		})
	}
	if err != nil {
		return err
	}
	return config.WriteJSON(r.listingPath(server.Name), listing{BaseURL: server.BaseURL, Models: specs})
}

// Disconnect forgets a provider's stored key, address and list of models. If
// the environment still sets the provider up, the error says so.
func (r *Registry) Disconnect(name string) error {
	if _, err := r.cfg.SetKey(name, ""); err != nil {
		return err
	}
	if err := r.cfg.Update(func(s *config.Settings) { s.Servers = slices.DeleteFunc(s.Servers, named(name)) }); err != nil {
		return err
	}
	if err := os.Remove(r.listingPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return say.Errorf("cannot remove the list of models: %w", err)
	}
	if p := r.provider(config.Settings{}, name); p.Ready {
		variable := cmp.Or(config.KeyVariable(name), kindOf(name).urlVariable)
		return provider.Fail(llm.FaultRejection, say.F("%s is still set up by %s. Unset it and restart Fanout.", p.Label, variable))
	}
	return nil
}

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
