// Package evidence notes which design files a tool's result rests on, so that a
// report can be marked stale when one of them changes.
package evidence

import (
	"context"
	"maps"
	"slices"
	"sync"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

type key struct{}

// seen holds a hash for each absolute path. Checks run side by side.
type seen struct {
	mu     sync.Mutex
	hashes map[string]string
}

// Gather makes run add to its result each file that was noted under its context.
func Gather(disk *files.Disk, project string, run func(context.Context) (tool.Result, error)) func(context.Context) (tool.Result, error) {
	return func(ctx context.Context) (tool.Result, error) {
		s := &seen{hashes: map[string]string{}}
		result, err := run(context.WithValue(ctx, key{}, s))
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, path := range slices.Sorted(maps.Keys(s.hashes)) {
			if _, name, refused := disk.Locate(project, path); refused == nil {
				result.Evidence = append(result.Evidence, tool.Evidence{Source: name, Hash: s.hashes[path]})
			}
		}
		return result, err
	}
}

// Saw notes the bytes that were read from a file. The first reading is kept, so
// that a save during the call makes its result stale.
func Saw(ctx context.Context, path string, data []byte) {
	s, ok := ctx.Value(key{}).(*seen)
	if !ok {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hashes[path] == "" {
		s.hashes[path] = tool.Hash(data)
	}
}

// File notes a file that something else is about to read, and to complain of if it cannot.
func File(ctx context.Context, path string) {
	if ctx.Value(key{}) == nil {
		return
	}
	if data, err := (*design.Files)(nil).Read(path); err == nil {
		Saw(ctx, path, data)
	}
}

// Without returns a context under which nothing is noted.
func Without(ctx context.Context) context.Context { return context.WithValue(ctx, key{}, nil) }
