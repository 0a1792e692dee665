package llm

import (
	"context"
	"encoding/json"
	"time"

	"fanout/helpers/say"
)

// Model answers a conversation.
type Model interface {
	// Stream makes one attempt at one reply, passing its pieces to emit as they
	// arrive. It never retries and never changes req. A failure is an *Error,
	// or ctx's error.
	Stream(ctx context.Context, req Request, emit func(Delta)) (Reply, error)
}

// Source gives access to the models that the user has set up.
type Source interface {
	// Open returns the model with a full id, such as "anthropic/claude-sonnet-4-5".
	// It contacts nothing.
	Open(id string) (Model, Info, error)
	// Plan lists the full ids of the models that the user has enabled.
	Plan() []string
}

// Learner is a Source that can ask a provider about a model.
type Learner interface {
	// Learn brings up to date what Open says of a model. A failure is left for the request itself to report.
	Learn(ctx context.Context, id string)
}

// Info describes a model.
type Info struct {
	// ID is the provider's name, a slash, and the provider's id for the model.
	ID    string   `json:"id"`
	Label say.Text `json:"label"`
	// Window is the context size in tokens, or 0 if it is unknown.
	Window int `json:"window"`
	// Estimated says that Window is assumed from the model's family.
	Estimated bool `json:"estimated,omitempty"`
	// Free marks a model on the user's own computer or network, which costs nothing unless it has a price.
	Free bool `json:"-"`
	// Enlarge tells the user how to give the model a larger window, if they can.
	Enlarge say.Text `json:"-"`
}

// Effort is how hard a model thinks. The empty value is the model's default.
type Effort string

// Efforts lists the levels, lowest first.
func Efforts() []Effort { return []Effort{"low", "medium", "high", "xhigh", "max"} }

// Tool describes a tool to the model.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Schema is the JSON Schema of the arguments, an object.
	Schema json.RawMessage `json:"schema,omitempty"`
}

// Request is everything that a model sees in one step.
type Request struct {
	System   string
	Tools    []Tool
	Messages []Message
	Effort   Effort
	// CacheKey is the same for requests that share a prefix.
	CacheKey string
	// Room is how many tokens the window has left for the reply, or 0 if that is unknown.
	Room int
}

// Delta is a piece of a reply. Its Kind is KindText, KindReasoning, or KindCall
// for a piece of a call's arguments. An empty Delta is a sign of life.
type Delta struct {
	Kind Kind
	Text string
}

// Stop says why a reply ended.
type Stop string

// The reasons for a reply to end.
const (
	StopEnd     Stop = "end" // complete, with or without calls
	StopLength  Stop = "length"
	StopRefusal Stop = "refusal"
)

// Reply is a model's whole answer.
type Reply struct {
	Parts []Part `json:"parts"`
	Stop  Stop   `json:"stop"`
	Usage Usage  `json:"usage"`
}

// Usage counts the tokens of a step. InputTokens includes the cached ones.
type Usage struct {
	InputTokens      int `json:"inputTokens"`
	OutputTokens     int `json:"outputTokens"`
	CacheReadTokens  int `json:"cacheReadTokens"`
	CacheWriteTokens int `json:"cacheWriteTokens"`
	// CostUSD is nil when the price is unknown.
	CostUSD *float64 `json:"costUsd"`
	// Estimated says that the prices were assumed from the model's family.
	Estimated bool `json:"estimated,omitempty"`
}

// Fault is the kind of an Error.
type Fault string

// The kinds of Error.
const (
	FaultAuth      Fault = "auth"      // a missing or refused key, or no credit
	FaultModel     Fault = "model"     // the provider has no such model
	FaultNetwork   Fault = "network"   // the server could not be reached
	FaultBusy      Fault = "busy"      // 429, 5xx, overload or a cut stream: worth another try
	FaultTooLong   Fault = "too-long"  // the request exceeds the context window
	FaultImage     Fault = "image"     // an image was refused
	FaultImages    Fault = "images"    // the request has too many images
	FaultReasoning Fault = "reasoning" // earlier reasoning was refused
	FaultRejection Fault = "rejection" // any other refusal of the request
)

// Error is a failed attempt at a reply.
type Error struct {
	Fault Fault
	// Message tells the user, in plain sentences, what failed and what to do.
	// It never holds a key or raw JSON.
	Message say.Text
	// RetryAfter is how long the server asked to be left alone.
	RetryAfter time.Duration
}

func (e *Error) Error() string { return e.Message.String() }

// Say returns the message.
func (e *Error) Say() say.Text { return e.Message }
