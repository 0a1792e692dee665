package mock

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"fanout/helpers/llm"
)

var plainName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// thought is reasoning that the server has sent.
type thought struct{ model, text, prefix string }

// check applies the rules that do not depend on a protocol's layout. Where the
// vendors differ, the strictest rule holds for all.
func check(req Request, reasoned map[string]thought) error {
	last := len(req.Messages) - 1
	switch {
	case !req.stream:
		return errors.New("the mock only streams")
	case req.Model == "":
		return errors.New("model is required")
	case last < 0 || req.Messages[0].Role != llm.User || req.Messages[last].Role != llm.User:
		return errors.New("the conversation must begin and end with a user message")
	case req.Effort != "" && !slices.Contains(llm.Efforts(), req.Effort):
		return fmt.Errorf("%q is not a level", req.Effort)
	}
	for i, name := range req.Tools {
		if !plainName.MatchString(name) || slices.Contains(req.Tools[:i], name) {
			return fmt.Errorf("tool name %q is malformed or repeated", name)
		} else if req.schemas[i].Type != "object" {
			return fmt.Errorf("the schema of tool %s is not of type object", name)
		}
	}
	var open []string
	seen := map[string]bool{}
	for i, message := range req.Messages {
		err := checkParts(req, message)
		if err == nil && message.Role == llm.User {
			err = checkResults(message, open)
		} else if err == nil {
			open, err = checkCalls(message, seen)
		}
		if err != nil {
			return fmt.Errorf("message %d: %w", i, err)
		}
	}
	// Reasoning must come back for the calls that are being answered, unless another model
	// takes over or what stood before it has changed.
	if last > 0 && len(open) > 0 {
		want := reasoned[open[0]]
		kept := func(p llm.Part) bool { return p.Kind == llm.KindReasoning && p.Text == want.text }
		if want.model == req.Model && want.prefix == req.prefixes[last-1] && !slices.ContainsFunc(req.Messages[last-1].Parts, kept) {
			return fmt.Errorf("message %d: the reasoning before call %s was lost", last-1, open[0])
		}
	}
	if req.Protocol != "messages" {
		return nil
	}
	// This is Anthropic's limit for models with a window of 200,000 tokens.
	if req.images > 100 {
		return fmt.Errorf("too much media: 0 document pages + %d images > 100", req.images)
	}
	return checkBinding(req)
}

func checkParts(req Request, message llm.Message) error {
	if len(message.Parts) == 0 {
		return errors.New("the message is empty")
	}
	for i, part := range message.Parts {
		fromModel := part.Kind == llm.KindReasoning || part.Kind == llm.KindCall
		switch {
		case part.Kind != llm.KindText && fromModel != (message.Role == llm.Assistant):
			return fmt.Errorf("%s is not allowed in a message from %s", part.Kind, message.Role)
		case part.Kind == llm.KindText && strings.TrimSpace(part.Text) == "":
			return errors.New("a text block is empty")
		case part.Kind == llm.KindReasoning && i == len(message.Parts)-1:
			return errors.New("reasoning is not followed by text or a call")
		case part.Kind == llm.KindReasoning && req.Protocol == "responses" && string(part.Raw) != encode(sign(req.Model, part.Text)):
			return errors.New("the encrypted content of reasoning is missing or altered")
		}
	}
	return nil
}

func checkCalls(message llm.Message, seen map[string]bool) (ids []string, err error) {
	for _, part := range message.Parts {
		if call := part.Call; call != nil {
			var args map[string]any
			switch {
			case !plainName.MatchString(call.ID) || seen[call.ID]:
				return nil, fmt.Errorf("call id %q is malformed or repeated", call.ID)
			case !plainName.MatchString(call.Name):
				return nil, fmt.Errorf("call name %q is malformed", call.Name)
			case json.Unmarshal([]byte(call.Args), &args) != nil || args == nil:
				return nil, fmt.Errorf("the arguments of call %s are not a JSON object", call.ID)
			}
			seen[call.ID], ids = true, append(ids, call.ID)
		}
	}
	return ids, nil
}

func checkResults(message llm.Message, calls []string) error {
	open := slices.Clone(calls)
	for _, part := range message.Parts {
		if part.Result == nil && len(open) > 0 {
			break
		} else if part.Result == nil {
			continue
		}
		i := slices.Index(open, part.Result.CallID)
		if i < 0 {
			return fmt.Errorf("result %s answers no call of the message before", part.Result.CallID)
		}
		open = slices.Delete(open, i, i+1)
	}
	if len(open) > 0 {
		return fmt.Errorf("call %s has no result directly after it", open[0])
	}
	return nil
}

// Anthropic's "Preserved thinking": a thinking block's signature records the system
// prompt, the tools and the messages before it, and the thinking block before it.

// prefixes returns a fingerprint of what stands before each message, and last of
// the whole request. Reasoning and cache markers are no part of it.
func prefixes(req Request) []string {
	var body struct{ Tools []object }
	_ = json.Unmarshal(req.Body, &body)
	for _, tool := range body.Tools {
		delete(tool, "cache_control")
	}
	sum := sha256.New()
	record := json.NewEncoder(sum)
	_ = record.Encode([]any{req.System, body.Tools})
	all := []string{fmt.Sprintf("%x", sum.Sum(nil))}
	for _, message := range req.Messages {
		for _, part := range message.Parts {
			if part.Kind != llm.KindReasoning {
				_ = record.Encode([]any{message.Role, part})
			}
		}
		all = append(all, fmt.Sprintf("%x", sum.Sum(nil)))
	}
	return all
}

// bound is the signature of thinking that answers a request.
func bound(req Request, thinking string) string {
	previous := ""
	for _, message := range req.Messages {
		for _, part := range message.Parts {
			if part.Kind == llm.KindReasoning {
				previous = string(part.Raw)
			}
		}
	}
	return sign(req.Model, thinking) + "." + req.prefixes[len(req.Messages)] + "." + sign("", previous)
}

// checkBinding allows the oldest or the newest thinking to be left out, but none in between.
func checkBinding(req Request) error {
	previous := ""
	for i, message := range req.Messages {
		for j, part := range message.Parts {
			if part.Kind != llm.KindReasoning {
				continue
			}
			invalid := fmt.Sprintf("messages.%d.content.%d: Invalid `signature` in `thinking` block", i, j)
			switch signed := strings.Split(strings.Trim(string(part.Raw), `"`), "."); {
			case len(signed) != 3 || signed[0] != sign(req.Model, part.Text):
				return fmt.Errorf("%s", invalid)
			case signed[1] != req.prefixes[i] || previous != "" && signed[2] != sign("", previous):
				return fmt.Errorf("%s. The block is bound to a different conversation", invalid)
			}
			previous = string(part.Raw)
		}
	}
	return nil
}
