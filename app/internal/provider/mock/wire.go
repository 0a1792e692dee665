package mock

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

	"fanout/helpers/llm"
)

type object = map[string]any

// events writes server-sent events.
type events struct {
	w   http.ResponseWriter
	ctx context.Context
}

func (e *events) raw(text string) {
	_, _ = fmt.Fprint(e.w, text, "\n\n")
	_ = http.NewResponseController(e.w).Flush()
}

func (e *events) send(kind string, fields object) {
	fields["type"] = kind
	e.raw("event: " + kind + "\ndata: " + encode(fields))
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("mock: the script's reply is not JSON: %v", err))
	}
	return string(data)
}

func (c Call) args() string {
	if text, ok := c.Args.(string); ok {
		return text
	}
	if c.Args == nil {
		return "{}"
	}
	return encode(c.Args)
}

// paced yields a text's pieces or, with a pace, its words.
func (e *events) paced(text string, pace time.Duration) iter.Seq[string] {
	if pace == 0 {
		return slices.Values(pieces(text))
	}
	return func(yield func(string) bool) {
		for word := range strings.SplitAfterSeq(text, " ") {
			if time.Sleep(pace); e.ctx.Err() != nil || !yield(word) {
				return
			}
		}
	}
}

// pieces splits a text in up to three, so that a client has to join them.
func pieces(text string) (all []string) {
	for runes := range slices.Chunk([]rune(text), len([]rune(text))/3+1) {
		all = append(all, string(runes))
	}
	return all
}

// newID is random, so that a thread can go on against another Server.
func newID(prefix string) string { return prefix + "_" + rand.Text() }

// sign stands for a signature or for encryption. It binds reasoning to its model.
func sign(model, reasoning string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(model+"\x00"+reasoning)))
}

func reasoningPart(text, proof string) llm.Part {
	return llm.Part{Kind: llm.KindReasoning, Text: text, Raw: json.RawMessage(encode(proof))}
}

func callPart(id, name, args string) llm.Part {
	return llm.Part{Kind: llm.KindCall, Call: &llm.Call{ID: id, Name: name, Args: args}}
}

// add appends parts to the last message if it has the role, else starts a message.
func (r *Request) add(role llm.Role, parts ...llm.Part) {
	if last := len(r.Messages) - 1; last >= 0 && r.Messages[last].Role == role {
		r.Messages[last].Parts = append(r.Messages[last].Parts, parts...)
	} else {
		r.Messages = append(r.Messages, llm.Message{Role: role, Parts: parts})
	}
}

type schema struct{ Type string }

func (r *Request) offer(tool string, s schema) {
	r.Tools, r.schemas = append(r.Tools, tool), append(r.schemas, s)
}

// content is a list of blocks, for which every protocol also takes a string.
type content []block

// block has the fields of a content block in any protocol.
type block struct {
	Type      string          `json:"type"`
	Text      string          `json:"text"`
	ImageURL  json.RawMessage `json:"image_url"`
	Thinking  string          `json:"thinking"`
	Signature string          `json:"signature"`
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Input     json.RawMessage `json:"input"`
	ToolUseID string          `json:"tool_use_id"`
	IsError   bool            `json:"is_error"`
	Content   content         `json:"content"`
	Cache     *struct{}       `json:"cache_control"`
	Source    struct {
		MediaType string `json:"media_type"`
		Data      []byte `json:"data"`
	} `json:"source"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if data[0] == '"' && json.Unmarshal(data, &text) == nil {
		*c = content{{Type: "string", Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]block)(c))
}

func (c content) text() (all string) {
	for _, b := range c {
		all += b.Text
	}
	return all
}

// parts decodes text and images, given the protocol's names for the two.
func (c content) parts(textType, imageType string) ([]llm.Part, error) {
	var parts []llm.Part
	for _, b := range c {
		switch b.Type {
		case "string", textType:
			parts = append(parts, llm.Text(b.Text))
		case imageType:
			image, err := b.image()
			if err != nil {
				return nil, err
			}
			parts = append(parts, llm.Part{Kind: llm.KindImage, Image: &image})
		default:
			return nil, fmt.Errorf("a block of type %q is not allowed here", b.Type)
		}
	}
	return parts, nil
}

func (b block) image() (llm.Image, error) {
	image := llm.Image{MediaType: b.Source.MediaType, Data: b.Source.Data}
	if b.Type != "image" {
		var link struct{ URL string }
		target := any(&link)
		if b.Type == "input_image" {
			target = &link.URL
		}
		if err := json.Unmarshal(b.ImageURL, target); err != nil {
			return image, err
		}
		mediaType, data, _ := strings.Cut(strings.TrimPrefix(link.URL, "data:"), ";base64,")
		image.MediaType = mediaType
		image.Data, _ = base64.StdEncoding.DecodeString(data)
	}
	if len(image.Data) == 0 || !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, image.MediaType) {
		return image, errors.New("an image must be PNG, JPEG, GIF or WebP, in base64")
	}
	return image, nil
}

func resultPart(callID string, parts []llm.Part) llm.Part {
	result := &llm.Result{CallID: callID}
	for _, part := range parts {
		result.Text += part.Text
		if part.Image != nil {
			result.Images = append(result.Images, *part.Image)
		}
	}
	return llm.Part{Kind: llm.KindResult, Result: result}
}
