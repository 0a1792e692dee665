// Package link carries HTTP between the processes that share a project: its owner listens on a socket
// beside the log, or on Windows on a named pipe, and the others dial it.
package link

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"fanout/helpers/say"
)

// The requests that a Socket answers itself.
const helloPath, holdPath = "/hello", "/hold"

// Socket is where other processes reach a project's owner. It admits the user alone.
type Socket struct {
	listener net.Listener
	server   *http.Server
	clients  atomic.Int64
	// spare is the temporary folder that holds the socket when the data folder's path is too long.
	spare string
}

// Listen needs the log's lock, which makes any socket found in dir a dead one. It calls left when a client has gone.
func Listen(dir string, left func()) (*Socket, error) {
	if err := os.Chmod(dir, 0o700); err != nil {
		return nil, say.Errorf("cannot make the project's data folder private: %w", err)
	}
	s := &Socket{}
	if err := s.listen(dir); err != nil {
		return nil, errors.Join(say.Errorf("cannot open the local socket: %w", err), os.RemoveAll(s.spare))
	}
	s.server = &http.Server{ConnContext: WithPeer, ConnState: func(_ net.Conn, state http.ConnState) {
		switch state {
		case http.StateNew:
			s.clients.Add(1)
		case http.StateClosed:
			s.clients.Add(-1)
			left()
		}
	}}
	return s, nil
}

// Serve answers with handler until Close. Whoever dials is told the greeting.
func (s *Socket) Serve(handler http.Handler, greeting func() string) {
	s.server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case helloPath:
			_, _ = io.WriteString(w, greeting()) // fails only if the client has left
		case holdPath:
			<-r.Context().Done()
		default:
			handler.ServeHTTP(w, r)
		}
	})
	go func() { _ = s.server.Serve(s.listener) }() // returns when closed
}

// InUse reports whether another process is connected.
func (s *Socket) InUse() bool { return s.clients.Load() > 0 }

// Close drops every client. It may be called twice.
func (s *Socket) Close() error {
	_, _ = s.server.Close(), s.listener.Close()
	return os.RemoveAll(s.spare)
}

// ErrNoOwner means that no process answers for the project.
var ErrNoOwner = say.Errorf("no Fanout is running on this project")

// ErrNoAnswer means that the owner went away after it may have been sent a request.
var ErrNoAnswer = say.Errorf("the Fanout that had this project open ended before it answered; look whether this was done before you try again")

// Patience is how long a log may be locked by a process that does not answer,
// as one does while it starts, quits or only reads.
const Patience = 15 * time.Second

// Client sends requests to a project's owner.
type Client struct {
	// Greeting is what the owner said when it was dialled.
	Greeting string
	http     http.Client
}

// Dial returns a client of the process that listens in dir.
func Dial(ctx context.Context, dir string) (*Client, error) {
	address := addressIn(dir)
	client := &Client{http: http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := dial(ctx, address)
			if err != nil {
				return nil, ErrNoOwner
			}
			return conn, nil
		},
	}}}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	status, greeting, err := client.Post(ctx, helloPath, nil)
	if err != nil {
		return nil, ErrNoOwner
	} else if status == http.StatusOK {
		client.Greeting = string(greeting)
	}
	return client, nil
}

// Post fails with ErrNoOwner if nothing was sent, and else with ErrNoAnswer if no whole answer comes.
func (c *Client) Post(ctx context.Context, path string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://fanout"+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	late := ctx.Err() != nil
	response, err := c.http.Do(request)
	if errors.Is(err, ErrNoOwner) || err != nil && late {
		return 0, nil, ErrNoOwner
	} else if err != nil {
		return 0, nil, ErrNoAnswer
	}
	defer func() { _ = response.Body.Close() }()
	if answer, err = io.ReadAll(response.Body); err != nil {
		return 0, nil, ErrNoAnswer
	}
	return response.StatusCode, answer, nil
}

// Outlast waits for the owner to go, and reports whether it went before ctx ended.
func (c *Client) Outlast(ctx context.Context) bool {
	_, _, err := c.Post(ctx, holdPath, nil)
	return err != nil && ctx.Err() == nil
}

// Close lets the owner see that the client has left.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}
