package openai

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/packages/ssestream"
	"github.com/openai/openai-go/v3/responses"
	"github.com/openai/openai-go/v3/shared"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const maxCacheKey = 64

// NewResponses returns a model that speaks the Responses API and stores nothing at the vendor.
func NewResponses(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	// noSummary is set once the account has been refused summaries of reasoning.
	var noSummary atomic.Bool
	return provider.NewModel(endpoint, spec, func(ctx context.Context, exchange *provider.Exchange, req llm.Request) (llm.Reply, error) {
		service := responses.NewResponseService(options(exchange)...)
		params := responseParams(spec, req, !noSummary.Load())
		var response *http.Response
		stream := service.NewStreaming(ctx, params, option.WithResponseInto(&response))
		defer func() { _ = stream.Close() }()
		if params.Reasoning.Summary != "" && exchange.Said("reasoning summaries", "reasoning.summary") {
			noSummary.Store(true)
			return llm.Reply{}, provider.Fail(llm.FaultBusy, say.F("%s gives this account no summaries of reasoning. The next try goes without them.", endpoint.Subject()))
		} else if err := stream.Err(); err != nil {
			return llm.Reply{}, err
		}
		return readResponse(ssestream.NewDecoder(response), exchange)
	})
}

func responseParams(spec provider.Spec, req llm.Request, summary bool) responses.ResponseNewParams {
	p := responses.ResponseNewParams{Model: spec.ID, Store: param.NewOpt(false), MaxOutputTokens: param.NewOpt(int64(spec.Limit(req.Effort, req.Room)))}
	if req.System != "" {
		p.Instructions = param.NewOpt(req.System)
	}
	if key := req.CacheKey; len(key) > maxCacheKey {
		p.PromptCacheKey = param.NewOpt(fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	} else if key != "" {
		p.PromptCacheKey = param.NewOpt(key)
	}
	if spec.Thinking != provider.ThinksNever {
		p.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
		p.Reasoning.Effort = shared.ReasoningEffort(spec.Effort(req.Effort))
		if (spec.Thinking != "" || p.Reasoning.Effort != "") && summary {
			p.Reasoning.Summary = shared.ReasoningSummaryAuto
		}
	}
	for _, tool := range req.Tools {
		// Strict mode, the default, would make every optional argument required.
		p.Tools = append(p.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: param.NewOpt(tool.Description), Parameters: parameters(tool), Strict: param.NewOpt(false),
		}})
	}
	for _, message := range provider.History(req.Messages, spec.TextOnly) {
		items := userItems
		if message.Role == llm.Assistant {
			items = assistantItems
		}
		p.Input.OfInputItemList = append(p.Input.OfInputItemList, items(message.Parts)...)
	}
	return p
}

type inputItem = responses.ResponseInputItemUnionParam

// origin is the Raw of a text or a call: the output item that it came from.
type origin struct {
	ID    string `json:"id,omitempty"`
	Phase string `json:"phase,omitempty"`
}

func assistantItems(parts []llm.Part) (items []inputItem) {
	reasoned := false
	for _, part := range parts {
		if part.Kind == llm.KindReasoning {
			items, reasoned = append(items, param.Override[inputItem](part.Raw)), true
			continue
		}
		var from origin
		_ = json.Unmarshal(part.Raw, &from)
		// An item's id ties it to the reasoning before it, and is refused without that.
		tied := reasoned && from.ID != ""
		var item inputItem
		switch {
		case part.Kind == llm.KindCall:
			if item = responses.ResponseInputItemParamOfFunctionCall(part.Call.Args, part.Call.ID, part.Call.Name); tied {
				item.OfFunctionCall.ID = param.NewOpt(from.ID)
			}
		case tied:
			text := &responses.ResponseOutputTextParam{Text: part.Text, Annotations: []responses.ResponseOutputTextAnnotationUnionParam{}}
			item.OfOutputMessage = &responses.ResponseOutputMessageParam{
				ID: from.ID, Status: responses.ResponseOutputMessageStatusCompleted, Phase: responses.ResponseOutputMessagePhase(from.Phase),
				Content: []responses.ResponseOutputMessageContentUnionParam{{OfOutputText: text}},
			}
		default:
			item = messageItem(responses.EasyInputMessageRoleAssistant, part.Text)
			item.OfMessage.Phase = responses.EasyInputMessagePhase(from.Phase)
		}
		items = append(items, item)
	}
	return items
}

func messageItem[T string | responses.ResponseInputMessageContentListParam](role responses.EasyInputMessageRole, content T) inputItem {
	item := responses.ResponseInputItemParamOfMessage(content, role)
	item.OfMessage.Type = responses.EasyInputMessageTypeMessage
	return item
}

func userItems(parts []llm.Part) (items []inputItem) {
	var content responses.ResponseInputMessageContentListParam
	for _, part := range parts {
		switch part.Kind {
		case llm.KindResult:
			items = append(items, resultItem(part.Result))
		case llm.KindText:
			content = append(content, responses.ResponseInputContentParamOfInputText(part.Text))
		case llm.KindImage:
			image := &responses.ResponseInputImageParam{ImageURL: param.NewOpt(part.Image.URL()), Detail: responses.ResponseInputImageDetailAuto}
			content = append(content, responses.ResponseInputContentUnionParam{OfInputImage: image})
		}
	}
	if len(content) == 0 {
		return items
	}
	return append(items, messageItem(responses.EasyInputMessageRoleUser, content))
}

func resultItem(result *llm.Result) inputItem {
	item := &responses.ResponseInputItemFunctionCallOutputParam{CallID: param.NewOpt(result.CallID)}
	if len(result.Images) == 0 {
		item.Output.OfString = param.NewOpt(resultText(result))
		return inputItem{OfFunctionCallOutput: item}
	}
	content := responses.ResponseFunctionCallOutputItemListParam{{OfInputText: &responses.ResponseInputTextContentParam{Text: resultText(result)}}}
	for _, image := range result.Images {
		image := &responses.ResponseInputImageContentParam{ImageURL: param.NewOpt(image.URL())}
		content = append(content, responses.ResponseFunctionCallOutputItemUnionParam{OfInputImage: image})
	}
	item.Output.OfResponseFunctionCallOutputItemArray = content
	return inputItem{OfFunctionCallOutput: item}
}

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
		return nil, exchange.SearchFailed(say.F("its status is %s", unfinished))
	}
	return nil, exchange.NotSearched()
}
