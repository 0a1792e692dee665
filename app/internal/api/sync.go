package api

import (
	"path/filepath"

	"fanout/app/internal/config"
	"fanout/app/internal/demo"
	"fanout/app/internal/models"
	"fanout/helpers"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// Tick is a position in the feed.
type Tick struct {
	Tick int64 `json:"tick"`
}

// Wait returns when the feed is elsewhere than at the given Tick, or after 25 seconds.
var Wait = route("wait", inApp|reads, func(c *call, in Tick) (Tick, error) { return Tick{c.app.Feed.Wait(c, in.Tick)}, nil })

// SyncRequest asks for what has changed. Each cursor comes from the last
// SyncResponse, and is zero for everything.
type SyncRequest struct {
	// Epoch names one opening of one project. If it is out of date, the cursors count as zero.
	Epoch string `json:"epoch"`
	// App is negative for a client that never wants the AppState.
	App     int64 `json:"app"`
	Threads int64 `json:"threads"`
	// Thread asks for that thread's timeline: its changed rows, or with Rows zero its last page.
	Thread string `json:"thread,omitempty"`
	Rows   int64  `json:"rows,omitempty"`
	// Family leaves out all threads but that one and those below it.
	Family bool `json:"family,omitempty"`
}

// SyncResponse holds whole, current values, so applying one twice is harmless.
type SyncResponse struct {
	Epoch         string `json:"epoch"`
	Tick          int64  `json:"tick"`
	AppCursor     int64  `json:"appCursor"`
	ThreadsCursor int64  `json:"threadsCursor"`
	// TreeCursor moves whenever the route tree may answer differently.
	TreeCursor int64 `json:"treeCursor"`
	// App is absent if it has not changed; Timeline if no thread of this project was named.
	App      *AppState         `json:"app,omitempty"`
	Threads  []helpers.Thread  `json:"threads"`
	Timeline *helpers.Timeline `json:"timeline,omitempty"`
}

// Sync returns what has changed.
var Sync = route("sync", inApp|reads, func(c *call, in SyncRequest) (SyncResponse, error) {
	if in.Epoch != c.Epoch {
		in.App, in.Threads, in.Rows = min(in.App, 0), 0, 0
	}
	out := SyncResponse{Epoch: c.Epoch, Threads: []helpers.Thread{}}
	// Cursors are read before what they stand for, so a change in between is sent again.
	out.Tick, _ = c.app.Feed.Now()
	if out.AppCursor = c.app.Revision(); in.App >= 0 && in.App != out.AppCursor {
		out.App = c.appState()
	}
	if c.Core == nil {
		return out, nil
	}
	out.TreeCursor, _ = c.Core.TreeCursor()
	if in.Family {
		out.Threads, out.ThreadsCursor = c.Core.Family(in.Thread, in.Threads)
	} else {
		out.Threads, out.ThreadsCursor = c.Core.Threads(in.Threads)
	}
	if in.Thread != "" {
		if timeline, err := c.Core.Timeline(in.Thread, in.Rows); err == nil {
			out.Timeline = &timeline
		} else if !say.Refused(err) {
			return out, err
		}
	}
	return out, nil
})

// AppState is everything outside the threads.
type AppState struct {
	config.Preferences
	// Project is nil until one is open.
	Project *ProjectInfo `json:"project"`
	// Recent lists project folders, latest first.
	Recent []string `json:"recent"`
	// Native is set in the window, by the process that shows it.
	Native    bool              `json:"native"`
	Providers []models.Provider `json:"providers"`
	// Models are the known models of the providers that are ready; Plan the enabled ones.
	Models []llm.Info `json:"models"`
	Plan   []string   `json:"plan"`
	// TypeModels has, by a helper type's name, the model that it would get in a new thread, if that is the one it names.
	TypeModels map[string]string `json:"typeModels"`
	// Defaults are the settings of a new thread. No Model means that none is set up.
	Defaults helpers.Settings `json:"defaults"`
	Catalog  helpers.Catalog  `json:"catalog"`
	// Encodings are those to offer, and SystemEncoding the one in force if none is chosen.
	Encodings      []string `json:"encodings"`
	SystemEncoding string   `json:"systemEncoding"`
	// Problem says why the settings could not be read.
	Problem say.Text `json:"problem,omitzero"`
}

// ProjectInfo describes the open project.
type ProjectInfo struct {
	Dir  string `json:"dir"`
	Name string `json:"name"`
	// Demo marks the example board with its scripted model.
	Demo bool `json:"demo"`
	// Setup is the command that prepares the environment of the agents' commands.
	Setup string `json:"setup"`
	// Orphans, for a project with no threads, are folders that have some and have gone. It may be one of them, moved.
	Orphans []string `json:"orphans,omitempty"`
}

func (c *call) appState() *AppState {
	registry := c.app.Models
	saved, err := c.app.Config.Settings()
	state := &AppState{
		Preferences: c.app.Preferences(), Recent: c.app.Recent(), Providers: registry.Providers(),
		Models: registry.Known(), Plan: append([]string{}, registry.Plan()...),
		Defaults: c.Defaults(), Catalog: c.app.Types(c.Dir).Load(), Problem: say.Of(err),
		Encodings: text.Encodings(), SystemEncoding: c.app.Config.SystemEncoding().Name,
	}
	if c.Demo {
		_, info, _ := c.Models.Open(demo.Model)
		state.Models, state.Plan = []llm.Info{info}, c.Models.Plan()
	}
	if c.Core != nil {
		c.KeepFresh()
		state.Project = &ProjectInfo{Dir: c.Dir, Name: filepath.Base(c.Dir), Demo: c.Demo, Setup: saved.Projects[c.Dir].Setup}
		if c.Empty() {
			state.Project.Orphans = c.app.Orphans()
		}
	}
	state.TypeModels = helpers.TypeModels(state.Catalog, state.Defaults.Model, state.Plan)
	return state
}
