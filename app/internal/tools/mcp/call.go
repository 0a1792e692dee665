package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// offer makes every tool a command, since only the server vouches for its hints.
func (s *Servers) offer(e entry, remote remoteTool) tool.Tool {
	prepare := func(_ context.Context, _ tool.Env, raw json.RawMessage) (tool.Action, error) {
		// Decoded in full, so that the user approves the text and not its escapes.
		var given object
		decoder := json.NewDecoder(strings.NewReader(cmp.Or(strings.TrimSpace(string(raw)), "{}")))
		decoder.UseNumber()
		if err := decoder.Decode(&given); err != nil || decoder.More() {
			return tool.Action{}, fmt.Errorf("the arguments of %s are wrong: they are not one complete JSON object", remote.Name)
		}
		arguments, subject := object{}, remote.Name
		for name, value := range given {
			arguments[cmp.Or(remote.arguments[name], name)] = value
		}
		if len(arguments) > 0 {
			subject += " " + compact(arguments)
		}
		return tool.Action{
			Intent: tool.Intent{
				Effect: tool.Command, Targets: []string{remote.Name}, Verb: "call", Subject: subject, Activity: say.F("Calling %s…", remote.Name),
			},
			Run: func(ctx context.Context) (tool.Result, error) {
				result, err := s.call(ctx, e, &sdk.CallToolParams{Name: remote.own, Arguments: arguments})
				if err != nil {
					err = fmt.Errorf("MCP server %s: %w", e.name, err)
				}
				return result, err
			},
		}, nil
	}
	return tool.Tool{Tool: remote.Tool, Effect: tool.Command, Prepare: prepare}
}

func (s *Servers) call(ctx context.Context, e entry, params *sdk.CallToolParams) (tool.Result, error) {
	l, err := s.linkTo(ctx, e)
	if err != nil {
		return tool.Result{}, err
	}
	answer, err := l.call(ctx, params, s.timing.call)
	// A server that has forgotten the session has not run the call.
	if errors.Is(err, sdk.ErrSessionMissing) {
		l.end(err)
		if l, err = s.linkTo(ctx, e); err != nil {
			return tool.Result{}, err
		}
		answer, err = l.call(ctx, params, s.timing.call)
	}
	if err != nil {
		return tool.Result{}, cmp.Or(ctx.Err(), errors.New(l.hide(err.Error())))
	}
	result := resultOf(answer)
	result.Text = l.hide(result.Text)
	return result, nil
}

func (l *link) call(ctx context.Context, params *sdk.CallToolParams, limit time.Duration) (*sdk.CallToolResult, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	answer, err := l.session.CallTool(ctx, params)
	switch {
	case err == nil || errors.Is(err, sdk.ErrSessionMissing):
		return answer, err
	case l.ctx.Err() != nil:
		return nil, fmt.Errorf("%v, so the call may have run in part", context.Cause(l.ctx))
	case ctx.Err() != nil:
		return nil, fmt.Errorf("it did not answer within %v, so the call was cancelled; it may have run in part", limit)
	}
	return nil, err
}

// linkTo returns a live link, starting the server again if it has failed.
func (s *Servers) linkTo(ctx context.Context, e entry) (*link, error) {
	for started := false; ; {
		// Trust may have ended while the call waited for approval.
		s.refresh()
		s.mu.Lock()
		one := s.find(e)
		if one == nil || one.barred != "" {
			s.mu.Unlock()
			return nil, errors.New("it has been changed, switched off or is no longer trusted, so the call was not made")
		}
		if !started {
			s.start(one)
		}
		state, l, problem, moved, wait := one.state, one.link, one.problem, one.moved, time.Until(one.retryAt)
		s.mu.Unlock()
		switch {
		case state == Ready && l.ctx.Err() == nil:
			return l, nil
		case state == Failed:
			return nil, fmt.Errorf("%s. The call was not made; the server can start again in %v", problem, max(wait, time.Second).Round(time.Second))
		}
		started = started || state == Starting
		select {
		case <-moved:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
