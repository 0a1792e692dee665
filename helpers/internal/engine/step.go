package engine

import (
	"cmp"
	"slices"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// step is one call of the model, with what is known of that model.
type step struct {
	llm.Request
	// sections and offered are the prompt and the tools as they are now. The Request has them as first sent.
	sections []thread.Section
	offered  []llm.Tool
	settings thread.Settings
	model    llm.Model
	info     llm.Info
	// window is the model's context size in tokens, or 0 if it is unknown.
	window int
	// counted is the provider's own count of the context at the last reply.
	counted int
	// compact says that the user has asked for compaction.
	compact bool
}

// newStep opens the thread's model as it is set now. The step is usable, for
// taking the inbox, even if that fails.
func (r *Run) newStep(tools []tool.Tool) (*step, error) {
	models := r.engine.options.Models
	if learner, ok := models.(llm.Learner); ok && r.learned != r.Thread().Settings.Model {
		r.learned = r.Thread().Settings.Model
		learner.Learn(r.ctx, r.learned)
	}
	self := r.Thread()
	model, info, err := models.Open(self.Settings.Model)
	s := &step{sections: r.equipment.Prompt(self.Settings), offered: tool.Describe(tools), settings: self.Settings, model: model, info: info, window: info.Window}
	if r.window > 0 && (s.window == 0 || r.window < s.window) {
		s.window = r.window
	}
	for i, section := range s.sections {
		s.sections[i].Text = r.hide(section.Text)
	}
	s.System, s.Tools, s.Effort, s.CacheKey = thread.Prompt(s.sections), s.offered, self.Settings.Effort, self.ID
	return s, cmp.Or(err, Cramped(info, s.System, s.Tools))
}

// leastRoom is the tokens that a request, a small result and a reply need between them.
const leastRoom = 2500

// Cramped refuses a model whose window has no room beside the prompt and the tools.
// Some servers would cut the conversation without a word.
func Cramped(info llm.Info, system string, tools []llm.Tool) error {
	needed := fixed(system, tools) + leastRoom
	if info.Window == 0 || info.Window >= needed {
		return nil
	}
	return &llm.Error{Fault: llm.FaultModel, Message: say.F(
		"The model %s has a context of %d tokens, and Fanout needs about %d for its instructions, its tools and one result. %s",
		info.ID, info.Window, (needed+99)/100*100, cmp.Or(info.Enlarge, say.F("Choose a model with a larger one.")))}
}

// refresh gives the step the conversation as it is now.
func (r *Run) refresh(s *step) {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	s.Messages, s.counted, s.compact = r.state.Messages(s.settings.Model), r.node.Context, r.state.CompactionAsked
	if system, tools := r.state.Prefix(); system != "" {
		s.System, s.Tools = system, tools
	}
	r.stepAt = r.node.Last
}

// share is the most characters that each of count results or reports may have,
// so that together they leave most of the window free.
func (s *step) share(count int) int {
	if s.window == 0 {
		return thread.ModelLimit
	}
	return min(thread.ModelLimit, max(min(s.window, s.free()*3/2)/max(count, 1), 1000))
}

// free is the tokens that the window has for the conversation.
func (s *step) free() int { return max(s.window-s.fixed(), leastRoom) }

// tokens estimates the request. Some servers count nothing, so their count is only a floor.
func (s *step) tokens() int {
	last := len(s.Messages) - 1
	return max(s.fixed()+size(s.Messages[:last])/4, s.counted) + size(s.Messages[last:])/bytesPerToken
}

func (s *step) fixed() int { return fixed(s.System, s.Tools) }

// fixed estimates the tokens of a prompt and its tools.
func fixed(system string, tools []llm.Tool) int {
	// wrapping is the JSON that a server puts around each tool.
	const wrapping = 70
	bytes := len(system)
	for _, offered := range tools {
		bytes += wrapping + len(offered.Name) + len(offered.Description) + len(offered.Schema)
	}
	return bytes / 4
}

// size is the bytes of text in messages, with an allowance for each image.
func size(messages []llm.Message) (bytes int) {
	const image = 6000
	for _, message := range messages {
		for _, part := range message.Parts {
			switch bytes += len(part.Text); part.Kind {
			case llm.KindCall:
				bytes += len(part.Call.Args)
			case llm.KindResult:
				bytes += len(part.Result.Text) + image*len(part.Result.Images)
			case llm.KindImage:
				bytes += image
			}
		}
	}
	return bytes
}

// The strictest vendor takes 100 images in a request, and 32 MB once they are in base64.
const (
	maxImages     = 100
	maxImageBytes = 20 << 20
)

// surplus leaves out the older half of the images if they are more than a request
// may hold. It cuts so deep because each cut costs the prompt cache.
func surplus(messages []llm.Message) *thread.Omitted {
	images, bytes := llm.Images(messages), 0
	for _, image := range images {
		bytes += len(image.Data)
	}
	if len(images) <= maxImages && bytes <= maxImageBytes {
		return nil
	}
	return olderHalf(len(images))
}

func olderHalf(images int) *thread.Omitted {
	return &thread.Omitted{
		To: (images + 1) / 2, Mark: "[An older image was left out, to make room.]",
		Note: say.F("The model can take no more images at once, so it goes on without the older ones."),
	}
}

// remedy returns what to leave out of a refused request, or nil if nothing would help.
func remedy(messages []llm.Message, failure *llm.Error) *thread.Omitted {
	images := len(llm.Images(messages))
	switch {
	case failure.Fault == llm.FaultImages && images > 1:
		return olderHalf(images)
	case (failure.Fault == llm.FaultImage || failure.Fault == llm.FaultImages) && images > 0:
		// Vendors seldom say which. Those in the last message are the likely ones, as the others have been accepted.
		accepted := len(llm.Images(messages[:len(messages)-1]))
		return &thread.Omitted{
			From: accepted % images, To: images, Mark: "[An image was left out, because the provider refused it.]",
			Note: say.Sentences(say.F("The model goes on without an image."), failure.Message),
		}
	case failure.Fault == llm.FaultReasoning && slices.ContainsFunc(messages, hasRaw):
		return &thread.Omitted{Reasoning: true}
	}
	return nil
}

func hasRaw(message llm.Message) bool {
	return slices.ContainsFunc(message.Parts, func(part llm.Part) bool { return part.Raw != nil })
}

func (r *Run) omit(s *step, omitted *thread.Omitted) error {
	defer r.refresh(s)
	// Reasoning that followed an image was bound to it.
	earlier := len(llm.Images(s.Messages[:len(s.Messages)-1]))
	omitted.Model, omitted.Reasoning = s.settings.Model, omitted.Reasoning || omitted.From < earlier
	return r.add(omitted)
}
