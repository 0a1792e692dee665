package parts

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fanout/app/internal/hardware/parts/partstest"
	"fanout/helpers/say"
)

func many(n int) (wants []Want) {
	for i := range n {
		wants = append(wants, Want{MPN: fmt.Sprintf("PART%03d", i), PerBoard: 1})
	}
	return wants
}

func TestLocalisedPrices(t *testing.T) {
	for _, c := range [][3]string{
		{"USD", "$0.018|$1.234|$1,234.50|$1,234", "0.018|1.234|1234.5|1234"},
		{"USD", "$1.234", "1.234"},
		{"USD", "$1,234", ""},
		{"EUR", "1,234 €|0,419 €|€ 0,141|6,85 €|1\u00a0204,50 €", "1.234|0.419|0.141|6.85|1204.5"},
		{"EUR", "1,234 €", ""},
		{"EUR", "1,234 €|0,9 €|0.8 €", "|0.9|0.8"},
		{"DKK", "6.817,20 kr|kr. 6,85|1.234 kr", "6817.2|6.85|1234"},
		{"JPY", "¥1,234|¥987", "1234|987"},
		{"JPY", "¥1,234,567|¥12.3", "1234567|12.3"},
		{"JPY", "1,234 ¥", ""},
		{"CHF", "CHF 1'234.50", "1234.5"},
		{"USD", "Quote||$0.00|-$1.00|$.50|$1 - $2|1e9|1.2.3|1 2", "||||||||"},
	} {
		equal(t, c[1], strings.Join(localPrices(strings.Split(c[1], "|"), c[0]), "|"), c[2])
	}
}

func TestATiersPriceEndsWithIt(t *testing.T) {
	breaks := sortedBreaks(Listing{Breaks: jlcTiers("1-9:0.5,20-99:0.4")})
	for order, want := range map[int]string{9: "0.5", 10: "", 99: "0.4", 100: ""} {
		equal(t, fmt.Sprint(order), priceAt(breaks, order), want)
	}
}

func TestDigiKeyVariationsAndTranslatedStatus(t *testing.T) {
	b := newBench(t).only(dk)
	b.server.Queue(dk, canned{Status: 200, Body: `{"SearchLocaleUsed":{"Site":"US","Currency":"USD"},"ExactMatches":[{"ManufacturerProductNumber":"LDO1",
		"QuantityAvailable":1700,"ProductStatus":{"Id":7,"Status":"新規設計向けに不適合"},"ProductVariations":[
		{"DigiKeyProductNumber":"DKR","QuantityAvailableforPackageType":800,"DigiReelFee":7,"StandardPricing":[{"BreakQuantity":1,"UnitPrice":0.1}]},
		{"DigiKeyProductNumber":"CT","QuantityAvailableforPackageType":800,"StandardPricing":[{"BreakQuantity":1,"UnitPrice":0.2}]},
		{"DigiKeyProductNumber":"TR","StandardPricing":[{"BreakQuantity":3000,"UnitPrice":0.01}]},
		{"DigiKeyProductNumber":"MP","MarketPlace":true,"QuantityAvailableforPackageType":100,"StandardPricing":[{"BreakQuantity":1,"UnitPrice":0.01}]}]}]}`})
	line := b.buy("LDO1", 10).Lines[0]
	var got []string
	for _, o := range line.Offers {
		got = append(got, o.SKU+" "+o.Total+" "+stockText(o.Stock))
	}
	equal(t, "offers", strings.Join(got, ", "), "CT 2.00 800, DKR 8.00 800, TR 30.00 unknown")
	equal(t, "lifecycle", line.Lifecycle.String(), NotRecommended)

	for status, want := range map[string]string{`"Discontinued":true,"ProductStatus":{"Id":2}`: "", `"ProductStatus":{"Id":2}`: EndOfLife, `"ProductStatus":null`: ""} {
		var p digiKeyProduct
		equal(t, "error", json.Unmarshal([]byte("{"+status+"}"), &p), nil)
		equal(t, status, p.lifecycle(), want)
	}
}

func TestAPartThatDigiKeyDroppedIsNotEndOfLife(t *testing.T) {
	ldo := stocked("LDO1", 900, "1")
	ldo.Lifecycle = "discontinued"
	line := newBench(t, ldo).only(dk).buy("LDO1", 1).Lines[0]
	equal(t, "lifecycle", line.Lifecycle.String(), "")
	equal(t, "flags", fmt.Sprint(line.Flags), "[{discontinued discontinued at Digi-Key; the maker may still make it}]")
}

