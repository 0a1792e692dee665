package partstest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

func (s *Server) mouser(mux *http.ServeMux) {
	mux.Handle("POST /api/v1/search/{kind}", s.handle(Mouser, s.mouserSearch))
}

// mouserSearch gives its errors with HTTP 200, as Mouser does.
func (s *Server) mouserSearch(r *http.Request) (int, object) {
	invalid := func(property, message string) (int, object) {
		return http.StatusOK, object{"Errors": []object{{"Id": 0, "Code": "Invalid", "Message": message, "PropertyName": property}}, "SearchResults": nil}
	}
	if r.URL.Query().Get("apiKey") != MouserKey {
		return invalid("API Key", "Invalid unique identifier.")
	}
	var in struct {
		SearchByPartRequest    struct{ MouserPartNumber string }
		SearchByKeywordRequest struct{ Keyword string }
	}
	if json.NewDecoder(r.Body).Decode(&in) != nil {
		return invalid("Request", "The request is not JSON.")
	}
	matches := func(p Part) bool { return p.mentions(in.SearchByKeywordRequest.Keyword) }
	if r.PathValue("kind") == "partnumber" {
		numbers := strings.Split(strings.ToUpper(in.SearchByPartRequest.MouserPartNumber), "|")
		if len(numbers) > 10 || slices.ContainsFunc(numbers, func(n string) bool { return len(n) < 3 || len(n) > 40 }) {
			return invalid("MouserPartNumber", "Up to 10 numbers of 3 to 40 characters are allowed.")
		}
		matches = func(p Part) bool { return slices.Contains(numbers, strings.ToUpper(p.MPN)) }
	}
	parts := []object{}
	for _, p := range s.listed(Mouser, matches) {
		parts = append(parts, p.mouserPart(s.euros))
	}
	return http.StatusOK, object{"Errors": []object{}, "SearchResults": object{"NumberOfResult": len(parts), "Parts": parts[:min(len(parts), 50)]}}
}

func (p Part) mouserPart(euros bool) object {
	breaks := []object{}
	for _, b := range p.Breaks {
		price, currency := "$"+b.Price, "USD"
		if euros {
			price, currency = strings.Replace(b.Price, ".", ",", 1)+" €", "EUR"
		}
		breaks = append(breaks, object{"Quantity": b.Quantity, "Price": price, "Currency": currency})
	}
	status := map[string]any{"not recommended": "Not Recommended for New Designs", "end of life": "End of Life", "obsolete": "Obsolete"}[p.Lifecycle]
	return object{
		"MouserPartNumber": fmt.Sprintf("%d-%s", p.number%1000, p.MPN), "ManufacturerPartNumber": p.MPN, "Manufacturer": p.Manufacturer,
		"Description": p.Description, "DataSheetUrl": p.Datasheet, "ProductDetailUrl": fmt.Sprintf("https://mouser.example/%d", p.number),
		"AvailabilityInStock": fmt.Sprint(p.Stock), "Availability": fmt.Sprintf("%d In Stock", p.Stock), "FactoryStock": "99999",
		"Min": fmt.Sprint(max(p.MOQ, 1)), "Mult": fmt.Sprint(max(p.Multiple, 1)), "LifecycleStatus": status,
		"SuggestedReplacement": p.Replacement, "AlternatePackagings": nil, "PriceBreaks": breaks,
	}
}
