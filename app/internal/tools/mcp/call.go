package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/tools/files/picture"
	"fanout/helpers/say"
	"fanout/helpers/text"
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
			return tool.Action{}, say.Errorf("the arguments of %s are wrong: they are not one complete JSON object", remote.Name)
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
				result, err := s.call(ctx, e, &sdk.CallToolParams{Name: remote.own, Arguments: arguments}, true)
				if err != nil {
					err = say.Errorf("MCP server %s: %w", e.name, err)
				}
				return result, err
			},
		}, nil
	}
	return tool.Tool{Tool: remote.Tool, Effect: tool.Command, Prepare: prepare}
}

func (s *Servers) call(ctx context.Context, e entry, params *sdk.CallToolParams, retry bool) (tool.Result, error) {
	l, err := s.linkTo(ctx, e)
	if err != nil {
		return tool.Result{}, err
	}
	limited, cancel := context.WithTimeout(ctx, s.timing.call)
	defer cancel()
	answer, err := l.session.CallTool(limited, params)
	switch forgotten := errors.Is(err, sdk.ErrSessionMissing); {
	case err == nil:
		result := resultOf(answer)
		result.Text = l.hide(result.Text)
		return result, nil
	case forgotten && retry:
		// A server that has forgotten the session has not run the call.
		l.end(err)
		return s.call(ctx, e, params, false)
	case forgotten:
	case l.ctx.Err() != nil:
		err = say.Errorf("%v, so the call may have run in part", context.Cause(l.ctx))
	case limited.Err() != nil:
		err = say.Errorf("it did not answer within %v, so the call was cancelled; it may have run in part", s.timing.call)
	}
	return tool.Result{}, cmp.Or(ctx.Err(), errors.New(l.hide(err.Error())))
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
			return nil, say.Errorf("it has been changed, switched off or is no longer trusted, so the call was not made")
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
			return nil, say.Errorf("%s. The call was not made; the server can start again in %v", problem, max(wait, time.Second).Round(time.Second))
		}
		started = started || state == Starting
		if !await(ctx, moved) {
			return nil, ctx.Err()
		}
	}
}

const maxImages = 8

// resultOf leaves it to the engine to cut a long text.
func resultOf(answer *sdk.CallToolResult) tool.Result {
	result := tool.Result{Failed: answer.IsError}
	var texts []string
	tried := 0
	binary := func(what, mediaType string, data []byte) string {
		switch {
		case !picture.Is(data) && utf8.Valid(data) && !bytes.ContainsRune(data, 0):
			return fmt.Sprintf("[%s, %s]\n%s", what, mediaType, data)
		case !picture.Is(data):
			return fmt.Sprintf("[%s: %d bytes of %s, which cannot be shown]", what, len(data), mediaType)
		case tried == maxImages:
			return fmt.Sprintf("[%s, left out: a result shows %d images]", what, maxImages)
		}
		tried++
		image, size, err := picture.Fit(data)
		if err != nil {
			return fmt.Sprintf("[%s, left out: %v]", what, err)
		}
		result.Images = append(result.Images, image)
		return fmt.Sprintf("[%s, %s]", what, size)
	}
	for _, content := range answer.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			texts = append(texts, content.Text)
		case *sdk.ImageContent:
			texts = append(texts, binary("Image", content.MIMEType, content.Data))
		case *sdk.AudioContent:
			texts = append(texts, fmt.Sprintf("[Audio: %d bytes of %s, which cannot be played]", len(content.Data), content.MIMEType))
		case *sdk.ResourceLink:
			texts = append(texts, strings.TrimSpace(fmt.Sprintf("[Link to the resource %s] %s %s", content.URI, content.Name, content.Description)))
		case *sdk.EmbeddedResource:
			if resource := content.Resource; resource != nil && len(resource.Blob) > 0 {
				texts = append(texts, binary("Resource "+resource.URI, resource.MIMEType, resource.Blob))
			} else if resource != nil {
				texts = append(texts, "[Resource "+resource.URI+"]\n"+resource.Text)
			}
		}
	}
	if structured := answer.StructuredContent; structured != nil && !repeats(texts, structured) {
		texts = append(texts, compact(structured))
	}
	result.Text = strings.Join(texts, "\n")
	return result
}

// repeats says whether structured content is among the texts, where servers put it for older clients.
func repeats(texts []string, structured any) bool {
	fields, _ := structured.(object)
	return slices.ContainsFunc(texts, func(text string) bool {
		if wrapped, ok := fields["result"].(string); ok && len(fields) == 1 && wrapped == text {
			return true
		}
		var value any
		return json.Unmarshal([]byte(text), &value) == nil && reflect.DeepEqual(value, structured)
	})
}

// compact is for values that came from JSON, and so go back to it.
func compact(value any) string {
	line, _ := text.JSON(value)
	return strings.TrimSpace(string(line))
}
