// Package api is the app's one HTTP handler, for the window, the browser and
// the command line alike. Each route is one declaration, in the file of its subject.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"reflect"
	"strings"

	"fanout/app/internal/desktop"
	"fanout/app/internal/diagnostic"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
)

// Route is a command: a POST of In to /api/NAME, answered with Out. A field of
// In needs no JSON tag if its key is its name in lower case; a pointer is then optional.
type Route[In, Out any] struct {
	name string
	kind kind
	do   func(*call, In) (Out, error)
}

// Empty is the request or response of a route that needs none.
type Empty struct{}

// kind says where a route runs and who may call it.
type kind int

const (
	// inProject runs in the process that owns the open project.
	inProject kind = 1 << iota
	// onThread does too, after finding the thread that the request's field Thread names by an id or a helper's name.
	onThread
	// inApp runs in the owner if there is one, and needs no project.
	inApp
	// here runs in this process, whoever owns the project.
	here
	// inWindow does too, and needs the native window.
	inWindow

	// reads marks all that an agent's command may call.
	reads
	// repeats marks a route that, like those that read, is sent again if the owner ends before it answers. Any other may have been done.
	repeats
	// announced marks a route that changes the AppState.
	announced
	// byUser marks a route that decides which programs run, and is refused in an app that an agent started.
	byUser
)

// call is what a route works with. Unless the route runs here, its context ends with the project too.
type call struct {
	context.Context
	*project.Project
	app    *project.App
	window *desktop.Window
	thread helpers.Thread
}

// Signature describes a route, for serving it and for generating the front end's types.
type Signature struct {
	Name    string
	In, Out reflect.Type
	kind    kind
	serve   func(*Server, context.Context, io.Reader) (any, error)
}

// Signatures lists every route.
var Signatures []Signature

// route declares a route that has an answer.
func route[In, Out any](name string, kind kind, do func(*call, In) (Out, error)) Route[In, Out] {
	r := Route[In, Out]{name, kind, do}
	Signatures = append(Signatures, Signature{name, reflect.TypeFor[In](), reflect.TypeFor[Out](), kind,
		func(s *Server, ctx context.Context, body io.Reader) (any, error) {
			var in In
			if err := decode(name, body, &in); err != nil {
				return nil, err
			}
			return r.Call(ctx, s, in)
		}})
	return r
}

// action declares a route that has none.
func action[In any](name string, kind kind, do func(*call, In) error) Route[In, Empty] {
	return route(name, kind, func(c *call, in In) (Empty, error) { return Empty{}, do(c, in) })
}

func decode(name string, body io.Reader, in any) error {
	err := json.NewDecoder(body).Decode(in)
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return say.Refuse("the request is too large; the limit for a message is 1 MB, and for an attachment 20 MB")
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		path := strings.Split(name+"."+wrong.Field, ".")
		return say.Refuse("the field %s of %s cannot take this %s", path[len(path)-1], path[len(path)-2], wrong.Value)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return say.Refuse("the request is not the JSON that %s takes: %v", name, err)
	}
	return nil
}

// Call runs a route, in the project's owner if that is another process. If it has gone, this one takes its place.
func (r Route[In, Out]) Call(ctx context.Context, s *Server, in In) (out Out, err error) {
	defer func() { logFailure(ctx, r.name, err) }()
	for range 3 {
		c := &call{Context: ctx, Project: s.app.Current(), app: s.app, window: s.Window}
		if r.kind&(here|inWindow) == 0 {
			within, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(c.Life, cancel)()
			c.Context = within
		}
		if c.Owner == nil || r.kind&(here|inWindow) != 0 {
			if err := c.admit(r.kind, in); err != nil {
				return out, err
			} else if r.kind&announced != 0 {
				defer s.app.Changed()
			}
			return r.do(c, in)
		}
		out, err = r.forward(c, in)
		again := errors.Is(err, link.ErrNoOwner) || errors.Is(err, link.ErrNoAnswer) && r.kind&(reads|repeats) != 0
		if !again || ctx.Err() != nil {
			return out, err
		}
		if err := s.app.Reopen(ctx, c.Project); err != nil {
			return out, err
		}
	}
	return out, err
}

// admit checks that a route has what its kind needs.
func (c *call) admit(kind kind, in any) (err error) {
	switch {
	case kind&inWindow != 0 && c.window == nil:
		return say.Refuse("only the window can do that")
	case kind&(inProject|onThread) != 0 && c.Core == nil:
		return project.ErrNotOpen
	case kind&onThread != 0:
		c.thread, err = c.Core.Find(reflect.ValueOf(in).FieldByName("Thread").String())
	}
	if err == nil && kind&byUser != 0 {
		err = RequireUser()
	}
	return err
}

// forward fails with a *Problem if the owner answered, and else as Post does.
func (r Route[In, Out]) forward(c *call, in In) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	status, body, err := c.Owner.Post(c, "/api/"+r.name, body)
	if err != nil {
		return out, err
	} else if status == http.StatusOK {
		err = json.Unmarshal(body, &out)
		return out, err
	}
	problem := &Problem{}
	if json.Unmarshal(body, problem) != nil {
		problem = &Problem{say.F("the running Fanout cannot do %q (%d); restart it", r.name, status), CodeFailed}
	}
	return out, problem
}

func logFailure(ctx context.Context, route string, err error) {
	if err == nil || ctx.Err() != nil {
		return
	}
	problem := ProblemOf(err)
	// A refusal may repeat what was typed. A failure is about files and programs.
	cause := diagnostic.Outline(problem.Message)
	if problem.Code == CodeFailed {
		cause = problem.Error()
	}
	slog.Warn("request failed", "route", route, "code", problem.Code, "cause", cause)
}
