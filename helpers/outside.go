package helpers

import (
	"context"

	"fanout/helpers/internal/engine"
)

// Outside is a run of a thread as the outside agent that drives it sees it.
type Outside = engine.Outside

// Agent is an outside program that can run a tab in place of the built-in agent.
type Agent struct {
	// Label names it for the user.
	Label string
	// Find returns an error if it is not installed.
	Find func(ctx context.Context) error
	// Drive passes input on and tells what the agent does, until the agent is idle
	// or ctx ends. It returns once its processes are gone and its changes recorded.
	Drive func(ctx context.Context, run *Outside) error
}
