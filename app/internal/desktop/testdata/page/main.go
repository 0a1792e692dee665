// Command page shows a small page in the window, for the window's own tests.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"fanout/app/internal/config"
	"fanout/app/internal/desktop"
)

const page = `<!doctype html><meta charset="utf-8"><body style="color:#e7e5e1">
<input><button>Other</button><div style="height:2000px"></div><button id="copy">Copy</button><p></p>
<script src="/page.js"></script>`

const script = `
window.post = (name) => fetch("/api/" + name, {method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"});
document.querySelector("#copy").onclick = () => {
	document.querySelector("p").textContent = "Copied " + document.querySelector("input").value;
};`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	window := desktop.New(config.Open(config.FindDirs(os.Getenv), os.Getenv))
	release := make(chan struct{})

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Security-Policy", "script-src 'self'")
		fmt.Fprint(w, page)
	})
	mux.HandleFunc("GET /page.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, script)
	})
	mux.HandleFunc("POST /api/hold", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		fmt.Fprint(w, "released")
	})
	mux.HandleFunc("POST /api/release", func(w http.ResponseWriter, _ *http.Request) {
		close(release)
		w.WriteHeader(http.StatusOK)
	})
	mux.HandleFunc("POST /api/request", func(w http.ResponseWriter, r *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"host": r.Host, "header": r.Header})
	})
	mux.HandleFunc("POST /api/panic", func(http.ResponseWriter, *http.Request) { panic("on purpose") })
	mux.HandleFunc("POST /api/folder", func(w http.ResponseWriter, _ *http.Request) {
		folder, err := window.PickFolder()
		fmt.Fprintf(w, "%q %v", folder, err)
	})

	if err := window.Run(ctx, mux, func() bool { return false }); err != nil {
		log.Fatal(err)
	}
	fmt.Println("Run returned")
}
