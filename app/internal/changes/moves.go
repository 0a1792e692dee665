package changes

import (
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// moves maps the place in a ledger of each change that put in one file what another had held, to the places of those others' changes.
func moves(ledger []tool.Change) map[int][]int {
	left := map[string][]int{}
	for i, c := range ledger {
		if c.Before != "" && c.Before != emptyHash && c.Before != c.After {
			left[c.Before] = append(left[c.Before], i)
		}
	}
	from := map[int][]int{}
	for i, c := range ledger {
		for _, j := range left[c.After] {
			if c.Scanned && c.Before != c.After && ledger[j].Path != c.Path {
				from[i] = append(from[i], j)
			}
		}
	}
	return from
}

// stranded returns a conflict for each file that would lose a content which does not go back to where it came from.
func stranded(ledger []tool.Change, chosen []int) (conflicts []Conflict) {
	goes, listed := map[int]bool{}, map[string]bool{}
	for _, i := range chosen {
		goes[i] = true
	}
	from := moves(ledger)
	for _, i := range chosen {
		for _, j := range from[i] {
			if name := ledger[i].Path; !goes[j] && !listed[name] {
				listed[name] = true
				conflicts = append(conflicts, Conflict{Path: name, Reason: say.F("It may be the only copy of what %s held, and that file is left as it is.", ledger[j].Path)})
			}
		}
	}
	return conflicts
}

// doubtMoves makes uncertain the steps in which a move can no longer be seen, as the file was also edited, so that no later undo strands it unasked.
func doubtMoves(ledger []tool.Change, steps []step) {
	moved, written := map[string]bool{}, map[string]bool{}
	for i := range moves(ledger) {
		moved[ledger[i].Path] = true
	}
	for _, s := range steps {
		written[s.want.hash] = true
	}
	for i, s := range steps {
		if moved[s.name] && !written[s.now.hash] {
			steps[i].made.Proven, steps[i].made.Uncertain = false, true
		}
	}
}
