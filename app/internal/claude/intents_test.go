package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fanout/app/internal/tools/files"
	"fanout/helpers"
	"fanout/helpers/tool"
)

func TestAnEditOfAFileThatIsNotUnicodeAsksInEveryMode(t *testing.T) {
	project, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	d := &driver{Options: Options{Disk: files.New(files.Options{})}, run: &helpers.Outside{Env: tool.Env{Project: project}}}
	for content, asks := range map[string]bool{"// 10µF\nint a;\n": false, "// 10\xb5F\nint a;\n": true} {
		if err := os.WriteFile(filepath.Join(project, "a.c"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		intent, err := d.describe(t.Context(), use{Name: "Edit", Input: []byte(`{"file_path": "a.c", "old_string": "int a", "new_string": "int b"}`)})
		if err != nil || intent.Once != asks || strings.Contains(intent.Caution.String(), "not UTF-8") != asks {
			t.Errorf("%q gave %+v, %v", content, intent, err)
		}
	}
}
