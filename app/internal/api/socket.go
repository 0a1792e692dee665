package api

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
)

// socketPathLimit is the longest path that every system takes for a socket.
const socketPathLimit = 100

// socket is where other processes reach a project's owner. Its folder admits the user alone.
type socket struct {
	listener net.Listener
	server   *http.Server
	clients  atomic.Int64
	// spare is the temporary folder that holds the socket when the data folder's path is too long.
	spare string
}

func socketPath(dataDir string) string { return filepath.Join(dataDir, "socket") }

// listen needs the log's lock, which makes any socket found there a leftover.
func listen(dataDir string, changed func()) (s *socket, err error) {
	path := socketPath(dataDir)
	_ = os.Remove(path)
	if err := os.Chmod(dataDir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the project's data folder private: %w", err)
	}
	s = &socket{}
	if len(path) > socketPathLimit {
		if s.spare, err = os.MkdirTemp("", "fanout-"); err == nil {
			err = os.Symlink(socketPath(s.spare), path)
		}
		path = socketPath(s.spare)
	}
	if err == nil {
		s.listener, err = net.Listen("unix", path)
	}
	if err == nil {
		if err = os.Chmod(path, 0o600); err != nil {
			_ = s.listener.Close()
		}
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the local socket: %w", err), os.RemoveAll(s.spare))
	}
	s.server = &http.Server{ConnContext: withPeer, ConnState: func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			s.clients.Add(1)
		case http.StateClosed:
			s.clients.Add(-1)
			changed()
		}
	}}
	return s, nil
}

func (s *socket) serve(handler http.Handler) {
	s.server.Handler = guardPeers(handler)
	go func() { _ = s.server.Serve(s.listener) }() // returns when closed
}

func (s *socket) close() error {
	// Either may have been closed already.
	_, _ = s.server.Close(), s.listener.Close()
	return os.RemoveAll(s.spare)
}
