package parts

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/samber/lo"

	"fanout/app/internal/hardware/shelf"
	"fanout/helpers/say"
)

// digiKey speaks Product Information v4.
type digiKey struct {
	*vendor
	site, currency string
	turns          *shelf.Shelf
}

func (m *Market) digiKey() *vendor {
	site, currency := fold(cmp.Or(m.env("DIGIKEY_SITE"), "US")), fold(cmp.Or(m.env("DIGIKEY_CURRENCY"), "USD"))
	v := m.connect(&vendor{
		Distributor: Distributor{Name: "Digi-Key"}, caveat: say.F("list prices from its search, which can lag its website"), substitutes: true,
		baseVariable: "DIGIKEY_BASE_URL", base: "https://api.digikey.com", locale: site + " " + currency,
		keyVariables: []string{"DIGIKEY_CLIENT_ID", "DIGIKEY_CLIENT_SECRET"}, burst: 30, perMinute: 90,
	})
	if v.ask = (digiKey{v, site, currency, &m.kept}).ask; strings.HasPrefix(v.Host, "sandbox") {
		v.caveat = say.F("its sandbox, whose figures are not real")
	}
	return v
}

type digiKeyProduct struct {
	ManufacturerProductNumber string
	Manufacturer              struct{ Name string }
	Description               struct{ ProductDescription, DetailedDescription string }
	DatasheetURL, ProductURL  string
	QuantityAvailable         loose
	ProductStatus             struct{ ID, Status loose }
	Discontinued, EndOfLife   bool
	Parameters                []struct{ ParameterText, ValueText loose }
	ProductVariations         []struct {
		DigiKeyProductNumber                  string
		PackageType                           struct{ Name string }
		QuantityAvailableforPackageType       loose
		MinimumOrderQuantity, StandardPackage loose
		StandardPricing, MyPricing            []struct{ BreakQuantity, UnitPrice loose }
		DigiReelFee                           loose
		MarketPlace                           bool
	}
}

type digiKeyReply struct {
	Products, ExactMatches []digiKeyProduct
	ProductsCount          loose
	ProductSubstitutes     []struct {
		SubstituteType, ManufacturerProductNumber, DigiKeyProductNumber, ProductURL string
		Manufacturer                                                                struct{ Name string }
		QuantityAvailable, UnitPrice                                                loose
	}
	SearchLocaleUsed struct{ Site, Currency string }
}

// ask uses the keyword search for MPNs too: it returns every maker's part, where productdetails gives one.
func (d digiKey) ask(ctx context.Context, queries []query) ([]answer, error) {
	q := queries[0]
	req := request{path: "/products/v4/search/" + url.PathEscape(q.text) + "/substitutions"}
	if q.kind != bySubstitute {
		req = request{path: "/products/v4/search/keyword", body: encode(map[string]any{
			"Keywords": fmt.Sprintf("%.*s", maxQuery, q.text), "Limit": 50, "Offset": 0,
			"FilterOptionsRequest": map[string]any{"MarketPlaceFilter": "ExcludeMarketPlace"},
		})}
	}
	var body digiKeyReply
	switch r, err := d.call(ctx, req); {
	case err != nil:
		return nil, err
	case q.kind == bySubstitute && r.status == http.StatusNotFound:
		return []answer{{}}, nil
	case r.status != http.StatusOK:
		return nil, d.failed(r, digiKeyDetail(r))
	case !r.decode(&body) || q.kind != bySubstitute && body.Products == nil && body.ExactMatches == nil && body.ProductsCount == "":
		return nil, d.failed(r, "")
	}

	// A locale that Digi-Key does not take falls back silently, so only the answer names the currency.
	used := body.SearchLocaleUsed
	currency := fold(used.Currency)
	a := answer{More: body.ProductsCount.countOrZero() > len(body.Products)}
	if currency != "" && (currency != d.currency || used.Site != "" && fold(used.Site) != d.site) {
		a.Note = say.F("Digi-Key answered for %s in %s, not %s in %s; check DIGIKEY_SITE and DIGIKEY_CURRENCY", used.Site, currency, d.site, d.currency)
	}
	for _, product := range append(body.ExactMatches, body.Products...) {
		a.Listings = append(a.Listings, product.listings(currency)...)
	}
	a.Listings = lo.UniqBy(a.Listings, func(l Listing) [3]string { return [3]string{l.SKU, l.MPN, l.Manufacturer} })
	for _, s := range body.ProductSubstitutes {
		a.Listings = append(a.Listings, Listing{
			SKU: s.DigiKeyProductNumber, MPN: s.ManufacturerProductNumber, Manufacturer: s.Manufacturer.Name, Description: s.SubstituteType,
			Stock: s.QuantityAvailable.count(), Currency: currency, URL: s.ProductURL,
			Breaks: []Break{{1, cmp.Or(s.UnitPrice.price(), localPrices([]string{string(s.UnitPrice)}, currency)[0])}},
		})
	}
	return []answer{a}, nil
}

