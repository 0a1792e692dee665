package link

import (
	"context"
	"net"
)

// Peer is a process that asks for something.
type Peer struct {
	// User is set only if it is known that no agent started it. Doubt says why that could not be found out.
	User  bool
	Doubt error
}

type peerKey struct{}

// WithPeer looks as soon as a process connects, before its id can pass to another.
func WithPeer(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, peerKey{}, peerAt(conn))
}

// PeerOf returns the process that sent a request to a Socket.
func PeerOf(ctx context.Context) Peer {
	peer, _ := ctx.Value(peerKey{}).(Peer)
	return peer
}
