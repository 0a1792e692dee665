package api

import (
	"bytes"
	"io/fs"
	"net/http"

	"fanout/app/internal/project"
)

// The page shows text from models and files, so it may load nothing from elsewhere.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func page(files fs.FS, app *project.App) http.Handler {
	server := http.FileServerFS(files)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		index, err := fs.ReadFile(files, "index.html")
		if err != nil {
			http.Error(w, "This build of Fanout has no page. Build it with `make build`.", http.StatusNotFound)
			return
		}
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-cache")
		if r.URL.Path != "/" {
			server.ServeHTTP(w, r)
			return
		}
		// The page comes with its theme, so that its first paint is right.
		if theme := app.Preferences().Appearance.Theme; theme != "" {
			index = bytes.Replace(index, []byte("<html"), []byte(`<html data-theme="`+theme+`"`), 1)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(index) // fails only if the client has left
	})
}
