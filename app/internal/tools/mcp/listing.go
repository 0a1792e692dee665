package mcp

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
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
	maxName        = 64
	maxSlug        = 30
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

func (l *link) list(server string) (listed listing, err error) {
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
		result, err := l.session.ListTools(l.ctx, &sdk.ListToolsParams{Cursor: cursor})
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
			next.Description = cmp.Or(text.Clip(l.hide(strings.TrimSpace(t.Description)), maxDescription), "A tool of the MCP server "+slug(server)+".")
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
	renamed := rename(names, maxName-len(prefix), unfitInName)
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

// slug is a server's part of its tools' names. It has no double underscore, so
// that a helper type's mcp__server never covers another server.
func slug(name string) string {
	plain := strings.Join(strings.FieldsFunc(unfitInName.ReplaceAllString(name, "_"), func(r rune) bool { return r == '_' }), "_")
	if plain == "" || len(plain) > maxSlug {
		return marked(plain, name, maxSlug)
	}
	return plain
}

// rename makes distinct names valid, at most limit long and still distinct.
// One that is fit already never changes, whatever else there is.
func rename(names []string, limit int, unfit *regexp.Regexp) map[string]string {
	renamed, wanted := map[string]string{}, map[string]int{}
	for _, name := range names {
		renamed[name] = unfit.ReplaceAllString(name, "_")
		wanted[renamed[name]]++
	}
	taken := map[string]bool{}
	for _, name := range names {
		if plain := renamed[name]; plain == "" || len(plain) > limit || plain != name && wanted[plain] > 1 {
			for seed := name; renamed[name] == plain || wanted[renamed[name]] > 0 || taken[renamed[name]]; seed += "+" {
				renamed[name] = marked(plain, seed, limit)
			}
			taken[renamed[name]] = true
		}
	}
	return renamed
}

// marked cuts a name, and ends it with a mark of the original.
func marked(plain, original string, limit int) string {
	sum := sha256.Sum256([]byte(original))
	return strings.TrimLeft(fmt.Sprintf("%s_%x", strings.TrimRight(plain[:min(len(plain), limit-7)], "_"), sum[:3]), "_")
}

var (
	unfitInName     = regexp.MustCompile(`[^\w-]`)
	unfitInArgument = regexp.MustCompile(`[^\w.-]`)
)
