// Package llm defines messages and the one call that a language model answers.
package llm

import (
	"encoding/base64"
	"encoding/json"
	"strings"
)

// Role says who a message is from.
type Role string

// The two roles. Tool results travel in user messages.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn. In a Request, roles alternate from User to User, no
// message is empty, and the results of a turn's calls open the next message.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
}

// Kind says which field of a Part holds its content.
type Kind string

// The kinds of Part.
const (
	KindText      Kind = "text"
	KindReasoning Kind = "reasoning"
	KindImage     Kind = "image"
	KindCall      Kind = "call"
	KindResult    Kind = "result"
)

// Part is one block of a message.
type Part struct {
	Kind   Kind    `json:"kind"`
	Text   string  `json:"text,omitempty"`
	Image  *Image  `json:"image,omitempty"`
	Call   *Call   `json:"call,omitempty"`
	Result *Result `json:"result,omitempty"`
	// Raw is what the provider needs to replay the block, such as a signature
	// or encrypted reasoning. Only the model that wrote it ever gets it back.
	Raw json.RawMessage `json:"raw,omitempty"`
}

// Image is a PNG, JPEG, GIF or WebP picture.
type Image struct {
	MediaType string `json:"mediaType"`
	Data      []byte `json:"data"`
}

// URL returns the image as a data: URL.
func (i Image) URL() string {
	return "data:" + i.MediaType + ";base64," + base64.StdEncoding.EncodeToString(i.Data)
}

// Call is the model's wish to run a tool. Args is the text that the model
// wrote, which need not be valid JSON.
type Call struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Args string `json:"args"`
}

// Result answers the Call with the id CallID.
type Result struct {
	CallID  string  `json:"callId"`
	Text    string  `json:"text"`
	Images  []Image `json:"images,omitempty"`
	IsError bool    `json:"isError,omitempty"`
}

// Text returns a text part.
func Text(text string) Part { return Part{Kind: KindText, Text: text} }

// Join returns the text of the parts of one kind, as paragraphs.
func Join(parts []Part, kind Kind) string {
	var texts []string
	for _, part := range parts {
		if text := strings.TrimSpace(part.Text); part.Kind == kind && text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

// Images returns the images in messages, in order.
func Images(messages []Message) (images []Image) {
	for _, message := range messages {
		for _, part := range message.Parts {
			if part.Image != nil {
				images = append(images, *part.Image)
			} else if part.Result != nil {
				images = append(images, part.Result.Images...)
			}
		}
	}
	return images
}

// Calls returns the calls among parts.
func Calls(parts []Part) (calls []*Call) {
	for _, part := range parts {
		if part.Call != nil {
			calls = append(calls, part.Call)
		}
	}
	return calls
}
