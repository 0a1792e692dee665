// Package brave searches the web through the Brave Search API.
package brave

import (
	"context"
	"encoding/json"
	"errors"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/time/rate"

	"fanout/app/internal/provider"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const maxBody = 4 << 20

// Client makes at most one call a second, for all its callers together.
type Client struct{ limiter *rate.Limiter }

// New returns a client that may call at once.
func New() *Client { return &Client{rate.NewLimiter(1, 1)} }

// Search returns the pages that match a query, best first.
func (c *Client) Search(ctx context.Context, endpoint provider.Endpoint, query string) ([]provider.Hit, error) {
	status, body, err := c.call(ctx, endpoint, query)
	// Calls that leave a second apart can arrive closer than that.
	if err == nil && status == http.StatusTooManyRequests {
		status, body, err = c.call(ctx, endpoint, query)
	}
	switch {
	case err != nil:
		return nil, say.Errorf("could not reach Brave: %w", err)
	case status == http.StatusUnauthorized || body.Get("error.code").Str == "SUBSCRIPTION_TOKEN_INVALID":
		return nil, say.Errorf("the Brave key was refused; put a valid one in Settings or in BRAVE_API_KEY")
	case status == http.StatusTooManyRequests:
		return nil, say.Errorf("the rate limit or the monthly quota of the Brave key is used up")
	case status != http.StatusOK || body.Get("type").Str == "ErrorResponse":
		said := body.Get("error.code").Str + " " + body.Get("error.detail").Str
		// These say what was wrong with a request that the detail only calls invalid.
		for _, cause := range body.Get("error.meta.errors.#.msg").Array() {
			said += "; " + cause.Str
		}
		said = strings.ReplaceAll(said, endpoint.Key, "[key]")
		return nil, say.Errorf("the search at Brave failed: status %d %s", status, text.Clip(strings.TrimSpace(said), 300))
	case body.Get("type").Str != "search" && !body.Get("web.results").IsArray():
		return nil, say.Errorf("the server does not answer as Brave Search does; check BRAVE_BASE_URL")
	}
	var hits []provider.Hit
	for _, result := range body.Get("web.results").Array() {
		page := result.Map()
		hits = append(hits, provider.Hit{URL: page["url"].Str, Title: plain(page["title"].Str), Snippet: plain(page["description"].Str), Age: page["age"].Str})
	}
	return hits, nil
}

func (c *Client) call(ctx context.Context, endpoint provider.Endpoint, query string) (status int, body gjson.Result, err error) {
	if err := c.limiter.Wait(ctx); err != nil {
		return 0, body, err
	}
	// Brave would search for its correction of a word that it does not know, such as a part number.
	address := strings.TrimRight(endpoint.BaseURL, "/") + "/res/v1/web/search?count=10&spellcheck=false&q=" + url.QueryEscape(query)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, body, err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("X-Subscription-Token", endpoint.Key)
	response, err := endpoint.Client.Do(request)
	if err != nil {
		return 0, body, errors.Unwrap(err)
	}
	defer func() { _ = response.Body.Close() }()
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBody))
	// What is not JSON stays empty, and Search refuses that.
	if json.Valid(data) {
		body = gjson.ParseBytes(data)
	}
	return response.StatusCode, body, err
}

// plain removes only Brave's own highlighting: "<1 µA" is not a tag.
func plain(marked string) string {
	return html.UnescapeString(strings.NewReplacer("<strong>", "", "</strong>", "").Replace(marked))
}
