// Package evidence notes which design files a tool's result rests on, so that a
// report can be marked stale when one of them changes.
package evidence

import (
	"context"
	"slices"
	"strings"
	"sync"

	"fanout/app/internal/hardware/design"
	"fanout/app/internal/tools/files"
	"fanout/helpers/tool"
)

// key leads to a sync.Map with a hash for each absolute path. Checks run side by side.
type key struct{}

// Gather makes run add to its result each file that was noted under its context.
func Gather(disk *files.Disk, project string, run func(context.Context) (tool.Result, error)) func(context.Context) (tool.Result, error) {
	return func(ctx context.Context) (tool.Result, error) {
		var seen sync.Map
		result, err := run(context.WithValue(ctx, key{}, &seen))
		for path, hash := range seen.Range {
			if _, name, refused := disk.Locate(project, path.(string)); refused == nil {
				result.Evidence = append(result.Evidence, tool.Evidence{Source: name, Hash: hash.(string)})
			}
		}
		slices.SortFunc(result.Evidence, func(a, b tool.Evidence) int { return strings.Compare(a.Source, b.Source) })
		return result, err
	}
}

// Saw notes the bytes that were read from a file. The first reading is kept, so
// that a save during the call makes its result stale.
func Saw(ctx context.Context, path string, data []byte) {
	if seen, ok := ctx.Value(key{}).(*sync.Map); ok {
		seen.LoadOrStore(path, tool.Hash(data))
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
