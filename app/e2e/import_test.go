package e2e

import (
	"encoding/json"
	"testing"
)

const copilotAgent = "---\nname: Motor Expert\ndescription: Checks motors.\nmode: agent\ntools: [codebase]\n---\nLook at the motor.\n"

func TestImportSaysWhatChangedAndOverwritesOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("motor.agent.md", copilotAgent)
	u.write("notes.md", "No front matter.")
	out, _ := u.exits(1, "helpers", "import", "notes.md", "gone.md", "motor.agent.md")
	u.contains(out, "Not imported: notes.md", "Not imported: gone.md", `"Motor Expert" is now "motor-expert"`, `dropped "agent"`, "may use: read_file, glob, grep")
	u.contains(u.runs("helpers", "--strict"), "Motor Expert")

	u.write("motor.agent.md", copilotAgent+"And the fan.\n")
	out, _ = u.exits(1, "helpers", "import", "motor.agent.md")
	u.contains(out, "--force", "--name motor-expert-2")
	before := u.read(".embedr/agents/motor-expert.md")
	var result struct {
		Files []struct {
			Status, Backup string
			Changes        []struct{ Field string }
		}
	}
	u.must(json.Unmarshal([]byte(u.runs("helpers", "import", "--force", "--json", "motor.agent.md")), &result))
	if got := result.Files[0]; got.Status != "replaced" || len(got.Changes) != 3 || u.read(".embedr/agents/"+got.Backup) != before {
		t.Errorf("got %+v, want a replacement with three changes and a copy", got)
	}
	u.contains(u.read(".embedr/agents/motor-expert.md"), "And the fan.")
	u.exits(2, "helpers", "import")
	u.exits(2, "helpers", "import", "--name", "fan", "a.md", "b.md")
}

func TestImportFixesASkippedFileInPlace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".embedr/agents/motor.md", copilotAgent)
	u.exits(1, "helpers", "--strict")
	u.contains(u.runs("helpers", "import", ".embedr/agents/motor.md"), "Fixed", "motor.md.orig")
	u.contains(u.runs("helpers", "--strict"), "motor-expert")
	u.contains(u.read(".embedr/agents/motor.md.orig"), copilotAgent)
}
