package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
	"fanout/helpers/tool"
)

// callKey is the context key of the running call's id.
type callKey struct{}

// runCalls gives each call one result. Neighbours that only read or fetch run
// side by side; any other call runs alone, in the model's order.
func (r *Run) runCalls(tools []tool.Tool, calls []llm.Call) error {
	var group sync.WaitGroup
	errs := make([]error, len(calls))
	for i, call := range calls {
		called := pick(tools, call.Name)
		if called.Effect == tool.Read || called.Effect == tool.Fetch {
			group.Go(func() { errs[i] = r.runCall(called, call) })
			continue
		}
		group.Wait()
		errs[i] = r.runCall(called, call)
	}
	group.Wait()
	return errors.Join(errs...)
}

// pick finds a tool among those offered. Any other name gets one that refuses.
func pick(tools []tool.Tool, name string) tool.Tool {
	if i := slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == name }); i >= 0 {
		return tools[i]
	}
	return tool.Tool{Prepare: func(context.Context, tool.Env, json.RawMessage) (tool.Action, error) {
		names := make([]string, len(tools))
		for i, offered := range tools {
			names[i] = offered.Name
		}
		return tool.Action{}, fmt.Errorf("you have no tool %q; yours are %s", name, strings.Join(names, ", "))
	}}
}

// runCall leaves the call open, for the end of the run to close, if a stop
// comes before it has anything to say.
func (r *Run) runCall(called tool.Tool, call llm.Call) error {
	env := tool.Env{Project: r.engine.options.Project, Output: func(text string) { r.showOutput(call.ID, text) }}
	if err := r.update(func(*txn) error {
		env.Thread, env.Background = r.node.ID, r.node.backgroundContext()
		return nil
	}); err != nil {
		return err
	}
	result, err := r.perform(context.WithValue(r.ctx, callKey{}, call.ID), env, called, call)
	if err != nil && r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	if err != nil {
		result = tool.Result{Text: err.Error(), Failed: true}
	}
	_, denied := errors.AsType[denial](err)
	return r.engine.update(func(tx *txn) error {
		if r.stream.callID == call.ID {
			r.stream = stream{}
		}
		tx.add(r.node, &thread.Returned{Note: result.Note, Denied: denied, Result: llm.Result{
			CallID: call.ID, Text: fit(result.Text), Images: result.Images, IsError: result.Failed,
		}})
		return nil
	})
}

func (r *Run) perform(ctx context.Context, env tool.Env, called tool.Tool, call llm.Call) (result tool.Result, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%s crashed: %v", call.Name, problem)
		}
	}()
	action, err := called.Prepare(ctx, env, json.RawMessage(call.Args))
	if err != nil {
		return result, err
	}
	if err := r.permit(call.ID, action.Intent); err != nil {
		return result, err
	}
	return action.Run(ctx)
}

// fit makes a result's text something that every vendor accepts.
func fit(text string) string {
	if strings.TrimSpace(text) == "" {
		return "(no output)"
	}
	text = strings.ToValidUTF8(text, "\uFFFD")
	if _, over := thread.Cut(text, thread.ModelLimit); over != "" {
		head, _ := thread.Cut(text, thread.ModelLimit-100)
		return head + "\n[Cut here. Ask for a smaller part to see the rest.]"
	}
	return text
}
