package parts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"fanout/app/internal/hardware/shelf"
)

const (
	// maxAge trades fresh stock figures against the keyed distributors' 1,000 calls a day.
	maxAge = 4 * time.Hour
	// inMemory is more answers than three distributors give for 10,000 lines.
	inMemory = 50_000
)

// cache holds answers. Failures are never stored.
type cache struct {
	shelf.Shelf
	recent *lru.Cache[string, answer]
}

func newCache(dir string) *cache {
	if dir != "" {
		dir = filepath.Join(dir, "distributors")
	}
	recent, _ := lru.New[string, answer](inMemory) // only a size under 1 fails
	return &cache{shelf.Shelf{Dir: dir, KeepFor: maxAge}, recent}
}

func (c *cache) get(key string, now time.Time) (a answer, ok bool) {
	if a, ok := c.recent.Get(key); ok && a.fresh(now) {
		return a, true
	}
	data, err := os.ReadFile(c.Path([]byte(key), ".json"))
	if err != nil || json.Unmarshal(data, &a) != nil || !a.fresh(now) {
		return answer{}, false
	}
	c.recent.Add(key, a)
	return a, true
}

func (c *cache) put(key string, a answer) {
	c.recent.Add(key, a)
	c.Keep(c.Path([]byte(key), ".json"), encode(a))
}

// fresh allows for an answer stored just after now was read, but not for a clock that was set back.
func (a answer) fresh(now time.Time) bool {
	age := now.Sub(time.UnixMilli(a.At))
	return age > -time.Minute && age < maxAge
}
