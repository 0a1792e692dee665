package api

import "net"

// startedByAgent has no supervisor to look for on Windows, so every peer counts as the user.
func startedByAgent(net.Conn) (bool, error) { return false, nil }
