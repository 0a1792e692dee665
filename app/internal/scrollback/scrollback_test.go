package scrollback

import (
	"strings"
	"testing"
)

func TestReaderThatFellBehindStartsAfreshAtALine(t *testing.T) {
	var b Buffer
	_, _ = b.Write([]byte("first\n"))
	behind := b.Since(-1).Next
	for range 3 {
		_, _ = b.Write([]byte(strings.Repeat("抵抗\n", kept/7)))
	}
	all := b.Await(t.Context(), behind)
	if !all.Fresh || len(all.Data) > 2*kept || !strings.HasPrefix(string(all.Data), "抵抗\n") {
		t.Errorf("got %d bytes from %.12q, fresh: %v", len(all.Data), all.Data, all.Fresh)
	}
	go func() { _, _ = b.Write([]byte("last")) }()
	last := b.Await(t.Context(), all.Next)
	if last.Fresh || string(last.Data) != "last" {
		t.Errorf("got %+v", last)
	}
	go b.Clear()
	if cleared := b.Await(t.Context(), last.Next); !cleared.Fresh || len(cleared.Data) > 0 {
		t.Errorf("after Clear: %+v", cleared)
	}
}
