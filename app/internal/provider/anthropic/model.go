// Package anthropic adapts the Anthropic Messages API to llm.Model.
package anthropic

import (
	"context"
	"net/http"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/ssestream"

	"fanout/app/internal/provider"
	"fanout/helpers/llm"
)

type model struct {
	endpoint provider.Endpoint
	spec     provider.Spec
}

// New returns a model at an endpoint whose URL has no /v1.
func New(endpoint provider.Endpoint, spec provider.Spec) llm.Model {
	return &model{endpoint: endpoint, spec: spec}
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

func (m *model) Stream(ctx context.Context, req llm.Request, emit func(llm.Delta)) (llm.Reply, error) {
	exchange := &provider.Exchange{Endpoint: m.endpoint, Model: m.spec.ID, Emit: emit, Images: len(llm.Images(req.Messages)) > 0}
	service := sdk.NewMessageService(options(exchange)...)
	var response *http.Response
	stream := service.NewStreaming(ctx, params(m.spec, req), option.WithResponseInto(&response))
	defer func() { _ = stream.Close() }()
	if err := stream.Err(); err != nil {
		return llm.Reply{}, exchange.Failure(ctx, err)
	}
	reply, err := read(ssestream.NewDecoder(response), exchange)
	if err != nil {
		return llm.Reply{}, exchange.Failure(ctx, err)
	}
	return m.spec.Finish(reply), nil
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
	for _, effort := range llm.Efforts() {
		if takes[effort].Supported {
			spec.Efforts = append(spec.Efforts, effort)
		}
	}
	return spec
}
