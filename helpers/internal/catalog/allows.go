package catalog

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

const mcpPrefix = "mcp__"

// Allows says whether a type's Tools let it call a tool.
func Allows(tools []string, name string) bool {
	if tools == nil || slices.Contains(tools, name) {
		return true
	}
	return strings.HasPrefix(name, mcpPrefix) && slices.ContainsFunc(tools, func(pattern string) bool { return coversMCP(pattern, name) })
}

// coversMCP says whether a pattern names an MCP tool, or its whole server.
func coversMCP(pattern, name string) bool {
	servers, tools, ok := splitMCP(pattern)
	server, tool, isMCP := splitMCP(name)
	covered, _ := path.Match(servers+"/"+tools, server+"/"+tool)
	return ok && isMCP && covered
}

// overlapsMCP says whether a ban and a listed name may have an MCP tool in common.
func overlapsMCP(ban, listed string) bool {
	// opencode writes a server's tools as server_*.
	if ban == "mcp_*" {
		ban = mcpPrefix + "*"
	} else if server, ok := strings.CutSuffix(ban, "_*"); ok && !strings.HasPrefix(ban, mcpPrefix) {
		ban = mcpPrefix + server
	}
	meet := func(a, b string) bool {
		covers, _ := path.Match(a, b)
		covered, _ := path.Match(b, a)
		return covers || covered || strings.Contains(a, "*") && strings.Contains(b, "*")
	}
	bannedServer, bannedTool, bansMCP := splitMCP(ban)
	server, tool, listsMCP := splitMCP(listed)
	return bansMCP && listsMCP && meet(bannedServer, server) && meet(bannedTool, tool)
}

// splitMCP reads mcp__server__tool, mcp__server and Copilot's server/tool.
// A scope in parentheses could not be enforced, so such a name is none of these.
func splitMCP(name string) (server, tool string, ok bool) {
	name = strings.TrimSuffix(strings.ToLower(name), "(*)")
	if rest, found := strings.CutPrefix(name, mcpPrefix); found {
		if server, tool, found = strings.Cut(rest, "__"); !found {
			tool = "*"
		}
	} else if slash := strings.LastIndex(name, "/"); slash >= 0 {
		server, tool = name[:slash], name[slash+1:]
	}
	return foldMCP(server), foldMCP(tool), server != "" && !strings.Contains(name, "(")
}

// foldMCP loses the punctuation that a name loses on its way to a model.
func foldMCP(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '*'
	}), "_")
}
