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

type answer struct {
	Type string `json:"type"`
	Web  struct {
		Results []struct{ URL, Title, Description, Age string } `json:"results"`
	} `json:"web"`
	Error struct {
		Code, Detail string
		// Meta says what was wrong with a request that Detail only calls invalid.
		Meta struct{ Errors []struct{ Msg string } }
	} `json:"error"`
}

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
	case status == http.StatusUnauthorized || body.Error.Code == "SUBSCRIPTION_TOKEN_INVALID":
		return nil, say.Errorf("the Brave key was refused; put a valid one in Settings or in BRAVE_API_KEY")
	case status == http.StatusTooManyRequests:
		return nil, say.Errorf("the rate limit or the monthly quota of the Brave key is used up")
	case status != http.StatusOK || body.Type == "ErrorResponse":
		said := body.Error.Code + " " + body.Error.Detail
		for _, cause := range body.Error.Meta.Errors {
			said += "; " + cause.Msg
		}
		said = strings.ReplaceAll(said, endpoint.Key, "[key]")
		return nil, say.Errorf("the search at Brave failed: status %d %s", status, text.Clip(strings.TrimSpace(said), 300))
	case body.Type != "search" && body.Web.Results == nil:
		return nil, say.Errorf("the server does not answer as Brave Search does; check BRAVE_BASE_URL")
	}
	var hits []provider.Hit
	for _, result := range body.Web.Results {
		hits = append(hits, provider.Hit{URL: result.URL, Title: plain(result.Title), Snippet: plain(result.Description), Age: result.Age})
	}
	return hits, nil
}

func (c *Client) call(ctx context.Context, endpoint provider.Endpoint, query string) (status int, body answer, err error) {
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
	_ = json.Unmarshal(data, &body) // What is not JSON stays empty, and Search refuses that.
	return response.StatusCode, body, err
}

// plain removes only Brave's own highlighting: "<1 µA" is not a tag.
func plain(marked string) string {
	return html.UnescapeString(strings.NewReplacer("<strong>", "", "</strong>", "").Replace(marked))
}
