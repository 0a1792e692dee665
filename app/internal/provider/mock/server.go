// Package mock is a scripted loopback server for tests. It speaks Anthropic
// Messages, OpenAI Responses, Chat Completions and Brave Search, and refuses what
// the vendors refuse. It shares no code with the adapters, and the app never links it.
package mock

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fanout/helpers/llm"
)

// Key is the only key that the server takes. Chat Completions also works with none, as a local server does.
const Key = "mock-key-0123456789"

// Every reply counts these tokens. InputTokens includes the cached ones.
const (
	InputTokens     = 100
	CacheReadTokens = 40
	OutputTokens    = 10
)

// Request is an accepted request, whichever protocol it came by.
type Request struct {
	// Protocol is "messages", "responses" or "chat".
	Protocol string
	Model    string
	System   string
	Effort   llm.Effort
	Tools    []string
	// Messages alternate in role. A reasoning part's Raw is its signature or encrypted content, as a JSON string.
	Messages []llm.Message
	Header   http.Header
	Body     []byte

	stream   bool
	images   int
	schemas  []schema
	prefixes []string
}

// Call is a tool call. Args is sent as JSON, or as it is if it is a string.
type Call struct {
	Name string
	Args any
}

// Reply is the script's answer.
type Reply struct {
	Reasoning string
	Text      string
	Calls     []Call
	// Stop defaults to llm.StopEnd.
	Stop llm.Stop
	// Cut ends the stream before its end marker.
	Cut bool
	// Hang holds the stream open before its end marker, until the client leaves.
	Hang bool
	// Pace, in Messages, sends a word at a time with this long between them.
	Pace time.Duration

	// A Status or a Body replaces the stream. A Status alone gets an error body
	// in the protocol's shape; a Body alone is sent as a stream.
	Status int
	Header http.Header
	Body   string
}

// Server is a running mock.
type Server struct {
	// URL has no /v1.
	URL string

	script func(context.Context, Request) Reply

	mu       sync.Mutex
	models   []string
	facts    map[string]object
	local    local
	requests []Request
	refusals []string
	search   Search
	searches []Searched
	// reasoned maps the id of each call that followed reasoning to that reasoning.
	reasoned map[string]thought
}

// Start serves until the test ends. The script runs once per accepted request,
// concurrently, and may block until ctx ends, which it does when the client
// leaves or the test is over.
func Start(t testing.TB, script func(ctx context.Context, req Request) Reply) *Server {
	t.Helper()
	s := &Server{script: script, reasoned: map[string]thought{}, facts: map[string]object{}}
	over, end := context.WithCancel(context.Background())
	mux := http.NewServeMux()
	for path, p := range map[string]protocol{
		"messages":         {"messages", decodeMessages, streamMessages},
		"responses":        {"responses", decodeResponses, streamResponses},
		"chat/completions": {"chat", decodeChat, streamChat},
	} {
		mux.HandleFunc("POST /v1/"+path, func(w http.ResponseWriter, r *http.Request) {
			ctx, cancel := context.WithCancel(r.Context())
			defer cancel()
			defer context.AfterFunc(over, cancel)()
			s.answer(ctx, p, w, r)
		})
	}
	mux.HandleFunc("GET /v1/models", s.list)
	mux.HandleFunc("GET /res/v1/web/search", s.searchBrave)
	mux.HandleFunc("/api/", s.serveLocal)
	mux.HandleFunc("/props", s.serveLocal)
	server := httptest.NewServer(mux)
	t.Cleanup(func() {
		end()
		server.Close()
	})
	s.URL = server.URL
	return s
}

// SetModels makes the server list these models and refuse all others. Without
// it any model is taken, and the list holds claude-sonnet-4-6 for an Anthropic
// client, gpt-5.6-sol for another with the key, and mock-model for one without.
func (s *Server) SetModels(ids ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models = append([]string{}, ids...)
}

// Describe adds fields to a model's entry in the list.
func (s *Server) Describe(id string, fields map[string]any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.facts[id] = fields
}

func (s *Server) modelsOr(usual string) []string {
	if s.models == nil {
		return []string{usual}
	}
	return s.models
}

// Requests returns the requests that reached the script, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Refusals returns the reason for each request that did not reach the script.
func (s *Server) Refusals() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.refusals)
}

// protocol is one of the three wire formats.
type protocol struct {
	name string
	// decode fills in a request from its Body.
	decode func(*Request) error
	// stream writes all of a reply but its end, which it returns.
	stream func(out *events, req Request, reply Reply, ids []string) (end func())
}

