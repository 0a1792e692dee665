package provider

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"fanout/helpers/llm"
)

// Endpoint is a provider's server and the means to reach it.
type Endpoint struct {
	// Label is the provider's name. It is empty for the local server.
	Label   string
	BaseURL string
	Key     string
	// KeyVariable names the environment variable that Key came from, if it did.
	KeyVariable string
	// KeyTyped means that the user is entering Key just now.
	KeyTyped bool
	Client   *http.Client
}

// NewClient returns an HTTP client to share between endpoints. It sets no limit
// on a reply's time: the caller's context does.
func NewClient() *http.Client {
	return &http.Client{
		// A redirect would carry the key to an address that the user never gave.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
			TLSHandshakeTimeout: 15 * time.Second,
			ForceAttemptHTTP2:   true,
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			MaxIdleConnsPerHost: 16,
			IdleConnTimeout:     90 * time.Second,
		},
	}
}

// Exchange is one request to an Endpoint. It is the HTTP client that an SDK is
// given, so that failures read alike for all vendors, and so that pings and
// comments, which the SDKs drop, still count as signs of life.
type Exchange struct {
	Endpoint Endpoint
	// Model is the model asked for, if any.
	Model string
	// Emit is set if the answer should be a stream.
	Emit func(llm.Delta)
	// Status is that of a refusal, or 0 for one that came inside a stream.
	Status int

	// images says that the request has some.
	images bool
	// said is all that a refusal held, in lower case. detail is its codes, or the cause of a failure to connect.
	said, detail string
	// stream counts down the bytes that a reply may still take.
	stream io.LimitedReader
}

// Step sends a request by one protocol, and reads the reply.
type Step func(context.Context, *Exchange, llm.Request) (llm.Reply, error)

// NewModel returns a model that takes each step in an Exchange of its own, and prices the reply or explains the failure.
func NewModel(endpoint Endpoint, spec Spec, step Step) llm.Model { return &model{endpoint, spec, step} }

type model struct {
	endpoint Endpoint
	spec     Spec
	step     Step
}

func (m *model) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	exchange := &Exchange{Endpoint: m.endpoint, Model: m.spec.ID, Emit: emit, images: len(llm.Images(req.Messages)) > 0}
	reply, err := m.step(ctx, exchange, req)
	if err != nil {
		return llm.Reply{}, exchange.Failure(ctx, err)
	}
	return m.spec.finish(reply), nil
}

const (
	maxErrorBody = 64 << 10
	// maxStream is far more than the longest reply takes, with all its wrapping.
	maxStream = 128 << 20
	drainWait = 100 * time.Millisecond
)

// Do sends the request. Any answer but success is returned as an *llm.Error.
func (x *Exchange) Do(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(req.Context())
	res, err := x.Endpoint.Client.Do(req.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, x.unreachable(err)
	}
	x.stream = io.LimitedReader{R: res.Body, N: maxStream}
	body := &liveBody{Reader: bufio.NewReader(&x.stream), source: res.Body, cancel: cancel, emit: x.Emit}
	res.Body = body
	if res.StatusCode < 300 {
		// Some servers answer a wrong address with success, and a page or a JSON error.
		if first, _ := body.Peek(1); string(first) != "<" && (x.Emit == nil || string(first) != "{") {
			return res, nil
		}
	}
	defer func() { _ = body.Close() }()
	data, _ := io.ReadAll(io.LimitReader(body.Reader, maxErrorBody))
	return nil, x.refused(res.StatusCode, res.Header, data)
}

// Said reports whether the server's refusal held any of the lower-case phrases.
func (x *Exchange) Said(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(x.said, phrase) })
}

type liveBody struct {
	*bufio.Reader
	source io.Closer
	cancel context.CancelFunc
	emit   func(llm.Delta)
}

func (b *liveBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if n > 0 && b.emit != nil {
		b.emit(llm.Delta{})
	}
	return n, err
}

// Close briefly reads on, as a connection is reused only if its body was read to the end.
func (b *liveBody) Close() error {
	defer b.cancel()
	defer time.AfterFunc(drainWait, b.cancel).Stop()
	_, _ = b.Discard(maxErrorBody)
	return b.source.Close()
}
