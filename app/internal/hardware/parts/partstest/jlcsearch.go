package partstest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// jlcsearch is fuzzy, sorted by stock, omits what is out of stock, and takes digits for an LCSC number.
func (s *Server) jlcsearch(mux *http.ServeMux) {
	mux.Handle("GET /components/list.json", s.handle(JLCSearch, func(r *http.Request) (int, object) {
		search := r.URL.Query().Get("search")
		number, err := strconv.Atoi(strings.TrimPrefix(strings.ToUpper(search), "C"))
		found := s.listed(JLCSearch, func(p Part) bool {
			return p.Stock > 0 && (err == nil && p.lcsc() == number || err != nil && p.hasTokens(search))
		})
		slices.SortStableFunc(found, func(a, b Part) int { return b.Stock - a.Stock })
		rows := []object{}
		for _, p := range found[:min(len(found), 100)] {
			rows = append(rows, object{
				"lcsc": p.lcsc(), "mfr": p.MPN, "package": p.Package, "description": p.Description, "stock": p.Stock, "price": p.tiers(),
				"is_basic": p.Basic, "is_preferred": p.Preferred,
			})
		}
		return http.StatusOK, object{"components": rows}
	}))
}

// hasTokens is jlcsearch's match: it cuts a search at all but ASCII letters and digits, drops the pieces
// of one character unless there are no others, and looks for each anywhere, also inside a longer word.
func (p Part) hasTokens(search string) bool {
	tokens := regexp.MustCompile(`[a-z0-9]{2,}`).FindAllString(strings.ToLower(search), -1)
	if tokens == nil {
		tokens = regexp.MustCompile(`[a-z0-9]`).FindAllString(strings.ToLower(search), -1)
	}
	return p.mentions(cmp.Or(strings.Join(tokens, " "), search))
}

func (p Part) lcsc() int {
	if number, err := strconv.Atoi(strings.TrimPrefix(p.LCSC, "C")); err == nil {
		return number
	}
	return p.number
}

// tiers is a string in one of two forms: JSON for even LCSC numbers, "1-9:0.5,10-:0.4" for odd ones.
func (p Part) tiers() string {
	var spans []string
	objects := []object{}
	for i, b := range p.Breaks {
		tier, end := object{"qFrom": b.Quantity, "qTo": nil, "price": json.Number(b.Price)}, ""
		if i+1 < len(p.Breaks) {
			tier["qTo"], end = p.Breaks[i+1].Quantity-1, fmt.Sprint(p.Breaks[i+1].Quantity-1)
		}
		objects, spans = append(objects, tier), append(spans, fmt.Sprintf("%d-%s:%s", b.Quantity, end, b.Price))
	}
	if p.lcsc()%2 == 1 {
		return strings.Join(spans, ",")
	}
	data, _ := json.Marshal(objects)
	return string(data)
}
