package parts

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"fanout/helpers/say"

	"golang.org/x/time/rate"
)

const (
	// longestWait is the longest Retry-After that is waited out, not reported.
	longestWait = 90 * time.Second
	holdRefused = 10 * time.Minute
	holdBroken  = time.Minute
	// strikes is how many failed requests in a row count as a broken server.
	strikes = 3
)

// gate is one distributor's state, shared by every caller.
type gate struct {
	limiter *rate.Limiter
	// signIn is held while a token is fetched. It is a channel so that waiting can be stopped.
	signIn chan struct{}

	mu       sync.Mutex
	resume   time.Time
	accounts map[string]*standing
}

// standing is kept for each account, so that a corrected key or URL is tried at once.
type standing struct {
	failures     int
	hold         error
	holdUntil    time.Time
	token        string
	tokenExpires time.Time
}

func newGate(burst, perMinute int) *gate {
	return &gate{limiter: rate.NewLimiter(rate.Limit(perMinute)/60, burst), signIn: make(chan struct{}, 1), accounts: map[string]*standing{}}
}

func (l *link) with(use func(*standing)) {
	l.gate.mu.Lock()
	defer l.gate.mu.Unlock()
	if l.gate.accounts[l.account] == nil {
		l.gate.accounts[l.account] = &standing{}
	}
	use(l.gate.accounts[l.account])
}

// turn waits until a request may go, or says why none may.
func (l *link) turn(ctx context.Context) error {
	if err := l.held(); err != nil {
		return err
	}
	now := l.clock.now()
	slot := l.gate.limiter.ReserveN(now, 1)
	for wait := max(slot.DelayFrom(now), l.paused()); wait > 0; wait = l.paused() {
		if err := l.clock.sleep(ctx, wait); err != nil {
			slot.CancelAt(l.clock.now())
			return err
		}
	}
	return l.held()
}

func (l *link) paused() time.Duration {
	l.gate.mu.Lock()
	defer l.gate.mu.Unlock()
	return l.gate.resume.Sub(l.clock.now())
}

func (l *link) held() (err error) {
	l.with(func(s *standing) {
		if l.clock.now().Before(s.holdUntil) {
			err = s.hold
		}
	})
	return err
}

// hold makes every request fail with err for a while, without being sent.
func (l *link) hold(d time.Duration, err error) error {
	l.with(func(s *standing) { s.hold, s.holdUntil = err, l.clock.now().Add(d) })
	return err
}

func (l *link) tally(err error) {
	l.with(func(s *standing) {
		if s.failures++; err == nil {
			s.failures = 0
		}
		if now := l.clock.now(); s.failures >= strikes && !now.Before(s.holdUntil) {
			s.hold, s.holdUntil = err, now.Add(holdBroken)
		}
	})
}

func (l *link) refused(detail string) error {
	return l.hold(holdRefused, say.Errorf("the key was refused (%s); check %s", l.excerpt(detail), l.keyNames()))
}

// backOff makes every caller wait as the server asked, or gives up if that is too long.
func (l *link) backOff(r reply, daily, lastTry bool) error {
	wait, header := time.Minute, r.header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(header); err == nil {
		wait = at.Sub(l.clock.now())
	} else if daily {
		wait = time.Hour
	}
	if wait > longestWait || lastTry {
		cause := say.F("it is refusing further requests")
		if daily {
			cause = say.F("the day's requests are used up")
		}
		wait = max(wait, holdBroken)
		return l.hold(wait, say.Errorf("%s; try again after %s", cause, stamp(l.clock.now().Add(wait).UnixMilli())))
	}
	l.gate.mu.Lock()
	defer l.gate.mu.Unlock()
	if until := l.clock.now().Add(wait); until.After(l.gate.resume) {
		l.gate.resume = until
	}
	return nil
}
