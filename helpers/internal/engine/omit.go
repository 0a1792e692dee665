package engine

import (
	"slices"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/say"
)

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
