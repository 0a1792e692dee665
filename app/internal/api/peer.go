package api

import (
	"context"
	"net"
	"net/http"
	"slices"

	"fanout/helpers/say"
)

// readingRoutes are all that an agent's command may call. A route that is not listed counts as a change.
var readingRoutes = []string{
	Wait.path(), Sync.path(), Rows.path(), Detail.path(), Find.path(), View.path(), Spec.path(),
	Inventory.path(), Check.path(), Pictures.path(), ListChanges.path(), Diff.path(), Tree.path(),
}

// peer is the process at the other end of the socket.
type peer struct {
	// user is set only if it is known that no agent started it.
	user bool
	err  error
}

type peerKey struct{}

// withPeer looks as soon as a process connects, before its id can pass to another.
func withPeer(ctx context.Context, conn net.Conn) context.Context {
	agent, err := startedByAgent(conn)
	return context.WithValue(ctx, peerKey{}, peer{user: !agent && err == nil, err: err})
}

// guardPeers keeps an agent from answering its own requests, or steering any thread.
func guardPeers(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch from, _ := r.Context().Value(peerKey{}).(peer); {
		case from.user || slices.Contains(readingRoutes, r.URL.Path):
			next.ServeHTTP(w, r)
		case from.err != nil:
			writeProblem(w, &Problem{Code: CodeForbidden, Message: say.F("Fanout cannot tell which process is asking, so it may only read: %s", from.err)})
		default:
			writeProblem(w, &Problem{Code: CodeForbidden, Message: say.F("a command that an agent started may only read; only the user can answer, send or make other changes")})
		}
	})
}
