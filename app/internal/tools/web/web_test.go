package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"fanout/helpers/tool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// site is a fetcher whose every connection goes to the test's own server.
type site struct {
	*testing.T
	fetcher
	address string
	dialled []string
}

func newSite(t *testing.T, handler http.HandlerFunc) *site {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s := &site{T: t, address: "203.0.113.7"}
	s.fetcher = fetcher{timeout: time.Minute, network: network{
		lookup: func(context.Context, string, string) (addresses []netip.Addr, _ error) {
			for address := range strings.FieldsSeq(s.address) {
				addresses = append(addresses, netip.MustParseAddr(address))
			}
			return addresses, nil
		},
		dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			s.dialled = append(s.dialled, address)
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
		proxy: func(*http.Request) (*url.URL, error) { return nil, nil },
	}}
	return s
}

func serve(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body)
	}
}

func (s *site) try(address string, offset int) (tool.Result, error) {
	raw, _ := json.Marshal(fetchArgs{URL: address, Offset: offset})
	action, err := s.tool().Prepare(s.Context(), tool.Env{}, raw)
	if err != nil {
		return tool.Result{}, err
	}
	return action.Run(s.Context())
}

const home = "http://parts.example/ldo/"

func (s *site) text(address string) string {
	s.Helper()
	result, err := s.try(address, 0)
	if err != nil {
		s.Fatal(err)
	}
	return result.Text
}

func (s *site) fails(address, want string) {
	s.Helper()
	if _, err := s.try(address, 0); err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("%s gave the error %v, want %q", address, err, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.1500q", part, text)
		}
	}
}

var prose = "<p>" + strings.Repeat("The regulator is stable with ceramic capacitors, even at light load. ", 12) + "</p>"

func TestArticleBecomesMarkdown(t *testing.T) {
	text := newSite(t, serve("text/html", `<title>LDO notes</title><nav>Menu</nav><script>track()</script><article><h2>Use</h2>`+prose+
		`<p>See the <a href="d.pdf">datasheet</a>.</p><pre><code>a = b * c;</code></pre>
		<table><tr><th>Pin<th>Use<tr><td>EN<td><ul><li>high: on<li>low: off</ul><tr><td colspan=2>NC</table></article><footer>Cookies</footer>`)).text(home)
	contains(t, text, "# LDO notes\n", "## Use", "[datasheet](http://parts.example/ldo/d.pdf)", "```\na = b * c;\n```", "| Pin | Use |", "| EN | high: on", "| NC | NC |")
	for _, clutter := range []string{"Menu", "track", "Cookies"} {
		if strings.Contains(text, clutter) {
			t.Errorf("%q is in %q", clutter, text)
		}
	}
}

func TestTableBesideTheArticleIsKept(t *testing.T) {
	page := "<article>" + prose + `</article><aside class="sidebar"><table><tr><th>Vin<th>Iout<tr><td>5.5 V<td>300 mA</table></aside>`
	contains(t, newSite(t, serve("text/html", page)).text(home), "| 5.5 V | 300 mA |", "ceramic")
}

func TestTextIsDecodedAndOtherwiseUntouched(t *testing.T) {
	padding := strings.Repeat("x", 2000)
	for _, c := range []struct{ contentType, body, want string }{
		{"application/json", `{"a": "<b>*"}`, `{"a": "<b>*"}`},
		{"application/octet-stream", "#define A_B 1\n", "#define A_B 1\n"},
		{"text/plain", padding + "10µF", padding + "10µF"},
		{"text/plain", "10\xb5F", "10µF"},
		{"text/plain", "\xff\xfea\x00b\x00", "ab"},
		{"text/html; charset=Shift_JIS", "<p>\x92\xef\x8dR", "抵抗"},
		{"text/html", "<meta charset=shift_jis><p>\x92\xef\x8dR", "抵抗"},
		{"", "<html><p><b>bold</b>", "**bold**"},
	} {
		if got := newSite(t, serve(c.contentType, c.body)).text(home); got != c.want {
			t.Errorf("%s: got %q, want %q", c.contentType, got, c.want)
		}
	}
}

func TestLongPageComesInParts(t *testing.T) {
	s := newSite(t, serve("text/plain", strings.Repeat("Ω", pageSize)+"end"))
	contains(t, s.text(home), "Ω\n\n[Characters 0-45000 of 45003. For more, use offset 45000.]")
	if rest, err := s.try(home, pageSize); err != nil || rest.Text != "end" {
		t.Errorf("got %q, %v", rest.Text, err)
	}
	if _, err := s.try(home, 99_999); err == nil {
		t.Error("an offset past the end was accepted")
	}
}

