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
	"io"
	"net/http"
	"slices"

	"github.com/openai/openai-go/v3/option"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

// options are given to single services, which, unlike the SDK's client, read no environment.
func options(exchange *provider.Exchange) []option.RequestOption {
	return []option.RequestOption{
		option.WithBaseURL(exchange.Endpoint.BaseURL),
		option.WithAPIKey(exchange.Endpoint.Key),
		option.WithHTTPClient(exchange),
		option.WithMaxRetries(0),
	}
}

type object = map[string]any

// send posts a body as JSON or, with none, gets.
func send(ctx context.Context, exchange *provider.Exchange, path string, body object) (*http.Response, error) {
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
	request, err := http.NewRequestWithContext(ctx, method, exchange.Endpoint.BaseURL+"/"+path, &data)
	if err != nil {
		return nil, err
	}
	request.Header = header
	return exchange.Do(request)
}

// ask is send for an answer that is no stream.
func ask(ctx context.Context, exchange *provider.Exchange, path string, body object) ([]byte, error) {
	response, err := send(ctx, exchange, path, body)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

// overlay adds the fields of raw JSON to an object. It splits that only at the top, which keeps all below in order.
func overlay(to object, raw json.RawMessage) object {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(raw, &fields)
	for name, value := range fields {
		to[name] = value
	}
	return to
}

func parameters(tool llm.Tool) object {
	return overlay(object{"type": "object", "properties": struct{}{}}, tool.Schema)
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
	body, err := ask(ctx, exchange, "models", nil)
	if err != nil {
		return nil, exchange.Failure(ctx, err)
	}
	// The list is in "data", which may be null, or is the whole body.
	var page struct{ Data json.RawMessage }
	if json.Unmarshal(body, &page) == nil {
		body = page.Data
	}
	// An added field of another type is an error that leaves it at zero, and spoils no other.
	var entries []listed
	if err := json.Unmarshal(body, &entries); err != nil && entries == nil {
		return nil, exchange.Failure(ctx, err)
	}
	var specs []provider.Spec
	for _, entry := range entries {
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
