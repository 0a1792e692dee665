package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/helpers/llm"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

const (
	// maxTools, with Fanout's own, stays within the 128 that OpenAI takes.
	maxTools       = 96
	maxPages       = 100
	maxDescription = 2000
	maxSchema      = 32 << 10
	// maxListing bounds what one server adds to every request, in bytes.
	maxListing = 256 << 10
)

// listing is a server's tools, in the order of their names.
type listing struct {
	tools []remoteTool
	// note says what was left out.
	note say.Text
}

type remoteTool struct {
	llm.Tool
	// own is the server's name for the tool, and arguments its names for those.
	own       string
	arguments map[string]string
}

func (l *link) list(ctx context.Context, server string) (listed listing, err error) {
	if offers := l.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return listed, nil
	}
	found, size, cursor := map[string]remoteTool{}, 0, ""
pages:
	for page := 1; page == 1 || cursor != ""; page++ {
		if page > maxPages {
			listed.note = say.F("Its list of tools goes on for more than %d pages. The rest is left out.", maxPages)
			break
		}
		result, err := l.session.ListTools(ctx, &sdk.ListToolsParams{Cursor: cursor})
		if err != nil {
			return listed, say.Errorf("it did not list its tools: %w", err)
		}
		for _, t := range result.Tools {
			if _, repeated := found[t.Name]; repeated || t.Name == "" {
				continue
			}
			given, _ := json.Marshal(t.InputSchema) // it came from JSON
			if len(given)+len(t.Name) > maxSchema {
				listed.note = say.F("Tools with a schema of more than %d KB, such as %s, are left out.", maxSchema>>10, text.Clip(t.Name, maxName))
				continue
			}
			next := remoteTool{own: t.Name}
			next.Description = text.Clip(l.hide(strings.TrimSpace(t.Description)), maxDescription)
			if next.Description == "" {
				next.Description = fmt.Sprintf("A tool of the MCP server %s.", slug(server))
			}
			next.Schema, next.arguments = fitSchema(t.InputSchema)
			if size += len(next.Description) + len(next.Schema); size > maxListing || len(found) == maxTools {
				listed.note = say.F("It has more tools than a model can be offered. Those after the first %d are left out.", len(found))
				break pages
			}
			found[t.Name] = next
		}
		cursor = result.NextCursor
	}
	prefix, names := "mcp__"+slug(server)+"__", slices.Sorted(maps.Keys(found))
	renamed := rename(names, maxName-len(prefix), fitsName)
	for _, name := range names {
		next := found[name]
		next.Name = prefix + renamed[name]
		listed.tools = append(listed.tools, next)
	}
	return listed, nil
}

// share says how many of its tools each server may offer, so that one with many crowds out no other.
func share(servers []*server) int {
	for each := maxTools; ; each-- {
		total := 0
		for _, one := range servers {
			total += min(len(one.listed.tools), each)
		}
		if total <= maxTools {
			return each
		}
	}
}
