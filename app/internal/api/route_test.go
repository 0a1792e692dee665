package api

import (
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"fanout/app/internal/config"
	"fanout/app/internal/link"
	"fanout/app/internal/project"
)

func TestOnlyAHarmlessCallIsRepeatedWhenTheOwnerDoesNotAnswer(t *testing.T) {
	dirs, dir := config.Dirs{Config: t.TempDir(), Data: t.TempDir()}, t.TempDir()
	open := func(role project.Role, handler http.HandlerFunc) *Server {
		app := project.NewApp(config.Open(dirs, func(string) string { return "" }))
		server := NewServer(app, nil)
		app.Role, app.Handler = role, handler
		if err := app.Open(t.Context(), project.Request{Dir: dir}); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = app.Close() })
		return server
	}
	// The owner drops every other request, after reading it.
	var heard atomic.Int32
	open(project.Host, func(w http.ResponseWriter, r *http.Request) {
		if _, _ = io.Copy(io.Discard, r.Body); heard.Add(1)%2 == 1 {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.WriteString(w, "{}")
	})
	guest := open(project.Guest, nil)

	if _, err := Send.Call(t.Context(), guest, SendRequest{}); err != nil || heard.Load() != 2 {
		t.Errorf("a message was sent %d times, and gave %v", heard.Load(), err)
	}
	heard.Store(0)
	if _, err := Undo.Call(t.Context(), guest, project.UndoRequest{}); !errors.Is(err, link.ErrNoAnswer) || heard.Load() != 1 {
		t.Errorf("an undo was sent %d times, and gave %v", heard.Load(), err)
	}
}
