package script

import (
	"regexp"
	"slices"
	"strings"

	"fanout/helpers/llm"
)

// Scene is the conversation so far, as a script asks about it.
type Scene struct {
	messages []llm.Message
}

// The kinds of Input. All but Typed are the tags that the engine puts around text.
const (
	Typed   = "typed"
	Task    = "task"
	Message = "message"
	Report  = "report"
	Notice  = "notice"
)

// Input is something that the model was told, other than a tool's result.
type Input struct {
	Kind, From, Status, Text string
	// New marks input that the model has not yet replied to.
	New bool
}

var tagged = regexp.MustCompile(`(?s)^<(task|message|report|notice)(?: from="(.*?)")?(?: status="(\w+)")?>(.*)</\w+>$`)

// Inputs returns the inputs of the given kinds, oldest first.
func (s Scene) Inputs(kinds ...string) []Input {
	var inputs []Input
	for i, message := range s.messages {
		for _, part := range message.Parts {
			if message.Role != llm.User || part.Kind != llm.KindText {
				continue
			}
			input := Input{Kind: Typed, Text: strings.TrimSpace(part.Text)}
			if match := tagged.FindStringSubmatch(input.Text); match != nil {
				input = Input{Kind: match[1], From: match[2], Status: match[3], Text: strings.TrimSpace(match[4])}
			}
			input.New = i == len(s.messages)-1
			if slices.Contains(kinds, input.Kind) {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}

// Result returns the latest result of a call, and whether the call was made.
func (s Scene) Result(call Call) (llm.Result, bool) {
	args := call.Args.String()
	for i := len(s.messages) - 2; i >= 0; i-- {
		for _, part := range s.messages[i].Parts {
			if part.Call == nil || part.Call.Name != call.Tool || part.Call.Args != args {
				continue
			}
			for _, answer := range s.messages[i+1].Parts {
				if answer.Result != nil && answer.Result.CallID == part.Call.ID {
					return *answer.Result, true
				}
			}
		}
	}
	return llm.Result{}, false
}

// Pending returns the first of the steps that has a call still to be made.
func (s Scene) Pending(steps ...Step) (Step, bool) {
	for _, step := range steps {
		for _, call := range step.Calls {
			if _, made := s.Result(call); !made {
				return step, true
			}
		}
	}
	return Step{}, false
}

// JustCalled reports whether the model's last reply called a tool.
func (s Scene) JustCalled(tool string) bool {
	return len(s.messages) > 1 && slices.ContainsFunc(s.messages[len(s.messages)-2].Parts, func(part llm.Part) bool {
		return part.Call != nil && part.Call.Name == tool
	})
}

// Said reports whether one of the model's replies holds a text.
func (s Scene) Said(text string) bool {
	return slices.ContainsFunc(s.messages, func(message llm.Message) bool {
		return message.Role == llm.Assistant && strings.Contains(llm.Join(message.Parts, llm.KindText), strings.TrimSpace(text))
	})
}
