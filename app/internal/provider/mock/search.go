package mock

import (
	"encoding/json"
	"html"
	"net/http"
	"slices"
	"strings"
)

// InventedURL is in the prose of every vendor's search, and is neither a result nor a citation.
const InventedURL = "https://invented.example/from-memory.pdf"

// SearchResult is a page that a search finds. The vendors' models cite it if it has a Snippet.
type SearchResult struct{ Title, URL, Snippet string }

// Search is how the server answers every web search.
type Search struct {
	Results []SearchResult
	// Error fails the search with this code: inside a 200 for the vendors, as a 422 for Brave.
	Error string
	// Skip makes the vendors' models answer without searching.
	Skip bool
	// Again makes Anthropic's model try a search beyond max_uses.
	Again bool
	// Corrected is what Brave's spell checker makes of any query. Brave searches for that, unless spellcheck is off.
	Corrected string
}

// Searched is a web search that the server took.
type Searched struct {
	// Protocol is "messages", "responses" or "brave".
	Protocol, Model, Query string
}

// SetSearchResults makes every search find these pages. A search never reaches
// the script. Brave's base URL is the server's URL, and its key is Key.
func (s *Server) SetSearchResults(results ...SearchResult) { s.SetSearch(Search{Results: results}) }

// SetSearch is SetSearchResults for searches that go wrong.
func (s *Server) SetSearch(search Search) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.search = search
}

// Searches returns the web searches, oldest first.
func (s *Server) Searches() []Searched {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.searches)
}

func (s *Server) takeSearch(asked Searched) (search Search, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if asked.Protocol != "brave" && s.lacks(asked.Model) {
		return search, false
	}
	s.searches = append(s.searches, asked)
	return s.search, true
}

// searchVendor answers a request that offers the vendor's own search, and reports whether it was one.
func (s *Server) searchVendor(w http.ResponseWriter, protocol string, data []byte) bool {
	var body struct {
		Model    string
		Stream   bool
		Tools    []struct{ Type, Name string }
		Include  []string
		Input    string
		Messages []struct{ Content content }
	}
	if json.Unmarshal(data, &body) != nil || len(body.Tools) != 1 {
		return false
	}
	tool, query := body.Tools[0], body.Input
	anthropic := protocol == "messages" && tool.Type == "web_search_20250305" && tool.Name == "web_search"
	if !anthropic && (protocol != "responses" || tool.Type != "web_search") {
		return false
	}
	if anthropic && len(body.Messages) == 1 && len(body.Messages[0].Content) == 1 {
		query = body.Messages[0].Content[0].Text
	}
	if body.Stream || query == "" {
		s.refuse(w, anthropic, http.StatusBadRequest, "the mock searches for one text, and does not stream it")
		return true
	}
	switch search, ok := s.takeSearch(Searched{protocol, body.Model, query}); {
	case !ok:
		s.refuse(w, anthropic, http.StatusNotFound, "model: "+body.Model)
	case anthropic:
		writeJSON(w, http.StatusOK, search.message(query))
	default:
		writeJSON(w, http.StatusOK, search.response(query, slices.Contains(body.Include, "web_search_call.action.sources")))
	}
	return true
}

func (s Search) message(query string) object {
	blocks := []object{{"type": "text", "text": "See also " + InventedURL, "citations": nil}}
	use := func(result any) {
		id := newID("srvtoolu")
		blocks = append(blocks, object{"type": "server_tool_use", "id": id, "name": "web_search", "input": object{"query": query}},
			object{"type": "web_search_tool_result", "tool_use_id": id, "content": result})
	}
	failure := func(code string) object { return object{"type": "web_search_tool_result_error", "error_code": code} }
	found, cited := []object{}, []object{}
	for _, r := range s.Results {
		found = append(found, object{"type": "web_search_result", "url": r.URL, "title": r.Title, "page_age": nil, "encrypted_content": "c2VhbGVk"})
		if r.Snippet != "" {
			cited = append(cited, object{"type": "web_search_result_location", "url": r.URL, "title": r.Title, "cited_text": r.Snippet, "encrypted_index": "MA=="})
		}
	}
	if s.Error != "" {
		use(failure(s.Error))
	} else if !s.Skip {
		if use(found); s.Again {
			use(failure("max_uses_exceeded"))
		}
		blocks = append(blocks, object{"type": "text", "text": "A summary.", "citations": cited})
	}
	return object{"id": newID("msg"), "type": "message", "role": "assistant", "content": blocks, "stop_reason": "end_turn"}
}

func (s Search) response(query string, withSources bool) object {
	sources, cited, output := []object{}, []object{}, []object{}
	action := object{"type": "search", "query": query}
	status := "failed"
	if s.Error == "" && !s.Skip {
		status = "completed"
		for _, r := range s.Results {
			sources = append(sources, object{"type": "url", "url": r.URL})
			if r.Snippet != "" {
				cited = append(cited, object{"type": "url_citation", "url": r.URL + "?utm_source=openai", "title": r.Title, "start_index": 0, "end_index": 8})
			}
		}
	}
	if withSources {
		action["sources"] = sources
	}
	if !s.Skip {
		output = append(output, object{"type": "web_search_call", "id": newID("ws"), "status": status, "action": action})
	}
	text := object{"type": "output_text", "text": "See also " + InventedURL, "annotations": cited}
	output = append(output, object{"type": "message", "id": newID("msg"), "role": "assistant", "content": []object{text}})
	return object{"id": newID("resp"), "object": "response", "status": "completed", "error": nil, "output": output}
}

func (s *Server) searchBrave(w http.ResponseWriter, r *http.Request) {
	fail := func(code, detail string, causes ...object) {
		failure := object{"status": 422, "code": code, "detail": detail, "meta": object{"errors": causes}}
		writeJSON(w, http.StatusUnprocessableEntity, object{"type": "ErrorResponse", "error": failure})
	}
	key, query := r.Header.Get("X-Subscription-Token"), r.URL.Query().Get("q")
	if key != Key {
		fail("SUBSCRIPTION_TOKEN_INVALID", "not a token: "+key)
		return
	}
	if len(strings.Fields(query)) > 50 {
		fail("VALIDATION", "Unable to validate request parameter(s)", object{"loc": []string{"query", "q"}, "msg": "more than 50 words"})
		return
	}
	asked := object{"original": query}
	s.mu.Lock()
	if corrected := s.search.Corrected; corrected != "" && r.URL.Query().Get("spellcheck") != "false" {
		asked["altered"], query = corrected, corrected
	}
	s.mu.Unlock()
	search, _ := s.takeSearch(Searched{Protocol: "brave", Query: query})
	if search.Error != "" {
		fail(search.Error, "asked with "+key)
		return
	}
	answer := object{"type": "search", "query": asked}
	var results []object
	for _, r := range search.Results {
		results = append(results, object{"url": r.URL, "title": html.EscapeString(r.Title), "description": "<strong>" + html.EscapeString(r.Snippet) + "</strong>"})
	}
	if len(results) > 0 {
		answer["web"] = object{"type": "search", "results": results}
	}
	writeJSON(w, http.StatusOK, answer)
}
