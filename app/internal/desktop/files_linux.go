//go:build desktop

package desktop

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"fanout/app/internal/tools/files"
)

// WebKitGTK can replace the app with a dropped file, and shows the page no pasted one. The window
// therefore takes both, and reads them for the page.
const feedsFiles = true

// largestFile is the page's limit for an attachment.
const largestFile = 20 << 20

// fedFile has either Data or a Problem, which is "large" or "unreadable".
type fedFile struct {
	Name    string `json:"name"`
	Data    []byte `json:"data,omitempty"`
	Problem string `json:"problem,omitempty"`
}

// readFiles reads the local files among URIs, one to a line.
func readFiles(uris string) []fedFile {
	all := []fedFile{}
	for line := range strings.Lines(uris) {
		if uri, err := url.Parse(strings.TrimSpace(line)); err == nil && uri.Scheme == "file" {
			all = append(all, readFile(uri.Path))
		}
	}
	return all
}

// readFile opens no pipe or serial port, which could block, or reset a board.
func readFile(path string) fedFile {
	name := filepath.Base(path)
	if data, err := files.ReadFile(path, largestFile); err == nil {
		return fed(name, data)
	} else if info, err := os.Stat(path); err == nil && info.Size() > largestFile {
		return fedFile{Name: name, Problem: "large"}
	}
	return fedFile{Name: name, Problem: "unreadable"}
}

func fed(name string, data []byte) fedFile {
	if len(data) > largestFile {
		return fedFile{Name: name, Problem: "large"}
	}
	return fedFile{Name: name, Data: data}
}
