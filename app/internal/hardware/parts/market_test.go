package parts

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fanout/app/internal/hardware/parts/partstest"
)

type (
	part   = partstest.Part
	canned = partstest.Reply
)

const (
	dk  = partstest.DigiKey
	mo  = partstest.Mouser
	jlc = partstest.JLCSearch
)

// bench is a market on the mocks, with a clock that moves only when told to or slept on.
type bench struct {
	*testing.T
	*Market
	server *partstest.Server
	dir    string

	mu    sync.Mutex
	env   map[string]string
	time  time.Time
	slept []time.Duration
}

func newBench(t *testing.T, parts ...part) *bench {
	b := &bench{T: t, server: partstest.Start(t, parts...), dir: t.TempDir(), env: map[string]string{}, time: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	b.restart()
	return b
}

func (b *bench) restart() {
	b.Market = New(Options{Cache: b.dir, Getenv: func(name string) string {
		if value, ok := b.env[name]; ok {
			return value
		}
		return b.server.Getenv(name)
	}})
	b.clock = clock{
		now: func() time.Time { b.mu.Lock(); defer b.mu.Unlock(); return b.time },
		sleep: func(_ context.Context, d time.Duration) error {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.time, b.slept = b.time.Add(d), append(b.slept, d)
			return nil
		},
	}
}

func (b *bench) only(names ...string) *bench {
	for name, variable := range map[string]string{dk: "DIGIKEY_BASE_URL", mo: "MOUSER_BASE_URL", jlc: "JLCSEARCH_BASE_URL"} {
		if !slices.Contains(names, name) {
			b.env[variable] = "off"
		}
	}
	return b
}

func (b *bench) quote(terms Terms, wants ...Want) Quote {
	b.Helper()
	q, err := b.Quote(b.Context(), wants, terms)
	if err != nil {
		b.Fatal(err)
	}
	return q
}

func (b *bench) buy(mpn string, n int) Quote {
	b.Helper()
	return b.quote(Terms{Boards: n}, Want{MPN: mpn, PerBoard: 1})
}

func stocked(mpn string, stock int, price string, at ...string) part {
	return part{MPN: mpn, Manufacturer: "Texas Instruments", Stock: stock, Breaks: []partstest.Break{{Quantity: 1, Price: price}}, At: at}
}

func flagged(l Line, kind string) string {
	for _, f := range l.Flags {
		if f.Kind == kind {
			return f.Message.String()
		}
	}
	return ""
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func contains(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("no %q in:\n%s", piece, text)
		}
	}
}

func TestDistributorsSayHowToSetThemUp(t *testing.T) {
	b := newBench(t)
	equal(t, "hosts", len(b.Hosts()), 3)
	b.env["DIGIKEY_CLIENT_SECRET"], b.env["JLCSEARCH_BASE_URL"] = "", "off"
	list := b.Distributors()
	contains(t, list[0].Fix.String(), "DIGIKEY_CLIENT_SECRET")
	contains(t, list[2].Fix.String(), "switched off")
	equal(t, "hosts", strings.Join(b.Hosts(), " "), strings.TrimPrefix(b.server.URL(mo), "http://"))
	for base, fix := range map[string]string{"mouser.invalid": "http or https URL", "http://mouser.invalid": "use https"} {
		b.env["MOUSER_BASE_URL"] = base
		contains(t, b.Distributors()[1].Fix.String(), fix)
		equal(t, "hosts", len(b.Hosts()), 0)
	}
	equal(t, "requests", b.server.Requests(), 0)
}

func TestAnswersOutliveARestartButNotTheAgeLimit(t *testing.T) {
	b := newBench(t, stocked("LDO1", 900, "0.5"))
	fetched := b.buy("LDO1", 1).Lines[0].Best.At
	asked := b.server.Requests()
	b.restart()
	b.time = b.time.Add(maxAge - time.Second)
	equal(t, "time", b.buy("ldo1", 5).Lines[0].Best.At, fetched)
	equal(t, "requests", b.server.Requests(), asked)
	b.time = b.time.Add(time.Second)
	equal(t, "time", b.buy("LDO1", 5).Lines[0].Best.At, b.time.UnixMilli())
	equal(t, "requests", b.server.Requests(), 2*asked)
}

func TestCachedContactsNothing(t *testing.T) {
	b := newBench(t, stocked("LDO1", 900, "0.5"))
	b.buy("LDO1", 1)
	asked := b.server.Requests()
	q, err := b.Cached([]Want{{MPN: "LDO1", PerBoard: 1}, {MPN: "NEW1", PerBoard: 1}}, Terms{Boards: 1000})
	equal(t, "error", err, nil)
	equal(t, "total", q.Totals[0], Total{"USD", "500.00", "0.50"})
	equal(t, "unknown", q.Unknown, 1)
	contains(t, flagged(q.Lines[0], FlagLowStock), "has 900, and the order is 1000")
	equal(t, "requests", b.server.Requests(), asked)
}

func TestHelpersAskingAtOnceShareRequests(t *testing.T) {
	b := newBench(t, stocked("LDO1", 900, "0.5"))
	var helpers sync.WaitGroup
	for range 16 {
		helpers.Go(func() {
			q, err := b.Quote(t.Context(), []Want{{MPN: "LDO1", PerBoard: 1}}, Terms{Boards: 1})
			if err != nil || len(q.Lines[0].Offers) != 3 {
				t.Errorf("got %+v, %v", q, err)
			}
		})
	}
	helpers.Wait()
	equal(t, "requests: a token and three searches", b.server.Requests(), 4)
}

func TestStoppingOneHelperLeavesTheOtherItsAnswer(t *testing.T) {
	b := newBench(t, stocked("LDO1", 900, "0.5")).only(jlc)
	b.server.Queue(jlc, canned{Status: 429, Header: map[string]string{"Retry-After": "5"}})
	waiting, advance := make(chan struct{}), b.clock.sleep
	first, stop := context.WithCancel(t.Context())
	b.clock.sleep = func(ctx context.Context, d time.Duration) error {
		if ctx != first {
			return advance(ctx, d)
		}
		close(waiting)
		<-ctx.Done()
		return ctx.Err()
	}
	wants, failure := []Want{{MPN: "LDO1", PerBoard: 1}}, make(chan error)
	go func() { _, err := b.Quote(first, wants, Terms{Boards: 1}); failure <- err }()
	<-waiting
	go stop()
	equal(t, "unknown", b.quote(Terms{Boards: 1}, wants...).Unknown, 0)
	equal(t, "error", <-failure, context.Canceled)
}
