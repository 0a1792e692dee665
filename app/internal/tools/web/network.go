package web

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"time"
)

// fallbackDelay is how long an address gets while there are others to try.
const fallbackDelay = 3 * time.Second

// network is an http.RoundTripper that keeps a name from leading to this
// computer or its local network, which the user would not expect on approving it.
type network struct {
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
	proxy  func(*http.Request) (*url.URL, error)
}

func systemNetwork() network {
	return network{lookup: net.DefaultResolver.LookupNetIP, dial: new(net.Dialer).DialContext, proxy: http.ProxyFromEnvironment}
}

func (n network) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := n.proxy(request)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{DialContext: n.dialChecked, DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
	if proxy != nil {
		// The user's proxy may itself be local, and may know names that we do not.
		host := request.URL.Hostname()
		addresses, _ := n.resolve(request.Context(), host)
		if err := check(host, addresses); err != nil {
			return nil, err
		}
		transport.Proxy, transport.DialContext = http.ProxyURL(proxy), n.dial
	}
	return transport.RoundTrip(request)
}

// dialChecked dials the very addresses that it checked, so that a second answer
// from the name's server cannot swap them.
func (n network) dialChecked(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := n.resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	if err := check(host, addresses); err != nil {
		return nil, err
	}
	var first error
	for i, address := range addresses {
		limit := fallbackDelay
		if i == len(addresses)-1 {
			limit = time.Minute
		}
		attempt, cancel := context.WithTimeout(ctx, limit)
		conn, err := n.dial(attempt, network, net.JoinHostPort(address.String(), port))
		cancel()
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, cmp.Or(first, fmt.Errorf("%s has no address", host))
}

func (n network) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil
	}
	return n.lookup(ctx, "ip", host)
}

// check lets through an address, and localhost, as their Intent says where they lead.
func check(host string, addresses []netip.Addr) error {
	if _, err := netip.ParseAddr(host); err == nil || isLocalhost(host) {
		return nil
	}
	if i := slices.IndexFunc(addresses, private); i >= 0 {
		return fmt.Errorf("%s leads to the private address %s; if that is meant, put the address itself in the URL", host, addresses[i].Unmap())
	}
	return nil
}

func private(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	in := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) }
	// NAT64 and the old compatible form carry an IPv4 address in the last four bytes.
	if in("64:ff9b::/96") || in("::/96") {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	return !address.IsGlobalUnicast() || address.IsPrivate() || in("0.0.0.0/8") || in("100.64.0.0/10") || in("fec0::/10")
}
