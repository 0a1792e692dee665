// Command empty is a Wails window with nothing in it, the floor for Fanout's first frame.
package main

import (
	"log"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

const page = `<!doctype html><html><head></head><body>Empty<script>requestAnimationFrame(() => requestAnimationFrame(() => performance.mark("usable")))</script></body></html>`

func main() {
	files := fstest.MapFS{"index.html": {Data: []byte(page)}}
	if err := wails.Run(&options.App{Title: "Empty", Width: 1440, Height: 900, AssetServer: &assetserver.Options{Assets: files}}); err != nil {
		log.Fatal(err)
	}
}
