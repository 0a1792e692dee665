package config

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
)

func environment(pairs ...string) func(string) string {
	values := map[string]string{"FANOUT_KEYRING": "off"}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return func(name string) string { return values[name] }
}

func openIn(home string, pairs ...string) *Store {
	getenv := environment(append(pairs, "FANOUT_HOME", home)...)
	return Open(FindDirs(getenv), getenv)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func wantMode(t *testing.T, path string, mode os.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	must(t, err)
	if runtime.GOOS != "windows" && info.Mode().Perm() != mode {
		t.Errorf("%s has mode %o, want %o", path, info.Mode().Perm(), mode)
	}
}

func TestFoldersFollowThePlatformUnlessFanoutHomeIsSet(t *testing.T) {
	home := t.TempDir()
	in := func(path string) string { return filepath.Join(home, path) }
	for _, c := range []struct {
		goos string
		env  []string
		want Dirs
	}{
		{"linux", []string{"FANOUT_HOME", in("f")}, Dirs{in("f"), in("f/data"), in("f/cache")}},
		{"linux", []string{"XDG_DATA_HOME", in("d"), "XDG_CONFIG_HOME", "relative"}, Dirs{in(".config/fanout"), in("d/fanout"), in(".cache/fanout")}},
		{"darwin", nil, Dirs{in("Library/Application Support/Fanout"), in("Library/Application Support/Fanout/data"), in("Library/Caches/Fanout")}},
		{"windows", []string{"APPDATA", in("r")}, Dirs{in("r/Fanout"), in("AppData/Local/Fanout/data"), in("AppData/Local/Fanout/cache")}},
	} {
		if got := findDirs(c.goos, environment(append(c.env, "HOME", home)...)); got != c.want {
			t.Errorf("%s %v: got %v, want %v", c.goos, c.env, got, c.want)
		}
	}
}

func TestNothingIsCreatedUntilAnUpdateAndThenOnlyForTheUser(t *testing.T) {
	home := filepath.Join(t.TempDir(), "new")
	store := openIn(home)
	_, err := store.Settings()
	must(t, err)
	store.Key("openai")
	if _, err := os.Stat(home); !os.IsNotExist(err) {
		t.Errorf("reading created the folder: %v", err)
	}
	must(t, store.Update(func(s *Settings) { s.Projects["/p"] = Project{Setup: ". env.sh && true"} }))
	wantMode(t, home, 0o700)
	wantMode(t, store.settingsPath(), 0o600)
	if text := read(t, store.settingsPath()); !strings.Contains(text, `"version": 1`) || !strings.Contains(text, ". env.sh && true") {
		t.Errorf("the file holds %s", text)
	}
}

func TestUpdatesFromSeveralStoresAreAllKept(t *testing.T) {
	home := t.TempDir()
	reader := openIn(home)
	var group sync.WaitGroup
	for i := range 12 {
		group.Go(func() {
			if err := openIn(home).Update(func(s *Settings) { s.Recent = append(s.Recent, fmt.Sprint(i)) }); err != nil {
				t.Error(err)
			}
			if _, err := reader.Settings(); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if settings, _ := reader.Settings(); len(settings.Recent) != 12 {
		t.Errorf("kept %v", settings.Recent)
	}
}

func TestSettingsEditedOnWindowsAreRead(t *testing.T) {
	store := openIn(t.TempDir())
	must(t, store.Update(func(s *Settings) { s.Model = "a/old" }))
	must(t, os.WriteFile(store.settingsPath(), []byte("\xef\xbb\xbf{\r\n\"model\": \"a/new\"\r\n}\r\n"), 0o600))
	if settings, err := store.Settings(); err != nil || settings.Model != "a/new" {
		t.Errorf("got %+v, %v", settings, err)
	}
}

func TestDamagedOrNewerFilesAreExplainedAndLeftAlone(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"model\": oops\n}":            "line 2 is not valid JSON",
		`{"plan": "a/b", "keys": 1}`:       "has the wrong type",
		`[]`:                               "not a JSON object",
		`{"version": 2, "model": {"a":1}}`: "newer Fanout",
	} {
		store := openIn(t.TempDir())
		for _, path := range []string{store.settingsPath(), store.keysPath()} {
			must(t, os.WriteFile(path, []byte(content), 0o600))
		}
		_, readErr := store.Settings()
		_, keyErr := store.SetKey("openai", "k")
		for _, err := range []error{readErr, keyErr, store.Update(func(s *Settings) { s.Model = "x" })} {
			if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), store.dirs.Config) {
				t.Errorf("%s: got %v, want the path and %q", content, err, want)
			}
		}
		if read(t, store.settingsPath()) != content || read(t, store.keysPath()) != content {
			t.Errorf("%s was overwritten", content)
		}
	}
}

func TestLinkedSettingsStayLinked(t *testing.T) {
	store, target := openIn(t.TempDir()), filepath.Join(t.TempDir(), "dotfile.json")
	must(t, os.WriteFile(target, nil, 0o600))
	if err := os.Symlink(target, store.settingsPath()); err != nil {
		t.Skip(err)
	}
	must(t, store.Update(func(s *Settings) { s.Effort = "low" }))
	if !strings.Contains(read(t, target), "low") {
		t.Error("the link's target was not updated")
	}
}
