package partstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

func (s *Server) digiKey(mux *http.ServeMux) {
	mux.Handle("POST /v1/oauth2/token", s.handle(DigiKeyToken, func(r *http.Request) (int, object) {
		if r.PostFormValue("grant_type") != "client_credentials" || r.PostFormValue("client_id") != ClientID || r.PostFormValue("client_secret") != ClientSecret {
			return http.StatusUnauthorized, object{"StatusCode": 401, "ErrorMessage": "Invalid client " + r.PostFormValue("client_id")}
		}
		if s.token == "" {
			s.token = fmt.Sprintf("dummy-token-%d", s.requests[DigiKeyToken])
		}
		return http.StatusOK, object{"access_token": s.token, "expires_in": 599, "token_type": "Bearer"}
	}))
	mux.Handle("POST /products/v4/search/keyword", s.handle(DigiKey, s.signed(s.digiKeySearch)))
	mux.Handle("GET /products/v4/search/{number}/substitutions", s.handle(DigiKeySubstitutes, s.signed(s.digiKeySubstitutes)))
}

// signed checks the token and adds the locale, which silently falls back to the US.
func (s *Server) signed(answer func(*http.Request) (int, object)) func(*http.Request) (int, object) {
	return func(r *http.Request) (int, object) {
		if s.token == "" || r.Header.Get("Authorization") != "Bearer "+s.token || r.Header.Get("X-DIGIKEY-Client-Id") != ClientID {
			return http.StatusUnauthorized, object{"title": "Unauthorized", "status": 401, "detail": "Bearer token is expired"}
		}
		status, body := answer(r)
		body["SearchLocaleUsed"] = object{"Site": "US", "Language": "en", "Currency": "USD"}
		if r.Header.Get("X-DIGIKEY-Locale-Site") == "JP" && r.Header.Get("X-DIGIKEY-Locale-Currency") == "JPY" {
			body["SearchLocaleUsed"] = object{"Site": "JP", "Language": "en", "Currency": "JPY"}
		}
		return status, body
	}
}

func (s *Server) digiKeySearch(r *http.Request) (int, object) {
	var in struct {
		Keywords string
		Limit    int
	}
	if json.NewDecoder(r.Body).Decode(&in) != nil || in.Keywords == "" || len([]rune(in.Keywords)) > 250 || in.Limit < 1 || in.Limit > 50 {
		return http.StatusBadRequest, object{"title": "Bad Request", "status": 400, "detail": "Keywords or Limit is out of range"}
	}
	products, exact := []object{}, []object{}
	for _, p := range s.listed(DigiKey, func(p Part) bool { return p.mentions(in.Keywords) }) {
		products = append(products, p.digiKeyProduct())
		if strings.EqualFold(p.MPN, in.Keywords) {
			exact = append(exact, p.digiKeyProduct())
		}
	}
	return http.StatusOK, object{"Products": products[:min(len(products), in.Limit)], "ExactMatches": exact, "ProductsCount": len(products)}
}

func (s *Server) digiKeySubstitutes(r *http.Request) (int, object) {
	found := s.listed(DigiKey, func(p Part) bool { return r.PathValue("number") == p.digiKeyNumber("CT") })
	if len(found) == 0 {
		return http.StatusNotFound, object{"title": "Not Found", "status": 404, "detail": "No such product"}
	}
	list := []object{}
	for _, p := range s.listed(DigiKey, func(p Part) bool { return slices.Contains(found[0].Substitutes, p.MPN) }) {
		price := "0"
		if len(p.Breaks) > 0 {
			price = p.Breaks[0].Price
		}
		list = append(list, object{
			"SubstituteType": "Similar", "ManufacturerProductNumber": p.MPN, "Manufacturer": object{"Name": p.Manufacturer},
			"DigiKeyProductNumber": p.digiKeyNumber("CT"), "QuantityAvailable": p.Stock, "UnitPrice": price,
		})
	}
	return http.StatusOK, object{"ProductSubstitutes": list}
}

func (p Part) digiKeyNumber(packaging string) string {
	return fmt.Sprintf("%d-%s%s-ND", p.number%1000, p.MPN, packaging)
}

func (p Part) digiKeyProduct() object {
	variation := func(code, name string, id, stock, moq int, breaks []Break) object {
		pricing := []object{}
		for _, b := range breaks {
			pricing = append(pricing, object{"BreakQuantity": b.Quantity, "UnitPrice": json.Number(b.Price)})
		}
		pack := p.Reel.Quantity
		if pack == 0 {
			pack = 3000
		}
		return object{
			"DigiKeyProductNumber": p.digiKeyNumber(code), "PackageType": object{"Id": id, "Name": name}, "QuantityAvailableforPackageType": stock,
			"MinimumOrderQuantity": moq, "StandardPackage": pack, "StandardPricing": pricing, "MyPricing": []object{}, "DigiReelFee": 0, "MarketPlace": false,
		}
	}
	variations := []object{variation("CT", "Cut Tape (CT)", 2, p.Stock, max(p.MOQ, 1), p.Breaks)}
	if p.Reel.Quantity > 0 {
		variations = append(variations, variation("TR", "Tape & Reel (TR)", 1, p.ReelStock, p.Reel.Quantity, []Break{p.Reel}))
	}
	parameters := []object{}
	for _, name := range slices.Sorted(maps.Keys(p.Parameters)) {
		parameters = append(parameters, object{"ParameterText": name, "ValueText": p.Parameters[name]})
	}
	status := map[string]object{
		"": {"Id": 0, "Status": "Active"}, "obsolete": {"Id": 1, "Status": "Obsolete"}, "discontinued": {"Id": 2, "Status": "Discontinued at Digi-Key"},
		"end of life": {"Id": 4, "Status": "Last Time Buy"}, "not recommended": {"Id": 7, "Status": "Not For New Designs"},
	}[p.Lifecycle]
	return object{
		"ManufacturerProductNumber": p.MPN, "Manufacturer": object{"Id": p.number, "Name": p.Manufacturer},
		"Description": object{"ProductDescription": p.Description}, "DatasheetUrl": p.Datasheet, "ProductUrl": fmt.Sprintf("https://digikey.example/%d", p.number),
		"QuantityAvailable": p.Stock + p.ReelStock, "ProductStatus": status, "Discontinued": false, "EndOfLife": false,
		"ManufacturerLeadWeeks": "6", "Parameters": parameters, "ProductVariations": variations,
	}
}
