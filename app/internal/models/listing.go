package models

import (
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"fanout/app/internal/provider"
	"fanout/app/internal/provider/anthropic"
	"fanout/app/internal/provider/openai"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

const listWait = 20 * time.Second

// listing is a provider's own list of models, as last fetched from BaseURL.
type listing struct {
	BaseURL string          `json:"baseUrl"`
	Models  []provider.Spec `json:"models"`
}

func (r *Registry) listingPath(name string) string {
	return filepath.Join(r.cfg.Dirs().Data, "models", url.QueryEscape(name)+".json")
}

// listing returns nothing if the stored list is unreadable or from another address.
func (r *Registry) listing(p Provider) []provider.Spec {
	var stored listing
	data, err := os.ReadFile(r.listingPath(p.Name))
	if err != nil || json.Unmarshal(data, &stored) != nil || stored.BaseURL != p.BaseURL {
		return nil
	}
	return stored.Models
}

// Lists do not say what a model is for, so its name has to.
var (
	notChat       = regexp.MustCompile(`(?i)embed|rerank|whisper|moderation|dall-e|\b(tts|imagen|veo)\b`)
	notOpenAIChat = regexp.MustCompile(`audio|realtime|transcribe|image|search|instruct|computer-use|^(sora|davinci|babbage|chatgpt|gpt-3)`)
)

// fetch asks a provider for the models that can hold a conversation.
func fetch(ctx context.Context, name string, endpoint provider.Endpoint) ([]provider.Spec, error) {
	list := openai.List
	if name == anthropicName {
		list = anthropic.List
	}
	bounded, cancel := context.WithTimeout(ctx, listWait)
	defer cancel()
	specs, err := list(bounded, endpoint)
	if err != nil && ctx.Err() == nil && bounded.Err() != nil {
		err = provider.Fail(llm.FaultNetwork, say.F("%s did not answer within %s. Check the address and your network connection.", endpoint.Subject(), listWait))
	}
	if err != nil {
		return nil, err
	}
	specs = slices.DeleteFunc(specs, func(spec provider.Spec) bool {
		return notChat.MatchString(spec.ID) || name == openaiName && notOpenAIChat.MatchString(spec.ID)
	})
	if len(specs) == 0 {
		return nil, provider.Fail(llm.FaultModel, say.F("%s offers no chat model. Download, load or enable one there, and connect again.", endpoint.Subject()))
	}
	if hostname(endpoint.BaseURL) == geminiHost {
		for i := range specs {
			specs[i].ID = strings.TrimPrefix(specs[i].ID, "models/")
		}
	}
	return specs, nil
}
