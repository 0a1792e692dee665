package files

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"fanout/app/internal/hardware/kicad/lock"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type args = map[string]any

// bench is a folder that holds "project", and "data" as the private folder.
type bench struct {
	*testing.T
	top, project string
	tools        []tool.Tool
	legacy       text.Encoding
	unseen       func(path, hash string) error
}

func newBench(t *testing.T, files map[string]string) *bench {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	b := &bench{T: t, top: top, project: filepath.Join(top, "project")}
	b.legacy = text.ForLanguage("en_US")
	b.tools = New(Options{Private: []string{filepath.Join(top, "data")}, Encoding: func() text.Encoding { return b.legacy }, OpenIn: lock.Holder}).Tools()
	b.must(os.Mkdir(b.project, 0o755))
	for name, content := range files {
		b.put(name, content)
	}
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.project, name) }

func (b *bench) put(name, content string) {
	b.Helper()
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
	b.must(os.WriteFile(b.path(name), []byte(content), 0o644))
}

func (b *bench) holds(name, want string) {
	b.Helper()
	if got, err := os.ReadFile(b.path(name)); err != nil || string(got) != want {
		b.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (b *bench) prepare(name string, arguments args) (tool.Action, error) {
	raw, _ := json.Marshal(arguments)
	for _, candidate := range b.tools {
		if candidate.Name == name {
			return candidate.Prepare(b.Context(), tool.Env{Project: b.project, Unseen: b.unseen}, raw)
		}
	}
	panic("no tool " + name)
}

func (b *bench) action(name string, arguments args) tool.Action {
	b.Helper()
	action, err := b.prepare(name, arguments)
	b.must(err)
	return action
}

func (b *bench) call(name string, arguments args) tool.Result {
	b.Helper()
	result, err := b.action(name, arguments).Run(b.Context())
	b.must(err)
	if len(result.Text) > 50_000 {
		b.Errorf("the result has %d bytes", len(result.Text))
	}
	return result
}

func (b *bench) gives(name string, arguments args, want string) {
	b.Helper()
	if got := b.call(name, arguments).Text; got != want {
		b.Errorf("%s %v gave %q, want %q", name, arguments, got, want)
	}
}

func (b *bench) fails(name string, arguments args, want string) {
	b.Helper()
	action, err := b.prepare(name, arguments)
	if err == nil {
		_, err = action.Run(b.Context())
	}
	if err == nil || !strings.Contains(err.Error(), want) {
		b.Errorf("%s %v gave the error %v, want %q", name, arguments, err, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from %.600q", part, text)
		}
	}
}
