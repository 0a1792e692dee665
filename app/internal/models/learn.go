package models

import (
	"context"
	"os"
	"sync"
	"time"

	"fanout/app/internal/config"
	"fanout/app/internal/provider/openai"
)

const (
	// listLife is how long a provider's list of models is taken to hold.
	listLife = 24 * time.Hour
	// refreshWait is short, since the catalogue can stand in for a list.
	refreshWait = 5 * time.Second
	// refreshPause is how long a provider that gave no list is left alone.
	refreshPause = 10 * time.Minute
)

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

func (r *Registry) servedBy(p Provider, modelID string) openai.Served {
	stored, _ := r.served.Load(p.BaseURL + " " + modelID)
	served, _ := stored.(openai.Served)
	return served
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
