package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

// carried is a conversation divided for compaction.
type carried struct {
	// anchor and latest, the message that the model has not yet seen, go on word for word if they fit.
	anchor, latest string
	// past is to be summarised. It has all that was not kept whole.
	past string
	// cut says that a task or the user's own words did not fit.
	cut bool
}

// leastShare is what each part keeps, in bytes, however little room there is.
const leastShare = 300

func carry(messages []llm.Message, anchor string, budget int) (c carried) {
	room := budget * 11 / 20
	var unseen []llm.Part
	if last := len(messages) - 1; messages[last].Role == llm.User {
		messages, unseen = messages[:last], messages[last].Parts
	}
	if !slices.ContainsFunc(unseen, func(part llm.Part) bool { return strings.Contains(part.Text, anchor) }) {
		c.anchor = excerpt(anchor, budget/3)
		c.cut, room = c.anchor != anchor, room-len(c.anchor)
	}

	// The user's words are served first, newest first. The rest share what is left, so that short ones stay whole.
	texts, order := wordParts(messages, unseen), make([]int, len(unseen))
	for i := range order {
		order[i] = i
	}
	rank := func(i int) int {
		if own(texts[i]) {
			return -i - 1
		}
		return len(texts[i])
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	var overflow []llm.Part
	for done, i := range order {
		left, whole := len(order)-done, texts[i]
		share := room / left
		if own(whole) {
			share = room - leastShare*(left-1)
		}
		if texts[i] = excerpt(whole, max(share, leastShare)); texts[i] != whole {
			overflow, c.cut = append(overflow, unseen[i]), c.cut || own(whole)
		}
		room -= len(texts[i])
	}
	c.latest = strings.Join(texts, "\n\n")
	c.past = transcript(append(slices.Clip(messages), llm.Message{Role: llm.User, Parts: overflow}))
	return c
}

// own tells a task, or what the user typed, from what Fanout or another agent says.
func own(text string) bool {
	return !slices.ContainsFunc([]string{"<notice>", "<report ", "<message "}, func(tag string) bool { return strings.HasPrefix(text, tag) })
}

// wordParts words each part of the message that follows before, as text that needs no call to answer.
func wordParts(before []llm.Message, parts []llm.Part) []string {
	calls := map[string]string{}
	for _, reply := range before[max(len(before)-1, 0):] {
		for _, part := range reply.Parts {
			if part.Call != nil {
				calls[part.Call.ID] = part.Call.Name + " " + excerpt(part.Call.Args, 200)
			}
		}
	}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
		if result := part.Result; result != nil {
			if texts[i] = result.Text; len(result.Images) > 0 {
				texts[i] += "\n[Its image was left out; call again to see it.]"
			}
			texts[i] = "<notice>" + thread.Disarm("Your last call, "+calls[result.CallID]+", gave this data:\n"+texts[i]) + "</notice>"
		}
	}
	return texts
}

// transcript words messages as plain text, which any model takes without the tools.
func transcript(messages []llm.Message) string {
	const resultLimit = 4000
	var out strings.Builder
	for _, message := range messages {
		for _, part := range message.Parts {
			switch part.Kind {
			case llm.KindText:
				fmt.Fprintf(&out, "[%s] %s\n\n", map[llm.Role]string{llm.User: "to the agent", llm.Assistant: "agent"}[message.Role], part.Text)
			case llm.KindCall:
				fmt.Fprintf(&out, "[agent calls %s] %s\n\n", part.Call.Name, excerpt(part.Call.Args, resultLimit))
			case llm.KindResult:
				fmt.Fprintf(&out, "[tool result] %s\n\n", excerpt(part.Result.Text, resultLimit))
			}
		}
	}
	return out.String()
}

// excerpt keeps the two ends of a text that has more than size bytes.
func excerpt(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size*2/3]+"\n[…a part is left out…]\n"+text[len(text)-size/3:], "")
}
