package parts

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// survey gathers the answers behind one quote or search.
type survey struct {
	market  *Market
	vendors []*vendor
	offline bool

	mu       sync.Mutex
	answers  map[asking]answer
	problems map[*vendor][]string
}

type asking struct {
	vendor *vendor
	query
}

func (a asking) key() string { return digest(a.vendor.account, string(a.kind), a.text) }

func (m *Market) survey(vendors []*vendor, offline bool) *survey {
	return &survey{market: m, vendors: vendors, offline: offline, answers: map[asking]answer{}, problems: map[*vendor][]string{}}
}

// gather puts each ready vendor's queries to it. What fails is left without an answer.
func (s *survey) gather(ctx context.Context, queriesFor func(*vendor) []query) error {
	var all sync.WaitGroup
	for _, v := range s.vendors {
		if v.Ready {
			queries := unique(queriesFor(v))
			all.Go(func() { s.gatherFrom(ctx, v, queries) })
		}
	}
	all.Wait()
	return ctx.Err()
}

func (s *survey) gatherFrom(ctx context.Context, v *vendor, queries []query) {
	missing := map[queryKind][]query{}
	for _, q := range queries {
		if a, ok := s.market.cache.get(asking{v, q}.key(), s.market.clock.now()); ok {
			s.record(v, q, a)
		} else {
			missing[q.kind] = append(missing[q.kind], q)
		}
	}
	if s.offline && v.link != nil {
		if err := v.link.held(); err != nil && len(missing) > 0 {
			s.complain(v, err)
		}
		return
	}
	var workers errgroup.Group
	workers.SetLimit(4)
	tried := false
	for _, kind := range []queryKind{byMPN, byLCSC, byKeyword, bySubstitute} {
		for batch := range slices.Chunk(missing[kind], v.batch) {
			// The first request goes alone, so that a bad key or a dead host is tried once.
			if !tried {
				tried = true
				s.fetch(ctx, v, batch)
				continue
			}
			workers.Go(func() error { s.fetch(ctx, v, batch); return nil })
		}
	}
	_ = workers.Wait()
}

// fetch asks for what nobody else is asking for and waits for the rest. If the
// other caller fails or is stopped, the next round takes its queries over.
func (s *survey) fetch(ctx context.Context, v *vendor, batch []query) {
	for len(batch) > 0 && ctx.Err() == nil {
		var mine, theirs []query
		var flights []<-chan struct{}
		for _, q := range batch {
			switch a, flight := s.market.cache.claim(asking{v, q}.key(), s.market.clock.now()); {
			case a != nil:
				s.record(v, q, *a)
			case flight != nil:
				theirs, flights = append(theirs, q), append(flights, flight)
			default:
				mine = append(mine, q)
			}
		}
		if len(mine) > 0 {
			s.request(ctx, v, mine)
		}
		for _, flight := range flights {
			select {
			case <-flight:
			case <-ctx.Done():
			}
		}
		batch = theirs
	}
}

func (s *survey) request(ctx context.Context, v *vendor, queries []query) {
	answers, err := v.ask(ctx, queries)
	if v.link != nil && ctx.Err() == nil {
		v.link.tally(err)
	}
	if err != nil {
		s.complain(v, err)
	}
	for i, q := range queries {
		var a *answer
		if err == nil {
			a = &answers[i]
			a.At = s.market.clock.now().UnixMilli()
			if v.link != nil {
				v.link.tidy(a)
			}
			s.record(v, q, *a)
		}
		s.market.cache.release(asking{v, q}.key(), a)
	}
}

func (s *survey) record(v *vendor, q query, a answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers[asking{v, q}] = a
}

func (s *survey) complain(v *vendor, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Errors can differ by part, and a few tell the story.
	if text := v.Name + ": " + err.Error(); len(s.problems[v]) < 3 && !slices.Contains(s.problems[v], text) {
		s.problems[v] = append(s.problems[v], text)
	}
}

func (s *survey) failures() []string {
	list := []string{}
	for _, v := range s.vendors {
		list = append(list, s.problems[v]...)
	}
	if !slices.ContainsFunc(s.vendors, func(v *vendor) bool { return v.Ready }) {
		for _, v := range s.vendors {
			list = append(list, v.Name+" is not set up: "+v.Fix)
		}
	}
	return list
}

// unique drops repeats and keeps the order.
func unique[T comparable](list []T) []T {
	seen := map[T]bool{}
	kept := []T{}
	for _, item := range list {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}
