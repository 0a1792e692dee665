package parts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// maxAge trades fresh stock figures against the keyed distributors' 1,000 calls a day.
const maxAge = 4 * time.Hour

// cache holds answers, and knows which are being fetched. Failures are never stored.
type cache struct {
	dir   string
	prune sync.Once

	mu      sync.Mutex
	answers map[string]answer
	flights map[string]chan struct{}
}

func newCache(dir string) *cache {
	if dir != "" {
		dir = filepath.Join(dir, "distributors")
	}
	return &cache{dir: dir, answers: map[string]answer{}, flights: map[string]chan struct{}{}}
}

func (c *cache) get(key string, now time.Time) (answer, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.load(key, now)
}

func (c *cache) load(key string, now time.Time) (answer, bool) {
	if a, ok := c.answers[key]; ok && a.fresh(now) {
		return a, true
	}
	delete(c.answers, key)
	if c.dir == "" {
		return answer{}, false
	}
	var a answer
	data, err := os.ReadFile(filepath.Join(c.dir, key+".json"))
	if err != nil || json.Unmarshal(data, &a) != nil || !a.fresh(now) {
		return answer{}, false
	}
	c.answers[key] = a
	return a, true
}

// fresh allows for an answer stored just after now was read, but not for a clock that was set back.
func (a answer) fresh(now time.Time) bool {
	age := now.Sub(time.UnixMilli(a.At))
	return age > -time.Minute && age < maxAge
}

// claim returns the answer, or a channel that closes when another caller's fetch
// ends, or neither: then the caller must fetch it and call release.
func (c *cache) claim(key string, now time.Time) (*answer, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a, ok := c.load(key, now); ok {
		return &a, nil
	}
	if flight, ok := c.flights[key]; ok {
		return nil, flight
	}
	c.flights[key] = make(chan struct{})
	return nil, nil
}

// release ends a claim. The answer is nil if the fetch failed.
func (c *cache) release(key string, a *answer) {
	if a != nil && c.dir != "" {
		// A cache that cannot be written costs only a request after the next start.
		_ = c.write(key, *a)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if a != nil {
		c.answers[key] = *a
	}
	close(c.flights[key])
	delete(c.flights, key)
}

func (c *cache) write(key string, a answer) error {
	c.prune.Do(c.removeOld)
	data, err := json.Marshal(a)
	if err != nil {
		return err
	}
	// A parts list can be confidential, so the folder and its files are private.
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.dir, "new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err := file.Write(data); err != nil {
		file.Close()
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(c.dir, key+".json"))
}

func (c *cache) removeOld() {
	entries, _ := os.ReadDir(c.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > maxAge {
			os.Remove(filepath.Join(c.dir, entry.Name()))
		}
	}
}
