package changes

import (
	"cmp"
	"slices"
	"sort"

	"github.com/aymanbagabas/go-udiff/lcs"

	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
)

var (
	errCollision = say.Errorf("The same lines have been changed since.")
	errBinary    = say.Errorf("It has been changed since, and is not text that can be merged.")
	errRecoded   = say.Errorf("It has been changed since, and its versions differ in encoding or line ends.")
)

// merge makes in now the change that leads from base to want.
func (t *Tracker) merge(base, want, now []byte) ([]byte, error) {
	var versions [3]files.Lines
	var encoding, newline string
	for i, raw := range [][]byte{base, want, now} {
		v, ok := t.disk.SplitLines(raw)
		if !ok {
			return nil, errBinary
		}
		if versions[i] = v; len(v.Lines) == 0 {
			continue
		}
		encoding, newline = cmp.Or(encoding, v.Encoding), cmp.Or(newline, v.Newline)
		if v.Newline != newline || v.Encoding != "" && v.Encoding != encoding {
			return nil, errRecoded
		}
	}
	b, w, n := versions[0], versions[1], versions[2]
	lines, ok := mergeLines(b.Lines, hunks(b.Lines, w.Lines), hunks(b.Lines, n.Lines))
	if !ok {
		return nil, errCollision
	}
	if n.Lines, n.Newline = lines, newline; n.Mark == b.Mark {
		n.Mark = w.Mark
	}
	if n.Open == b.Open {
		n.Open = w.Open
	}
	return n.Bytes(), nil
}

// hunk replaces the base's lines from start up to end.
type hunk struct {
	start, end int
	lines      []string
}

// covers reports whether h already does what other would, as after an undo by hand.
func (h hunk) covers(other hunk) bool {
	switch n := len(other.lines); {
	case other.start == other.end:
		return len(h.lines) >= n && (h.start == other.start && slices.Equal(h.lines[:n], other.lines) ||
			h.end == other.end && slices.Equal(h.lines[len(h.lines)-n:], other.lines))
	case n == 0 && len(h.lines) == 0:
		return h.start <= other.start && other.end <= h.end
	}
	return h.start == other.start && h.end == other.end && slices.Equal(h.lines, other.lines)
}

// mergeLines lets hunks touch, but not overlap, nor insert at one place, where their order is unknown.
func mergeLines(base []string, undo, later []hunk) (out []string, ok bool) {
	all := slices.Clone(later)
	for _, u := range undo {
		covered := false
		for i := sort.Search(len(later), func(i int) bool { return later[i].end >= u.start }); i < len(later) && later[i].start <= u.end; i++ {
			covered = covered || later[i].covers(u)
		}
		if !covered {
			all = append(all, u)
		}
	}
	slices.SortFunc(all, func(a, b hunk) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	at := 0
	for i, h := range all {
		if h.start < at || i > 0 && all[i-1].start == h.end {
			return nil, false
		}
		out, at = append(append(out, base[at:h.start]...), h.lines...), h.end
	}
	return append(out, base[at:]...), true
}

// hunks lists the differences in order. Lines that are replaced one for one
// each get a hunk, so that an edit to one does not involve its neighbour.
func hunks(base, other []string) (list []hunk) {
	for _, h := range align(base, other, 0) {
		if h.end-h.start != len(h.lines) {
			list = append(list, h)
			continue
		}
		for i := range h.lines {
			if base[h.start+i] != h.lines[i] {
				list = append(list, hunk{h.start + i, h.start + i + 1, h.lines[i : i+1]})
			}
		}
	}
	return list
}

// exactUpTo is the size of difference beyond which package lcs stops looking for the shortest.
const exactUpTo = 90

// align compares b with a, which starts at offset in the base.
func align(a, b []string, offset int) (list []hunk) {
	// Equal ends are dropped first, so that both sides of a merge place an edit among repeated lines alike.
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, offset = a[1:], b[1:], offset+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if len(a) == 0 && len(b) == 0 {
		return nil
	}
	size := 0
	for _, d := range lcs.DiffLines(a, b) {
		list = append(list, hunk{offset + d.Start, offset + d.End, b[d.ReplStart:d.ReplEnd]})
		size += d.End - d.Start + d.ReplEnd - d.ReplStart
	}
	if size <= exactUpTo {
		return list
	}
	pairs := anchors(a, b)
	if len(pairs) == 0 {
		return list
	}
	list = nil
	i, j := 0, 0
	for _, pair := range append(pairs, [2]int{len(a), len(b)}) {
		list = append(list, align(a[i:pair[0]], b[j:pair[1]], offset+i)...)
		i, j = pair[0]+1, pair[1]+1
	}
	return list
}

// anchors returns the places of the most lines that occur once in each of a and b, and in the same order.
func anchors(a, b []string) (chain [][2]int) {
	inA, inB := make(map[string]int, len(a)), make(map[string][]int, len(b))
	for _, line := range a {
		inA[line]++
	}
	for j, line := range b {
		inB[line] = append(inB[line], j)
	}
	type link struct {
		pair     [2]int
		previous *link
	}
	// tails[n] ends the chain of n pairs that stops earliest in b.
	tails := []*link{{pair: [2]int{-1, -1}}}
	for i, line := range a {
		if inA[line] == 1 && len(inB[line]) == 1 {
			n := sort.Search(len(tails), func(n int) bool { return tails[n].pair[1] > inB[line][0] })
			tails = slices.Replace(tails, n, min(n+1, len(tails)), &link{[2]int{i, inB[line][0]}, tails[n-1]})
		}
	}
	for l := tails[len(tails)-1]; l.previous != nil; l = l.previous {
		chain = append(chain, l.pair)
	}
	slices.Reverse(chain)
	return chain
}
