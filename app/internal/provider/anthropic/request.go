package anthropic

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

const leastBudget = 1024

var budgets = map[llm.Effort]int{"low": 2048, "medium": 8192, "high": 16384, "xhigh": 32000, "max": 48000}

func params(spec provider.Spec, req llm.Request) sdk.MessageNewParams {
	history := provider.History(req.Messages, spec.TextOnly)
	// A limit that shrank with the room would change the budget, and so miss the cache.
	limit := spec.Limit(req.Effort, 0)
	effort := spec.Effort(req.Effort)
	p := sdk.MessageNewParams{
		Model:        sdk.Model(spec.ID),
		MaxTokens:    int64(limit),
		OutputConfig: sdk.OutputConfigParam{Effort: sdk.OutputConfigEffort(effort)},
	}
	switch budget := min(budgets[req.Effort], limit*3/4); {
	case spec.Thinking == provider.ThinksByLevel, spec.Thinking == "" && effort != "":
		p.Thinking.OfAdaptive = &sdk.ThinkingConfigAdaptiveParam{Display: sdk.ThinkingConfigAdaptiveDisplaySummarized}
	case spec.Thinking == provider.ThinksByBudget && budget >= leastBudget && mayThink(history):
		p.Thinking.OfEnabled = &sdk.ThinkingConfigEnabledParam{BudgetTokens: int64(budget)}
	}
	if strings.TrimSpace(req.System) != "" {
		p.System = []sdk.TextBlockParam{{Text: req.System}}
	}
	for _, tool := range req.Tools {
		p.Tools = append(p.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name:        tool.Name,
			Description: sdk.String(tool.Description),
			InputSchema: param.Override[sdk.ToolInputSchemaParam](provider.Schema(tool)),
		}})
	}
	for _, message := range history {
		var content []sdk.ContentBlockParamUnion
		for _, part := range message.Parts {
			content = append(content, contentBlock(part))
		}
		if message.Role == llm.Assistant {
			p.Messages = append(p.Messages, sdk.NewAssistantMessage(content...))
		} else {
			p.Messages = append(p.Messages, sdk.NewUserMessage(content...))
		}
	}
	markCache(&p)
	return p
}

// mayThink is false in a chain of calls that began without thinking, perhaps on
// another model: a budget cannot be turned on until that turn is over.
func mayThink(history []llm.Message) bool {
	may := true
	for i := len(history) - 1; i >= 0; i-- {
		first := history[i].Parts[0].Kind
		if history[i].Role == llm.Assistant {
			may = first == llm.KindReasoning
		} else if first != llm.KindResult {
			break
		}
	}
	return may
}

// markCache uses three of the four markers allowed: after the tools and system
// prompt, which helpers of a type share; at the end; and at the previous
// request's end, which a step with many calls puts beyond the server's look-back.
func markCache(p *sdk.MessageNewParams) {
	marker := sdk.NewCacheControlEphemeralParam()
	if len(p.System) > 0 {
		p.System[0].CacheControl = marker
	} else if len(p.Tools) > 0 {
		p.Tools[len(p.Tools)-1].OfTool.CacheControl = marker
	}
	for i := len(p.Messages) - 1; i >= max(len(p.Messages)-3, 0); i -= 2 {
		if user := p.Messages[i].OfUser; user != nil {
			if control := user.Content[len(user.Content)-1].GetCacheControl(); control != nil {
				*control = marker
			}
		}
	}
}

func contentBlock(part llm.Part) sdk.ContentBlockParamUnion {
	switch part.Kind {
	case llm.KindReasoning:
		return param.Override[sdk.ContentBlockParamUnion](part.Raw)
	case llm.KindImage:
		return imageBlock(*part.Image)
	case llm.KindCall:
		return sdk.NewToolUseBlock(part.Call.ID, json.RawMessage(part.Call.Args), part.Call.Name)
	case llm.KindResult:
		return resultBlock(*part.Result)
	}
	return sdk.NewTextBlock(part.Text)
}

func resultBlock(result llm.Result) sdk.ContentBlockParamUnion {
	block := &sdk.ToolResultBlockParam{
		ToolUseID: result.CallID,
		Content:   []sdk.ToolResultBlockParamContentUnion{{OfText: &sdk.TextBlockParam{Text: result.Text}}},
	}
	// A result that is marked as an error may hold only text.
	if result.IsError && len(result.Images) == 0 {
		block.IsError = sdk.Bool(true)
	}
	for _, image := range result.Images {
		block.Content = append(block.Content, sdk.ToolResultBlockParamContentUnion{OfImage: imageBlock(image).OfImage})
	}
	return sdk.ContentBlockParamUnion{OfToolResult: block}
}

func imageBlock(image llm.Image) sdk.ContentBlockParamUnion {
	return sdk.NewImageBlockBase64(image.MediaType, base64.StdEncoding.EncodeToString(image.Data))
}
