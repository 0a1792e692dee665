package diagnostic

import (
	"errors"
	"os"
	"os/exec"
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

func TestACrashReachesTheLogAtTheNextStartWithoutItsValue(t *testing.T) {
	if data := os.Getenv("CRASH_IN"); data != "" {
		Start(data, noSecrets)
		switch os.Getenv("CRASH") {
		case "value":
			go func() {
				defer func() { panic("again sk-unread") }()
				panic(errors.New("sk-unread\n\ngoroutine of the moonshot"))
			}()
		case "index":
			go func() { _ = noSecrets()[len(data)] }()
		default:
			return
		}
		time.Sleep(time.Minute)
	}
	data := t.TempDir()
	for _, crash := range []string{"value", "index", "", ""} {
		child := exec.Command(os.Args[0], "-test.run", t.Name())
		child.Env = []string{"HOME=" + data, "CRASH_IN=" + data, "CRASH=" + crash}
		if out, err := child.CombinedOutput(); (err != nil) != (crash != "") {
			t.Fatalf("%q ended with %v:\n%s", crash, err, out)
		}
	}
	written, _ := os.ReadFile(Path(data))
	log := string(written)
	if strings.Count(log, "crashed") != 2 || !strings.Contains(log, "index out of range") || !strings.Contains(log, "log_test.go:") {
		t.Errorf("want each crash once, with its stack, in:\n%s", log)
	}
	if strings.Contains(log, "sk-unread") || strings.Contains(log, "moonshot") {
		t.Errorf("the log has a panic's value:\n%s", log)
	}
	if left, err := os.ReadFile(filepath.Join(data, "crash.pending")); err != nil || len(left) > 0 {
		t.Errorf("the unfiltered trace is still there: %s, %v", left, err)
	}
}
