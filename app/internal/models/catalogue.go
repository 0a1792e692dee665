package models

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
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
	address := provider.Address(p.BaseURL)
	if vendor(p.Name) || provider.Nearby(address) {
		return kindOf(p.Name).seed
	}
	for _, entry := range hosted() {
		if entry.APIEndpoint == p.BaseURL || entry.ID == catwalk.InferenceProviderGemini && address.Hostname() == geminiHost {
			return sow(entry)
		}
	}
	return seed{}
}

func sow(entry catwalk.Provider) seed {
	s := seed{Preferred: entry.DefaultLargeModelID, Small: entry.DefaultSmallModelID}
	for _, model := range entry.Models {
		spec := provider.Spec{
			ID: model.ID, Label: model.Name, Window: int(model.ContextWindow), MaxOutput: int(model.DefaultMaxTokens),
			Thinking: provider.ThinksNever, TextOnly: !model.SupportsImages, Prices: prices(model),
		}
		if model.CanReason {
			spec.Thinking = provider.ThinksByLevel
			spec.Efforts = slices.DeleteFunc(llm.Efforts(), func(effort llm.Effort) bool { return !slices.Contains(model.ReasoningLevels, string(effort)) })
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

var (
	dateSuffix    = regexp.MustCompile(`-(\d{8}|\d{4}-\d\d-\d\d)$`)
	versionNumber = regexp.MustCompile(`(\d+)(?:[.-](\d\d?)\b)?`)
	word          = regexp.MustCompile(`[a-z]+`)
)

func undated(id string) string { return dateSuffix.ReplaceAllString(id, "") }

// find matches an id exactly, or else an alias with its dated form.
func find(specs []provider.Spec, id string) provider.Spec {
	alias := undated(id)
	return first(specs,
		func(spec provider.Spec) bool { return spec.ID == id },
		func(spec provider.Spec) bool { return strings.HasPrefix(spec.ID, alias) && undated(spec.ID) == alias })
}

// first returns the first model that passes the first test that any passes, or one with no ID.
func first(specs []provider.Spec, tests ...func(provider.Spec) bool) provider.Spec {
	for _, passes := range tests {
		if i := slices.IndexFunc(specs, passes); i >= 0 {
			return specs[i]
		}
	}
	return provider.Spec{}
}

// generation reads 4.5 from "claude-opus-4-5-20251101" and from "gpt-4.5".
func generation(id string) []int {
	match := versionNumber.FindStringSubmatch(undated(id))
	if match == nil {
		return nil
	}
	major, _ := strconv.Atoi(match[1])
	minor, _ := strconv.Atoi(match[2])
	return []int{major, minor}
}

// family is an id without its numbers: "claude sonnet", "gpt sol".
func family(id string) string { return strings.Join(word.FindAllString(id, -1), " ") }

// newestFirst orders models of one generation by price, the dearest first.
func newestFirst(a, b provider.Spec) int {
	price := func(spec provider.Spec) float64 { return cmp.Or(spec.Prices, &provider.Prices{}).Output }
	return cmp.Or(slices.Compare(generation(b.ID), generation(a.ID)), cmp.Compare(price(b), price(a)))
}

// newest is like first, among the models in the order of their age.
func newest(specs []provider.Spec, tests ...func(provider.Spec) bool) provider.Spec {
	return first(slices.SortedStableFunc(slices.Values(specs), newestFirst), tests...)
}

// assume describes a model that the catalogue lacks by its nearest forerunner: the newest of its
// family or, in a family that is new too, the dearest of its maker's newest.
func assume(specs []provider.Spec, id string) provider.Spec {
	own, age := family(id), generation(id)
	if age == nil {
		return provider.Spec{}
	}
	maker, _, _ := strings.Cut(own, " ")
	older := func(known provider.Spec) bool { return slices.Compare(generation(known.ID), age) <= 0 }
	spec := newest(specs,
		func(known provider.Spec) bool { return family(known.ID) == own && older(known) },
		func(known provider.Spec) bool { return family(known.ID) == own },
		func(known provider.Spec) bool {
			return strings.HasPrefix(family(known.ID)+" ", maker+" ") && older(known)
		})
	if spec.Prices != nil {
		spec.Prices = new(*spec.Prices)
		spec.Prices.Estimated = true
	}
	spec.ID, spec.Label, spec.Retires, spec.TextOnly, spec.Estimated = "", "", "", false, spec.Window > 0
	return spec
}
