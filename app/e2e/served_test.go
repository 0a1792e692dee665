package e2e

import (
	"bytes"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"fanout/app/internal/provider/mock"
)

func TestAnotherAgentGetsTheToolsThatOnlyRead(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: u.command("mcp")}, nil)
	u.must(err)
	listed := func() (names []string) {
		for tool, err := range session.Tools(t.Context(), nil) {
			u.must(err)
			names = append(names, tool.Name)
			if fetches := slices.Contains([]string{"find_parts", "read_datasheet", "source_bom"}, tool.Name); tool.Annotations.ReadOnlyHint == fetches {
				t.Errorf("%s has the hints %+v", tool.Name, tool.Annotations)
			}
		}
		return names
	}
	calls := func(failed bool, name string, arguments args, wanted ...string) []mcp.Content {
		t.Helper()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments})
		u.must(err)
		said := result.Content[0].(*mcp.TextContent).Text
		if u.contains(said, wanted...); result.IsError != failed {
			t.Errorf("%s gave %s", name, said)
		}
		return result.Content
	}
	if got, want := listed(), []string{"calculate", "check_board", "find_parts", "read_bom", "read_datasheet", "search_library", "source_bom"}; !slices.Equal(got, want) {
		t.Errorf("an empty project lists %v", got)
	}
	u.write("bom.csv", "Designator,Qty,MPN\nR1 R2,3,RC0603FR-0710KL\n")
	calls(false, "read_bom", args{"path": "bom.csv"}, "quantity-mismatch")
	calls(true, "read_bom", args{"path": 3}, "the arguments of read_bom are wrong")

	outside := filepath.Join(t.TempDir(), "bom.csv")
	u.must(os.WriteFile(outside, []byte(u.read("bom.csv")), 0o600))
	u.must(os.Symlink(outside, filepath.Join(u.project, "link.csv")))
	u.write(".env", "Designator,MPN\nR1,secret\n")
	calls(true, "read_bom", args{"path": outside}, "outside the project")
	calls(true, "read_bom", args{"path": "link.csv"}, "outside the project")
	calls(true, "read_datasheet", args{"source": outside}, "outside the project")
	local := httptest.NewServer(http.NotFoundHandler())
	defer local.Close()
	calls(true, "read_datasheet", args{"source": local.URL + "/a.pdf"}, "on this computer or its local network")
	u.lacks(calls(true, "read_bom", args{"path": ".env"})[0].(*mcp.TextContent).Text, "R1,secret")
	if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "export_bom", Arguments: args{"path": "bom.csv", "out": "a.csv"}}); err == nil {
		t.Error("a tool that writes was called")
	}

	u.copiesBoard("fdcanusb", "hw")
	elsewhere, linked := filepath.Join(t.TempDir(), "other.kicad_sch"), filepath.Join(u.project, "hw", "linked.kicad_sch")
	u.must(os.WriteFile(elsewhere, []byte(u.read("hw/can.kicad_sch")), 0o600))
	u.must(os.Symlink(elsewhere, linked))
	for name, arguments := range map[string]args{"read_bom": {}, "query_netlist": {}, "check_board": {}, "source_bom": {"boards": 1}} {
		calls(true, name, arguments, "other.kicad_sch is outside the project")
	}
	u.must(os.Remove(linked))
	if got := listed(); !slices.Contains(got, "query_layout") || slices.Contains(got, "edit_schematic") {
		t.Errorf("with a board it lists %v", got)
	}
	calls(false, "check_board", args{}, "Circuit: ", "DRC: ")
	picture := calls(false, "view_board", args{"layers": []string{"F.Cu"}})[1].(*mcp.ImageContent)
	_, err = png.Decode(bytes.NewReader(picture.Data))
	u.must(err)
	// This fails unless the server then ends by itself, with status 0.
	u.must(session.Close())
}

func TestAClaudeTabHasTheElectronicsToolsUnasked(t *testing.T) {
	u := newClaudeUser(t, args{}, inTurn(
		call("mcp__fanout__read_bom", args{"path": "bom.csv"}),
		call("mcp__fanout__read_datasheet", args{"source": "https://parts.example/a.pdf"}),
		mock.Reply{Text: "Done."},
	))
	u.write("bom.csv", "Designator,Qty,MPN\nR1 R2,3,RC0603FR-0710KL\n")
	// The user's own server of that name must not pass for ours.
	u.must(os.WriteFile(filepath.Join(u.home(), ".claude.json"), []byte(`{"mcpServers":{"fanout":{"command":"false"}}}`), 0o600))
	u.opens("plan", "Check the BOM")
	u.answers("fetch https://parts.example/a.pdf", "deny")
	u.becomes("finished", "")
	u.contains(u.heard(), "quantity-mismatch")
}
