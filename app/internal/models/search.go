package models

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/app/internal/provider/anthropic"
	"fanout/app/internal/provider/openai"
	"fanout/app/internal/tools/web"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Searcher picks the engine for web_search: Brave if it has a key, else the
// default model's vendor, else any vendor that is ready. It contacts nothing.
func (r *Registry) Searcher() (web.Searcher, error) {
	if key := r.cfg.Variable("BRAVE_API_KEY"); key != "" {
		return r.braveSearcher(key)
	}
	settings := r.cfg.Saved()
	preferred, _, _ := strings.Cut(r.Default(), "/")
	for _, name := range []string{preferred, anthropicName, openaiName} {
		if p := r.provider(settings, name); vendor(name) && p.Ready {
			return r.vendorSearcher(p, settings)
		}
	}
	return web.Searcher{}, say.Errorf("web search is not set up: set BRAVE_API_KEY, or connect Anthropic or OpenAI in Settings")
}

func (r *Registry) braveSearcher(key string) (web.Searcher, error) {
	base := cmp.Or(r.cfg.Variable("BRAVE_BASE_URL"), "https://api.search.brave.com")
	address, err := web.ParseURL(base)
	if err != nil {
		return web.Searcher{}, say.Errorf("BRAVE_BASE_URL is not an http or https URL")
	}
	endpoint := provider.Endpoint{BaseURL: address.String(), Key: key, Client: r.client}
	return web.Searcher{Name: "Brave", Host: address.Host, Search: func(ctx context.Context, query string) ([]provider.Hit, error) {
		return r.brave.Search(ctx, endpoint, query)
	}}, nil
}

func (r *Registry) vendorSearcher(p Provider, settings config.Settings) (web.Searcher, error) {
	base, err := cleanURL(p.Name, p.BaseURL)
	if err != nil {
		return web.Searcher{}, err
	}
	address, err := url.Parse(base)
	if err != nil {
		return web.Searcher{}, err
	}
	search := openai.Search
	if p.Name == anthropicName {
		search = anthropic.Search
	}
	return web.Searcher{Name: p.Label.String(), Host: address.Host, Billed: true, Search: func(ctx context.Context, query string) (hits []provider.Hit, err error) {
		// The key is read only now, since a keyring may prompt for it.
		endpoint, err := r.endpoint(p, "")
		if err != nil {
			return nil, err
		}
		for _, spec := range r.searchModels(p, settings) {
			hits, err = search(ctx, endpoint, spec, query)
			if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Fault != llm.FaultModel {
				break
			}
		}
		return hits, err
	}}, nil
}

// searchModels gives the vendor's small model, then the everyday one for an
// account that lacks it. The very cheapest models cannot search.
func (r *Registry) searchModels(p Provider, settings config.Settings) []provider.Spec {
	listed, seed := r.listing(p), catalogueOf(p)
	ids := []string{strings.TrimPrefix(r.choose(p, settings), p.Name+"/")}
	if small := successor(r.offered(p, settings), seed.Small); small != "" {
		ids = slices.Compact([]string{small, ids[0]})
	}
	var specs []provider.Spec
	for _, id := range ids {
		specs = append(specs, describe(p, id, listed, seed, settings))
	}
	return specs
}
