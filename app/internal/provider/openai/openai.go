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
	"encoding/json"
	"io"
	"net/http"

	"github.com/openai/openai-go/v3/option"
	"github.com/tidwall/gjson"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/text"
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
	var data []byte
	var err error
	if body != nil {
		method, header["Content-Type"] = http.MethodPost, []string{"application/json"}
		if data, err = text.JSON(body); err != nil {
			return nil, err
		}
	}
	if key := exchange.Endpoint.Key; key != "" {
		header.Set("Authorization", "Bearer "+key)
	}
	request, err := http.NewRequestWithContext(ctx, method, exchange.Endpoint.BaseURL+"/"+path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header = header
	return exchange.Do(request)
}

// ask is send for an answer that is no stream. One that is not JSON is empty.
func ask(ctx context.Context, exchange *provider.Exchange, path string, body object) (gjson.Result, error) {
	response, err := send(ctx, exchange, path, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if !json.Valid(data) {
		data = nil
	}
	return gjson.ParseBytes(data), err
}

// number returns the first of the fields that is a number other than zero.
func number(in gjson.Result, paths ...string) (n int) {
	for _, path := range paths {
		n = cmp.Or(n, int(in.Get(path).Num))
	}
	return n
}

// usage reads the counts of tokens, given a protocol's names for those of input and of output.
func usage(counts gjson.Result, input, output string) llm.Usage {
	return llm.Usage{
		InputTokens: number(counts, input), OutputTokens: number(counts, output),
		CacheReadTokens: number(counts, input+"_details.cached_tokens"), CacheWriteTokens: number(counts, input+"_details.cache_write_tokens"),
	}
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

// resultText marks a failure in words, as neither protocol has a field for it.
func resultText(result *llm.Result) string {
	if result.IsError {
		return "Error: " + result.Text
	}
	return result.Text
}

// List returns the models that an endpoint offers, of every kind. It reads the fields that compatible servers add.
func List(ctx context.Context, endpoint provider.Endpoint) (specs []provider.Spec, err error) {
	exchange := &provider.Exchange{Endpoint: endpoint}
	list, err := ask(ctx, exchange, "models", nil)
	// The list is in "data", which may be null, or is the whole body.
	if list.IsObject() {
		list = list.Get("data")
	}
	if err != nil || !list.IsArray() && list.Raw != "null" {
		return nil, exchange.Failure(ctx, err)
	}
	for _, entry := range list.Array() {
		if inputs := entry.Get("architecture.input_modalities"); entry.Get("id").Str != "" {
			specs = append(specs, provider.Spec{
				ID:        entry.Get("id").Str,
				Label:     entry.Get("name").Str,
				Window:    number(entry, "context_length", "context_window", "max_model_len", "meta.n_ctx"),
				MaxOutput: number(entry, "max_completion_tokens", "top_provider.max_completion_tokens"),
				Retires:   entry.Get("shutdown_date").Str,
				TextOnly:  inputs.Get("#").Int() > 0 && !inputs.Get(`#(=="image")`).Exists(),
			})
		}
	}
	return specs, nil
}
