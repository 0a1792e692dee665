package claude

import (
	"strings"

	"fanout/helpers/llm"
)

// step is the reply that is being written. Its text is held until a call or its
// end, since only then is it known whether the text is an answer.
type step struct {
	model  string
	parts  []llm.Part
	tokens tokens
	stop   llm.Stop
	// writing is the text of the block that is not whole yet.
	writing strings.Builder
}

func (d *driver) stream(e event) error {
	s := &d.step
	switch e.Type {
	case "message_start":
		// A stream that broke off is sent again from its start.
		*s = step{model: e.Message.Model, tokens: e.Message.Usage}
	case "content_block_delta":
		s.writing.WriteString(e.Delta.Text)
		d.run.Show(llm.Delta{Kind: llm.KindText, Text: e.Delta.Text})
		d.run.Show(llm.Delta{Kind: llm.KindReasoning, Text: e.Delta.Thinking})
		d.run.Show(llm.Delta{Kind: llm.KindCall, Text: e.Delta.Args})
	case "message_delta":
		s.tokens = s.tokens.plus(e.Usage.beyond(s.tokens))
		if e.Delta.Stop == "max_tokens" {
			s.stop = llm.StopLength
		}
	case "message_stop":
		return d.store(s.tokens)
	}
	return nil
}

// said takes whole blocks of a reply. Of a sub-agent, only the calls are shown.
func (d *driver) said(l line) error {
	// Claude Code words its own errors as replies, and gives them again in the result.
	own := l.Parent == "" && l.Message.Model != "<synthetic>"
	for _, b := range l.Message.Content {
		switch {
		case b.Type == "tool_use":
			if _, err := d.open(use{ID: b.ID, Name: b.Name, Input: b.Input}, own); err != nil {
				return err
			}
		case own && b.Type == "text":
			d.step.writing.Reset()
			d.step.parts = append(d.step.parts, llm.Text(b.Text))
		case own && b.Thinking != "":
			d.step.parts = append(d.step.parts, llm.Part{Kind: llm.KindReasoning, Text: b.Thinking})
		}
	}
	return nil
}

// store puts the held parts in the log.
func (d *driver) store(used tokens) error {
	reply := llm.Reply{Parts: d.step.parts, Stop: d.step.stop, Usage: used.usage()}
	d.step.parts, d.spent = nil, d.spent.plus(used)
	return d.run.Reply(d.step.model, reply)
}

// flush stores a reply that was cut short.
func (d *driver) flush() error {
	if text := d.step.writing.String(); text != "" {
		d.step.writing.Reset()
		d.step.parts = append(d.step.parts, llm.Text(text))
	}
	if d.step.parts == nil {
		return nil
	}
	return d.store(tokens{})
}
