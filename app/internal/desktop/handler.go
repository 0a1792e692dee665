package desktop

import (
	"context"
	"log/slog"
	"net/http"
	"runtime/debug"
)

// likeServer adds two things that a handler gets from net/http but not from Wails: a request
// context that ends, and a panic that fails one request instead of the process.
func likeServer(ctx context.Context, handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer func() {
			if cause := recover(); cause != nil {
				slog.Error("request panicked", "path", r.URL.Path, "cause", cause, "stack", string(debug.Stack()))
				http.Error(w, "internal error", http.StatusInternalServerError)
			}
		}()
		handler.ServeHTTP(w, r.WithContext(ctx))
	})
}
