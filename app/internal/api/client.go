package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

// ErrNoOwner means that no process answers for the project.
var ErrNoOwner = errors.New("no Fanout is running on this project")

// Client calls routes, in this process or in another.
type Client struct{ http http.Client }

// Dial returns a client of the process that owns a project.
func Dial(ctx context.Context, dirs config.Dirs, project string) (*Client, error) {
	path := socketPath(dataDir(dirs, project))
	if target, err := os.Readlink(path); err == nil {
		path = target
	}
	client := &Client{http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", path)
		},
	}}}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := Wait.Call(ctx, client, Tick{-1}); err != nil {
		return nil, err
	}
	return client, nil
}

// Client returns a client that calls the server directly.
func (s *Server) Client() *Client { return &Client{http.Client{Transport: direct{s}}} }

type direct struct{ handler http.Handler }

func (d direct) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	d.handler.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

// Close lets the owner see that the client has left.
func (c *Client) Close() error {
	c.http.CloseIdleConnections()
	return nil
}

// Call runs a route. The error is a *Problem if the server answered, and else ErrNoOwner.
func (r Route[In, Out]) Call(ctx context.Context, client *Client, in In) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://fanout"+r.path(), bytes.NewReader(body))
	if err != nil {
		return out, err
	}
	response, err := client.http.Do(request)
	if err != nil {
		return out, ErrNoOwner
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(response.Body); err != nil {
		return out, ErrNoOwner
	}
	if response.StatusCode == http.StatusOK {
		err = json.Unmarshal(body, &out)
		return out, err
	}
	problem := &Problem{}
	if json.Unmarshal(body, problem) != nil {
		problem = &Problem{Code: CodeFailed, Message: say.F("the running Fanout cannot do %q (%s); restart it", r.name, response.Status)}
	}
	return out, problem
}
