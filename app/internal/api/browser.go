package api

import (
	"bytes"
	"crypto/subtle"
	"io/fs"
	"net"
	"net/http"
	"strings"

	"fanout/app/internal/config"
	"fanout/helpers/say"
)

// The page shows text from models and files, so it may load nothing from elsewhere.
const contentPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
	"object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

func page(files fs.FS, appearance func() config.Appearance) http.Handler {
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
		if theme := appearance().Theme; theme != "" {
			index = bytes.Replace(index, []byte("<html"), []byte(`<html data-theme="`+theme+`"`), 1)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write(index) // fails only if the client has left
	})
}

// Guard admits, on a TCP port, only the page that was opened with the token.
func Guard(next http.Handler, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var refusal string
		origin := r.Header.Get("Origin")
		given, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		switch {
		case !literalHost(r.Host):
			refusal = "Fanout answers only at localhost or at an IP address."
		case origin != "" && origin != "http://"+r.Host:
			refusal = "Fanout answers only its own page."
		case r.Method != http.MethodGet && r.Method != http.MethodHead && subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1:
			refusal = "This page's token is missing or out of date. Open the address that `fanout serve` printed."
		default:
			next.ServeHTTP(w, r)
			return
		}
		writeProblem(w, &Problem{Code: CodeForbidden, Message: say.Plain(refusal)})
	})
}

// literalHost refuses names, since another site can point its own at this machine.
func literalHost(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	}
	return host == "localhost" || net.ParseIP(host) != nil
}
