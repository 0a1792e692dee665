package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	maxMessage = 8 << 20
	// maxPending is how many messages may be on their way to a server.
	maxPending = 256
	// A server's output is read at this pace once it has used its burst. A line
	// costs more than its bytes, since each may be a message to decode.
	bytesPerSecond = 2 << 20
	burstBytes     = 3 * maxMessage
	lineCost       = 2 << 10
	// handshakeVersion is tried first: many servers exit on the probe that later versions begin with.
	handshakeVersion = "2025-11-25"
	// farewell is how long a server has to hear that its session is over.
	farewell = 500 * time.Millisecond
)

var (
	errHuge    = say.Errorf("it sent a message of more than %d MB", maxMessage>>20)
	errBacklog = say.Errorf("it does not read what it is sent")
)

// link is one connection to a server. Its context's cause says why it ended.
type link struct {
	ctx     context.Context
	end     context.CancelCauseFunc
	session *sdk.ClientSession
	pace    *rate.Limiter
	// stale has a value once the server has said that its tools changed.
	stale   chan struct{}
	secrets []string
	// stderr is complete once work is done.
	stderr func() string
	work   sync.WaitGroup
}

func newLink() *link {
	l := &link{pace: rate.NewLimiter(bytesPerSecond, burstBytes), stale: make(chan struct{}, 1), stderr: func() string { return "" }}
	l.ctx, l.end = context.WithCancelCause(context.Background())
	return l
}

// connect makes the handshake. With no version it makes the newest kind.
func (l *link) connect(transport sdk.Transport, version string) (err error) {
	client := sdk.NewClient(&sdk.Implementation{Name: "fanout", Title: "Fanout", Version: "1"}, &sdk.ClientOptions{
		Capabilities: &sdk.ClientCapabilities{},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {
			select {
			case l.stale <- struct{}{}:
			default:
			}
		},
	})
	if l.session, err = client.Connect(l.ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version}); err != nil {
		return err
	}
	l.work.Go(func() { l.end(cmp.Or(l.session.Wait(), say.Errorf("it closed the connection"))) })
	return nil
}

// refusedHandshake says whether a server answered as one does that knows only later versions.
func refusedHandshake(err error) bool {
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	return ok && slices.Contains([]int64{sdk.CodeUnsupportedProtocolVersion, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidRequest, jsonrpc.CodeInvalidParams}, refusal.Code)
}

// close ends the link, if it has not ended, and returns once its process has gone.
func (l *link) close(cause error) {
	if l.session != nil {
		timer := time.AfterFunc(farewell, func() { l.end(cause) })
		defer timer.Stop()
		_ = l.session.Close() // the cause is known already
	}
	l.end(cause)
	l.work.Wait()
}

func (l *link) hide(words string) string { return text.Hide(words, l.secrets) }

// paced slows a server that floods, so that it waits on its own output.
type paced struct {
	io.ReadCloser
	link *link
}

func (p paced) Read(buffer []byte) (int, error) {
	// No read may cost more than the burst.
	n, err := p.ReadCloser.Read(buffer[:min(len(buffer), 8<<10)])
	return n, cmp.Or(p.link.pace.WaitN(p.link.ctx, n+lineCost*bytes.Count(buffer[:n], []byte("\n"))), err)
}
