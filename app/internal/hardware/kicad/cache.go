package kicad

import (
	"context"
	"sync"
)

const cacheBytes = 64 << 20

// cache keeps recent outputs in memory, and lets one caller at a time make a missing one.
type cache struct {
	mu     sync.Mutex
	kept   map[string]output
	order  []string
	size   int
	making map[string]chan struct{}
}

func newCache() *cache {
	return &cache{kept: map[string]output{}, making: map[string]chan struct{}{}}
}

// get keeps no failure, so one caller's cancellation never reaches another.
func (c *cache) get(ctx context.Context, key string, produce func() (output, error)) (output, error) {
	for {
		if err := ctx.Err(); err != nil {
			return output{}, err
		}
		c.mu.Lock()
		if out, ok := c.kept[key]; ok {
			c.mu.Unlock()
			return out, nil
		}
		done, busy := c.making[key]
		if !busy {
			c.making[key] = make(chan struct{})
			c.mu.Unlock()
			break
		}
		c.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
		}
	}

	out, err := produce()
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.making[key])
	delete(c.making, key)
	if err != nil {
		return output{}, err
	}
	c.kept[key], c.order, c.size = out, append(c.order, key), c.size+out.size()
	for c.size > cacheBytes && len(c.order) > 1 {
		c.size -= c.kept[c.order[0]].size()
		delete(c.kept, c.order[0])
		c.order = c.order[1:]
	}
	return out, nil
}