func TestDigiKeysRefusalComesWithItsDetails(t *testing.T) {
	b := newBench(t).only(dk)
	refusal := canned{Status: 401, Body: `{"StatusCode":401,"ErrorMessage":"Invalid Client-Id","ErrorDetails":"X-DIGIKEY-Client-Id invalid for requested resource"}`}
	b.server.Queue(dk, refusal, refusal)
	contains(t, say.Join(b.buy("LDO1", 1).Problems, "").String(), "Invalid Client-Id", "invalid for requested resource")
}

func TestDigiKeysTokenIsRenewed(t *testing.T) {
	b := newBench(t).only(dk)
	b.quote(Terms{Boards: 1}, many(5)...)
	equal(t, "tokens", b.server.Requests(partstest.DigiKeyToken), 1)
	b.time = b.time.Add(590 * time.Second)
	b.buy("LATER", 1)
	equal(t, "tokens after its life", b.server.Requests(partstest.DigiKeyToken), 2)
	b.server.ExpireToken()
	equal(t, "answered after an early expiry", b.buy("LAST", 1).Sources[0].Answered, 1)
	equal(t, "tokens", b.server.Requests(partstest.DigiKeyToken), 3)
}

func TestDigiKeysLocaleFallbackIsReported(t *testing.T) {
	b := newBench(t, stocked("LDO1", 900, "2")).only(dk)
	b.env["DIGIKEY_SITE"], b.env["DIGIKEY_CURRENCY"] = "XX", "JPY"
	contains(t, b.buy("LDO1", 1).Text(nil), "Total: 2.00 USD", "answered for US in USD, not XX in JPY")
	b.env["DIGIKEY_SITE"] = "jp"
	equal(t, "currency", b.buy("LDO1", 1).Totals[0].Currency, "JPY")
}

func TestMouserIsAskedInBatchesThatItAccepts(t *testing.T) {
	b := newBench(t, stocked("PART017", 900, "1"), stocked("M7", 900, "1")).only(mo)
	q := b.quote(Terms{Boards: 1}, append(many(25), Want{MPN: "M7", PerBoard: 1})...)
	equal(t, "problems", say.Join(q.Problems, "").String(), "")
	equal(t, "total", q.Totals[0].Amount, "2.00")
	equal(t, "requests: three batches and a keyword search", b.server.Requests(), 4)
}

func TestACutMouserBatchIsAskedAgainPartByPart(t *testing.T) {
	b := newBench(t, append(slices.Repeat([]part{stocked("PART000", 900, "1")}, 50), stocked("PART001", 900, "1"))...).only(mo)
	equal(t, "unknown", b.quote(Terms{Boards: 1}, many(2)...).Unknown, 0)
}

func TestRequestsKeepToTheRateLimit(t *testing.T) {
	b := newBench(t).only(mo)
	start := b.time
	for _, w := range many(31) {
		b.buy(w.MPN, 1)
	}
	equal(t, "the 31st request waits for the next minute", b.time.Sub(start) >= time.Minute, true)
}

func TestThrottlingIsWaitedOut(t *testing.T) {
	for _, c := range []struct {
		at    string
		reply canned
		wait  time.Duration
	}{
		{dk, canned{Status: 429, Header: map[string]string{"Retry-After": "17"}}, 17 * time.Second},
		{jlc, canned{Status: 503, Header: map[string]string{"Retry-After": "Sun, 01 Mar 2026 12:00:09 GMT"}}, 9 * time.Second},
		{mo, canned{Status: 403, Body: `{"Errors":[{"Code":"TooManyRequests","ResourceKey":"MaxCallPerMinute"}]}`}, time.Minute},
	} {
		b := newBench(t, stocked("LDO1", 900, "1")).only(c.at)
		b.server.Queue(c.at, c.reply)
		equal(t, c.at+" unknown", b.buy("LDO1", 1).Unknown, 0)
		equal(t, c.at+" waits", fmt.Sprint(b.slept), fmt.Sprint([]time.Duration{c.wait}))
	}
}

