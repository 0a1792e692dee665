// Package scrollback keeps the end of a stream of bytes, for readers that come and go.
package scrollback

import (
	"bytes"
	"context"
	"sync"
)

// kept is the least that is kept; up to twice as much may be.
const kept = 512 << 10

// Buffer is ready for use. An offset counts from the stream's first byte.
type Buffer struct {
	mu    sync.Mutex
	data  []byte
	start int64
	// grown, if set, is closed at the next change.
	grown chan struct{}
}

// Piece is a stretch of the stream.
type Piece struct {
	Data []byte `json:"data"`
	// Next is the offset after Data.
	Next int64 `json:"next"`
	// Fresh is set if Data does not follow on from the offset asked for, and is all that is kept.
	Fresh bool `json:"fresh,omitempty"`
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.data = append(b.data, data...); len(b.data) > 2*kept {
		// A line's start is seldom inside a character or an escape sequence.
		cut := len(b.data) - kept
		cut += bytes.IndexByte(b.data[cut:cut+4096], '\n') + 1
		b.data, b.start = append(b.data[:0], b.data[cut:]...), b.start+int64(cut)
	}
	b.wake()
	return len(data), nil
}

// Clear forgets what is kept. Every reader's next Piece is Fresh.
func (b *Buffer) Clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.data, b.start = nil, b.start+int64(len(b.data))+1
	b.wake()
}

func (b *Buffer) wake() {
	if b.grown != nil {
		close(b.grown)
		b.grown = nil
	}
}

// Since returns what follows an offset. A negative one asks for all that is kept.
func (b *Buffer) Since(offset int64) Piece {
	b.mu.Lock()
	defer b.mu.Unlock()
	end := b.start + int64(len(b.data))
	if offset < b.start || offset > end {
		return Piece{Data: bytes.Clone(b.data), Next: end, Fresh: true}
	}
	return Piece{Data: bytes.Clone(b.data[offset-b.start:]), Next: end}
}

// Await is Since, once there is news or ctx has ended.
func (b *Buffer) Await(ctx context.Context, offset int64) Piece {
	b.mu.Lock()
	if b.grown == nil {
		b.grown = make(chan struct{})
	}
	grown, caughtUp := b.grown, offset == b.start+int64(len(b.data))
	b.mu.Unlock()
	if caughtUp {
		select {
		case <-grown:
		case <-ctx.Done():
		}
	}
	return b.Since(offset)
}
