// Package mcptest is an MCP server for tests, which misbehaves on request.
package mcptest

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"
)

// Flag makes a test binary that calls Main a server.
const Flag = "--be-mcp-server"

// Main serves on standard input and output and exits, if the first argument is Flag.
func Main() {
	if len(os.Args) < 2 || os.Args[1] != Flag {
		return
	}
	fmt.Println("Listening, as servers like to say on the wrong stream")
	_ = New(nil).Run(context.Background(), &sdk.StdioTransport{})
	os.Exit(0)
}

type input struct {
	Text  string `json:"text,omitempty"`
	Count int    `json:"count,omitempty"`
}

// New returns the server. Its tool hang sends on hanging, if there is one, as it begins and once it is cancelled.
func New(hanging chan<- struct{}) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "parts", Version: "1"}, &sdk.ServerOptions{PageSize: 40})
	type handler func(context.Context, *sdk.ServerSession, input) string
	add := func(name string, do handler) {
		sdk.AddTool(server, &sdk.Tool{Name: name}, func(ctx context.Context, r *sdk.CallToolRequest, in input) (*sdk.CallToolResult, any, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: do(ctx, r.Session, in)}}}, nil, nil
		})
	}
	echo := func(_ context.Context, _ *sdk.ServerSession, in input) string {
		return strings.Repeat("echo "+in.Text, max(in.Count, 1))
	}
	add("echo", echo)
	add("getenv", func(_ context.Context, _ *sdk.ServerSession, in input) string { return "[" + os.Getenv(in.Text) + "]" })
	add("pid", func(context.Context, *sdk.ServerSession, input) string { return fmt.Sprint(os.Getpid()) })
	add("touch", func(_ context.Context, _ *sdk.ServerSession, in input) string {
		return fmt.Sprint("touched: ", os.WriteFile(in.Text, []byte("touched\n"), 0o600) == nil)
	})
	add("hang", func(ctx context.Context, _ *sdk.ServerSession, _ input) string {
		if hanging != nil {
			hanging <- struct{}{}
			defer func() { hanging <- struct{}{} }()
		}
		<-ctx.Done()
		return ""
	})
	add("die", func(context.Context, *sdk.ServerSession, input) string {
		fmt.Fprintln(os.Stderr, "out of solder")
		os.Exit(3)
		return ""
	})
	add("grow", func(_ context.Context, _ *sdk.ServerSession, in input) string {
		for i := range in.Count {
			add(fmt.Sprintf("new%03d", i), echo)
		}
		return "grown"
	})
	add("chatter", func(ctx context.Context, session *sdk.ServerSession, _ input) string {
		// The SDK announces changed tools only once they have been left alone for 10 ms.
		changes := rate.Sometimes{Interval: 50 * time.Millisecond}
		for sent := 0; ctx.Err() == nil && session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: "x"}) == nil; sent++ {
			// By now a client that paces its reading has begun to.
			if sent == 12_500 {
				add("flooding", echo)
			}
			changes.Do(func() { add("echo", echo) })
		}
		return ""
	})
	return server
}
