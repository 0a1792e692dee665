package thread

import (
	"slices"
	"testing"

	"fanout/helpers/tool"
)

func TestWhatTheFirstReleaseScannedIsUncertainEvenAfterARedo(t *testing.T) {
	var ledger Ledger
	for _, body := range []*Changed{
		{Changes: []tool.Change{{Path: "found", After: "1", Scanned: true}, {Path: "written", After: "1"}}},
		{Changes: []tool.Change{{Path: "found", Before: "1"}, {Path: "written", Before: "1"}}, Undo: true},
		{Changes: []tool.Change{{Path: "found", After: "1"}, {Path: "written", After: "1"}}, Undo: true},
	} {
		ledger.Apply(Event{Body: body})
		if got, want := ledger.Files(), []FileChange{{"found", "added", true}, {"written", "added", false}}; !ledger.Undone && !slices.Equal(got, want) {
			t.Fatalf("the files are %v", got)
		}
	}
	if ledger.Undone {
		t.Error("the redo was not taken in")
	}
}
