package link

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"os"
	"time"

	"fanout/helpers/say"
)

// ErrNoOwner means that no process answers for the project.
var ErrNoOwner = say.Errorf("no Fanout is running on this project")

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
	path := socketPath(dir)
	if target, err := os.Readlink(path); err == nil {
		path = target
	}
	client := &Client{http: http.Client{Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", path)
		},
	}}}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	status, greeting, err := client.Post(ctx, helloPath, nil)
	if err != nil {
		return nil, err
	} else if status == http.StatusOK {
		client.Greeting = string(greeting)
	}
	return client, nil
}

// Post fails with ErrNoOwner if no whole answer comes.
func (c *Client) Post(ctx context.Context, path string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://fanout"+path, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return 0, nil, ErrNoOwner
	}
	defer func() { _ = response.Body.Close() }()
	if answer, err = io.ReadAll(response.Body); err != nil {
		return 0, nil, ErrNoOwner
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
