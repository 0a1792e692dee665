package thread

import (
	"slices"

	"fanout/helpers/llm"
)

// Omitted takes out of a model's context what its provider will not accept. The timeline keeps it.
type Omitted struct {
	// The images in the context, counted from 0, go from From up to To.
	From int `json:"from,omitempty"`
	To   int `json:"to,omitempty"`
	// Reasoning says that all reasoning so far goes.
	Reasoning bool `json:"reasoning,omitempty"`
	// Mark stands in for each image, and Note tells the user.
	Mark string `json:"mark,omitempty"`
	Note string `json:"note,omitempty"`
}

func (s *State) omit(omitted *Omitted) {
	if omitted.Reasoning {
		s.staleTurns = len(s.turns)
	}
	at := -1
	goes := func(llm.Image) bool {
		at++
		return omitted.From <= at && at < omitted.To
	}
	for i := range s.turns {
		// A request that is under way may share these.
		parts, changed := slices.Clone(s.turns[i].Parts), false
		for j, part := range parts {
			if part.Image != nil && goes(*part.Image) {
				parts[j], changed = llm.Text(omitted.Mark), true
			} else if part.Result != nil {
				result := *part.Result
				if result.Images = slices.DeleteFunc(slices.Clone(result.Images), goes); len(result.Images) < len(part.Result.Images) {
					result.Text += "\n" + omitted.Mark
					parts[j].Result, changed = &result, true
				}
			}
		}
		// Reasoning that followed a changed turn was bound to it.
		if s.turns[i].Parts = parts; changed && i < len(s.turns)-1 {
			s.staleTurns = len(s.turns)
		}
	}
}
