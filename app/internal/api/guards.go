package api

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"fanout/app/internal/link"
	"fanout/helpers/say"
)

// guard serves the requests against which objection has nothing to say.
func guard(next http.Handler, objection func(*http.Request) say.Text) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal := objection(r); refusal.IsZero() {
			next.ServeHTTP(w, r)
		} else {
			writeProblem(w, &Problem{refusal, CodeForbidden})
		}
	})
}

// Guard admits, on a TCP port, only the page that was opened with the token.
func Guard(next http.Handler, token string) http.Handler {
	return guard(next, func(r *http.Request) (none say.Text) {
		origin := r.Header.Get("Origin")
		given, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch host := (&url.URL{Host: r.Host}).Hostname(); {
		case host != "localhost" && net.ParseIP(host) == nil:
			// Another site can point a name of its own at this machine.
			return say.F("Fanout answers only at localhost or at an IP address.")
		case origin != "" && origin != "http://"+r.Host:
			return say.F("Fanout answers only its own page.")
		case r.Method != http.MethodGet && r.Method != http.MethodHead && subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			return say.F("This page's token is missing or out of date. Open the address that `fanout serve` printed.")
		}
		return none
	})
}

// guardPeers keeps an agent from answering its own requests, or steering any thread. A route that is not marked counts as a change.
func guardPeers(next http.Handler) http.Handler {
	return guard(next, func(r *http.Request) (none say.Text) {
		switch from := link.PeerOf(r.Context()); {
		case from.User || slices.ContainsFunc(Signatures, func(s Signature) bool { return s.kind&reads != 0 && r.URL.Path == "/api/"+s.Name }):
			return none
		case from.Doubt != nil:
			return say.F("Fanout cannot tell which process is asking, so it may only read: %v", from.Doubt)
		}
		return say.F("a command that an agent started may only read; only the user can answer, send or make other changes")
	})
}

// RequireUser fails if an agent started this process. The socket's guard cannot tell, as no socket lies between.
func RequireUser() error {
	switch self := link.Self(); {
	case self.User:
		return nil
	case self.Doubt != nil:
		return &Problem{say.F("Fanout cannot tell who started it, so it may not change what is trusted: %v", self.Doubt), CodeForbidden}
	}
	return &Problem{say.F("an agent started this command; only the user can change what is trusted"), CodeForbidden}
}
