package openai

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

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

// ask returns an empty answer if the server has no such route.
func (s localServer) ask(ctx context.Context, wait time.Duration, path string, body object) gjson.Result {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	answer, _ := ask(ctx, &provider.Exchange{Endpoint: s.endpoint}, path, body)
	return answer
}

func (s localServer) ollama(ctx context.Context) (int, bool) {
	if !s.ask(ctx, askWait, "api/ps", nil).Get("models").IsArray() {
		return 0, false
	}
	// Another program may have loaded it with a context of its own, which the next request would replace.
	s.ask(ctx, loadWait, "api/generate", object{"model": s.model, "stream": false})
	for _, model := range s.ask(ctx, askWait, "api/ps", nil).Get("models").Array() {
		if name := model.Get("name").Str; strings.EqualFold(name, s.model) || strings.EqualFold(name, s.model+":latest") {
			return number(model, "context_length"), true
		}
	}
	return 0, true
}

// llamaCpp gives the context of one slot. A router of several models needs the name, and loads that model.
func (s localServer) llamaCpp(ctx context.Context) (int, bool) {
	window := number(s.ask(ctx, loadWait, "props?model="+url.QueryEscape(s.model), nil), "default_generation_settings.n_ctx")
	return window, window > 0
}

func (s localServer) lmStudio(ctx context.Context) (int, bool) {
	if window, ours := s.lmStudioLoaded(ctx); window > 0 || !ours {
		return window, ours
	}
	// Unlike its route for loading, a request leaves the model to be unloaded when idle.
	greeting := object{"model": s.model, "stream": true, "max_tokens": 1, "messages": []object{{"role": "user", "content": "Hi"}}}
	s.ask(ctx, loadWait, "v1/chat/completions", greeting)
	return s.lmStudioLoaded(ctx)
}

func (s localServer) lmStudioLoaded(ctx context.Context) (window int, ours bool) {
	for _, model := range s.ask(ctx, askWait, "api/v1/models", nil).Get("models").Array() {
		instances := model.Get("loaded_instances")
		ours = ours || instances.IsArray()
		for _, instance := range instances.Array() {
			if instance.Get("id").Str == s.model || window == 0 && model.Get("key").Str == s.model {
				window = number(instance, "config.context_length")
			}
		}
	}
	return window, ours
}
