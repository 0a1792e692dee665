package catalog

import (
	"context"
	"reflect"
	"time"
)

const pollEvery = 500 * time.Millisecond

// Watch calls changed at the start, and then whenever the files have changed, until ctx ends. It
// polls, which no replaced folder, edited target of a link or lost file event can blind.
func (f Folder) Watch(ctx context.Context, changed func()) {
	last := f.files()
	changed()
	for ticks := time.Tick(pollEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if now := f.files(); !reflect.DeepEqual(now, last) {
			last = now
			changed()
		}
	}
}
