package models

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/provider"
	"fanout/app/internal/provider/openai"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const (
	listWait = 20 * time.Second
	// listLife is how long a provider's list of models is taken to hold.
	listLife = 24 * time.Hour
	// refreshWait is short, since the catalogue can stand in for a list.
	refreshWait = 5 * time.Second
	// refreshPause is how long a provider that gave no list is left alone.
	refreshPause = 10 * time.Minute
)

// listing is a provider's own list of models, as last fetched from BaseURL.
type listing struct {
	BaseURL string          `json:"baseUrl"`
	Models  []provider.Spec `json:"models"`
}

func (r *Registry) listingPath(name string) string {
	return filepath.Join(r.cfg.Dirs().Data, "models", url.QueryEscape(name)+".json")
}

// listing returns nothing if the stored list is unreadable or from another address.
func (r *Registry) listing(p Provider) []provider.Spec {
	var stored listing
	data, err := os.ReadFile(r.listingPath(p.Name))
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.BaseURL != p.BaseURL {
		return nil
	}
	return stored.Models
}

// notChat goes by a model's name, since lists do not say what it is for.
var notChat = regexp.MustCompile(`(?i)embed|rerank|whisper|moderation|dall-e|\b(tts|imagen|veo)\b`)

// fetch asks a provider for the models that can hold a conversation.
func fetch(ctx context.Context, name string, endpoint provider.Endpoint) ([]provider.Spec, error) {
	k := kindOf(name)
	bounded, cancel := context.WithTimeout(ctx, listWait)
	defer cancel()
	specs, err := k.list(bounded, endpoint)
	if err != nil && ctx.Err() == nil && bounded.Err() != nil {
		return nil, provider.Fail(llm.FaultNetwork, say.F("%s did not answer within %s. Check the address and your network connection.", endpoint.Subject(), listWait))
	} else if err != nil {
		return nil, err
	}
	specs = slices.DeleteFunc(specs, func(spec provider.Spec) bool {
		return notChat.MatchString(spec.ID) || k.notChat != nil && k.notChat.MatchString(spec.ID)
	})
	if len(specs) == 0 {
		return nil, provider.Fail(llm.FaultModel, say.F("%s offers no chat model. Download, load or enable one there, and connect again.", endpoint.Subject()))
	}
	if provider.Address(endpoint.BaseURL).Hostname() == geminiHost {
		for i := range specs {
			specs[i].ID = strings.TrimPrefix(specs[i].ID, "models/")
		}
	}
	return specs, nil
}

// Learn implements llm.Learner. A server that the catalogue does not know is asked what context it gives the
// model now. Any other is asked only for a model that the catalogue lacks.
func (r *Registry) Learn(ctx context.Context, id string) {
	settings := r.cfg.Saved()
	p, modelID, err := r.resolve(settings, id)
	if err != nil {
		return
	}
	if known := catalogueOf(p).Specs; len(known) > 0 {
		if find(known, modelID).ID == "" {
			r.refresh(ctx, p)
		}
		return
	}
	endpoint, err := r.endpoint(p, "")
	if err != nil {
		return
	}
	if served := openai.AskServed(ctx, endpoint, modelID); ctx.Err() == nil {
		r.served.Store(p.BaseURL+" "+modelID, served)
	}
}

// Refresh fetches the lists of the vendors that are set up, if they are missing or old. It leaves
// alone a key in the keyring, since reading that may raise a prompt.
func (r *Registry) Refresh(ctx context.Context) { r.refreshVendors(ctx, false) }

// PrepareDefault sees to it that Default chooses from the vendors' own lists, if it has to choose.
func (r *Registry) PrepareDefault(ctx context.Context) {
	if r.cfg.Variable("FANOUT_MODEL") == "" {
		r.refreshVendors(ctx, true)
	}
}

func (r *Registry) refreshVendors(ctx context.Context, unlock bool) {
	var asking sync.WaitGroup
	for _, p := range r.Providers() {
		if vendor(p.Name) && p.Ready && (unlock || p.KeySource != config.FromKeyring) {
			asking.Go(func() { r.refresh(ctx, p) })
		}
	}
	asking.Wait()
}

// refresh leaves things as they are if it fails. Callers for one provider take turns, so each returns with the list.
func (r *Registry) refresh(ctx context.Context, p Provider) {
	type attempt struct {
		sync.Mutex
		at time.Time
	}
	stored, _ := r.attempts.LoadOrStore(p, &attempt{})
	last := stored.(*attempt)
	last.Lock()
	defer last.Unlock()
	file, err := os.Stat(r.listingPath(p.Name))
	if err == nil && time.Since(file.ModTime()) < listLife && r.listing(p) != nil || time.Since(last.at) < refreshPause {
		return
	}
	endpoint, err := r.endpoint(p, "")
	if err != nil {
		return
	}
	bounded, cancel := context.WithTimeout(ctx, refreshWait)
	defer cancel()
	if specs, err := fetch(bounded, p.Name, endpoint); err == nil {
		_ = config.WriteJSON(r.listingPath(p.Name), listing{BaseURL: p.BaseURL, Models: specs})
	} else if ctx.Err() == nil {
		last.at = time.Now()
	}
}
