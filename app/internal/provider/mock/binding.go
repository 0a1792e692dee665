package mock

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"fanout/helpers/llm"
)

// Anthropic's "Preserved thinking": a thinking block's signature records the system
// prompt, the tools and the messages before it, and the thinking block before it.

// prefixes returns a fingerprint of what stands before each message, and last of
// the whole request. Reasoning and cache markers are no part of it.
func prefixes(req Request) []string {
	var body struct {
		Tools []object `json:"tools"`
	}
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
