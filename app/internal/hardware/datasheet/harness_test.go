package datasheet

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/app/internal/hardware/shelf"
	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// shared serves every test, as compiling PDFium takes seconds.
var shared *engine

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "datasheet")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	shared = newEngine(dir)
	code := m.Run()
	shared.close()
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// desk is a project, and a Reader with its own cache.
type desk struct {
	*testing.T
	*Reader
	project string
}

func newDesk(t *testing.T) desk {
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return desk{t, &Reader{cache: shelf.Shelf{Dir: t.TempDir(), KeepFor: keepFor}, engine: shared}, project}
}

func (d desk) save(name string, data []byte) string {
	if err := os.WriteFile(filepath.Join(d.project, name), data, 0o600); err != nil {
		d.Fatal(err)
	}
	return name
}

func (d desk) serve(handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	d.Cleanup(server.Close)
	return server.URL
}

func (d desk) prepare(args Request) (tool.Action, error) {
	return d.Read(files.New(files.Options{Private: []string{d.cache.Dir}}), d.project, args)
}

func (d desk) try(args Request) (tool.Result, error) {
	action, err := d.prepare(args)
	if err != nil {
		return tool.Result{}, err
	}
	return action.Run(d.Context())
}

func (d desk) shows(args Request, wants ...string) tool.Result {
	d.Helper()
	result, err := d.try(args)
	for _, want := range wants {
		if !strings.Contains(result.Text, want) {
			d.Errorf("%+v lacks %q:\n%s\nerror: %v", args, want, result.Text, err)
		}
	}
	return result
}

func (d desk) fails(args Request, want string) {
	d.Helper()
	if result, err := d.try(args); err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("%+v gave %q and %v, want an error with %q", args, result.Text, err, want)
	}
}
