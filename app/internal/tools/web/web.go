// Package web holds the tools that search the web and fetch a page as Markdown.
package web

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"golang.org/x/net/idna"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const (
	maxBody      = 10 << 20
	maxRedirects = 10
	maxURL       = 2000
	// pageSize, in characters, leaves room for notes under the limit of 50,000.
	pageSize = 45_000
)

// Tools returns web_fetch.
func Tools() []tool.Tool {
	return []tool.Tool{fetcher{network: systemNetwork(), timeout: 30 * time.Second}.tool()}
}

// Get requests an address from ParseURL under the rules of web_fetch. A
// redirect to another host is returned as it is, since that host is not approved.
func Get(ctx context.Context, address *url.URL, accept string) (*http.Response, error) {
	return systemNetwork().get(ctx, address, accept)
}

type fetcher struct {
	network network
	timeout time.Duration
}

type fetchArgs struct {
	URL    string `json:"url"`
	Offset int    `json:"offset,omitempty" jsonschema:"characters to skip"`
}

func (f fetcher) tool() tool.Tool {
	return tool.New("web_fetch", "Fetch a web page as Markdown, or a text file or image.", tool.Fetch, f.prepare).Worded(tool.Fetching).
		Named(tool.Naming{Aliases: "webfetch fetch web web/fetch", Broad: true})
}

func (f fetcher) prepare(_ context.Context, _ tool.Env, args fetchArgs) (tool.Action, error) {
	if args.Offset < 0 {
		return tool.Action{}, errors.New("offset cannot be negative")
	}
	address, err := ParseURL(args.URL)
	if err != nil {
		return tool.Action{}, err
	}
	return tool.Action{
		Intent: Intent(address),
		Run: func(ctx context.Context) (tool.Result, error) {
			limited, cancel := context.WithTimeout(ctx, f.timeout)
			defer cancel()
			result, err := f.fetch(limited, address, args.Offset)
			if err != nil && ctx.Err() == nil && limited.Err() != nil {
				err = fmt.Errorf("%s did not deliver the page within %g s", address.Host, f.timeout.Seconds())
			}
			return result, err
		},
	}, nil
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
		return nil, fmt.Errorf("the URL has %d characters; the limit is %d", len(text), maxURL)
	case err != nil, address.Hostname() == "", address.Scheme != "http" && address.Scheme != "https":
		return nil, fmt.Errorf("%q is not an http or https URL", text)
	case address.User != nil:
		return nil, errors.New("a URL cannot hold a user name or password")
	}
	host := strings.ToLower(address.Hostname())
	if strings.ContainsFunc(host, func(r rune) bool { return r > unicode.MaxASCII }) {
		if host, err = idna.Lookup.ToASCII(host); err != nil {
			return nil, fmt.Errorf("%q is not a valid host name", address.Hostname())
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

func (f fetcher) fetch(ctx context.Context, address *url.URL, offset int) (tool.Result, error) {
	response, err := f.network.get(ctx, address, "text/markdown, text/html;q=0.9, */*;q=0.8")
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s could not be fetched: %w", address, err)
	}
	defer func() { _ = response.Body.Close() }()
	if next, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		text := fmt.Sprintf("%s redirects to another host. To go on, fetch %.*s", address, maxURL, next)
		return tool.Result{Text: text, Note: say.F("redirected")}, nil
	}
	content, err := read(ctx, response)
	if response.StatusCode/100 != 2 {
		// The body often says what is wrong, but one that cannot be read is no loss.
		status := strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", http.StatusText(response.StatusCode)))
		text := fmt.Sprintf("%s answered %s.\n\n%.2000s", address, status, content.Text)
		return tool.Result{Text: strings.TrimSpace(text), Failed: true, Note: say.Plain(status)}, nil
	}
	if err != nil {
		return tool.Result{}, fmt.Errorf("%s: %w", address, err)
	}
	if len(content.Images) > 0 {
		return content, nil
	}
	return page(content.Text, offset)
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
			return fmt.Errorf("it redirects more than %d times", maxRedirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return response, err
}

func readBody(response *http.Response) ([]byte, error) {
	source := bufio.NewReader(response.Body)
	if start, _ := source.Peek(5); string(start) == "%PDF-" {
		return nil, errors.New("it is a PDF; read it with read_datasheet")
	}
	if response.ContentLength <= maxBody {
		body, err := io.ReadAll(io.LimitReader(source, maxBody+1))
		if err != nil || len(body) <= maxBody {
			return body, err
		}
	}
	return nil, errors.New("it is larger than the limit of 10 MB; download it with shell")
}

// page cuts out the part of a text that one result can hold.
func page(text string, offset int) (tool.Result, error) {
	if text == "" {
		return tool.Result{Text: "[The page has no text. It may need JavaScript, which is not run.]", Note: say.F("empty")}, nil
	}
	all := []rune(text)
	if offset >= len(all) {
		return tool.Result{}, fmt.Errorf("the page has only %d characters; offset %d is past its end", len(all), offset)
	}
	end := min(offset+pageSize, len(all))
	result := tool.Result{Text: string(all[offset:end]), Note: say.F("%d characters", end-offset)}
	if end < len(all) {
		result.Text += fmt.Sprintf("\n\n[Characters %d-%d of %d. For more, use offset %d.]", offset, end, len(all), end)
	}
	return result, nil
}