func TestImageComesAsAnImage(t *testing.T) {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, 3, 2)))
	result, err := newSite(t, serve("image/png", data.String())).try(home, 0)
	if err != nil || len(result.Images) != 1 || !bytes.Equal(result.Images[0].Data, data.Bytes()) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestWhatCannotBeReadIsRefused(t *testing.T) {
	newSite(t, serve("text/html", "%PDF-1.7")).fails(home, "it is a PDF; read it with read_datasheet")
	newSite(t, serve("application/pdf", "%PDF-1.7"+strings.Repeat(" ", maxBody))).fails(home, "read_datasheet")
	newSite(t, serve("application/zip", "PK\x03\x04")).fails(home, "it is application/zip")
	newSite(t, serve("text/plain", strings.Repeat("x", maxBody+1))).fails(home, "10 MB")
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	s.timeout = 50 * time.Millisecond
	s.fails(home, "within 0.05 s")
	s.fails("file:///etc/hosts", "not an http or https URL")
	s.fails("http://parts.example@other.example/", "user name")
}

func TestErrorStatusFailsWithItsBody(t *testing.T) {
	result, err := newSite(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no such part", http.StatusNotFound) }).try(home, 0)
	if err != nil || !result.Failed {
		t.Errorf("got %+v, %v", result, err)
	}
	contains(t, result.Text, "404 Not Found", "no such part")
}

func TestTargetIsTheHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://Parts.Example/a": "parts.example", "parts.example/a?to=http://b": "parts.example", "http://localhost:8080": "localhost:8080",
		"http://[::1]/": "[::1]", "https://pаrts.example": "xn--prts-53d.example",
	} {
		action, err := Tools()[0].Prepare(t.Context(), tool.Env{}, fmt.Appendf(nil, `{"url":%q}`, address))
		if err != nil || !slices.Equal(action.Targets, []string{want}) || action.Effect != tool.Fetch {
			t.Errorf("%s has the intent %+v, %v", address, action.Intent, err)
		}
	}
}

func TestRedirectIsFollowedOnlyOnTheSameHost(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch to := r.URL.Query().Get("to"); {
		case r.URL.Path == "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case to != "":
			http.Redirect(w, r, to, http.StatusFound)
		default:
			_, _ = io.WriteString(w, "arrived")
		}
	})
	for _, to := range []string{"http://other.example/x", "http://parts.example:81/x"} {
		s.dialled = nil
		if contains(t, s.text(home+"?to="+to), "fetch "+to); len(s.dialled) != 1 {
			t.Errorf("dialled %v", s.dialled)
		}
	}
	contains(t, s.text(home+"?to=/moved"), "arrived")
	s.fails("http://parts.example/loop", "more than 10 times")
}

func TestNameThatLeadsToAPrivateAddressIsNotDialled(t *testing.T) {
	s := newSite(t, serve("text/plain", "ok"))
	for _, s.address = range []string{
		"127.0.0.1", "10.1.2.3", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0",
		"::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "203.0.113.7 10.0.0.1",
	} {
		s.fails(home, "private address")
	}
	s.address = "127.0.0.1"
	s.text("http://localhost:8080")
	s.text("http://192.168.4.1")
	s.address = "203.0.113.7"
	s.text(home)
	if want := []string{"127.0.0.1:8080", "192.168.4.1:80", "203.0.113.7:80"}; !slices.Equal(s.dialled, want) {
		t.Errorf("dialled %v, want %v", s.dialled, want)
	}
}

func TestNextAddressIsTried(t *testing.T) {
	s := newSite(t, serve("text/plain", "ok"))
	s.address = "2001:db8::1 203.0.113.7"
	dial := s.network.dial
	s.network.dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "[") {
			return nil, errors.New("no route")
		}
		return dial(ctx, network, address)
	}
	contains(t, s.text(home), "ok")
}

func TestLocalProxyIsUsedButNotForPrivateNames(t *testing.T) {
	s := newSite(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RequestURI) })
	s.network.proxy = func(*http.Request) (*url.URL, error) { return url.Parse("http://10.0.0.1:3128") }
	contains(t, s.text(home), home)
	s.address = "10.0.0.2"
	s.fails(home, "private address")
	if !slices.Equal(s.dialled, []string{"10.0.0.1:3128"}) {
		t.Errorf("dialled %v", s.dialled)
	}
}

func TestAPageThatNamesNoEncodingSaysWhichWasAssumed(t *testing.T) {
	for contentType, want := range map[string]string{
		"text/plain": "4 characters, assumed to be windows-1252", "text/plain; charset=latin1": "4 characters",
	} {
		if got, err := newSite(t, serve(contentType, "10\xb5F")).try(home, 0); err != nil || got.Note.String() != want {
			t.Errorf("%s: got %q, %v", contentType, got.Note, err)
		}
	}
}
