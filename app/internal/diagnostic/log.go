// Package diagnostic keeps the log that goes with a bug report. Any package writes to it through log/slog,
// and must leave out what users and models say; keys are taken out here.
package diagnostic

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"gopkg.in/natefinch/lumberjack.v2"

	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	megabytes  = 1
	valueLimit = 8000
	// shortestSecret keeps a stand-in such as "x", which some local servers want, from blotting out a letter.
	shortestSecret = 4
	// lockWait is short, since a line is not worth holding up the work for.
	lockWait = 200 * time.Millisecond
)

// Path is the log's file, given the data folder.
func Path(data string) string { return filepath.Join(data, "logs", "fanout.log") }

// Outline returns a text without its values, which may be a user's or a model's words.
func Outline(said say.Text) string { return said.Map(func(string) string { return "…" }).String() }

// Start sends slog's records to the log. A log that cannot be written is done without.
func Start(data string, secrets func() []string) {
	path := Path(data)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	slog.SetDefault(newLogger(path, secrets))
	// SetDefault takes over the package log too, with which libraries may print what a server sent.
	log.SetOutput(os.Stderr)

	// Nothing can filter what the runtime writes as it dies, so that waits outside the log's folder for the next start.
	pending, flags := filepath.Join(data, "crash.pending"), os.O_WRONLY|os.O_CREATE|os.O_APPEND
	if trace, _ := os.ReadFile(pending); len(trace) > 0 {
		slog.Error("an earlier process crashed", "trace", panicValue.ReplaceAllString(string(trace), "panic: $1"))
		flags |= os.O_TRUNC
	}
	if file, err := os.OpenFile(pending, flags, 0o600); err == nil {
		_, _ = debug.SetCrashOutput(file, debug.CrashOptions{}), file.Close()
	}
}

// panicValue is the value in a trace, whose further lines are indented. It may hold a key that this
// process has not read, so only the runtime's own is kept.
var panicValue = regexp.MustCompile(`(?m)^panic: (runtime error: .*)?.*(\n\t.*)*`)

// Surviving has a panic fail one request, and not the process, also where no http.Server is there to see to that.
func Surviving(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("request panicked", "path", r.URL.Path, "cause", cause, "stack", string(debug.Stack()))
				http.Error(w, "internal error", http.StatusInternalServerError)
			}
		}()
		handler.ServeHTTP(w, r)
	})
}

// Check says why the log cannot be written, if that is so.
func Check(data string) error {
	file, err := os.OpenFile(Path(data), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func newLogger(path string, secrets func() []string) *slog.Logger {
	file := &sharedFile{lock: flock.New(path + ".lock"), file: lumberjack.Logger{Filename: path, MaxSize: megabytes, MaxBackups: 1}}
	return slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind != slog.KindString && kind != slog.KindAny {
			return attr
		}
		value := fmt.Sprint(attr.Value.Any())
		for _, secret := range secrets() {
			if len(secret) >= shortestSecret {
				value = strings.NewReplacer(secret, "[key]", url.QueryEscape(secret), "[key]").Replace(value)
			}
		}
		return slog.String(attr.Key, text.Clip(value, valueLimit))
	}})).With("pid", os.Getpid())
}

// sharedFile lets several processes write one log. Lumberjack assumes that it is alone, so it gets the file for one record at a time.
type sharedFile struct {
	mu   sync.Mutex
	lock *flock.Flock
	file lumberjack.Logger
}

func (s *sharedFile) Write(record []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := s.lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return 0, err
	}
	defer func() { _, _ = s.file.Close(), s.lock.Unlock() }()
	return s.file.Write(record)
}
