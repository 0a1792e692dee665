package config

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"syscall"

	"fanout/app/internal/tools/files"
	"fanout/helpers/say"
	"fanout/helpers/text"
)

// MCPFile lists a project's MCP servers.
const MCPFile = ".mcp.json"

const broughtLimit = 1 << 20

// ErrChanged refuses trust in anything but what the user was shown.
var ErrChanged = say.Refuse("the project's settings have changed since they were shown; look at them again")

// Brought is one reading of the files by which a project can start programs.
// Whatever acts on trust uses these texts, so an edit cannot slip in after the check.
type Brought struct {
	Files []BroughtFile `json:"files"`
	// Digest is empty if there is nothing to trust, or a file cannot be read.
	Digest string `json:"digest"`
}

// BroughtFile is a file that exists.
type BroughtFile struct {
	Path    string   `json:"path"`
	Text    string   `json:"text"`
	Problem say.Text `json:"problem,omitzero"`
}

// ReadBrought reads the settings that a project brings.
func ReadBrought(project string) Brought {
	brought, sum, whole := Brought{Files: []BroughtFile{}}, sha256.New(), true
	for _, path := range []string{MCPFile, ".claude/settings.json", ".claude/settings.local.json"} {
		data, err := files.ReadFile(filepath.Join(project, path), broughtLimit)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
			continue
		}
		file := BroughtFile{Path: path}
		if err != nil {
			file.Problem, whole = say.F("%s cannot be read: %v", path, err), false
		} else {
			_, _ = fmt.Fprintf(sum, "%s %d\n%s", path, len(data), data)
			// Claude Code reads these as UTF-8. In a legacy encoding a byte could swallow a quote, and the user would be shown other than what runs.
			decoded, _ := text.Decode(data, text.UTF8)
			file.Text = decoded.Text
		}
		brought.Files = append(brought.Files, file)
	}
	if whole && len(brought.Files) > 0 {
		brought.Digest = fmt.Sprintf("%x", sum.Sum(nil))
	}
	return brought
}

// Trusts says whether the user has agreed to exactly this reading.
func (p Project) Trusts(brought Brought) bool { return p.Trusted != "" && p.Trusted == brought.Digest }

// Trusted says whether the user has agreed to the settings that a project brings, as they are now. Damaged settings trust nothing.
func (s *Store) Trusted(project string) bool {
	return s.Saved().Projects[project].Trusts(ReadBrought(project))
}

// Trust records the user's agreement to the reading with this digest.
func (s *Store) Trust(project, digest string) error {
	if digest == "" || digest != ReadBrought(project).Digest {
		return ErrChanged
	}
	return s.UpdateProject(project, func(saved *Project) { saved.Trusted = digest })
}

// Revoke takes trust back.
func (s *Store) Revoke(project string) error {
	return s.UpdateProject(project, func(saved *Project) { saved.Trusted = "" })
}
