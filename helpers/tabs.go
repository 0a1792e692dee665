package helpers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fanout/helpers/internal/cmdfile"
	"fanout/helpers/internal/delegate"
	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/tool"
)

// CommandFiles says where, and on what terms, other programs can open tabs.
type CommandFiles struct {
	// Dir is the runtime folder, as an absolute path.
	Dir string
	// MostMode returns the most permission that a tab may have.
	MostMode func() tool.Mode
	// PollOnly asks for no file events.
	PollOnly bool
}

// Serve takes commands from files until the project closes. It may be called once.
func (p *Project) Serve(files CommandFiles) error {
	adapter, err := cmdfile.Open(cmdfile.Options{
		Engine: p.Engine, Dir: files.Dir, MostMode: files.MostMode, Watch: !files.PollOnly, Changed: p.changed, FindCLI: p.findAgent, Encoding: p.options.Encoding,
		Describe: func(parent thread.Settings) engine.Start {
			t, _ := p.Types.Load().Find(generalPurpose.Name) // a built-in type is always there
			return delegate.Describe(t, parent, p.options.Models.Plan)
		},
	})
	p.files.Store(adapter)
	return err
}

// CloseTab closes a tab for the user, as when the program that opened it has gone.
func (p *Project) CloseTab(id string) error {
	defer p.export()
	return p.Engine.CloseTab(id, "")
}

func (p *Project) findAgent(ctx context.Context, name string) error {
	agent, known := p.options.Agents[name]
	if !known {
		return fmt.Errorf("cli is %q; leave it out for the built-in agent, or give one of: %s", name, strings.Join(slices.Sorted(maps.Keys(p.options.Agents)), ", "))
	}
	return agent.Find(ctx)
}

// export lets a caller who has just changed a thread find that in the runtime folder.
func (p *Project) export() {
	if files := p.files.Load(); files != nil {
		files.Export()
	}
}

// Variables returns what a thread's commands are told of command files. A helper gets those of its
// nearest ancestor that has an agent id. With no such thread, the id is left out.
func (p *Project) Variables(id string) []string {
	files := p.files.Load()
	if files == nil {
		return nil
	}
	found, err := p.Find(id)
	for err == nil && found.AgentID == "" && found.Parent != nil {
		found, err = p.Find(*found.Parent)
	}
	variables := []string{"FANOUT_AGENT_ID=" + found.AgentID, "FANOUT_PORT=" + strconv.Itoa(files.Port()), "FANOUT_RUNTIME_DIR=" + files.Dir()}
	if found.AgentID == "" {
		return variables[1:]
	}
	return variables
}

// identity tells a thread how to use command files: by variables, and by a line of its prompt.
func (p *Project) identity(self engine.View) (variables []string, prompt string) {
	files := p.files.Load()
	if files == nil || self.AgentID == "" {
		return nil, ""
	}
	if variables = p.Variables(self.ID); self.Tab != nil {
		return variables, ""
	}
	return variables, fmt.Sprintf("Only if asked for tabs or Claude Code: you are %s on port %d; commands go in %s, the manifest is %s; see `cat %s`.\n",
		self.AgentID, files.Port(), files.Commands(), files.Manifest(), files.Skill())
}

// Agent is an outside program that can run a tab in place of the built-in agent.
type Agent struct {
	// Label names it for the user.
	Label string
	// Find returns an error if it is not installed.
	Find func(ctx context.Context) error
	// Drive passes input on and tells what the agent does, until the agent is idle
	// or ctx ends. It returns once its processes are gone and its changes recorded.
	Drive func(ctx context.Context, run *Outside) error
}