func (s *Server) answer(ctx context.Context, p protocol, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	anthropic := p.name == "messages"
	if key := keyOf(r, anthropic); key != Key && (key != "" || p.name != "chat") {
		s.refuse(w, anthropic, http.StatusUnauthorized, "incorrect API key provided: "+key)
		return
	}
	if s.searchVendor(w, p.name, body) {
		return
	}
	req := Request{Protocol: p.name, Header: r.Header, Body: body}
	if status, err := s.admit(p, &req); err != nil {
		s.refuse(w, anthropic, status, err.Error())
		return
	}

	reply := s.script(ctx, req)
	maps.Copy(w.Header(), reply.Header)
	switch {
	case ctx.Err() != nil:
	case reply.Status != 0 && reply.Body == "":
		writeError(w, anthropic, reply.Status, http.StatusText(reply.Status))
	case reply.Body != "":
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		_, _ = io.WriteString(w, reply.Body)
	default:
		w.Header().Set("Content-Type", "text/event-stream")
		if end := p.stream(&events{w, ctx}, req, reply, s.callIDs(req, reply)); reply.Hang {
			<-ctx.Done()
		} else if !reply.Cut {
			end()
		}
	}
}

// admit decodes a request, and records it unless there is a reason to refuse it.
func (s *Server) admit(p protocol, req *Request) (status int, err error) {
	var common struct {
		Model  string
		Stream bool
	}
	err = json.Unmarshal(req.Body, &common)
	req.Model, req.stream = common.Model, common.Stream
	if err = cmp.Or(err, p.decode(req)); err != nil {
		return http.StatusBadRequest, err
	}
	req.prefixes = prefixes(*req)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch err := check(*req, s.reasoned); {
	case err != nil:
		return http.StatusBadRequest, err
	case s.lacks(req.Model):
		return http.StatusNotFound, fmt.Errorf("model: %s", req.Model)
	case s.local.admit(req):
		return http.StatusBadRequest, fmt.Errorf("the request exceeds the available context size (%d tokens)", s.local.window)
	}
	s.requests = append(s.requests, *req)
	return http.StatusOK, nil
}

func (s *Server) lacks(model string) bool {
	return s.models != nil && !slices.Contains(s.models, model)
}

func (s *Server) callIDs(req Request, reply Reply) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids := make([]string, len(reply.Calls))
	for i := range ids {
		ids[i] = newID("call")
		if reply.Reasoning != "" {
			s.reasoned[ids[i]] = thought{model: req.Model, text: reply.Reasoning, prefix: req.prefixes[len(req.prefixes)-1]}
		}
	}
	return ids
}

func keyOf(r *http.Request, anthropic bool) string {
	if key := r.Header.Get("X-Api-Key"); anthropic && key != "" {
		return key
	}
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	anthropic := r.Header.Get("Anthropic-Version") != ""
	key, usual := keyOf(r, anthropic), "mock-model"
	switch {
	case key != Key && (key != "" || anthropic):
		s.refuse(w, anthropic, http.StatusUnauthorized, "incorrect API key provided: "+key)
		return
	case anthropic:
		usual = "claude-sonnet-4-6"
	case key != "":
		usual = "gpt-5.6-sol"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	data := []object{}
	for _, id := range s.modelsOr(usual) {
		entry := object{"id": id, "type": "model", "object": "model"}
		if maps.Copy(entry, s.facts[id]); s.local.kind == VLLM {
			entry["owned_by"], entry["max_model_len"] = "vllm", s.local.window
		}
		data = append(data, entry)
	}
	writeJSON(w, http.StatusOK, object{"object": "list", "data": data, "has_more": false})
}

func (s *Server) refuse(w http.ResponseWriter, anthropic bool, status int, reason string) {
	s.mu.Lock()
	s.refusals = append(s.refusals, reason)
	s.mu.Unlock()
	writeError(w, anthropic, status, reason)
}

func writeError(w http.ResponseWriter, anthropic bool, status int, message string) {
	if anthropic {
		kinds := map[int]string{400: "invalid_request_error", 401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error", 529: "overloaded_error"}
		writeJSON(w, status, object{"type": "error", "error": object{"type": cmp.Or(kinds[status], "api_error"), "message": message}})
		return
	}
	codes := map[int]any{401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}
	kind := "invalid_request_error"
	if status >= 500 {
		kind = "server_error"
	}
	writeJSON(w, status, object{"error": object{"type": kind, "code": codes[status], "message": message}})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}
