// Package api is the app's one HTTP handler, for the window, the browser and
// the command line alike, and the client that talks to it.
package api

import (
	"reflect"

	"fanout/helpers"
)

// Route is a command: a POST of In to /api/NAME, answered with Out.
type Route[In, Out any] struct{ name string }

// The routes.
var (
	Wait      = route[Tick, Tick]("wait")
	Sync      = route[SyncRequest, SyncResponse]("sync")
	Rows      = route[RowsRequest, RowsResponse]("rows")
	Detail    = route[DetailRequest, helpers.Detail]("detail")
	Find      = route[ThreadRequest, helpers.Thread]("find")
	View      = route[ThreadRequest, Text]("view")
	New       = route[NewRequest, helpers.Thread]("new")
	Send      = route[SendRequest, Empty]("send")
	Configure = route[ConfigureRequest, Empty]("configure")
	Answer    = route[AnswerRequest, Empty]("answer")
	Stop      = route[StopRequest, Empty]("stop")
	Resume    = route[ThreadRequest, Empty]("resume")
	Compact   = route[ThreadRequest, Empty]("compact")
	Spec      = route[SpecRequest, Text]("spec")
	Implement = route[SpecRequest, Empty]("implement")

	Connect    = route[ConnectRequest, Empty]("connect")
	Disconnect = route[ProviderRequest, Empty]("disconnect")
	Plan       = route[PlanRequest, Empty]("plan")
	Setup      = route[SetupRequest, Empty]("setup")

	Open    = route[OpenRequest, Empty]("open")
	Adopt   = route[Folder, Empty]("adopt")
	Pick    = route[Empty, Folder]("pick")
	Folders = route[Folder, Listing]("folders")
	OpenURL = route[URLRequest, Empty]("openUrl")
)

// Signature describes a route, for generating the front end's types.
type Signature struct {
	Name    string
	In, Out reflect.Type
}

// Signatures lists every route.
var Signatures []Signature

func route[In, Out any](name string) Route[In, Out] {
	Signatures = append(Signatures, Signature{name, reflect.TypeFor[In](), reflect.TypeFor[Out]()})
	return Route[In, Out]{name}
}

func (r Route[In, Out]) path() string { return "/api/" + r.name }
