package api

import (
	"bytes"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"fanout/app/internal/desktop"
	"fanout/app/internal/diagnostic"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Server is an app behind its routes and its page.
type Server struct {
	http.Handler
	// Window is set, before the first request, if the page is in the native window.
	Window *desktop.Window
	app    *project.App
}

// bodyLimit leaves room for the largest attachment, in base64.
const bodyLimit = 28 << 20

// NewServer serves an app, also to the other processes that come to use its project.
func NewServer(app *project.App, pageFiles fs.FS) *Server {
	mux := http.NewServeMux()
	s := &Server{Handler: diagnostic.Surviving(mux), app: app}
	mux.Handle("GET /", page(pageFiles, app))
	for _, route := range Signatures {
		mux.HandleFunc("POST /api/"+route.Name, func(w http.ResponseWriter, r *http.Request) { s.answer(route, w, r) })
	}
	app.Handler = guardPeers(s)
	return s
}

func (s *Server) answer(route Signature, w http.ResponseWriter, r *http.Request) {
	out, err := route.serve(s, r.Context(), http.MaxBytesReader(w, r.Body, bodyLimit))
	if err != nil {
		writeProblem(w, ProblemOf(err))
		return
	}
	// The owner, which may have answered, cannot know where this page is shown.
	if synced, ok := out.(SyncResponse); ok && synced.App != nil {
		synced.App.Native = s.Window != nil
	}
	writeJSON(w, http.StatusOK, out)
}

// Problem is the body of every response whose status is not 200.
type Problem struct {
	// Message is for the user: what failed, and what to do.
	Message say.Text `json:"message"`
	Code    Code     `json:"code"`
}

func (p *Problem) Error() string { return p.Message.String() }

// Say implements say.Sayer.
func (p *Problem) Say() say.Text { return p.Message }

// Code sorts Problems by what a client can do about them.
type Code string

// The codes.
const (
	CodeInvalid   Code = "invalid"   // the request was wrong
	CodeModel     Code = "model"     // a model must be set up or chosen
	CodeBusy      Code = "busy"      // threads are working; repeat with force to stop them
	CodeReplaces  Code = "replaces"  // a saved key or address would be lost; repeat without keep
	CodeForbidden Code = "forbidden" // the token, host or origin was wrong
	CodeFailed    Code = "failed"
)

var statuses = map[Code]int{
	CodeInvalid: http.StatusBadRequest, CodeModel: http.StatusBadRequest, CodeBusy: http.StatusConflict,
	CodeReplaces: http.StatusConflict, CodeForbidden: http.StatusForbidden, CodeFailed: http.StatusInternalServerError,
}

// ProblemOf sorts an error by what a client can do about it.
func ProblemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	problem := &Problem{say.Of(err), CodeFailed}
	if say.Refused(err) {
		problem.Code = CodeInvalid
	} else if _, ok := errors.AsType[*llm.Error](err); ok {
		problem.Code = CodeModel
	} else if _, ok := errors.AsType[project.Busy](err); ok {
		problem.Code = CodeBusy
	}
	return problem
}

// refusing makes a failure one that is for the user to put right.
func refusing(err error) error {
	if err == nil {
		return nil
	}
	return say.Refuse("%v", err)
}

func writeProblem(w http.ResponseWriter, problem *Problem) {
	writeJSON(w, statuses[problem.Code], problem)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has left
}

// The page shows text from models and files, so it may load nothing from elsewhere.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func page(files fs.FS, app *project.App) http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		index, err := fs.ReadFile(files, "index.html")
		if err != nil {
			http.Error(w, "This build of Fanout has no page. Build it with `make build`.", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		if r.URL.Path != "/" {
			server.ServeHTTP(w, r)
			return
		}
		// The page comes with its theme, so that its first paint is right.
		if theme := app.Preferences().Appearance.Theme; theme != "" {
			index = bytes.Replace(index, []byte("<html"), []byte(`<html data-theme="`+theme+`"`), 1)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(index) // fails only if the client has left
	})
}

// guard serves the requests against which objection has nothing to say.
func guard(next http.Handler, objection func(*http.Request) say.Text) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal := objection(r); refusal.IsZero() {
			next.ServeHTTP(w, r)
		} else {
			writeProblem(w, &Problem{refusal, CodeForbidden})
		}
	})
}

// Guard admits, on a TCP port, only the page that was opened with the token.
func Guard(next http.Handler, token string) http.Handler {
	return guard(next, func(r *http.Request) (none say.Text) {
		origin := r.Header.Get("Origin")
		given, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch host := (&url.URL{Host: r.Host}).Hostname(); {
		case host != "localhost" && net.ParseIP(host) == nil:
			// Another site can point a name of its own at this machine.
			return say.F("Fanout answers only at localhost or at an IP address.")
		case origin != "" && origin != "http://"+r.Host:
			return say.F("Fanout answers only its own page.")
		case r.Method != http.MethodGet && r.Method != http.MethodHead && subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			return say.F("This page's token is missing or out of date. Open the address that `fanout serve` printed.")
		}
		return none
	})
}

// guardPeers keeps an agent from answering its own requests, or steering any thread. A route that is not marked counts as a change.
func guardPeers(next http.Handler) http.Handler {
	return guard(next, func(r *http.Request) (none say.Text) {
		switch from := link.PeerOf(r.Context()); {
		case from.User || slices.ContainsFunc(Signatures, func(s Signature) bool { return s.kind&reads != 0 && r.URL.Path == "/api/"+s.Name }):
			return none
		case from.Doubt != nil:
			return say.F("Fanout cannot tell which process is asking, so it may only read: %v", from.Doubt)
		}
		return say.F("a command that an agent started may only read; only the user can answer, send or make other changes")
	})
}

// RequireUser fails if an agent started this process. The socket's guard cannot tell, as no socket lies between.
func RequireUser() error {
	switch self := link.Self(); {
	case self.User:
		return nil
	case self.Doubt != nil:
		return &Problem{say.F("Fanout cannot tell who started it, so it may not change what is trusted: %v", self.Doubt), CodeForbidden}
	}
	return &Problem{say.F("an agent started this command; only the user can change what is trusted"), CodeForbidden}
}
