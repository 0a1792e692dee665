package desktop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fakeOpener makes script the only xdg-open on PATH, and returns its path.
func fakeOpener(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "xdg-open")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Dir(path))
	return path
}

func TestLinksReachTheOpenerUnchanged(t *testing.T) {
	for _, link := range []string{
		"https://example.org/wiki/Via_(electronics)",
		"http://example.org/~ada/notes;v=2?a=1&b=$HOME#top",
		"mailto:ada@example.org?subject=Rev%20B",
	} {
		opener := fakeOpener(t, `printf '%s\n' "$@" >"$0.args"`)
		if err := New(nil).OpenURL(link); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(opener + ".args"); err != nil || string(got) != link+"\n" {
			t.Errorf("the opener got %q (%v), want %q", got, err, link)
		}
	}
}

func TestOtherLinksAreRefused(t *testing.T) {
	opener := fakeOpener(t, `: >"$0.ran"`)
	for _, link := range []string{"", "file:///tmp/a", "javascript:alert(1)", "--help", "/tmp/a", "http:a", "https://example.org/\n"} {
		if err := New(nil).OpenURL(link); err == nil {
			t.Errorf("%q was accepted", link)
		}
	}
	if _, err := os.Stat(opener + ".ran"); err == nil {
		t.Error("the opener ran")
	}
}

func TestFailedOpenerIsReported(t *testing.T) {
	fakeOpener(t, "exit 3")
	if err := New(nil).OpenURL("https://example.org"); err == nil || !strings.Contains(err.Error(), "default browser") {
		t.Errorf("got %v, want advice on the default browser", err)
	}
}
