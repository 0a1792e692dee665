package openai

import (
	"context"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"fanout/app/internal/provider"
	"fanout/helpers/say"
)

// Served is the context that a local server really gives a model, which is often
// far less than the model could take, and how its user makes that larger.
type Served struct {
	Window  int
	Enlarge say.Text
}

const (
	askWait  = 5 * time.Second
	loadWait = 5 * time.Minute
)

// AskServed asks in the way of Ollama, llama.cpp and LM Studio in turn. The first and the last know
// only once the model is loaded, so it has them load it. The Window is 0 if no server tells.
func AskServed(ctx context.Context, endpoint provider.Endpoint, model string) Served {
	server := localServer{endpoint, model}
	server.endpoint.BaseURL = strings.TrimSuffix(endpoint.BaseURL, "/v1")
	for _, kind := range []struct {
		window  func(context.Context) (tokens int, ours bool)
		enlarge say.Text
	}{
		{server.ollama, say.F("Raise Context length in Ollama's settings, or start it with OLLAMA_CONTEXT_LENGTH=32768, and try again.")},
		{server.llamaCpp, say.F("Start llama-server with a larger context, such as -c 32768 -np 1, and try again.")},
		{server.lmStudio, say.F("In LM Studio, load the model again with a Context Length of 32768 or more, and try again.")},
	} {
		if window, ours := kind.window(ctx); ours {
			return Served{window, kind.enlarge}
		}
	}
	// Others, such as vLLM, state it in their list.
	ctx, cancel := context.WithTimeout(ctx, askWait)
	defer cancel()
	listed, _ := List(ctx, endpoint)
	for _, spec := range listed {
		if spec.ID == model {
			return Served{spec.Window, say.F("Start the server with a larger context, such as --max-model-len 32768 in vLLM, and try again.")}
		}
	}
	return Served{}
}

type localServer struct {
	endpoint provider.Endpoint
	model    string
}

// ask leaves answer as it is if the server has no such route.
func (s localServer) ask(ctx context.Context, wait time.Duration, path string, body object, answer any) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	data, _ := ask(ctx, &provider.Exchange{Endpoint: s.endpoint}, path, body)
	_ = json.Unmarshal(data, answer)
}

func (s localServer) ollama(ctx context.Context) (int, bool) {
	var running struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
		} `json:"models"`
	}
	if s.ask(ctx, askWait, "api/ps", nil, &running); running.Models == nil {
		return 0, false
	}
	// Another program may have loaded it with a context of its own, which the next request would replace.
	s.ask(ctx, loadWait, "api/generate", object{"model": s.model, "stream": false}, new(any))
	s.ask(ctx, askWait, "api/ps", nil, &running)
	for _, model := range running.Models {
		if strings.EqualFold(model.Name, s.model) || strings.EqualFold(model.Name, s.model+":latest") {
			return model.Context, true
		}
	}
	return 0, true
}

// llamaCpp gives the context of one slot. A router of several models needs the name, and loads that model.
func (s localServer) llamaCpp(ctx context.Context) (int, bool) {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	s.ask(ctx, loadWait, "props?model="+url.QueryEscape(s.model), nil, &props)
	return props.Settings.Context, props.Settings.Context > 0
}

func (s localServer) lmStudio(ctx context.Context) (int, bool) {
	if window, ours := s.lmStudioLoaded(ctx); window > 0 || !ours {
		return window, ours
	}
	// Unlike its route for loading, a request leaves the model to be unloaded when idle.
	greeting := object{"model": s.model, "stream": true, "max_tokens": 1, "messages": []object{{"role": "user", "content": "Hi"}}}
	s.ask(ctx, loadWait, "v1/chat/completions", greeting, new(any))
	return s.lmStudioLoaded(ctx)
}

func (s localServer) lmStudioLoaded(ctx context.Context) (int, bool) {
	var list struct {
		Models []struct {
			Key       string `json:"key"`
			Instances []struct {
				ID     string `json:"id"`
				Config struct {
					Context int `json:"context_length"`
				} `json:"config"`
			} `json:"loaded_instances"`
		} `json:"models"`
	}
	s.ask(ctx, askWait, "api/v1/models", nil, &list)
	window, ours := 0, false
	for _, model := range list.Models {
		ours = ours || model.Instances != nil
		for _, instance := range model.Instances {
			if instance.ID == s.model || window == 0 && model.Key == s.model {
				window = instance.Config.Context
			}
		}
	}
	return window, ours
}
