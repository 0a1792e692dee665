package models

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// catalogue is catwalk's offline table of models. Catwalk can only parse all
// its providers at once, which takes as long as the rest of a start, so what is
// taken from it is kept in a file for as long as the program is the same.
type catalogue struct {
	file, program string
	mu            sync.Mutex
	seeds         map[string]seed
}

// seed is what the catalogue knows of one provider.
type seed struct {
	Specs     []provider.Spec
	Preferred string
	Small     string
}

const geminiHost = "generativelanguage.googleapis.com"

// of finds a vendor by its name and a server by its address. A model on the user's
// own network gets nothing: its window and price are the user's affair.
func (c *catalogue) of(p Provider) seed {
	key := p.Name
	if !vendor(p.Name) {
		if key = p.BaseURL; provider.Nearby(hostname(key)) {
			return seed{}
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.seeds == nil {
		c.program = programStamp()
		c.seeds = c.recall()
	}
	if _, loaded := c.seeds[key]; !loaded {
		c.seeds[key] = seed{}
		// One parse serves both vendors, as many users have both.
		for _, entry := range embedded.GetAll() {
			if id := string(entry.ID); vendor(id) {
				c.seeds[id] = sow(entry)
			} else if serves(entry, p.BaseURL) && !vendor(key) {
				c.seeds[key] = sow(entry)
			}
		}
		c.keep()
	}
	return c.seeds[key]
}

type kept struct {
	Program string
	Seeds   map[string]seed
}

func programStamp() string {
	path, _ := os.Executable()
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// recall and keep ignore failures, which cost only time.
func (c *catalogue) recall() map[string]seed {
	var saved kept
	data, _ := os.ReadFile(c.file)
	if json.Unmarshal(data, &saved) != nil || saved.Seeds == nil || saved.Program == "" || saved.Program != c.program {
		return map[string]seed{}
	}
	return saved.Seeds
}

func (c *catalogue) keep() {
	if data, err := json.Marshal(kept{c.program, c.seeds}); err == nil && os.MkdirAll(filepath.Dir(c.file), 0o700) == nil {
		_ = os.WriteFile(c.file, data, 0o600)
	}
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
		// Opus 4.5 takes levels, but not the adaptive thinking that comes with them in later models.
		budgeted := len(spec.Efforts) == 0 || strings.HasPrefix(model.ID, "claude-opus-4-5")
		if !model.CanReason {
			spec.Thinking, spec.Efforts = provider.ThinksNever, nil
		} else if entry.ID == catwalk.InferenceProviderAnthropic && budgeted {
			spec.Thinking = provider.ThinksByBudget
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

var dateSuffix = regexp.MustCompile(`-(\d{8}|\d{4}-\d\d-\d\d)$`)

func undated(id string) string { return dateSuffix.ReplaceAllString(id, "") }

// find matches an id exactly, or else an alias with its dated form.
func find(specs []provider.Spec, id string) provider.Spec {
	i := slices.IndexFunc(specs, func(spec provider.Spec) bool { return spec.ID == id })
	if alias := undated(id); i < 0 {
		i = slices.IndexFunc(specs, func(spec provider.Spec) bool {
			return strings.HasPrefix(spec.ID, alias) && undated(spec.ID) == alias
		})
	}
	if i < 0 {
		return provider.Spec{}
	}
	return specs[i]
}
