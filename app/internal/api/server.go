package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"sync"

	"fanout/app/internal/config"
	"fanout/app/internal/hardware"
	"fanout/app/internal/models"
	"fanout/app/internal/tools/files"
	"fanout/app/internal/tools/shell"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// Options is what a Server works with.
type Options struct {
	Config *config.Store
	Models *models.Registry
	// Kit returns the agents' general means for dir, which is the project's folder or a worktree of it.
	Kit func(project, dir, runtime string) Kit
	// RuntimeDir, if set, is the folder of command files in place of the usual one.
	RuntimeDir string
	// Workbench is copied for each project, with its Dir.
	Workbench hardware.Workbench
	// Page is the front end.
	Page fs.FS
	// Desktop is set in the window.
	Desktop Desktop
	// Defaults override the saved settings for new threads.
	Defaults helpers.Settings
	// Transient marks a server that only reads and is about to exit, so that no other attaches to it.
	Transient bool
}

// Kit is what works in one folder.
type Kit struct {
	Tools []tool.Tool
	Disk  *files.Disk
	Shell *shell.Shell
}

// Desktop is what only a native window can do.
type Desktop interface {
	PickFolder() (string, error)
	OpenURL(url string) error
	Dress(light bool, language string) error
	Notify(thread, title, body string) error
	Act(action string) error
}

// Server is the app behind its one handler. It has at most one project open.
type Server struct {
	options Options
	mux     *http.ServeMux
	feed    *feed

	// switching is held while a project is opened or closed.
	switching sync.Mutex

	mu       sync.Mutex
	session  *session
	defaults helpers.Settings
	// appRevision counts the changes to the AppState.
	appRevision int64
}

// NewServer returns a server with no project open.
func NewServer(options Options) *Server {
	s := &Server{
		options: options, mux: http.NewServeMux(), feed: newFeed(),
		session: newSession(""), defaults: options.Defaults, appRevision: 1,
	}
	s.mux.Handle("GET /", page(options.Page, s.appearance))
	s.routeSync()
	s.routeThreads()
	s.routeSettings()
	s.routeBudget()
	s.routeDesk()
	s.routeHardware()
	s.routeChanges()
	s.routeTrees()
	s.routeTypes()
	s.routeMCP()
	s.routeTabs()
	s.routeTerminal()
	s.routeUpkeep()
	s.routePreferences()
	s.routeWindow()
	s.routeAttachments()
	s.routePreview()
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

func (s *Server) current() *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.session
}

func (s *Server) appChanged() {
	s.mu.Lock()
	s.appRevision++
	s.mu.Unlock()
	s.feed.advance()
}

// bodyLimit leaves room for the largest attachment, in base64.
const bodyLimit = 28 << 20

// handle serves a route in this process.
func handle[In, Out any](s *Server, route Route[In, Out], do func(context.Context, In) (Out, error)) {
	s.mux.HandleFunc("POST "+route.path(), func(w http.ResponseWriter, r *http.Request) {
		var in In
		err := json.NewDecoder(http.MaxBytesReader(w, r.Body, bodyLimit)).Decode(&in)
		if _, large := errors.AsType[*http.MaxBytesError](err); large {
			writeProblem(w, say.Refuse("the request is too large; the limit for a message is 1 MB, and for an attachment 20 MB"))
			return
		} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			writeProblem(w, say.Refuse("the field %s of %s cannot take this %s", wrong.Field, route.name, wrong.Value))
			return
		} else if err != nil && !errors.Is(err, io.EOF) {
			writeProblem(w, say.Refuse("the request is not the JSON that %s takes: %v", route.name, err))
			return
		}
		if out, err := do(r.Context(), in); err != nil {
			writeProblem(w, err)
		} else {
			writeJSON(w, http.StatusOK, out)
		}
	})
}

// atOwner runs a route in the process that owns the project's log. If that is
// another one and it has gone, this one takes its place.
func atOwner[In, Out any](s *Server, route Route[In, Out], do func(context.Context, *session, In) (Out, error)) func(context.Context, In) (Out, error) {
	return func(ctx context.Context, in In) (out Out, err error) {
		for range 3 {
			open := s.current()
			if open.owner == nil {
				return do(ctx, open, in)
			}
			forwarding, cancel := context.WithCancel(ctx)
			release := context.AfterFunc(open.ctx, cancel)
			out, err = route.Call(forwarding, open.owner, in)
			release()
			cancel()
			if !errors.Is(err, ErrNoOwner) || ctx.Err() != nil {
				return out, err
			}
			if err := s.reopen(ctx, open); err != nil {
				return out, err
			}
		}
		return out, err
	}
}

// ProblemOf sorts an error by what a client can do about it.
func ProblemOf(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	problem := &Problem{Message: say.Of(err), Code: CodeFailed}
	if _, ok := errors.AsType[say.Refusal](err); ok {
		problem.Code = CodeInvalid
	} else if _, ok := errors.AsType[*llm.Error](err); ok {
		problem.Code = CodeModel
	}
	return problem
}

var statuses = map[Code]int{
	CodeInvalid: http.StatusBadRequest, CodeModel: http.StatusBadRequest, CodeBusy: http.StatusConflict,
	CodeReplaces: http.StatusConflict, CodeForbidden: http.StatusForbidden, CodeFailed: http.StatusInternalServerError,
}

func writeProblem(w http.ResponseWriter, err error) {
	problem := ProblemOf(err)
	writeJSON(w, statuses[problem.Code], problem)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // fails only if the client has left
}
