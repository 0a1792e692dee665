package thread

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"fanout/helpers/llm"
)

// Section is what a model is told on one topic, such as the date or the mode.
type Section struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
	// Ended tells a model that was given a Text that there is none now.
	Ended string `json:"ended,omitempty"`
}

// Briefed records what a model is told beside the conversation. Vendors bind
// reasoning to all that stood before it, so a Prompt or Tools end the reasoning
// so far, and any other change is News, which is appended as a notice.
type Briefed struct {
	Prompt []Section  `json:"prompt,omitempty"`
	Tools  []llm.Tool `json:"tools,omitempty"`
	News   []Section  `json:"news,omitempty"`
}

// briefing is the fold of Briefed events.
type briefing struct {
	prompt []Section
	tools  []llm.Tool
	// news has, by topic, the latest text in the conversation, which overrides the prompt's.
	news map[string]string
}

// Prefix returns the system prompt and the tools that the conversation is sent with.
func (s *State) Prefix() (system string, tools []llm.Tool) {
	return Prompt(s.briefing.prompt), s.briefing.tools
}

// Prompt joins sections into a system prompt.
func Prompt(sections []Section) string {
	var texts []string
	for _, section := range sections {
		if section.Text != "" {
			texts = append(texts, section.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// Brief returns the least that brings the model up to date, or nil if it is.
func (s *State) Brief(sections []Section, tools []llm.Tool) *Briefed {
	var briefed Briefed
	told := s.briefing
	if told.prompt == nil {
		briefed.Prompt, told.prompt = sections, sections
	}
	if len(missing(tools, told.tools)) > 0 {
		briefed.Tools, told.tools = tools, tools
	}
	// A tool that has gone stays listed, since it may come back.
	gone := Section{Topic: "tools", Ended: "All of your tools can be called again."}
	if names := missing(told.tools, tools); len(names) > 0 {
		gone.Text = "These tools cannot be called now: " + strings.Join(names, ", ") + "."
	}
	for _, section := range append(slices.Clip(sections), gone) {
		if told.on(section.Topic) != section.Text {
			briefed.News = append(briefed.News, section)
		}
	}
	if briefed.Prompt == nil && briefed.Tools == nil && briefed.News == nil {
		return nil
	}
	return &briefed
}

func (b briefing) on(topic string) string {
	text, noticed := b.news[topic]
	if i := slices.IndexFunc(b.prompt, func(section Section) bool { return section.Topic == topic }); i >= 0 && !noticed {
		return b.prompt[i].Text
	}
	return text
}

// missing names the tools that are not, word for word, among the others.
func missing(tools, others []llm.Tool) (names []string) {
	for _, t := range tools {
		if !slices.ContainsFunc(others, func(other llm.Tool) bool {
			return t.Name == other.Name && t.Description == other.Description && bytes.Equal(t.Schema, other.Schema)
		}) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (s *State) applyBriefed(briefed *Briefed) {
	if briefed.Prompt != nil {
		s.briefing.prompt, s.staleTurns = briefed.Prompt, len(s.turns)
	}
	if briefed.Tools != nil {
		s.briefing.tools, s.staleTurns = briefed.Tools, len(s.turns)
	}
	if briefed.News == nil {
		return
	}
	notice := "This has changed, and replaces what you were told of it before:"
	for _, section := range briefed.News {
		s.briefing.news[section.Topic] = section.Text
		notice += "\n\n" + strings.TrimSpace(cmp.Or(section.Text, section.Ended))
	}
	s.addUserPart(llm.Text("<notice>" + Disarm(notice) + "</notice>"))
}