func TestAFailingDistributorIsNotHammeredOrTakenForNoStock(t *testing.T) {
	for _, c := range []struct {
		name, at, wrong string
		reply           canned
		says            string
		most            int
	}{
		{"Digi-Key's key", dk, "DIGIKEY_CLIENT_SECRET", canned{}, "check DIGIKEY_CLIENT_ID and DIGIKEY_CLIENT_SECRET", 1},
		{"Mouser's key", mo, "MOUSER_API_KEY", canned{}, "Invalid unique identifier", 1},
		{"dead host", jlc, "", canned{}, "no answer from 127.0.0.1", 1},
		{"day's quota", dk, "", canned{Status: 429, Header: map[string]string{"Retry-After": "7200", "X-RateLimit-Remaining": "0"}}, "used up; try again after 2026-03-01 14:00 UTC", 2},
		{"Mouser's quota", mo, "", canned{Status: 403, Body: `{"Errors":[{"Code":"TooManyRequests","ResourceKey":"MaxCallPerDay"}]}`}, "used up", 1},
		{"server error", dk, "", canned{Status: 500, Body: `{"ErrorMessage":"Down"}`}, "HTTP 500: Down", 7},
		{"another service", jlc, "", canned{Status: 200, Body: `{}`}, "not in the expected form", 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := newBench(t, stocked("PART000", 900, "1")).only(c.at)
			if b.env[c.wrong] = "a-wrong-key"; c.wrong == "" {
				b.server.Queue(c.at, slices.Repeat([]canned{c.reply}, 40)...)
			}
			q := b.quote(Terms{Boards: 1, LowStock: 500}, many(40)...)
			contains(t, say.Join(q.Problems, "\n").String(), c.says)
			equal(t, "flags", fmt.Sprint(q.Lines[0].Flags), "[{unknown no answer from "+c.at+"}]")
			if n := b.server.Requests(); n > c.most {
				t.Errorf("%d requests, want at most %d", n, c.most)
			}
			cached, _ := b.Cached(many(1), Terms{Boards: 2})
			contains(t, say.Join(cached.Problems, "\n").String(), c.says)
			if delete(b.env, c.wrong); c.wrong != "" {
				equal(t, "unknown with the key corrected", b.buy("PART000", 1).Unknown, 0)
			}
		})
	}
}

func TestADeadHostIsTriedAgainLater(t *testing.T) {
	b := newBench(t, stocked("LDO1", 900, "1")).only(jlc)
	b.server.Queue(jlc, canned{})
	equal(t, "unknown", b.buy("LDO1", 1).Unknown, 1)
	b.time = b.time.Add(holdBroken)
	equal(t, "unknown", b.buy("LDO1", 1).Unknown, 0)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	b := newBench(t)
	for _, name := range []string{partstest.DigiKeyToken, mo, jlc} {
		b.server.Queue(name, canned{Status: 307, Header: map[string]string{"Location": other.URL}})
	}
	equal(t, "problems", strings.Count(say.Join(b.buy("LDO1", 1).Problems, "").String(), "redirect"), 3)
}

func TestKeysReachNoResultAndNoFile(t *testing.T) {
	secrets := []string{partstest.MouserKey, url.QueryEscape(partstest.MouserKey), partstest.ClientID, partstest.ClientSecret, "dummy-token-1"}
	mouserEcho, digiKeyEcho := strings.Join(secrets[:2], " "), strings.Join(secrets[2:], " ")
	for name, replies := range map[string][2]canned{
		"dropped": {{}, {}},
		"errors":  {{Status: 400, Body: `{"detail":"` + digiKeyEcho + `"}`}, {Status: 200, Body: `{"Errors":[{"Message":"` + mouserEcho + `"}]}`}},
		"listings": {
			{Status: 200, Body: `{"Products":[{"ManufacturerProductNumber":"LDO1","Description":{"ProductDescription":"` + digiKeyEcho + `"}}]}`},
			{Status: 200, Body: `{"SearchResults":{"Parts":[{"MouserPartNumber":"1","ManufacturerPartNumber":"LDO1","ProductDetailUrl":"https://m.example/?k=` + mouserEcho + `"}]}}`},
		},
	} {
		b := newBench(t).only(dk, mo)
		b.server.Queue(dk, replies[0], replies[0])
		b.server.Queue(mo, replies[1], replies[1])
		q := b.buy("LDO1", 1)
		_, result := find(t, b.Market, `{"query":"LDO1"}`)
		data, _ := json.Marshal(q)
		seen := string(data) + q.Text(nil) + result.Text
		files, _ := filepath.Glob(filepath.Join(b.dir, "*", "*"))
		equal(t, name+" stored", len(files) > 0, name == "listings")
		for _, file := range files {
			content, _ := os.ReadFile(file)
			seen += file + string(content)
		}
		equal(t, name+" removed a key", strings.Contains(seen, "[key]"), name != "dropped")
		for _, secret := range append(secrets, "apiKey") {
			if strings.Contains(seen, secret) {
				t.Errorf("%s: %s is in:\n%s", name, secret, seen)
			}
		}
	}
}

func TestAnErrorWithoutWordsIsSaidWithAnID(t *testing.T) {
	b := newBench(t).only(mo)
	b.server.Queue(mo, canned{Status: 200, Body: `{"Errors":[{}],"SearchResults":{"Parts":[]}}`})
	want := say.F("%s: %v", mo, say.F("the answer from %s is not in the expected form; check %s", b.Hosts()[0], "MOUSER_BASE_URL"))
	equal(t, "problem", say.Join(b.buy("LDO1", 1).Problems, ""), want)
}
