package datasheet

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// textSuffix changes whenever extraction does, which drops older text.
	textSuffix = ".text1.json"
	keepFor    = 90 * 24 * time.Hour
)

// cache is a folder of downloads, named by their URL's hash, and of texts, named
// by their PDF's. It does its best: a PDF can be read without it.
type cache string

func (c cache) path(name string) string {
	if c == "" {
		return ""
	}
	return filepath.Join(string(c), name)
}

func (c cache) entry(key []byte, suffix string) string {
	return c.path(fmt.Sprintf("%x%s", sha256.Sum256(key), suffix))
}

func (c cache) download(address string) (file, bool) {
	path := c.entry([]byte(address), ".pdf")
	info, err := os.Stat(path)
	if err != nil {
		return file{}, false
	}
	data, err := os.ReadFile(path)
	return file{data: data, downloaded: info.ModTime()}, err == nil && !cutShort(data)
}

func (c cache) keepDownload(address string, pdf []byte) {
	c.write(c.entry([]byte(address), ".pdf"), pdf)
}

func (c cache) text(pdf []byte) (doc document, ok bool) {
	data, err := os.ReadFile(c.entry(pdf, textSuffix))
	return doc, err == nil && json.Unmarshal(data, &doc) == nil && len(doc.Pages) > 0
}

func (c cache) keepText(pdf []byte, doc document) {
	if data, err := json.Marshal(doc); err == nil {
		c.write(c.entry(pdf, textSuffix), data)
	}
}

// write renames into place, since other processes share the folder.
func (c cache) write(path string, data []byte) {
	if os.MkdirAll(string(c), 0o700) != nil {
		return
	}
	c.prune()
	temp, err := os.CreateTemp(string(c), "*.part")
	if err != nil {
		return
	}
	_, err = temp.Write(data)
	if temp.Close() != nil || err != nil || os.Rename(temp.Name(), path) != nil {
		_ = os.Remove(temp.Name())
	}
}

// prune removes old entries, and nothing that the cache did not write.
func (c cache) prune() {
	entries, _ := os.ReadDir(string(c))
	for _, entry := range entries {
		name := entry.Name()
		ours := filepath.Ext(name) == ".part" || len(name) > 2*sha256.Size && name[2*sha256.Size] == '.'
		if info, err := entry.Info(); ours && err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.Remove(c.path(name))
		}
	}
}

// turns is a lock for each key. Unlike callers who share one flight, those who
// wait their turn do not fail when the first is stopped.
type turns struct{ held sync.Map }

func (t *turns) take(ctx context.Context, key string) (done func(), err error) {
	mine := make(chan struct{})
	for {
		other, taken := t.held.LoadOrStore(key, mine)
		if !taken {
			return func() { t.held.Delete(key); close(mine) }, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
