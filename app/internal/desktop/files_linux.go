//go:build desktop

package desktop

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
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
	files := []fedFile{}
	for line := range strings.Lines(uris) {
		if uri, err := url.Parse(strings.TrimSpace(line)); err == nil && uri.Scheme == "file" {
			files = append(files, readFile(uri.Path))
		}
	}
	return files
}

func readFile(path string) fedFile {
	unreadable := fedFile{Name: filepath.Base(path), Problem: "unreadable"}
	// Opening a pipe or a serial port could block, or reset a board.
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return unreadable
	}
	file, err := os.Open(path)
	if err != nil {
		return unreadable
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, largestFile+1))
	if err != nil {
		return unreadable
	}
	return fed(filepath.Base(path), data)
}

func fed(name string, data []byte) fedFile {
	if len(data) > largestFile {
		return fedFile{Name: name, Problem: "large"}
	}
	return fedFile{Name: name, Data: data}
}
