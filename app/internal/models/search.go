package models

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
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
	for _, name := range append([]string{preferred}, names(settings)...) {
		if p := r.provider(settings, name); p.Ready && kindOf(name).search != nil {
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
	search := func(ctx context.Context, query string) (hits []provider.Hit, err error) {
		// The key is read only now, since a keyring may prompt for it.
		endpoint, err := r.endpoint(p, "")
		if err != nil {
			return nil, err
		}
		// The everyday model is for an account that lacks the small one. The very cheapest models cannot search.
		shelf := r.shelf(p, settings)
		everyday := shelf.everyday()
		for _, id := range slices.Compact([]string{cmp.Or(successor(shelf.offered(), shelf.Small), everyday), everyday}) {
			hits, err = kindOf(p.Name).search(ctx, endpoint, shelf.describe(id), query)
			if failure, ok := errors.AsType[*llm.Error](err); !ok || failure.Fault != llm.FaultModel {
				break
			}
		}
		return hits, err
	}
	return web.Searcher{Name: p.Label.String(), Host: provider.Address(base).Host, Billed: true, Search: search}, nil
}
