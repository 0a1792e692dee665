package thread

import (
	"slices"

	"fanout/helpers/llm"
	"fanout/helpers/say"
)

// Omitted takes out of a model's context what its provider will not accept. The timeline keeps it.
type Omitted struct {
	// The images that Model is sent, counted from 0, go from From up to To. Another model still gets them.
	Model string `json:"model,omitempty"`
	From  int    `json:"from,omitempty"`
	To    int    `json:"to,omitempty"`
	// Reasoning says that all reasoning so far goes.
	Reasoning bool `json:"reasoning,omitempty"`
	// Mark stands in for each image, and Note tells the user.
	Mark string   `json:"mark,omitempty"`
	Note say.Text `json:"note,omitzero"`
}

// apply changes messages, but none of the parts that they share with the state.
func (omitted *Omitted) apply(messages []llm.Message) {
	at := -1
	goes := func(llm.Image) bool {
		at++
		return omitted.From <= at && at < omitted.To
	}
	for i := range messages {
		parts := slices.Clone(messages[i].Parts)
		for j, part := range parts {
			if part.Image != nil && goes(*part.Image) {
				parts[j] = llm.Text(omitted.Mark)
			} else if part.Result != nil && len(part.Result.Images) > 0 {
				result := *part.Result
				if result.Images = slices.DeleteFunc(slices.Clone(result.Images), goes); len(result.Images) < len(part.Result.Images) {
					result.Text += "\n" + omitted.Mark
					parts[j].Result = &result
				}
			}
		}
		messages[i].Parts = parts
	}
}
