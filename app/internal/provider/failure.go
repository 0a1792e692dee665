package provider

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"fanout/app/internal/diagnostic"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Fail returns a failure of a kind.
func Fail(fault llm.Fault, message say.Text) *llm.Error {
	return &llm.Error{Fault: fault, Message: message}
}

// Failure turns whatever ended the exchange into ctx's error or an *llm.Error, and logs it.
func (x *Exchange) Failure(ctx context.Context, err error) error {
	failure, known := errors.AsType[*llm.Error](cmp.Or(context.Cause(ctx), err))
	switch {
	case known:
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		failure = Fail(llm.FaultNetwork, say.F("%s did not answer in time.", x.Endpoint.Subject()))
	case x.Emit == nil:
		failure = x.wrongAddress()
	default:
		failure = Fail(llm.FaultRejection, say.F("The request to %s could not be made: %s", x.name(), x.quote(err.Error())))
	}
	// A server's own words may quote the conversation, so only its codes are kept.
	slog.Warn("model request failed", "server", Address(x.Endpoint.BaseURL), "model", x.Model, "status", x.Status, "fault", failure.Fault,
		"detail", x.quote(x.detail), "cause", diagnostic.Outline(failure.Message))
	return cmp.Or(ctx.Err(), error(failure))
}

// Cut is the failure of a stream that ended before its end marker.
func (x *Exchange) Cut() error {
	if x.stream.N == 0 {
		return Fail(llm.FaultRejection, say.F("%s sent a reply without end. Retry, or choose another model.", x.Endpoint.Subject()))
	}
	return Fail(llm.FaultBusy, say.F("The connection to %s ended before the reply was complete.", x.name()))
}

// Garbled is the failure of a stream that holds something other than its protocol.
func (x *Exchange) Garbled() error {
	if x.stream.N == 0 {
		return x.Cut()
	}
	return Fail(llm.FaultBusy, say.F("%s sent a reply that could not be read.", x.Endpoint.Subject()))
}

// Decode reads a stream event. Its fields are looked up by name, and one that is missing or of
// an unexpected type is zero, since servers add events and fields of their own.
func (x *Exchange) Decode(data []byte) (gjson.Result, error) {
	if !json.Valid(data) && len(bytes.TrimSpace(data)) > 0 {
		return gjson.Result{}, x.Garbled()
	}
	return gjson.ParseBytes(data), nil
}

// Subject is the provider's name as it opens a sentence.
func (e Endpoint) Subject() say.Text { return cmp.Or(say.Plain(e.Label), say.F("The local server")) }

// name is the provider's name inside a sentence.
func (x *Exchange) name() say.Text {
	return cmp.Or(say.Plain(x.Endpoint.Label), say.F("the local server"))
}

// Address is a base URL without any password. It is empty for a text that is no URL.
func Address(baseURL string) *url.URL {
	address, err := url.Parse(baseURL)
	if err != nil {
		return &url.URL{}
	}
	return &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
}

func (x *Exchange) wrongAddress() *llm.Error {
	return Fail(llm.FaultRejection, say.F("The server at %s does not answer as a model server. Check the address in Settings.", Address(x.Endpoint.BaseURL)))
}

func (x *Exchange) unreachable(err error) *llm.Error {
	address := Address(x.Endpoint.BaseURL)
	x.detail = fmt.Sprint(errors.Unwrap(err))
	op, _ := errors.AsType[*net.OpError](err)
	_, lookup := errors.AsType[*net.DNSError](err)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	timeout, _ := errors.AsType[net.Error](err)
	dial := op != nil && op.Op == "dial"
	switch {
	case op != nil && op.Op == "proxyconnect":
		return Fail(llm.FaultNetwork, say.F("Could not reach %s through the proxy. Check your network connection, HTTPS_PROXY and HTTP_PROXY.", x.name()))
	case certificate:
		return Fail(llm.FaultNetwork, say.F("The certificate of %s is not trusted. Check the address and this computer's clock; on a company network, install its root certificate.", address.Host))
	case errors.Is(err, http.ErrSchemeMismatch):
		return Fail(llm.FaultNetwork, say.F("The server at %s does not use HTTPS. Begin its address with http:// in Settings.", address.Host))
	case lookup:
		return Fail(llm.FaultNetwork, say.F("Could not reach %s: the name %s was not found. Check your network connection and the address.", x.name(), address.Hostname()))
	case dial && Nearby(address):
		return Fail(llm.FaultNetwork, say.F("Could not reach %s at %s. Start the server, or correct its address in Settings.", x.name(), address))
	case dial || timeout != nil && timeout.Timeout():
		return Fail(llm.FaultNetwork, say.F("Could not reach %s at %s. Check your network connection.", x.name(), address.Host))
	}
	return Fail(llm.FaultBusy, say.F("%s at %s closed the connection without an answer. If it goes on, check the address in Settings.", x.Endpoint.Subject(), address))
}

// Nearby reports whether an address is this computer or on its local network.
func Nearby(address *url.URL) bool {
	host := address.Hostname()
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".localhost")
}

// NotSearched is the failure of a side request whose model answered from memory.
func (x *Exchange) NotSearched() error {
	return Fail(llm.FaultRejection, say.F("%s answered without searching. Reword the query.", x.Endpoint.Subject()))
}

// SearchFailed is the failure of a search inside a request that succeeded.
func (x *Exchange) SearchFailed(cause say.Text) error {
	return Fail(llm.FaultRejection, say.F("The search at %s failed: %s.", x.name(), cause.Map(x.quote)))
}
