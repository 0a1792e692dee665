package web

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"fanout/helpers/tool"
)

func (s *site) intent(address string) (tool.Intent, error) {
	action, err := s.tool().Prepare(s.Context(), tool.Env{}, fmt.Appendf(nil, `{"url":%q}`, address))
	return action.Intent, err
}

func TestPrivateHostNeedsItsOwnGrantInEveryMode(t *testing.T) {
	s := newSite(t, serve("text/plain", "ok"))
	for spelling, host := range map[string]string{
		"127.0.0.1:81": "127.0.0.1:81", "2130706433": "127.0.0.1", "0X7F000001": "127.0.0.1", "0177.0.0.01": "127.0.0.1",
		"127.1": "127.0.0.1", "127.0.0.1.": "127.0.0.1", "１２７。0。0。1": "127.0.0.1", "0": "0.0.0.0", "192.168.0x401": "192.168.4.1",
		"[::ffff:127.0.0.1]": "127.0.0.1", "[::ffff:a00:1]": "10.0.0.1", "[0:0::1]": "[::1]", "[::]": "[::]", "[::10.0.0.1]": "[::a00:1]",
		"[64:ff9b::a00:1%25a]": "[64:ff9b::a00:1%a]", "[fe80::1%25a]": "[fe80::1%a]", "169.254.1.1": "169.254.1.1",
		"LocalHost": "localhost", "localhost.:81": "localhost:81", "a.b.localhost.": "a.b.localhost",
	} {
		intent, err := s.intent("http://" + spelling + "/")
		if err != nil || intent.Caution.IsZero() {
			t.Errorf("%s has the intent %+v, %v", spelling, intent, err)
		}
		need := []tool.Grant{{Effect: tool.Fetch, Target: host}}
		for _, mode := range tool.Modes() {
			if missing, _ := tool.Decide(mode, intent, []tool.Grant{{Effect: tool.Fetch, Target: "127.0.0.1:82"}}); !slices.Equal(missing, need) {
				t.Errorf("in %s, %s needs %v", mode, spelling, missing)
			}
			if missing, ok := tool.Decide(mode, intent, need); len(missing) > 0 || !ok {
				t.Errorf("in %s, a grant for %s is not enough", mode, host)
			}
		}
	}
}

func TestPublicHostIsNotInsistedOn(t *testing.T) {
	s := newSite(t, serve("text/plain", "ok"))
	for _, host := range []string{"parts.example.", "203.0.113.7", "[2001:db8::1]", "localhost.example", "notlocalhost", "3m.example"} {
		if intent, err := s.intent("http://" + host); err != nil || intent.Insist || intent.Targets[0] != host {
			t.Errorf("%s has the intent %+v, %v", host, intent, err)
		}
	}
}

func TestMalformedAddressIsRefused(t *testing.T) {
	s := newSite(t, serve("text/plain", "ok"))
	for _, host := range []string{"6425673729", "127.0.0.257", "127.0.0.0.1", "127..1", "0x", "127.0.0.09", "."} {
		s.fails("http://"+host, "neither a host name nor an address")
	}
}

func TestRedirectNeverReachesAPrivateHost(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
	for _, to := range []string{"http://127.0.0.1/", "http://2130706433/", "http://a.localhost/", "http://[::1]/"} {
		s.dialled = nil
		if contains(t, s.text(home+"?to="+to), "redirects to another host"); !slices.Equal(s.dialled, []string{"203.0.113.7:80"}) {
			t.Errorf("for %s it dialled %v", to, s.dialled)
		}
	}
}
