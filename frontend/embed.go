// Package frontend holds the built page.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Files returns the page and its assets. It is empty until `make frontend` has run.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist") // fails only for an invalid name
	return files
}
