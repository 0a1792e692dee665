package parts

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/samber/lo"

	"fanout/helpers/say"
)

// mouser speaks version 1 of the Search API.
type mouser struct{ *vendor }

func (m *Market) mouser() *vendor {
	v := m.connect(&vendor{
		Distributor: Distributor{Name: "Mouser"}, caveat: say.F("prices in the account's currency"), batch: 10,
		baseVariable: "MOUSER_BASE_URL", base: "https://api.mouser.com", keyVariables: []string{"MOUSER_API_KEY"}, burst: 10, perMinute: 20,
	})
	v.ask = mouser{v}.ask
	return v
}

type mouserPart struct {
	MouserPartNumber, ManufacturerPartNumber, Manufacturer, Description string
	DataSheetURL, ProductDetailURL                                      string
	LifecycleStatus, SuggestedReplacement                               string
	AvailabilityInStock, Min, Mult, IsDiscontinued                      loose
	AlternatePackagings                                                 []struct{ APMfrPN string }
	ProductAttributes                                                   []struct{ AttributeName, AttributeValue loose }
	PriceBreaks                                                         []struct{ Quantity, Price, Currency loose }
}

type mouserReply struct {
	Errors        []struct{ Code, Message, ResourceKey, PropertyName loose }
	SearchResults *struct {
		NumberOfResult loose
		Parts          []mouserPart
	}
}

func (m mouser) ask(ctx context.Context, queries []query) (answers []answer, err error) {
	// One number that the part search does not take would fail the whole batch.
	numbers := lo.FilterMap(queries, func(q query, _ int) (string, bool) {
		return q.text, q.kind == byMPN && len(q.text) >= 3 && len(q.text) <= 40 && !strings.Contains(q.text, "|")
	})
	var shared answer
	if len(numbers) > 0 {
		shared, err = m.byNumber(ctx, numbers...)
	}
	for _, q := range queries {
		a := shared
		switch {
		case err != nil:
		case !slices.Contains(numbers, q.text):
			a, err = m.call(ctx, "keyword", map[string]any{"SearchByKeywordRequest": map[string]any{
				"keyword": q.text, "records": 50, "startingRecord": 0, "searchOptions": "None",
			}})
		case shared.More && len(numbers) > 1:
			// The answer was cut at 50 parts, so a part's absence from it means nothing.
			a, err = m.byNumber(ctx, q.text)
		}
		answers = append(answers, a)
	}
	return answers, err
}

func (m mouser) byNumber(ctx context.Context, numbers ...string) (answer, error) {
	return m.call(ctx, "partnumber", map[string]any{"SearchByPartRequest": map[string]any{
		"mouserPartNumber": strings.Join(numbers, "|"), "partSearchOptions": "Exact",
	}})
}

func (m mouser) call(ctx context.Context, search string, body map[string]any) (answer, error) {
	r, err := m.send(ctx, request{path: "/api/v1/search/" + search + "?apiKey=" + url.QueryEscape(m.keys[0]), body: encode(body), throttled: mouserThrottled})
	if err != nil {
		return answer{}, err
	}
	var found mouserReply
	ok, detail := r.decode(&found), ""
	// Errors come with HTTP 200 too.
	for _, e := range found.Errors {
		ok, detail = false, string(cmp.Or(e.Message, e.Code))
		if strings.EqualFold(string(e.PropertyName), "API Key") {
			return answer{}, m.hold(holdRefused, say.Errorf("the key was refused (%s It must be a Search API key); check %s", m.excerpt(detail), m.keyNames()))
		}
	}
	if r.denied() {
		return answer{}, m.refused(r, detail)
	} else if !ok || found.SearchResults == nil {
		return answer{}, m.failed(r, detail)
	}
	a := answer{More: found.SearchResults.NumberOfResult.countOrZero() > len(found.SearchResults.Parts)}
	for _, part := range found.SearchResults.Parts {
		a.Listings = append(a.Listings, part.listing())
	}
	return a, nil
}

func mouserThrottled(r reply) (limited, daily bool) {
	var body mouserReply
	r.decode(&body) // call reports what cannot be read
	for _, e := range body.Errors {
		if e.Code == "TooManyRequests" {
			return true, strings.Contains(string(e.ResourceKey), "Day")
		}
	}
	return false, false
}

// No status does not prove that a part is active.
var mouserLifecycles = map[string]string{"new product": Active, "not recommended for new designs": NotRecommended, "end of life": EndOfLife, "obsolete": Obsolete}

func (p mouserPart) listing() Listing {
	l := Listing{
		MPN: p.ManufacturerPartNumber, Manufacturer: p.Manufacturer, Description: p.Description,
		Stock: p.AvailabilityInStock.count(), MOQ: p.Min.countOrZero(), Multiple: p.Mult.countOrZero(),
		Lifecycle: mouserLifecycles[strings.ToLower(strings.TrimSpace(p.LifecycleStatus))],
		Status:    p.LifecycleStatus, Discontinued: strings.EqualFold(string(p.IsDiscontinued), "true"),
		Replacement: p.SuggestedReplacement, Datasheet: p.DataSheetURL, URL: p.ProductDetailURL,
	}
	if p.MouserPartNumber != "N/A" {
		l.SKU = p.MouserPartNumber
	}
	for _, other := range p.AlternatePackagings {
		l.OtherPackagings = append(l.OtherPackagings, other.APMfrPN)
	}
	for _, attribute := range p.ProductAttributes {
		l.Parameters = append(l.Parameters, string(attribute.AttributeName+": "+attribute.AttributeValue))
	}
	var texts, currencies []string
	for _, b := range p.PriceBreaks {
		texts, currencies = append(texts, string(b.Price)), append(currencies, fold(string(b.Currency)))
	}
	if currencies = lo.Uniq(currencies); len(currencies) == 1 {
		l.Currency = currencies[0]
		for i, price := range localPrices(texts, l.Currency) {
			l.Breaks = append(l.Breaks, Break{p.PriceBreaks[i].Quantity.countOrZero(), price})
		}
	}
	return l
}
