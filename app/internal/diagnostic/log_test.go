package diagnostic

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

func logIn(t testing.TB) string {
	path := Path(t.TempDir())
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func noSecrets() []string { return nil }

func TestAKeyIsTakenOutOfEveryKindOfValue(t *testing.T) {
	const key = `k3y/with"marks`
	path := logIn(t)
	newLogger(path, func() []string { return []string{key} }).Error("saw "+key,
		"string", key, "error", errors.New("bad "+key), "list", []string{key}, "url", "?key=k3y%2Fwith%22marks", "long", strings.Repeat("x", valueLimit-3)+key)
	data, _ := os.ReadFile(path)
	if strings.Contains(string(data), "k3y") || strings.Count(string(data), "[key]") != 5 {
		t.Errorf("the log has %s", data)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the log is %v, %v", info, err)
	}
}

// Each logger has a lock and a file of its own, as a process has.
func TestSeveralWritersKeepWholeLinesAndTheLogStaysSmall(t *testing.T) {
	path, filler := logIn(t), strings.Repeat("x", 4000)
	var writers sync.WaitGroup
	for range 3 {
		logger := newLogger(path, noSecrets)
		writers.Go(func() {
			for range 300 {
				logger.Info("line", "filler", filler)
			}
		})
	}
	writers.Wait()
	// Old files are removed in the background.
	var files []string
	for deadline := time.Now().Add(time.Minute); len(files) != 2 && time.Now().Before(deadline); runtime.Gosched() {
		files, _ = filepath.Glob(filepath.Join(filepath.Dir(path), "*.log"))
	}
	if len(files) != 2 {
		t.Fatalf("want the log and one older file, got %v", files)
	}
	for _, file := range files {
		data, _ := os.ReadFile(file)
		if len(data) == 0 || len(data) > megabytes<<20 {
			t.Errorf("%s has %d bytes", file, len(data))
		}
		for line := range strings.Lines(string(data)) {
			if !strings.HasPrefix(line, "time=") || strings.Count(line, "time=") != 1 || !strings.HasSuffix(line, "filler="+filler+"\n") {
				t.Fatalf("%s has the broken line %.200s", file, line)
			}
		}
	}
}

// BenchmarkStart is what the log adds to a start: its set-up and the first record.
func BenchmarkStart(b *testing.B) {
	data := b.TempDir()
	for b.Loop() {
		Start(data, noSecrets)
		newLogger(Path(data), noSecrets).Info("start", "version", "0")
	}
}
