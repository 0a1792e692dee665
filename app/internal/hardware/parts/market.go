package parts

import (
	"context"
	"errors"

	"fanout/helpers/tool"
)

// Options configure a Market.
type Options struct {
	Getenv func(string) string
	Cache  string
}

// Market is the distributors. Only its signatures exist so far.
type Market struct{}

func New(Options) *Market                           { return &Market{} }
func Fixed(name string, listings []Listing) *Market { return &Market{} }
func (m *Market) Distributors() []Distributor       { return []Distributor{} }
func (m *Market) Hosts() []string                   { return []string{} }
func (m *Market) Tools() []tool.Tool                { return nil }
func (q Quote) Text(labels []string) string         { return "" }
func (m *Market) Quote(ctx context.Context, wants []Want, terms Terms) (Quote, error) {
	return m.Cached(wants, terms)
}
func (m *Market) Cached(wants []Want, terms Terms) (Quote, error) {
	return Quote{}, errors.New("sourcing is not built yet")
}
