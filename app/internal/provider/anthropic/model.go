// Package anthropic adapts the Anthropic Messages API to llm.Model.
package anthropic

import (
	"context"
	"net/http"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// New returns a model at an endpoint whose URL has no /v1.
func New(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	return provider.NewModel(endpoint, spec, func(ctx context.Context, exchange *provider.Exchange, req llm.Request) (llm.Reply, error) {
		service := sdk.NewMessageService(options(exchange)...)
		var response *http.Response
		stream := service.NewStreaming(ctx, params(spec, req), option.WithResponseInto(&response))
		defer func() { _ = stream.Close() }()
		if err := stream.Err(); err != nil {
			return llm.Reply{}, err
		}
		return read(ssestream.NewDecoder(response), exchange)
	})
}

// options are given to single services, which, unlike the SDK's client, read no environment.
func options(exchange *provider.Exchange) []option.RequestOption {
	return []option.RequestOption{
		option.WithBaseURL(exchange.Endpoint.BaseURL),
		option.WithAPIKey(exchange.Endpoint.Key),
		option.WithHTTPClient(exchange),
		option.WithMaxRetries(0),
		option.WithoutOpenTelemetry(),
	}
}

// List returns the models that the endpoint's key may use.
func List(ctx context.Context, endpoint provider.Endpoint) ([]provider.Spec, error) {
	exchange := &provider.Exchange{Endpoint: endpoint}
	service := sdk.NewModelService(options(exchange)...)
	page, err := service.List(ctx, sdk.ModelListParams{Limit: sdk.Int(1000)})
	if err != nil || page == nil {
		return nil, exchange.Failure(ctx, err)
	}
	var specs []provider.Spec
	for _, info := range page.Data {
		if info.ID != "" && info.Lifecycle != sdk.ModelInfoLifecycleRetired {
			specs = append(specs, describe(info))
		}
	}
	return specs, nil
}

func describe(info sdk.ModelInfo) provider.Spec {
	spec := provider.Spec{ID: info.ID, Label: info.DisplayName, Window: int(info.MaxInputTokens), MaxOutput: int(info.MaxTokens)}
	spec.Deprecated = info.Lifecycle == sdk.ModelInfoLifecycleDeprecated
	can := info.Capabilities
	switch {
	case !can.JSON.Thinking.Valid():
		return spec
	case can.Thinking.Types.Adaptive.Supported:
		spec.Thinking = provider.ThinksByLevel
	case can.Thinking.Types.Enabled.Supported:
		spec.Thinking = provider.ThinksByBudget
	default:
		spec.Thinking = provider.ThinksNever
	}
	takes := map[llm.Effort]sdk.CapabilitySupport{
		"low": can.Effort.Low, "medium": can.Effort.Medium, "high": can.Effort.High, "xhigh": can.Effort.Xhigh, "max": can.Effort.Max,
	}
	spec.Efforts = slices.DeleteFunc(llm.Efforts(), func(effort llm.Effort) bool { return !takes[effort].Supported })
	return spec
}

// Search has a model run Anthropic's web search once. It returns the pages
// that the model cited, then all that were found; a page may be in both.
func Search(ctx context.Context, endpoint provider.Endpoint, spec provider.Spec, query string) ([]provider.Hit, error) {
	exchange := &provider.Exchange{Endpoint: endpoint, Model: spec.ID}
	service := sdk.NewMessageService(options(exchange)...)
	message, err := service.New(ctx, sdk.MessageNewParams{
		Model:     sdk.Model(spec.ID),
		MaxTokens: 2048,
		System:    []sdk.TextBlockParam{{Text: provider.SearchPrompt}},
		Messages:  []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock(query))},
		Tools:     []sdk.ToolUnionParam{{OfWebSearchTool20250305: &sdk.WebSearchTool20250305Param{MaxUses: sdk.Int(1)}}},
	})
	if err != nil || message == nil {
		return nil, exchange.Failure(ctx, err)
	}
	var cited, found []provider.Hit
	searched := false
	for _, block := range message.Content {
		for _, citation := range block.Citations {
			if citation.Type == "web_search_result_location" {
				cited = append(cited, provider.Hit{URL: citation.URL, Title: citation.Title, Snippet: citation.CitedText})
			}
		}
		if block.Type != "web_search_tool_result" {
			continue
		}
		content := block.AsWebSearchToolResult().Content
		// A model that wants a second search is refused it, which does not spoil the first.
		if code := content.ErrorCode; code != "" && (!searched || code != sdk.WebSearchToolResultErrorCodeMaxUsesExceeded) {
			return nil, exchange.SearchFailed(say.Plain(string(code)))
		}
		searched = true
		for _, result := range content.OfWebSearchResultBlockArray {
			found = append(found, provider.Hit{URL: result.URL, Title: result.Title, Age: result.PageAge})
		}
	}
	if !searched {
		return nil, exchange.NotSearched()
	}
	return slices.Concat(cited, found), nil
}
