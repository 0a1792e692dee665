package link

import "net"

// Self has no supervisor to look for on Windows, so it counts as the user, as every peer does.
func Self() Peer { return Peer{User: true} }

func peerAt(net.Conn) Peer { return Self() }
