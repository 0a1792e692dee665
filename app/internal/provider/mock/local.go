package mock

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"fanout/helpers/llm"
)

// The servers that Play knows, each after its own source or manual.
const (
	Ollama   = "Ollama"
	LlamaCpp = "llama.cpp"
	LMStudio = "LM Studio"
	VLLM     = "vLLM"
)

// local is a server on the user's own computer. Ollama and LM Studio tell a
// model's context only once they have loaded it.
type local struct {
	kind   string
	window int
	loaded map[string]bool
}

// Play makes Chat Completions behave as that server does, with a context of so many tokens.
func (s *Server) Play(kind string, window int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.local = local{kind: kind, window: window, loaded: map[string]bool{}}
}

// serveLocal answers the routes that such servers have beside OpenAI's.
func (s *Server) serveLocal(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Model, Prompt string }
	_ = json.NewDecoder(r.Body).Decode(&asked)
	s.mu.Lock()
	defer s.mu.Unlock()
	l, models := s.local, []object{}
	switch l.kind + " " + r.Method + " " + r.URL.Path {
	case Ollama + " GET /api/ps":
		for name := range l.loaded {
			if !strings.Contains(name, ":") {
				name += ":latest"
			}
			models = append(models, object{"name": name, "model": name, "context_length": l.window})
		}
		writeJSON(w, http.StatusOK, object{"models": models})
	case Ollama + " POST /api/generate":
		l.loaded[asked.Model] = true
		writeJSON(w, http.StatusOK, object{"model": asked.Model, "response": "", "done": true, "done_reason": "load"})
	case LlamaCpp + " GET /props":
		writeJSON(w, http.StatusOK, object{"default_generation_settings": object{"n_ctx": l.window}, "total_slots": 1})
	case LMStudio + " GET /api/v1/models":
		for _, key := range s.modelsOr("mock-model") {
			instances := []object{}
			if l.loaded[key] {
				instances = append(instances, object{"id": key, "config": object{"context_length": l.window}})
			}
			models = append(models, object{"type": "llm", "key": key, "loaded_instances": instances, "max_context_length": 262144})
		}
		writeJSON(w, http.StatusOK, object{"models": models})
	default:
		if l.kind == LMStudio {
			writeJSON(w, http.StatusOK, object{"error": "Unexpected endpoint or method. (" + r.Method + " " + r.URL.Path + "). Returning 200 anyway"})
		} else {
			http.NotFound(w, r)
		}
	}
}

// tokens counts a token for four bytes.
func tokens(req Request) int {
	var body struct{ Tools json.RawMessage }
	_ = json.Unmarshal(req.Body, &body)
	bytes := len(req.System) + len(body.Tools)
	for _, message := range req.Messages {
		for _, part := range message.Parts {
			bytes += len(part.Text) + len(cmp.Or(part.Call, &llm.Call{}).Args) + len(cmp.Or(part.Result, &llm.Result{}).Text)
		}
	}
	return bytes / 4
}

// admit loads the model. Ollama then drops the oldest messages, without a word, until the rest fit.
func (l local) admit(req *Request) (tooLong bool) {
	if l.kind == "" || req.Protocol != "chat" {
		return false
	}
	l.loaded[req.Model] = true
	for l.kind == Ollama && tokens(*req) > l.window && len(req.Messages) > 1 {
		req.Messages = req.Messages[1:]
	}
	return l.kind != Ollama && tokens(*req) > l.window
}
