package openai

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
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

type responsesModel struct {
	endpoint provider.Endpoint
	spec     provider.Spec
	// noSummary is set once the account has been refused summaries of reasoning.
	noSummary atomic.Bool
}

// NewResponses returns a model that speaks the Responses API and stores nothing at the vendor.
func NewResponses(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	return &responsesModel{endpoint: endpoint, spec: spec}
}

func (m *responsesModel) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	exchange := &provider.Exchange{Endpoint: m.endpoint, Model: m.spec.ID, Emit: emit, Images: len(llm.Images(req.Messages)) > 0}
	service := responses.NewResponseService(options(exchange)...)
	params := m.params(req)
	var response *http.Response
	stream := service.NewStreaming(ctx, params, option.WithResponseInto(&response))
	defer func() { _ = stream.Close() }()
	if err := stream.Err(); err != nil {
		if params.Reasoning.Summary != "" && exchange.Said("reasoning summaries", "reasoning.summary") {
			m.noSummary.Store(true)
			err = provider.Fail(llm.FaultBusy, say.F("%s gives this account no summaries of reasoning. The next try goes without them.", m.endpoint.Subject()))
		}
		return llm.Reply{}, exchange.Failure(ctx, err)
	}
	reply, err := readResponse(ssestream.NewDecoder(response), exchange)
	if err != nil {
		return llm.Reply{}, exchange.Failure(ctx, err)
	}
	return m.spec.Finish(reply), nil
}

func (m *responsesModel) params(req llm.Request) responses.ResponseNewParams {
	p := responses.ResponseNewParams{Model: m.spec.ID, Store: param.NewOpt(false), MaxOutputTokens: param.NewOpt(int64(m.spec.Limit(req.Effort, req.Room)))}
	if req.System != "" {
		p.Instructions = param.NewOpt(req.System)
	}
	if key := req.CacheKey; len(key) > maxCacheKey {
		p.PromptCacheKey = param.NewOpt(fmt.Sprintf("%x", sha256.Sum256([]byte(key))))
	} else if key != "" {
		p.PromptCacheKey = param.NewOpt(key)
	}
	if m.spec.Thinking != provider.ThinksNever {
		p.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
		p.Reasoning.Effort = shared.ReasoningEffort(m.spec.Effort(req.Effort))
		if (m.spec.Thinking != "" || p.Reasoning.Effort != "") && !m.noSummary.Load() {
			p.Reasoning.Summary = shared.ReasoningSummaryAuto
		}
	}
	for _, tool := range req.Tools {
		// Strict mode, the default, would make every optional argument required.
		p.Tools = append(p.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: tool.Name, Description: param.NewOpt(tool.Description), Parameters: parameters(tool), Strict: param.NewOpt(false),
		}})
	}
	for _, message := range provider.History(req.Messages, m.spec.TextOnly) {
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

func assistantItems(parts []llm.Part) []inputItem {
	var items []inputItem
	reasoned := false
	for _, part := range parts {
		if part.Kind == llm.KindReasoning {
			items, reasoned = append(items, param.Override[inputItem](part.Raw)), true
			continue
		}
		var from origin
		_ = json.Unmarshal(part.Raw, &from)
		// An item's id ties it to the reasoning before it, and is refused without that.
		if !reasoned {
			from.ID = ""
		}
		switch part.Kind {
		case llm.KindCall:
			call := &responses.ResponseFunctionToolCallParam{CallID: part.Call.ID, Name: part.Call.Name, Arguments: part.Call.Args}
			if from.ID != "" {
				call.ID = param.NewOpt(from.ID)
			}
			items = append(items, inputItem{OfFunctionCall: call})
		case llm.KindText:
			items = append(items, assistantText(part.Text, from))
		}
	}
	return items
}

func assistantText(text string, from origin) inputItem {
	if from.ID == "" {
		return inputItem{OfMessage: &responses.EasyInputMessageParam{
			Type:    responses.EasyInputMessageTypeMessage,
			Role:    responses.EasyInputMessageRoleAssistant,
			Phase:   responses.EasyInputMessagePhase(from.Phase),
			Content: responses.EasyInputMessageContentUnionParam{OfString: param.NewOpt(text)},
		}}
	}
	return inputItem{OfOutputMessage: &responses.ResponseOutputMessageParam{
		ID:     from.ID,
		Status: responses.ResponseOutputMessageStatusCompleted,
		Phase:  responses.ResponseOutputMessagePhase(from.Phase),
		Content: []responses.ResponseOutputMessageContentUnionParam{{OfOutputText: &responses.ResponseOutputTextParam{
			Text: text, Annotations: []responses.ResponseOutputTextAnnotationUnionParam{},
		}}},
	}}
}

func userItems(parts []llm.Part) []inputItem {
	var items []inputItem
	var content responses.ResponseInputMessageContentListParam
	for _, part := range parts {
		switch part.Kind {
		case llm.KindResult:
			items = append(items, resultItem(part.Result))
		case llm.KindText:
			content = append(content, responses.ResponseInputContentParamOfInputText(part.Text))
		case llm.KindImage:
			content = append(content, responses.ResponseInputContentUnionParam{OfInputImage: &responses.ResponseInputImageParam{
				ImageURL: param.NewOpt(dataURL(*part.Image)), Detail: responses.ResponseInputImageDetailAuto,
			}})
		}
	}
	if len(content) == 0 {
		return items
	}
	return append(items, inputItem{OfMessage: &responses.EasyInputMessageParam{
		Type:    responses.EasyInputMessageTypeMessage,
		Role:    responses.EasyInputMessageRoleUser,
		Content: responses.EasyInputMessageContentUnionParam{OfInputItemContentList: content},
	}})
}

func resultItem(result *llm.Result) inputItem {
	item := &responses.ResponseInputItemFunctionCallOutputParam{CallID: param.NewOpt(result.CallID)}
	if len(result.Images) == 0 {
		item.Output.OfString = param.NewOpt(resultText(result))
		return inputItem{OfFunctionCallOutput: item}
	}
	content := responses.ResponseFunctionCallOutputItemListParam{{OfInputText: &responses.ResponseInputTextContentParam{Text: resultText(result)}}}
	for _, image := range result.Images {
		content = append(content, responses.ResponseFunctionCallOutputItemUnionParam{
			OfInputImage: &responses.ResponseInputImageContentParam{ImageURL: param.NewOpt(dataURL(image))},
		})
	}
	item.Output.OfResponseFunctionCallOutputItemArray = content
	return inputItem{OfFunctionCallOutput: item}
}
