package design

import "slices"

// Patch puts Text in place of the bytes from Start to End.
type Patch struct {
	Start, End int
	Text       string
}

// Apply returns data with patches that do not overlap, and every other byte as it was.
func Apply(data []byte, patches []Patch) []byte {
	out, done := make([]byte, 0, len(data)), 0
	for _, p := range slices.SortedStableFunc(slices.Values(patches), func(a, b Patch) int { return a.Start - b.Start }) {
		out, done = append(append(out, data[done:p.Start]...), p.Text...), p.End
	}
	return append(out, data[done:]...)
}
