// Package openai adapts two protocols to llm.Model: OpenAI's Responses API, and
// Chat Completions as local and compatible servers speak it.
//
// Only the first goes through the SDK. Its root package, which has the second, links
// every API of the vendor's, and has none of the fields that those servers add.
package openai

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3/option"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// options are given to single services, which, unlike the SDK's client, read no environment.
func options(exchange *provider.Exchange) []option.RequestOption {
	opts := []option.RequestOption{
		option.WithBaseURL(exchange.Endpoint.BaseURL),
		option.WithHTTPClient(exchange),
		option.WithMaxRetries(0),
	}
	if key := exchange.Endpoint.Key; key != "" {
		opts = append(opts, option.WithAPIKey(key))
	}
	return opts
}

type object = map[string]any

// send posts a body as JSON or, with none, gets.
func send(ctx context.Context, exchange *provider.Exchange, path string, body object) (*http.Response, error) {
	path, query, hasQuery := strings.Cut(path, "?")
	address, err := url.JoinPath(exchange.Endpoint.BaseURL, path)
	if err != nil {
		return nil, err
	} else if hasQuery {
		address += "?" + query
	}
	method, header := http.MethodGet, http.Header{"Accept": {"application/json"}, "User-Agent": {"Fanout"}}
	var data bytes.Buffer
	if body != nil {
		method, header["Content-Type"] = http.MethodPost, []string{"application/json"}
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(body); err != nil {
			return nil, err
		}
	}
	if key := exchange.Endpoint.Key; key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	request, err := http.NewRequestWithContext(ctx, method, address, &data)
	if err != nil {
		return nil, err
	}
	request.Header = header
	return exchange.Do(request)
}

// parameters splits a schema only at the top, which keeps its properties in order.
func parameters(tool llm.Tool) map[string]any {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(provider.Schema(tool), &fields)
	schema := map[string]any{"type": "object", "properties": struct{}{}}
	for name, value := range fields {
		schema[name] = value
	}
	return schema
}

func dataURL(image llm.Image) string {
	return "data:" + image.MediaType + ";base64," + base64.StdEncoding.EncodeToString(image.Data)
}

// resultText marks a failure in words, as neither protocol has a field for it.
func resultText(result *llm.Result) string {
	if result.IsError {
		return "Error: " + result.Text
	}
	return result.Text
}

// listed is an entry of a model list, with the fields that compatible servers add.
type listed struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	ContextLength int    `json:"context_length"`
	ContextWindow int    `json:"context_window"`
	MaxModelLen   int    `json:"max_model_len"`
	MaxOutput     int    `json:"max_completion_tokens"`
	Shutdown      string `json:"shutdown_date"`
	Top           struct {
		MaxOutput int `json:"max_completion_tokens"`
	} `json:"top_provider"`
	Meta struct {
		Context int `json:"n_ctx"`
	} `json:"meta"`
	Architecture struct {
		Inputs []string `json:"input_modalities"`
	} `json:"architecture"`
}

// List returns the models that an endpoint offers, of every kind.
func List(ctx context.Context, endpoint provider.Endpoint) ([]provider.Spec, error) {
	exchange := &provider.Exchange{Endpoint: endpoint}
	response, err := send(ctx, exchange, "models", nil)
	if err != nil {
		return nil, exchange.Failure(ctx, err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, exchange.Failure(ctx, err)
	}
	// The list is in "data", which may be null, or is the whole body.
	var page struct {
		Data json.RawMessage `json:"data"`
	}
	if json.Unmarshal(body, &page) == nil {
		body = page.Data
	}
	var entries []json.RawMessage
	if err := json.Unmarshal(body, &entries); err != nil {
		return nil, exchange.Failure(ctx, errors.New("no model list"))
	}
	var specs []provider.Spec
	for _, raw := range entries {
		var entry listed
		_ = json.Unmarshal(raw, &entry) // An added field of another type is left at zero.
		if inputs := entry.Architecture.Inputs; entry.ID != "" {
			specs = append(specs, provider.Spec{
				ID:        entry.ID,
				Label:     entry.Name,
				Window:    cmp.Or(entry.ContextLength, entry.ContextWindow, entry.MaxModelLen, entry.Meta.Context),
				MaxOutput: cmp.Or(entry.MaxOutput, entry.Top.MaxOutput),
				Retires:   entry.Shutdown,
				TextOnly:  len(inputs) > 0 && !slices.Contains(inputs, "image"),
			})
		}
	}
	return specs, nil
}
