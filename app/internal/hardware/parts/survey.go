package parts

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"fanout/helpers/say"

	"golang.org/x/sync/errgroup"
)

// survey gathers the answers behind one quote or search.
type survey struct {
	market  *Market
	vendors []*vendor
	offline bool

	mu       sync.Mutex
	answers  map[asking]answer
	problems map[*vendor][]say.Text
}

type asking struct {
	vendor *vendor
	query
}

func (a asking) key() string { return a.vendor.account + " " + string(a.kind) + " " + a.text }

func (m *Market) survey(vendors []*vendor, offline bool) *survey {
	return &survey{market: m, vendors: vendors, offline: offline, answers: map[asking]answer{}, problems: map[*vendor][]say.Text{}}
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
		if !s.recall(v, q) {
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

// fetch waits for whoever else is asking the same, and then asks for what they did not get.
func (s *survey) fetch(ctx context.Context, v *vendor, batch []query) {
	// Turns are taken in one order, so that two batches cannot wait for each other.
	slices.SortFunc(batch, func(a, b query) int { return cmp.Compare(a.text, b.text) })
	for _, q := range batch {
		done, err := s.market.cache.Turn(ctx, asking{v, q}.key())
		if err != nil {
			return
		}
		defer done()
	}
	if batch = slices.DeleteFunc(batch, func(q query) bool { return s.recall(v, q) }); len(batch) == 0 || ctx.Err() != nil {
		return
	}
	answers, err := v.ask(ctx, batch)
	if v.link != nil && ctx.Err() == nil {
		v.link.tally(err)
	}
	if err != nil {
		s.complain(v, err)
		return
	}
	for i, a := range answers {
		if a.At = s.market.clock.now().UnixMilli(); v.link != nil {
			v.link.tidy(&a)
		}
		s.record(v, batch[i], a)
		s.market.cache.put(asking{v, batch[i]}.key(), a)
	}
}

// recall takes an answer from the cache, if it has one.
func (s *survey) recall(v *vendor, q query) bool {
	a, ok := s.market.cache.get(asking{v, q}.key(), s.market.clock.now())
	if ok {
		s.record(v, q, a)
	}
	return ok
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
	if problem := say.F("%s: %v", v.Name, err); len(s.problems[v]) < 3 && !slices.Contains(s.problems[v], problem) {
		s.problems[v] = append(s.problems[v], problem)
	}
}

func (s *survey) failures() []say.Text {
	list := []say.Text{}
	for _, v := range s.vendors {
		list = append(list, s.problems[v]...)
	}
	if !slices.ContainsFunc(s.vendors, func(v *vendor) bool { return v.Ready }) {
		for _, v := range s.vendors {
			list = append(list, say.F("%s is not set up: %s", v.Name, v.Fix))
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
