package engine

import (
	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

// step is one call of the model, with what is known of that model.
type step struct {
	llm.Request
	settings thread.Settings
	model    llm.Model
	// window is the model's context size in tokens, or 0 if it is unknown.
	window int
	// counted is the provider's own count of the context at the last reply.
	counted int
	// compact says that the user has asked for compaction.
	compact bool
}

// newStep opens the thread's model as it is set now. The step is usable, for
// taking the inbox, even if that fails.
func (r *Run) newStep() (*step, error) {
	self := r.Thread()
	model, info, err := r.engine.options.Models.Open(self.Settings.Model)
	s := &step{settings: self.Settings, model: model, window: info.Window}
	if r.window > 0 && (s.window == 0 || r.window < s.window) {
		s.window = r.window
	}
	s.Effort, s.CacheKey = self.Settings.Effort, self.ID
	return s, err
}

// refresh gives the step the conversation as it is now.
func (r *Run) refresh(s *step) {
	r.engine.mu.Lock()
	defer r.engine.mu.Unlock()
	s.Messages, s.counted, s.compact = r.state.Messages(s.settings.Model), r.node.Context, r.state.CompactionAsked
	r.stepAt = r.node.Last
}

// share is the most characters that each of count results or reports may have,
// so that together they leave most of the window free.
func (s *step) share(count int) int {
	if s.window == 0 {
		return thread.ModelLimit
	}
	return min(thread.ModelLimit, max(s.window/max(count, 1), 1000))
}

// tokens estimates the request. Some servers count nothing, so their count is only a floor.
func (s *step) tokens() int {
	return max(s.fixed()+s.history(), s.counted+size(s.Messages[len(s.Messages)-1:])/bytesPerToken)
}

// fixed estimates the tokens of the prompt and the tools.
func (s *step) fixed() int {
	bytes := len(s.System)
	for _, offered := range s.Tools {
		bytes += len(offered.Description) + len(offered.Schema)
	}
	return bytes / 4
}

// history estimates the tokens of the messages, erring low.
func (s *step) history() int { return size(s.Messages) / 4 }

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
