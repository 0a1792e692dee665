package models

import (
	"net/url"
	"slices"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// seed is what the catalogue knows of one provider.
type seed struct {
	Specs     []provider.Spec
	Preferred string
	Small     string
}

const geminiHost = "generativelanguage.googleapis.com"

// hosted is catwalk's offline table. Parsing it takes as long as the rest of a start, so only those who use a hosted server wait for it.
var hosted = sync.OnceValue(embedded.GetAll)

// catalogueOf finds a vendor by its name and a server by its address. A model on the
// user's own network gets nothing: its window and price are the user's affair.
func catalogueOf(p Provider) seed {
	if vendor(p.Name) || provider.Nearby(hostname(p.BaseURL)) {
		return vendorSeeds[p.Name]
	}
	for _, entry := range hosted() {
		if serves(entry, p.BaseURL) {
			return sow(entry)
		}
	}
	return seed{}
}

func serves(entry catwalk.Provider, baseURL string) bool {
	return entry.APIEndpoint == baseURL || entry.ID == catwalk.InferenceProviderGemini && hostname(baseURL) == geminiHost
}

func hostname(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

func sow(entry catwalk.Provider) seed {
	s := seed{Preferred: entry.DefaultLargeModelID, Small: entry.DefaultSmallModelID}
	for _, model := range entry.Models {
		spec := provider.Spec{
			ID: model.ID, Label: model.Name, Window: int(model.ContextWindow), MaxOutput: int(model.DefaultMaxTokens),
			Thinking: provider.ThinksByLevel, TextOnly: !model.SupportsImages, Prices: prices(model),
		}
		for _, effort := range llm.Efforts() {
			if slices.Contains(model.ReasoningLevels, string(effort)) {
				spec.Efforts = append(spec.Efforts, effort)
			}
		}
		if !model.CanReason {
			spec.Thinking, spec.Efforts = provider.ThinksNever, nil
		}
		s.Specs = append(s.Specs, spec)
	}
	return s
}

// prices tells catwalk's two cached prices apart by size, as the price of a
// read is in either field, and the other may hold that of a write, of a read
// again, or of output. A read costs less than input; a write, up to twice as much.
func prices(model catwalk.Model) *provider.Prices {
	input := model.CostPer1MIn
	if input <= 0 && model.CostPer1MOut <= 0 {
		return nil
	}
	p := &provider.Prices{Input: input, Output: model.CostPer1MOut, CacheRead: input, CacheWrite: input}
	for _, price := range []float64{model.CostPer1MInCached, model.CostPer1MOutCached} {
		if price > 0 && price < p.CacheRead {
			p.CacheRead = price
		} else if price > input && price <= 2*input && price != p.Output {
			p.CacheWrite = price
		}
	}
	return p
}
