package api

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fanout/app/internal/config"
	"fanout/helpers"
	"fanout/helpers/tool"
)

// SetTabMode sets the most permission that a tab may have.
var SetTabMode = route[ModeRequest, Empty]("tabMode")

// CloseTab stops a tab and frees its place.
var CloseTab = route[ThreadRequest, Empty]("closeTab")

// ModeRequest names a permission mode.
type ModeRequest struct {
	Mode tool.Mode `json:"mode"`
}

func (s *Server) routeTabs() {
	onThread(s, CloseTab, func(p *helpers.Project, id string, _ ThreadRequest) (Empty, error) {
		return Empty{}, p.CloseTab(id)
	})
	changeApp(s, SetTabMode, func(_ context.Context, _ *session, in ModeRequest) error {
		if err := helpers.CheckSettings(helpers.Settings{Mode: in.Mode}); err != nil {
			return err
		}
		return s.options.Config.Update(func(saved *config.Settings) { saved.TabMode = string(in.Mode) })
	})
}

func (s *Server) tabMode() tool.Mode {
	saved, _ := s.options.Config.Settings()
	if mode := tool.Mode(saved.TabMode); slices.Contains(tool.Modes(), mode) {
		return mode
	}
	return tool.ModeAcceptEdits
}

func (s *Server) runtimeDir() string {
	dir := cmp.Or(s.options.RuntimeDir, filepath.Join(s.options.Config.Dirs().Data, "runtime"))
	// No shell expands the ~ in --runtime-dir=~/x.
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(dir, "~/") {
		dir = home + dir[1:]
	}
	if full, err := filepath.Abs(dir); err == nil {
		return full
	}
	return dir
}

func (s *Server) serveCommandFiles(open *session) error {
	if open.project == nil || open.demo || s.options.Transient {
		return nil
	}
	return open.project.Serve(helpers.CommandFiles{Dir: s.runtimeDir(), MostMode: s.tabMode})
}
