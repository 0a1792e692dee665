package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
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
// empty key or address stands for the one in use. A name other than anthropic,
// openai and local adds a Chat Completions server.
func (r *Registry) Connect(ctx context.Context, name, key, baseURL string) (model string, err error) {
	settings, err := r.cfg.Settings()
	if err != nil {
		return "", err
	}
	if name, err = cleanName(name); err != nil {
		return "", err
	}
	if key, err = cleanKey(name, key); err != nil {
		return "", err
	}
	current := r.provider(settings, name)
	p, err := r.propose(current, key, baseURL)
	if err != nil {
		return "", err
	}
	endpoint, err := r.endpoint(p, key)
	if err != nil {
		return "", err
	}
	specs, err := fetch(ctx, name, endpoint)
	if err != nil {
		return "", err
	}
	if err := r.save(current, p, key, specs); err != nil {
		return "", err
	}
	return r.choose(p, settings), nil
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
	settings := r.cfg.Saved()
	name, badName := cleanName(name)
	key, badKey := cleanKey(name, key)
	current := r.provider(settings, name)
	next, refused := r.propose(current, key, baseURL)
	if errors.Join(badName, badKey, refused) != nil || !current.Ready {
		return loss
	}
	if stored, _ := r.cfg.Key(name); next.KeySource != current.KeySource || current.KeySource != "" && key != "" && key != stored {
		return say.F("This deletes the key that is saved for %s.", current.Label)
	} else if next.BaseURL != current.BaseURL {
		return say.F("This replaces the address that is saved for %s.", current.Label)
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

// propose returns the provider as it would be with a new key and address. It
// refuses what the environment would override, which would seem to work and not.
func (r *Registry) propose(p Provider, key, baseURL string) (Provider, error) {
	if key != "" && p.KeySource == config.FromEnvironment {
		if inUse, _ := r.cfg.Key(p.Name); inUse != key {
			return p, overridden(llm.FaultAuth, config.KeyVariable(p.Name))
		}
	}
	if unwrap(baseURL) != "" {
		address, err := cleanURL(p.Name, baseURL)
		if err != nil {
			return p, err
		}
		if address != p.BaseURL && r.environmentURL(p.Name) != "" {
			return p, overridden(llm.FaultRejection, builtIns[p.Name].urlVariable)
		}
		// One server's key is not shown to another that takes over its name.
		if !vendor(p.Name) && !sameHost(address, p.BaseURL) {
			p.KeySource = ""
		}
		p.BaseURL = address
	}
	p.Ready = p.BaseURL != "" && (key != "" || p.KeySource != "" || !vendor(p.Name))
	return p, notReady(p)
}

func sameHost(a, b string) bool {
	first, errFirst := url.Parse(a)
	second, errSecond := url.Parse(b)
	return errFirst == nil && errSecond == nil && first.Host == second.Host
}

func (r *Registry) save(before, p Provider, key string, specs []provider.Spec) error {
	if key != "" || p.KeySource != before.KeySource {
		if _, err := r.cfg.SetKey(p.Name, key); err != nil {
			return err
		}
	}
	if p.BaseURL != before.BaseURL {
		err := r.cfg.Update(func(settings *config.Settings) {
			server := config.Server{Name: p.Name, BaseURL: p.BaseURL}
			if i := slices.IndexFunc(settings.Servers, func(s config.Server) bool { return s.Name == p.Name }); i >= 0 {
				settings.Servers[i] = server
			} else {
				settings.Servers = append(settings.Servers, server)
			}
		})
		if err != nil {
			return err
		}
	}
	return config.WriteJSON(r.listingPath(p.Name), listing{BaseURL: p.BaseURL, Models: specs})
}

// Disconnect forgets a provider's stored key, address and list of models. If
// the environment still sets the provider up, the error says so.
func (r *Registry) Disconnect(name string) error {
	if _, err := r.cfg.SetKey(name, ""); err != nil {
		return err
	}
	err := r.cfg.Update(func(settings *config.Settings) {
		settings.Servers = slices.DeleteFunc(settings.Servers, func(s config.Server) bool { return s.Name == name })
	})
	if err != nil {
		return err
	}
	if err := os.Remove(r.listingPath(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return say.Errorf("cannot remove the list of models: %w", err)
	}
	if p := r.provider(config.Settings{}, name); p.Ready {
		variable := builtIns[name].urlVariable
		if vendor(name) {
			variable = config.KeyVariable(name)
		}
		return provider.Fail(llm.FaultRejection, say.F("%s is still set up by %s. Unset it and restart Fanout.", p.Label, variable))
	}
	return nil
}