func (p digiKeyProduct) listings(currency string) []Listing {
	common := Listing{
		MPN: p.ManufacturerProductNumber, Manufacturer: p.Manufacturer.Name, Currency: currency,
		Description: cmp.Or(p.Description.DetailedDescription, p.Description.ProductDescription),
		Lifecycle:   p.lifecycle(), Status: string(p.ProductStatus.Status), Discontinued: p.dropped(),
		Datasheet: p.DatasheetURL, URL: p.ProductURL,
	}
	for _, parameter := range p.Parameters {
		if parameter.ValueText != "" && parameter.ValueText != "-" {
			common.Parameters = append(common.Parameters, string(parameter.ParameterText+": "+parameter.ValueText))
		}
	}
	var list []Listing
	for _, v := range p.ProductVariations {
		if v.MarketPlace {
			continue
		}
		l := common
		l.SKU, l.Packaging, l.Fee = v.DigiKeyProductNumber, v.PackageType.Name, v.DigiReelFee.price()
		// The product's stock is the sum over its variations, so it stands in only for a sole one.
		if l.Stock = v.QuantityAvailableforPackageType.count(); l.Stock == nil && len(p.ProductVariations) == 1 {
			l.Stock = p.QuantityAvailable.count()
		}
		// Digi-Key gives no multiple. The maker's pack is one only where the minimum is whole packs.
		l.MOQ = v.MinimumOrderQuantity.countOrZero()
		if pack := v.StandardPackage.countOrZero(); pack > 1 && l.MOQ >= pack && l.MOQ%pack == 0 {
			l.Multiple = pack
		}
		if len(v.StandardPricing) == 0 {
			v.StandardPricing = v.MyPricing
		}
		for _, b := range v.StandardPricing {
			l.Breaks = append(l.Breaks, Break{b.BreakQuantity.countOrZero(), b.UnitPrice.price()})
		}
		list = append(list, l)
	}
	if len(list) == 0 {
		// It cannot be ordered, but its lifecycle still counts.
		return []Listing{common}
	}
	return list
}

// dropped means that Digi-Key no longer sells it, which says nothing of its maker. The status is asked for in English.
func (p digiKeyProduct) dropped() bool {
	return p.Discontinued || strings.HasPrefix(string(p.ProductStatus.Status), "Discontinued")
}

// lifecycle goes by the status's id, since its text can be translated. Digi-Key publishes no list of the ids.
func (p digiKeyProduct) lifecycle() string {
	switch id := p.ProductStatus.ID; {
	case id == "1":
		return Obsolete
	case p.EndOfLife, id == "4", id == "2" && !p.dropped():
		return EndOfLife
	case id == "7":
		return NotRecommended
	case id == "0":
		return Active
	}
	return ""
}

// call sends a signed request, and once more with a new token if the token is refused.
func (d digiKey) call(ctx context.Context, req request) (reply, error) {
	var used *token
	req.header = http.Header{
		"X-Digikey-Client-Id": {d.keys[0]}, "X-Digikey-Locale-Site": {d.site},
		"X-Digikey-Locale-Language": {"en"}, "X-Digikey-Locale-Currency": {d.currency},
	}
	req.sign = func() (err error) {
		if used, err = d.signIn(ctx); err == nil {
			req.header.Set("Authorization", "Bearer "+used.text)
		}
		return err
	}
	req.throttled = func(r reply) (bool, bool) { return false, r.header.Get("X-RateLimit-Remaining") == "0" }
	r, err := d.send(ctx, req)
	if r.status == http.StatusUnauthorized {
		// It counts as expired, unless another caller has renewed it.
		d.token.CompareAndSwap(used, &token{text: used.text})
		r, err = d.send(ctx, req)
	}
	if r.denied() {
		err = d.refused(r, digiKeyDetail(r))
	}
	return r, err
}

type token struct {
	text    string
	expires time.Time
}

// signIn returns a token that is still good. One caller at a time fetches one.
func (d digiKey) signIn(ctx context.Context) (*token, error) {
	done, err := d.turns.Turn(ctx, d.account)
	if err != nil {
		return nil, err
	}
	defer done()
	asked := d.now()
	if known := d.token.Load(); known != nil && asked.Before(known.expires) {
		return known, nil
	}
	var body struct {
		Token   string `json:"access_token"`
		Seconds loose  `json:"expires_in"`
	}
	form := url.Values{"grant_type": {"client_credentials"}, "client_id": {d.keys[0]}, "client_secret": {d.keys[1]}}
	r, err := d.send(ctx, request{path: "/v1/oauth2/token", body: []byte(form.Encode()), header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}})
	switch {
	case err != nil:
		return nil, err
	case r.denied() || r.status == http.StatusBadRequest:
		return nil, d.refused(r, digiKeyDetail(r))
	case !r.decode(&body) || body.Token == "":
		return nil, d.hold(holdBroken, d.failed(r, ""))
	}
	// A tenth of its life is left unused, so that it cannot expire on the way.
	life := time.Duration(min(cmp.Or(body.Seconds.countOrZero(), 300), 86400)) * time.Second
	d.token.Store(&token{body.Token, asked.Add(life * 9 / 10)})
	return d.token.Load(), nil
}

// digiKeyDetail reads any of Digi-Key's forms of error.
func digiKeyDetail(r reply) string {
	var body struct {
		Title, Detail, ErrorMessage, ErrorDetails, Error loose
		Description                                      loose `json:"error_description"`
	}
	_ = json.Unmarshal(r.body, &body) // a proxy's HTML leaves the status to speak
	if body.ErrorMessage != "" && body.ErrorDetails != "" {
		body.ErrorMessage += ": " + body.ErrorDetails
	}
	return string(cmp.Or(body.Detail, body.ErrorMessage, body.ErrorDetails, body.Description, body.Title, body.Error))
}
