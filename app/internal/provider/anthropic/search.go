package anthropic

import (
	"context"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"fanout/app/internal/provider"
)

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
			return nil, exchange.SearchFailed(string(code))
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
