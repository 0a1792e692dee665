package provider

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"

	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Errorf returns an *llm.Error with a formatted message.
func Errorf(fault llm.Fault, format string, args ...any) *llm.Error {
	return &llm.Error{Fault: fault, Message: say.Plain(fmt.Sprintf(format, args...))}
}

// Failure turns whatever ended the exchange into ctx's error or an *llm.Error.
func (x *Exchange) Failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure, ok := errors.AsType[*llm.Error](err); ok {
		return failure
	}
	if x.Emit == nil {
		return x.wrongAddress()
	}
	return Errorf(llm.FaultRejection, "The request to %s could not be made: %s", x.name(), x.quote(err.Error()))
}

// Cut is the failure of a stream that ended before its end marker.
func (x *Exchange) Cut() error {
	if x.stream.N == 0 {
		return Errorf(llm.FaultRejection, "%s sent a reply without end. Retry, or choose another model.", x.Endpoint.Label)
	}
	return Errorf(llm.FaultBusy, "The connection to %s ended before the reply was complete.", x.name())
}

// Garbled is the failure of a stream that holds something other than its protocol.
func (x *Exchange) Garbled() error {
	if x.stream.N == 0 {
		return x.Cut()
	}
	return Errorf(llm.FaultBusy, "%s sent a reply that could not be read.", x.Endpoint.Label)
}

// Decode reads a stream event. A field of an unexpected type is left at zero,
// since servers add events and fields of their own.
func (x *Exchange) Decode(data []byte, event any) error {
	if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(data, event)); broken && len(bytes.TrimSpace(data)) > 0 {
		return x.Garbled()
	}
	return nil
}

// name is the provider's label inside a sentence.
func (x *Exchange) name() string {
	if rest, ok := strings.CutPrefix(x.Endpoint.Label, "The "); ok {
		return "the " + rest
	}
	return x.Endpoint.Label
}

// address is the base URL without any password.
func (x *Exchange) address() *url.URL {
	address, err := url.Parse(x.Endpoint.BaseURL)
	if err != nil {
		return &url.URL{}
	}
	return &url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
}

func (x *Exchange) wrongAddress() *llm.Error {
	return Errorf(llm.FaultRejection, "The server at %s does not answer as a model server. Check the address in Settings.", x.address())
}

func (x *Exchange) unreachable(err error) *llm.Error {
	address := x.address()
	op, _ := errors.AsType[*net.OpError](err)
	_, lookup := errors.AsType[*net.DNSError](err)
	_, certificate := errors.AsType[*tls.CertificateVerificationError](err)
	timeout, _ := errors.AsType[net.Error](err)
	dial := op != nil && op.Op == "dial"
	switch {
	case op != nil && op.Op == "proxyconnect":
		return Errorf(llm.FaultNetwork, "Could not reach %s through the proxy. Check your network connection, HTTPS_PROXY and HTTP_PROXY.", x.name())
	case certificate:
		return Errorf(llm.FaultNetwork, "The certificate of %s is not trusted. Check the address and this computer's clock; on a company network, install its root certificate.", address.Host)
	case errors.Is(err, http.ErrSchemeMismatch):
		return Errorf(llm.FaultNetwork, "The server at %s does not use HTTPS. Begin its address with http:// in Settings.", address.Host)
	case lookup:
		return Errorf(llm.FaultNetwork, "Could not reach %s: the name %s was not found. Check your network connection and the address.", x.name(), address.Hostname())
	case dial && Nearby(address.Hostname()):
		return Errorf(llm.FaultNetwork, "Could not reach %s at %s. Start the server, or correct its address in Settings.", x.name(), address)
	case dial || timeout != nil && timeout.Timeout():
		return Errorf(llm.FaultNetwork, "Could not reach %s at %s. Check your network connection.", x.name(), address.Host)
	}
	return Errorf(llm.FaultBusy, "%s at %s closed the connection without an answer. If it goes on, check the address in Settings.", x.Endpoint.Label, address)
}

// Nearby reports whether a host is this computer or on its local network.
func Nearby(host string) bool {
	if ip := net.ParseIP(host); ip != nil {
		return ip.IsLoopback() || ip.IsPrivate() || ip.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".localhost")
}
