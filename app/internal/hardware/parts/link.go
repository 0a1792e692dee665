package parts

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	maxReply = 16 << 20
	timeout  = 30 * time.Second
)

// link is the HTTP connection to one distributor. Nothing that leaves it holds a key.
type link struct {
	setup
	host    string
	keys    []string
	account string
	clock   clock
	gate    *gate
}

type request struct {
	path   string
	header http.Header
	// body makes it a POST.
	body []byte
	// sign adds credentials after any wait, during which a token could expire.
	sign func(context.Context, http.Header) error
	// throttled recognises a distributor's own way of saying "too many requests".
	throttled func(reply) (limited, daily bool)
}

type reply struct {
	status int
	header http.Header
	body   []byte
}

// send makes a request within the rate limit, and again if told to wait.
func (l *link) send(ctx context.Context, req request) (reply, error) {
	for try := 1; ; try++ {
		if err := l.turn(ctx); err != nil {
			return reply{}, err
		}
		if req.sign != nil {
			if err := req.sign(ctx, req.header); err != nil {
				return reply{}, err
			}
		}
		r, err := l.exchange(ctx, req)
		if ctx.Err() != nil {
			return reply{}, ctx.Err()
		}
		if err != nil {
			// The URL in a *url.Error holds Mouser's key.
			if failure, ok := errors.AsType[*url.Error](err); ok {
				err = failure.Err
			}
			return reply{}, l.hold(holdBroken, say.Errorf("no answer from %s (%s); check the network and %s", l.host, l.excerpt(err.Error()), l.baseVariable))
		}
		if r.status/100 == 3 {
			return reply{}, l.hold(holdBroken, say.Errorf("%s answered with a redirect, which is not followed; check %s", l.host, l.baseVariable))
		}
		var limited, daily bool
		if req.throttled != nil {
			limited, daily = req.throttled(r)
		}
		busy := r.status == http.StatusServiceUnavailable && r.header.Get("Retry-After") != ""
		if !limited && !busy && r.status != http.StatusTooManyRequests {
			return r, nil
		}
		if err := l.backOff(r, daily, try == 3); err != nil {
			return reply{}, err
		}
	}
}

func (l *link) exchange(ctx context.Context, req request) (reply, error) {
	method := http.MethodGet
	if req.body != nil {
		method = http.MethodPost
	}
	out, err := http.NewRequestWithContext(ctx, method, l.base+req.path, bytes.NewReader(req.body))
	if err != nil {
		return reply{}, err
	}
	out.Header.Set("Accept", "application/json")
	out.Header.Set("User-Agent", "Fanout")
	if req.body != nil {
		out.Header.Set("Content-Type", "application/json")
	}
	for name, values := range req.header {
		out.Header[name] = values
	}
	// A redirect would take the key and the parts list to a host that nobody approved.
	client := http.Client{Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(out)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply))
	return reply{response.StatusCode, response.Header, body}, err
}

func (l *link) failed(r reply, detail string) error {
	if r.status == http.StatusOK && detail == "" {
		return say.Errorf("the answer from %s is not in the expected form; check %s", l.host, l.baseVariable)
	}
	if detail == "" {
		detail = http.StatusText(r.status)
	}
	return say.Errorf("the request failed (HTTP %d: %s); try again later", r.status, l.excerpt(detail))
}

// excerpt makes a server's words fit for an error.
func (l *link) excerpt(words string) string { return text.Clip(l.scrubber(1)(words), 200) }

// scrubber returns a function that puts text on one line and removes the keys of at least that length.
func (l *link) scrubber(shortest int) func(string) string {
	secrets := slices.Clone(l.keys)
	l.with(func(s *standing) { secrets = append(secrets, s.token) })
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		if len(secret) >= shortest {
			pairs = append(pairs, secret, "[key]", url.QueryEscape(secret), "[key]")
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string { return oneLine(replacer.Replace(text)) }
}

// tidy cleans an answer before it is stored or shown.
func (l *link) tidy(a *answer) {
	// No real key is this short, and removing such a one would damage part numbers.
	scrub := l.scrubber(8)
	a.Note = a.Note.Map(scrub)
	for i := range a.Listings {
		p := &a.Listings[i]
		for _, field := range []*string{&p.SKU, &p.MPN, &p.Manufacturer, &p.Description, &p.Packaging, &p.Currency, &p.Status, &p.Replacement} {
			*field = text.Clip(scrub(*field), 200)
		}
		for _, list := range [][]string{p.Parameters, p.OtherPackagings} {
			for j := range list {
				list[j] = text.Clip(scrub(list[j]), 100)
			}
		}
		p.URL, p.Datasheet = webLink(scrub(p.URL)), webLink(scrub(p.Datasheet))
	}
}

// webLink keeps only what is safe for the window to open.
func webLink(text string) string {
	if strings.HasPrefix(text, "//") {
		text = "https:" + text
	}
	if len(text) > 1000 || !strings.HasPrefix(text, "https://") && !strings.HasPrefix(text, "http://") {
		return ""
	}
	return strings.ReplaceAll(text, " ", "%20")
}

func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// loose is a JSON string, number or boolean as text, since distributors send one for another.
type loose string

func (l *loose) UnmarshalJSON(data []byte) error {
	switch data[0] {
	case '"':
		return json.Unmarshal(data, (*string)(l))
	case 'n':
		*l = ""
	default:
		*l = loose(data)
	}
	return nil
}

func encode(body any) []byte {
	data, _ := json.Marshal(body) // strings and numbers always encode
	return data
}
