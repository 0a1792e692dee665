// Package api is the app's one HTTP handler, for the window, the browser and
// the command line alike. Each route is one declaration, in the file of its subject.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"

	"fanout/app/internal/link"
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
)

// Route is a command: a POST of In to /api/NAME, answered with Out. A field of
// In needs no JSON tag if its key is its name in lower case; a pointer is then optional.
type Route[In, Out any] struct{ name string }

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
	window Desktop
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
	r := Route[In, Out]{name}
	Signatures = append(Signatures, Signature{name, reflect.TypeFor[In](), reflect.TypeFor[Out](), kind,
		func(s *Server, ctx context.Context, body io.Reader) (any, error) {
			var in In
			if err := decode(name, body, &in); err != nil {
				return nil, err
			}
			return r.run(ctx, s, kind, do, in)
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

// run hands a request to the project's owner if that is another process. If it has gone, this one takes its place.
func (r Route[In, Out]) run(ctx context.Context, s *Server, kind kind, do func(*call, In) (Out, error), in In) (out Out, err error) {
	for range 3 {
		c := &call{Context: ctx, Project: s.app.Current(), app: s.app, window: s.Window}
		if kind&(here|inWindow) == 0 {
			within, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(c.Life, cancel)()
			c.Context = within
		}
		if c.Owner == nil || kind&(here|inWindow) != 0 {
			if err := c.admit(kind, in); err != nil {
				return out, err
			} else if kind&announced != 0 {
				defer s.app.Changed()
			}
			return do(c, in)
		}
		if out, err = r.Call(c, c.Owner, in); !errors.Is(err, link.ErrNoOwner) || ctx.Err() != nil {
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

// Call runs a route. The error is a *Problem if the server answered, and else link.ErrNoOwner.
func (r Route[In, Out]) Call(ctx context.Context, client *link.Client, in In) (out Out, err error) {
	body, err := json.Marshal(in)
	if err != nil {
		return out, err
	}
	status, body, err := client.Post(ctx, "/api/"+r.name, body)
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
