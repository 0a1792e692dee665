package mcp

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/net/http/httpguts"

	"fanout/helpers/say"
)

// requestCost keeps a server from having the SDK reconnect in a tight loop.
const requestCost = 64 << 10

// remote carries a link's requests, to one origin only.
type remote struct {
	link    *link
	origin  string
	headers http.Header
	base    *http.Transport
	pending atomic.Int64
}

func (l *link) dial(e entry) (sdk.Transport, error) {
	address, err := url.Parse(e.url)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, say.Errorf("its URL is not an http:// or https:// address")
	}
	r := &remote{link: l, origin: originOf(address), headers: http.Header{}, base: http.DefaultTransport.(*http.Transport).Clone()}
	r.base.MaxResponseHeaderBytes = 256 << 10
	for _, header := range e.values {
		if !httpguts.ValidHeaderFieldValue(header.Value) {
			return nil, say.Errorf("the header %s has a line break or a control code", header.Name)
		}
		r.headers.Set(header.Name, header.Value)
	}
	context.AfterFunc(l.ctx, r.base.CloseIdleConnections)
	client := &http.Client{Transport: r}
	if e.sse {
		return &sdk.SSEClientTransport{Endpoint: e.url, HTTPClient: client, MaxEventSize: 2 * maxMessage}, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: e.url, HTTPClient: client, MaxEventSize: 2 * maxMessage}, nil
}

func originOf(address *url.URL) string { return strings.ToLower(address.Scheme + "://" + address.Host) }

func (r *remote) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	unbind := context.AfterFunc(r.link.ctx, cancel)
	release := func() { unbind(); cancel() }
	response, err := r.send(request.Clone(ctx))
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) {
			r.link.end(err)
		}
		release()
		return nil, err
	}
	// A stream is limited by the line, and any other body as a whole.
	stream := response.StatusCode == http.StatusOK && strings.HasPrefix(strings.ToLower(response.Header.Get("Content-Type")), "text/event-stream")
	response.Body = &body{paced: paced{response.Body, r.link}, stream: stream, release: release}
	return response, nil
}

// send fails only where the link cannot go on.
func (r *remote) send(request *http.Request) (*http.Response, error) {
	if origin := originOf(request.URL); origin != r.origin {
		return nil, say.Errorf("it sends Fanout on to %s, which is not followed; if you trust that address, use it as the URL", origin)
	}
	defer r.pending.Add(-1)
	if r.pending.Add(1) > maxPending {
		return nil, errBacklog
	}
	if err := r.link.pace.WaitN(r.link.ctx, requestCost); err != nil {
		return nil, err
	}
	for name, values := range r.headers {
		if request.Header[name] == nil {
			request.Header[name] = values
		}
	}
	response, err := r.base.RoundTrip(request)
	if err != nil {
		return nil, say.Errorf("it cannot be reached: %w", err)
	}
	if response.StatusCode == http.StatusUnauthorized && request.Method == http.MethodPost {
		_ = response.Body.Close()
		return nil, say.Errorf("it answered 401 Unauthorized; give it a valid Authorization header, as Fanout cannot sign in through a browser")
	}
	return response, nil
}

type body struct {
	paced
	stream  bool
	read    int
	release func()
}

func (b *body) Read(buffer []byte) (int, error) {
	n, err := b.paced.Read(buffer)
	if b.read += n; b.stream && bytes.IndexByte(buffer[:n], '\n') >= 0 {
		b.read = 0
	}
	if b.read > maxMessage {
		b.link.end(errHuge)
		return 0, errHuge
	}
	return n, err
}

func (b *body) Close() error {
	defer b.release()
	return b.paced.Close()
}
