package web

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/idna"

	"fanout/helpers/say"
	"fanout/helpers/tool"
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

var system = network{lookup: net.DefaultResolver.LookupNetIP, dial: new(net.Dialer).DialContext, proxy: http.ProxyFromEnvironment}

func (n network) RoundTrip(request *http.Request) (*http.Response, error) {
	proxy, err := n.proxy(request)
	if err != nil {
		return nil, err
	}
	transport := &http.Transport{DialContext: n.dialChecked, DisableKeepAlives: true, ForceAttemptHTTP2: true, MaxResponseHeaderBytes: 1 << 20}
	if proxy != nil {
		// The user's proxy may itself be local, and may know names that we do not.
		if _, _, refused := n.resolve(request.Context(), request.URL.Hostname()); refused != nil {
			return nil, refused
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
	addresses, unknown, refused := n.resolve(ctx, host)
	if err := cmp.Or(refused, unknown); err != nil {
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
	return nil, cmp.Or(first, say.Errorf("%s has no address", host))
}

// resolve refuses a name that leads to a private address. It lets through an address, and localhost, as their Intent says where they lead.
func (n network) resolve(ctx context.Context, host string) (addresses []netip.Addr, unknown, refused error) {
	if literal, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{literal}, nil, nil
	}
	addresses, unknown = n.lookup(ctx, "ip", host)
	if i := slices.IndexFunc(addresses, private); i >= 0 && !isLocalhost(host) {
		return nil, nil, say.Errorf("%s leads to the private address %s; if that is meant, put the address itself in the URL", host, addresses[i].Unmap())
	}
	return addresses, unknown, nil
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

// get follows redirects as long as they stay on the approved host.
func (n network) get(ctx context.Context, address *url.URL, accept string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Fanout)")
	request.Header.Set("Accept", accept)
	client := http.Client{Transport: n, CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if to, err := ParseURL(next.URL.String()); err != nil || endpoint(to) != endpoint(address) {
			return http.ErrUseLastResponse
		}
		if len(before) > maxRedirects {
			return say.Errorf("it redirects more than %d times", maxRedirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return response, err
}

// Intent describes fetching an address from ParseURL. What listens on this
// computer or its network often trusts any caller, so no mode reaches it unasked.
func Intent(address *url.URL) tool.Intent {
	intent := tool.Intent{Effect: tool.Fetch, Targets: []string{address.Host}, Verb: "fetch", Subject: address.String(), Activity: say.F("Fetching %s…", address.Host)}
	if literal, err := netip.ParseAddr(address.Hostname()); err == nil && private(literal) || isLocalhost(address.Hostname()) {
		intent.Insist, intent.Caution = true, say.F("%s is on this computer or a private network.", address.Host)
	}
	return intent
}

func isLocalhost(host string) bool {
	return strings.HasSuffix("."+strings.ToLower(strings.TrimRight(host, ".")), ".localhost")
}

// usualSpelling rewrites the other forms of an address that a resolver or a
// proxy would accept, such as 0x7f.1 and 2130706433.
func usualSpelling(host string) (string, error) {
	bare := strings.TrimRight(host, ".")
	if literal, err := netip.ParseAddr(bare); err == nil {
		return literal.Unmap().String(), nil
	}
	if isLocalhost(host) {
		return bare, nil
	}
	invalid := say.Errorf("%q is neither a host name nor an address", host)
	parts := strings.Split(bare, ".")
	// A host that ends in a number is an address.
	if last := parts[len(parts)-1]; last == "" || strings.Contains(host, ":") {
		return "", invalid
	} else if strings.Trim(last, "0123456789") != "" && !strings.HasPrefix(last, "0x") {
		return host, nil
	}
	if len(parts) > 4 {
		return "", invalid
	}
	var sum uint64
	for i, part := range parts {
		// The last part fills all the bytes that are left.
		bits := 8
		if i == len(parts)-1 {
			bits = 32 - 8*i
		}
		n, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return "", invalid
		}
		sum = sum<<bits | n
	}
	return netip.AddrFrom4([4]byte{byte(sum >> 24), byte(sum >> 16), byte(sum >> 8), byte(sum)}).String(), nil
}

// ParseURL returns a URL whose Host is the one spelling that the user approves:
// lower case, in ASCII so that a look-alike shows, and an address in its usual form.
func ParseURL(text string) (*url.URL, error) {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, "//") {
		text = "https:" + text
	} else if !strings.Contains(strings.SplitN(text, "?", 2)[0], "://") {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	switch {
	case len(text) > maxURL:
		return nil, say.Errorf("the URL has %d characters; the limit is %d", len(text), maxURL)
	case err != nil, address.Hostname() == "", address.Scheme != "http" && address.Scheme != "https":
		return nil, say.Errorf("%q is not an http or https URL", text)
	case address.User != nil:
		return nil, say.Errorf("a URL cannot hold a user name or password")
	}
	host := strings.ToLower(address.Hostname())
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return nil, say.Errorf("%q is not a valid host name", address.Hostname())
		}
	}
	if host, err = usualSpelling(host); err != nil {
		return nil, err
	}
	address.Host = strings.TrimSuffix(net.JoinHostPort(host, address.Port()), ":")
	return address, nil
}

// endpoint is the same for two URLs if an approval of one covers the other.
func endpoint(address *url.URL) string {
	if address.Scheme == "https" {
		return strings.TrimSuffix(address.Host, ":443")
	}
	return strings.TrimSuffix(address.Host, ":80")
}
