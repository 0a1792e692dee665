package engine

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const (
	silenceLimit = 5 * time.Minute
	firstDelay   = 500 * time.Millisecond
	longestDelay = 30 * time.Second
	// longestRetryAfter is the longest wait that is sat out rather than reported.
	longestRetryAfter = 10 * time.Minute
	// longestReply is more bytes than any limit on tokens allows. It is for servers that ignore the limit.
	longestReply = 1 << 20
)

// tries is how often a step is tried, by the kind of its failure. An address
// that cannot be reached is usually wrong, and the user should hear that soon.
var tries = map[llm.Fault]int{llm.FaultBusy: 8, llm.FaultNetwork: 3}

// Retry says that a step waits to be tried again.
type Retry struct {
	// At is the time of the next try, in Unix milliseconds.
	At     int64    `json:"at"`
	Reason say.Text `json:"reason"`
}

// gate holds back all requests to one provider, so that threads back off together.
type gate struct {
	opensAt time.Time
	reason  say.Text
	// replies counts successes. While it rises the provider is up, and a thread
	// that keeps losing the race for it has not used up its tries.
	replies int
}

var (
	errSilent  = &llm.Error{Fault: llm.FaultBusy, Message: say.F("The model sent nothing for 5 minutes.")}
	errEndless = &llm.Error{Fault: llm.FaultRejection, Message: say.F("The model wrote 1 MB without ending its reply, so the reply was dropped. Retry, or choose another model.")}
)

// ask gets one reply, trying again after failures that may pass.
func (r *Run) ask(s *step, request llm.Request, show func(llm.Delta)) (llm.Reply, error) {
	provider, _, _ := strings.Cut(s.settings.Model, "/")
	failures, total, repliesSeen := 0, 0, 0
	for {
		if err := r.passGate(provider); err != nil {
			return llm.Reply{}, err
		} else if total > 0 {
			if err := r.afford(); err != nil {
				return llm.Reply{}, err
			}
		}
		written := 0
		reply, err := r.try(s.model, request, func(delta llm.Delta) {
			written += len(delta.Text)
			show(delta)
		})
		// A reply that broke off is billed too.
		if err == nil || written > 0 {
			r.chargeReply(s, request, reply.Usage, written)
		}
		failure, _ := errors.AsType[*llm.Error](err)
		if r.ctx.Err() != nil || err != nil && (failure == nil || tries[failure.Fault] == 0) {
			return reply, err
		}
		r.engine.mu.Lock()
		g := r.engine.gates[provider]
		if err == nil {
			g.replies++
		} else {
			// Without Retry-After the fault may lie in this request, so others' successes excuse only so many.
			if g.replies != repliesSeen && (failure.RetryAfter > 0 || total < tries[failure.Fault]) {
				failures, repliesSeen = 0, g.replies
			}
			failures, total = failures+1, total+1
			r.stream = stream{}
			err = g.backOff(failure, failures, total)
		}
		r.engine.gates[provider] = g
		r.engine.mu.Unlock()
		if failure == nil || err != nil {
			return reply, err
		}
	}
}

// backOff closes the gate for a while, or returns the error to give up with.
func (g *gate) backOff(failure *llm.Error, failures, total int) error {
	switch {
	case failure.RetryAfter > longestRetryAfter:
		return &llm.Error{Fault: failure.Fault, Message: say.Sentences(failure.Message, say.F("It asks to be left alone for %s.", failure.RetryAfter.Round(time.Minute)))}
	case failures >= tries[failure.Fault]:
		return &llm.Error{Fault: failure.Fault, Message: say.Sentences(failure.Message, say.F("Fanout tried %d times.", total))}
	}
	delay := min(firstDelay<<(failures-1), longestDelay)
	if until := time.Now().Add(max(failure.RetryAfter, delay+rand.N(delay/4))); until.After(g.opensAt) {
		g.opensAt, g.reason = until, failure.Message
	}
	return nil
}

func (r *Run) passGate(provider string) error {
	for {
		r.engine.mu.Lock()
		g := r.engine.gates[provider]
		left := time.Until(g.opensAt)
		if left > 0 {
			r.retry = &Retry{At: g.opensAt.UnixMilli(), Reason: g.reason}
			r.setActivity(say.F("Waiting to try again…"))
			r.engine.touch(r.node)
		} else if r.retry != nil {
			r.retry = nil
			r.setActivity(thinking)
		}
		r.engine.mu.Unlock()
		if left <= 0 {
			return nil
		}
		select {
		case <-r.ctx.Done():
			return r.ctx.Err()
		case <-time.After(left):
		}
	}
}

// try makes one attempt, and abandons it if the stream goes silent or does not end.
func (r *Run) try(model llm.Model, request llm.Request, show func(llm.Delta)) (llm.Reply, error) {
	ctx, cancel := context.WithCancelCause(r.ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silenceLimit, func() { cancel(errSilent) })
	defer watchdog.Stop()
	// A delta that comes after the stream has ended would show in the next step.
	var streaming sync.Mutex
	ended, written := false, 0
	reply, err := model.Stream(ctx, request, func(delta llm.Delta) {
		streaming.Lock()
		defer streaming.Unlock()
		if written += len(delta.Text); written > longestReply {
			cancel(errEndless)
		} else if !ended {
			watchdog.Reset(silenceLimit)
			show(delta)
		}
	})
	streaming.Lock()
	defer streaming.Unlock()
	ended = true
	if cause := context.Cause(ctx); errors.Is(cause, errEndless) || err != nil && errors.Is(cause, errSilent) {
		return llm.Reply{}, cause
	}
	return reply, err
}
