package openai

import (
	"context"
	"slices"

	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"fanout/app/internal/provider"
)

// Search has a model run OpenAI's web search. It returns the pages that the
// model cited, then all that were found; a page may be in both. None has a
// snippet, as a citation points into the model's prose and not into the page.
func Search(ctx context.Context, endpoint provider.Endpoint, spec provider.Spec, query string) ([]provider.Hit, error) {
	exchange := &provider.Exchange{Endpoint: endpoint, Model: spec.ID}
	service := responses.NewResponseService(options(exchange)...)
	params := responses.ResponseNewParams{
		Model:           spec.ID,
		Store:           param.NewOpt(false),
		Instructions:    param.NewOpt(provider.SearchPrompt),
		Input:           responses.ResponseNewParamsInputUnion{OfString: param.NewOpt(query)},
		Tools:           []responses.ToolUnionParam{{OfWebSearch: &responses.WebSearchToolParam{Type: responses.WebSearchToolTypeWebSearch}}},
		Include:         []responses.ResponseIncludable{responses.ResponseIncludableWebSearchCallActionSources},
		MaxToolCalls:    param.NewOpt[int64](1),
		MaxOutputTokens: param.NewOpt[int64](4096),
	}
	if slices.Contains(spec.Efforts, "low") {
		params.Reasoning.Effort = shared.ReasoningEffortLow
	}
	response, err := service.New(ctx, params)
	if err != nil || response == nil {
		return nil, exchange.Failure(ctx, err)
	}
	if response.Status == responses.ResponseStatusFailed || response.Error.Message != "" {
		return nil, exchange.Refused([]byte(response.Error.RawJSON()))
	}
	var cited, found []provider.Hit
	searched, unfinished := false, ""
	for _, item := range response.Output {
		for _, content := range item.Content {
			for _, note := range content.Annotations {
				if note.Type == "url_citation" {
					cited = append(cited, provider.Hit{URL: note.URL, Title: note.Title})
				}
			}
		}
		if item.Type != "web_search_call" {
			continue
		}
		call := item.AsWebSearchCall()
		if call.Status != responses.ResponseFunctionWebSearchStatusCompleted {
			unfinished = string(call.Status)
			continue
		}
		searched = true
		for _, source := range call.Action.Sources {
			found = append(found, provider.Hit{URL: source.URL})
		}
	}
	switch {
	case searched:
		return slices.Concat(cited, found), nil
	case unfinished != "":
		return nil, exchange.SearchFailed("its status is " + unfinished)
	}
	return nil, exchange.NotSearched()
}
