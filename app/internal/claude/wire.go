package claude

import (
	"encoding/json"
	"strings"

	"fanout/helpers/llm"
)

type object = map[string]any

// line is one line of Claude Code's output. It has the fields of every type that we read.
type line struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype"`
	UUID    string `json:"uuid"`
	// Parent is set on what comes from a sub-agent.
	Parent  string  `json:"parent_tool_use_id"`
	Message message `json:"message"`
	Event   event   `json:"event"`

	State string            `json:"state"`
	Tasks []json.RawMessage `json:"tasks"`

	RequestID string   `json:"request_id"`
	Request   request  `json:"request"`
	Response  response `json:"response"`

	IsError bool        `json:"is_error"`
	Result  string      `json:"result"`
	Errors  []string    `json:"errors"`
	Models  modelTotals `json:"modelUsage"`
}

type message struct {
	Model   string  `json:"model"`
	Content content `json:"content"`
	Usage   tokens  `json:"usage"`
}

// event is a piece of the model's stream.
type event struct {
	Type    string  `json:"type"`
	Message message `json:"message"`
	Usage   tokens  `json:"usage"`
	Delta   struct {
		Text     string `json:"text"`
		Thinking string `json:"thinking"`
		Args     string `json:"partial_json"`
		Stop     string `json:"stop_reason"`
	} `json:"delta"`
}

// request is a question to us. A hook's has its use inside Input.
type request struct {
	Subtype string          `json:"subtype"`
	Hook    string          `json:"callback_id"`
	Name    string          `json:"tool_name"`
	ID      string          `json:"tool_use_id"`
	Input   json.RawMessage `json:"input"`
}

// use is a call of one of Claude Code's tools.
type use struct {
	ID    string          `json:"tool_use_id"`
	Name  string          `json:"tool_name"`
	Input json.RawMessage `json:"tool_input"`
	// Dir is where its last cd has left Claude Code. Only a hook tells it.
	Dir string `json:"cwd"`
}

type response struct {
	RequestID string `json:"request_id"`
	Error     string `json:"error"`
	Response  struct {
		Session struct {
			Models modelTotals `json:"model_usage"`
		} `json:"session"`
	} `json:"response"`
}

type block struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Thinking string          `json:"thinking"`
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Input    json.RawMessage `json:"input"`
	UseID    string          `json:"tool_use_id"`
	IsError  bool            `json:"is_error"`
	Content  content         `json:"content"`
}

// content is a list of blocks, or a string in place of one block of text.
type content []block

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "text", Text: text}}
		return nil
	}
	// A shape that we do not know must not cost the rest of the line.
	_ = json.Unmarshal(data, (*[]block)(c))
	return nil
}

func (c content) text() string {
	var texts []string
	for _, b := range c {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		} else {
			texts = append(texts, "["+b.Type+"]")
		}
	}
	return strings.Join(texts, "\n")
}

// tokens are those of one step, or a sum. Input leaves out the cached ones. A step's
// tokens are known as it ends; sub-agents' tokens and all cost only when a turn does.
type tokens struct {
	Input      int     `json:"input_tokens"`
	Output     int     `json:"output_tokens"`
	CacheRead  int     `json:"cache_read_input_tokens"`
	CacheWrite int     `json:"cache_creation_input_tokens"`
	Cost       float64 `json:"-"`
}

func (t tokens) plus(u tokens) tokens {
	return tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite, t.Cost + u.Cost}
}

// beyond returns what a running total has that was not counted yet.
func (t tokens) beyond(u tokens) tokens {
	return tokens{max(0, t.Input-u.Input), max(0, t.Output-u.Output), max(0, t.CacheRead-u.CacheRead), max(0, t.CacheWrite-u.CacheWrite), max(0, t.Cost-u.Cost)}
}

func (t tokens) usage() llm.Usage {
	return llm.Usage{
		InputTokens: t.Input + t.CacheRead + t.CacheWrite, OutputTokens: t.Output,
		CacheReadTokens: t.CacheRead, CacheWriteTokens: t.CacheWrite, CostUSD: &t.Cost,
	}
}

// modelTotals run from the start of a conversation, across resumes and sub-agents.
type modelTotals map[string]struct {
	Input      int     `json:"inputTokens"`
	Output     int     `json:"outputTokens"`
	CacheRead  int     `json:"cacheReadInputTokens"`
	CacheWrite int     `json:"cacheCreationInputTokens"`
	Cost       float64 `json:"costUSD"`
}

func (m modelTotals) sum() (all tokens) {
	for _, model := range m {
		all = all.plus(tokens(model))
	}
	return all
}
