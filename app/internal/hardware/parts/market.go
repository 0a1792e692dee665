package parts

import (
	"context"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Options configure a Market.
type Options struct {
	// Getenv gives keys and base URLs. It is read at each use, so a new key needs no restart.
	Getenv func(string) string
	// Cache is a folder for answers. If it is "", they are kept in memory alone.
	Cache string
}

// Market is the distributors, with the cache and rate limits that all its callers share.
type Market struct {
	getenv func(string) string
	cache  *cache
	clock  clock
	fixed  *vendor

	mu    sync.Mutex
	gates map[string]*gate
}

type clock struct {
	now   func() time.Time
	sleep func(context.Context, time.Duration) error
}

// vendor is a distributor as configured at one moment.
type vendor struct {
	Distributor
	// caveat gives the limits of its figures.
	caveat say.Text
	// account changes with the server, the keys and the locale, on which answers depend.
	account string
	// batch is how many parts one request may name.
	batch int
	// knowsLCSC and substitutes say which kinds of query it takes besides byMPN and byKeyword.
	knowsLCSC, substitutes bool
	// ask returns one answer for each query. The queries are of one kind.
	ask func(context.Context, []query) ([]answer, error)
	// link is nil for a vendor that is in memory.
	link *link
}

type queryKind string

const (
	byMPN        queryKind = "mpn"
	byLCSC       queryKind = "lcsc"
	byKeyword    queryKind = "keyword"
	bySubstitute queryKind = "substitute"
)

type query struct {
	kind queryKind
	text string
}

// answer is what a distributor said to one query. It may hold near matches.
type answer struct {
	Listings []Listing `json:"listings"`
	// More is set if the distributor has further matches.
	More bool     `json:"more"`
	Note say.Text `json:"note"`
	At   int64    `json:"at"`
}

// New returns a market of jlcsearch, Digi-Key and Mouser. It does no work.
func New(options Options) *Market {
	m := &Market{getenv: options.Getenv, cache: newCache(options.Cache), clock: clock{time.Now, sleep}, gates: map[string]*gate{}}
	if m.getenv == nil {
		m.getenv = func(string) string { return "" }
	}
	return m
}

// Fixed returns an offline market with one made-up distributor, for the demo.
func Fixed(name string, listings []Listing) *Market {
	m := New(Options{})
	m.fixed = &vendor{Distributor: Distributor{Name: name, Ready: true}, caveat: say.F("made-up figures"), batch: 1, knowsLCSC: true}
	m.fixed.ask = func(_ context.Context, queries []query) ([]answer, error) {
		found := slices.DeleteFunc(slices.Clone(listings), func(l Listing) bool { return !queries[0].finds(l) })
		return []answer{{Listings: found}}, nil
	}
	return m
}

func (q query) finds(l Listing) bool {
	switch q.kind {
	case byMPN:
		return fold(l.MPN) == q.text
	case byLCSC:
		return fold(l.LCSC) == q.text
	}
	all := fold(strings.Join(append([]string{l.MPN, l.LCSC, l.Manufacturer, l.Description}, l.Parameters...), " "))
	return !slices.ContainsFunc(strings.Fields(fold(q.text)), func(word string) bool { return !strings.Contains(all, word) })
}

// Distributors lists every distributor, ready or not. It contacts nothing.
func (m *Market) Distributors() []Distributor {
	var list []Distributor
	for _, v := range m.vendors() {
		list = append(list, v.Distributor)
	}
	return list
}

// Hosts gives the host[:port] of each ready distributor, for approvals.
func (m *Market) Hosts() []string { return hosts(m.vendors()) }

func hosts(vendors []*vendor) []string {
	list := []string{}
	for _, v := range vendors {
		if v.Ready && v.Host != "" && !slices.Contains(list, v.Host) {
			list = append(list, v.Host)
		}
	}
	return list
}

func (m *Market) vendors() []*vendor {
	if m.fixed != nil {
		return []*vendor{m.fixed}
	}
	return []*vendor{m.digiKey(), m.mouser(), m.jlcsearch()}
}

func (m *Market) env(name string) string { return strings.TrimSpace(m.getenv(name)) }

// setup describes how a distributor is configured.
type setup struct {
	name, baseVariable, base string
	keyVariables             []string
	locale                   string
	// burst requests may go at once, and perMinute after that. Their sum keeps to the distributor's limit.
	burst, perMinute int
}

func (s setup) keyNames() say.Text {
	if len(s.keyVariables) == 2 {
		return say.F("%s and %s", s.keyVariables[0], s.keyVariables[1])
	}
	return say.Plain(s.keyVariables[0])
}

func (m *Market) connect(s setup) *vendor {
	v := &vendor{Distributor: Distributor{Name: s.name}, batch: 1}
	if moved := m.env(s.baseVariable); strings.EqualFold(moved, "off") {
		v.Fix = say.F("switched off; unset %s to use it", s.baseVariable)
		return v
	} else if moved != "" {
		s.base = strings.TrimRight(moved, "/")
	}
	base, err := url.Parse(s.base)
	if err != nil || base.Hostname() == "" || base.Scheme != "https" && base.Scheme != "http" || base.User != nil || strings.ContainsAny(s.base, "?#") {
		v.Fix = say.F("set %s to an http or https URL with no user name or query", s.baseVariable)
		return v
	}
	v.Host = strings.ToLower(base.Host)
	var keys []string
	for _, name := range s.keyVariables {
		keys = append(keys, m.env(name))
	}
	if slices.Contains(keys, "") {
		v.Fix = say.F("set %s", s.keyNames())
		return v
	}
	if len(keys) > 0 && base.Scheme == "http" && !loopback(base.Hostname()) {
		v.Fix = say.F("use https in %s, so that the key is not sent in the clear", s.baseVariable)
		return v
	}
	v.Ready = true
	v.account = tool.Hash(fmt.Appendf(nil, "%q", append([]string{s.name, s.base, s.locale}, keys...)))
	v.link = &link{setup: s, host: v.Host, keys: keys, account: v.account, clock: m.clock, gate: m.gate(s)}
	return v
}

func (m *Market) gate(s setup) *gate {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.gates[s.name] == nil {
		m.gates[s.name] = newGate(s.burst, s.perMinute)
	}
	return m.gates[s.name]
}

func loopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-timer.C:
		return nil
	}
}
