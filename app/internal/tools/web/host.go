package web

import (
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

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
	invalid := fmt.Errorf("%q is neither a host name nor an address", host)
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
