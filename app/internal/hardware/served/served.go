// Package served offers the electronics tools that change nothing to other agents, over MCP.
package served

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/hardware"
	"fanout/app/internal/hardware/tools"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

const instructions = "Fanout's checks and measurements of this project's KiCad and Zener designs, BOMs and datasheets. Prefer them to reading KiCad files raw. " +
	"Start with check_board. A check that says \"not checked\" has not passed. Paths are relative to the project."

// Tools returns a project's served tools.
func Tools(bench *hardware.Workbench) []tool.Tool {
	return slices.DeleteFunc(tools.All(bench), func(t tool.Tool) bool { return t.Effect.Changes() })
}

// Prepare refuses a call that reads what Fanout's own agents would have to ask for, since a client takes reading for harmless.
func Prepare(ctx context.Context, t tool.Tool, env tool.Env, args json.RawMessage) (tool.Action, error) {
	action, err := t.Prepare(ctx, env, args)
	if err != nil {
		return action, err
	}
	missing, _ := tool.Decide(tool.ModePlan, action.Intent, nil)
	for _, grant := range missing {
		if slices.Contains(action.Secrets, grant.Target) {
			return action, say.Errorf("%s holds keys or credentials, so it is not read", grant.Target)
		} else if grant.Effect == tool.Fetch && action.Insist {
			return action, say.Errorf("%s is on this computer or its local network; save the file in the project, and give its path", grant.Target)
		} else if grant.Effect != tool.Fetch {
			return action, say.Errorf("%s is outside the project, %s; copy it there, or serve its folder with --project", grant.Target, env.Project)
		}
	}
	return action, nil
}

// Serve answers one client on standard input and output, until it leaves.
func Serve(ctx context.Context, bench *hardware.Workbench, version string) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "fanout", Title: "Fanout", Version: version}, &mcp.ServerOptions{Instructions: instructions})
	all := Tools(bench)
	for _, t := range all {
		// Some clients run a read-only tool unasked, so one that sends words to a distributor or a web host is not marked as one.
		fetches := t.Effect == tool.Fetch
		hints := &mcp.ToolAnnotations{ReadOnlyHint: !fetches, OpenWorldHint: &fetches, DestructiveHint: new(false), IdempotentHint: true}
		server.AddTool(&mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.Schema, Annotations: hints}, handler(t, bench.Dir))
	}
	server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, request)
			if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
				offered := tool.Offered(all)
				list.Tools = slices.DeleteFunc(list.Tools, func(listed *mcp.Tool) bool {
					return !slices.ContainsFunc(offered, func(t tool.Tool) bool { return t.Name == listed.Name })
				})
			}
			return result, err
		}
	})
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

func handler(t tool.Tool, project string) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var result tool.Result
		action, err := Prepare(ctx, t, tool.Env{Project: project, Mode: tool.ModePlan}, request.Params.Arguments)
		if err == nil {
			result, err = action.Run(ctx)
		}
		if err != nil {
			result = tool.Result{Text: err.Error(), Failed: true}
		}
		content := []mcp.Content{&mcp.TextContent{Text: result.Text}}
		for _, image := range result.Images {
			content = append(content, &mcp.ImageContent{MIMEType: image.MediaType, Data: image.Data})
		}
		return &mcp.CallToolResult{Content: content, IsError: result.Failed}, nil
	}
}
