package catalog

import "testing"

func TestToolsNameMCPToolsAsOtherAgentsWriteThem(t *testing.T) {
	const name = "mcp__Parts_db__find_item"
	for written, want := range map[string]bool{
		"mcp__Parts_db__find_item": true, "MCP__parts_db__FIND_ITEM": true, "mcp__parts_db": true, "mcp__parts_db__*": true,
		"mcp__parts_db__find_*": true, "mcp__*": true, "mcp__parts_db(*)": true,
		"parts.db/find.item": true, "Parts_DB/*": true, "parts/db/*": true, "Read, parts_db/find_item": true,

		"mcp__parts": false, "mcp__parts__*": false, "mcp__parts_db__find": false, "mcp__parts_db__": false, "mcp__": false,
		"parts_db": false, "find_item": false, "other/*": false, "/*": false, "mcp__parts_db__find_item(x*)": false, "Read, Bash": false,
	} {
		parsed, skipped := in("").parseFile("a.md", []byte("---\ndescription: A\ntools: \""+written+"\"\n---\nGo."))
		if skipped != nil {
			t.Fatalf("%s: %v", written, skipped)
		}
		if got := Allows(parsed.Tools, name); got != want {
			t.Errorf("tools: %s allows it: %v, want %v", written, got, want)
		}
	}
	if Allows([]string{"*/*", "mcp__*"}, "shell") || !Allows(nil, name) || Allows([]string{}, name) {
		t.Error("patterns reach beyond MCP, or the lists for all and none are wrong")
	}
}

func TestBanOnAnMCPToolHolds(t *testing.T) {
	for fields, want := range map[string]bool{
		"disallowedTools: mcp__parts__order": false, "disallowedTools: mcp__parts": false, "disallowedTools: parts/*": false,
		"tools: {parts_*: false}": false, "tools: {mcp_*: false}": false,
		"tools: Read, mcp__parts\ndisallowedTools: mcp__parts__order": false,
		"tools: Read, parts/order\ndisallowedTools: mcp__Parts":       false,
		"tools: Read, mcp__parts\ndisallowedTools: mcp__other":        true,
		"tools: Read, parts/order\ndisallowedTools: mcp__parts__find": true,
	} {
		if tools := loadOne(t, "motor.md", file(fields)).Tools; Allows(tools, "mcp__parts__order") != want || !Allows(tools, readFile) {
			t.Errorf("%q gives %v", fields, tools)
		}
	}
}
