// Package web holds the tools that search the web and fetch a page as Markdown.
package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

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
	return []tool.Tool{fetcher{network: system, timeout: 30 * time.Second}.tool()}
}

// Get requests an address from ParseURL under the rules of web_fetch. A
// redirect to another host is returned as it is, since that host is not approved.
func Get(ctx context.Context, address *url.URL, accept string) (*http.Response, error) {
	return system.get(ctx, address, accept)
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
	return tool.New("web_fetch", "Fetch a page as Markdown, or text or an image.", tool.Fetch, f.prepare).Worded(tool.Fetching).
		Named(tool.Naming{Aliases: "webfetch fetch web web/fetch", Broad: true})
}

func (f fetcher) prepare(_ context.Context, _ tool.Env, args fetchArgs) (tool.Action, error) {
	if args.Offset < 0 {
		return tool.Action{}, say.Errorf("offset cannot be negative")
	}
	address, err := ParseURL(args.URL)
	if err != nil {
		return tool.Action{}, err
	}
	return timed(Intent(address), f.timeout, say.F("%s did not deliver the page", address.Host), func(ctx context.Context) (tool.Result, error) {
		return f.fetch(ctx, address, args.Offset)
	}), nil
}

// timed returns an action that says late if it fails for running past its limit.
func timed(intent tool.Intent, limit time.Duration, late say.Text, run func(context.Context) (tool.Result, error)) tool.Action {
	return tool.Action{Intent: intent, Run: func(ctx context.Context) (tool.Result, error) {
		limited, cancel := context.WithTimeout(ctx, limit)
		defer cancel()
		result, err := run(limited)
		if err != nil && ctx.Err() == nil && limited.Err() != nil {
			err = say.Errorf("%s within %g s", late, limit.Seconds())
		}
		return result, err
	}}
}

func (f fetcher) fetch(ctx context.Context, address *url.URL, offset int) (tool.Result, error) {
	response, err := f.network.get(ctx, address, "text/markdown, text/html;q=0.9, */*;q=0.8")
	if err != nil {
		return tool.Result{}, say.Errorf("%s could not be fetched: %w", address, err)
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
		return tool.Result{}, say.Errorf("%s: %w", address, err)
	}
	if len(content.Images) > 0 {
		return content, nil
	}
	result, err := page(content.Text, offset)
	result.Note = say.Join([]say.Text{result.Note, content.Note}, ", ")
	return result, err
}

// page cuts out the part of a text that one result can hold.
func page(text string, offset int) (tool.Result, error) {
	if text == "" {
		return tool.Result{Text: "[The page has no text. It may need JavaScript, which is not run.]", Note: say.F("empty")}, nil
	}
	all := []rune(text)
	if offset >= len(all) {
		return tool.Result{}, say.Errorf("the page has only %d characters; offset %d is past its end", len(all), offset)
	}
	end := min(offset+pageSize, len(all))
	result := tool.Result{Text: string(all[offset:end]), Note: say.F("%d characters", end-offset)}
	if end < len(all) {
		result.Text += fmt.Sprintf("\n\n[Characters %d-%d of %d. For more, use offset %d.]", offset, end, len(all), end)
	}
	return result, nil
}
