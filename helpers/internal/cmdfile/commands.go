package cmdfile

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"fanout/helpers/internal/engine"
	"fanout/helpers/say"
	"fanout/helpers/text"
	"fanout/helpers/tool"
)

// The words of a failure.
const (
	invalid      = "invalid-request"
	notYourChild = "not-your-child"
	notRunning   = "target-not-running"
	limitReached = "tab-limit-reached"
	unsupported  = "unsupported-cli"
)

const (
	tabLimit  = 8
	nameLimit = 60
	// resendWindow is how long a repeat of a tab's first prompt is taken for the caller's insurance.
	resendWindow = 120 * time.Second
	// closeWait is how long the answer to closeTab waits for the tab to end.
	closeWait = 3 * time.Second
)

type command struct {
	ID     string `json:"id"`
	From   string `json:"from"`
	Action string `json:"action"`

	Prompt         string    `json:"prompt"`
	PermissionMode tool.Mode `json:"permissionMode"`
	Name           string    `json:"name"`
	CLI            string    `json:"cli"`

	Target string `json:"target"`
	Text   string `json:"text"`

	// note says that the file's encoding was assumed.
	note string
}

type answer struct {
	OK     bool   `json:"ok"`
	Action string `json:"action"`
	Error  string `json:"error,omitempty"`
	*address
	PermissionMode tool.Mode `json:"permissionMode,omitempty"`
	Duplicate      bool      `json:"duplicate,omitempty"`
	Message        string    `json:"message,omitempty"`
}

func (c command) failure(word, message string) answer {
	return answer{Action: text.Clip(cmp.Or(c.Action, "unknown"), 100), Error: word, Message: text.Clip(message, 2000)}
}

func key(id string) string { return "command:" + strings.ToLower(id) }

// obey runs a command. It also returns the tab, if any, that must now show as busy.
func (a *Adapter) obey(ctx context.Context, id string, c command) (answer, *tab) {
	from, target := a.lookUp(c.From), a.lookUp(c.Target)
	switch {
	case uuid.Validate(id) != nil || !strings.EqualFold(id, c.ID):
		return c.failure(invalid, "id must be a uuid, and the same as in the file's name"), nil
	case !slices.Contains([]string{"spawnTab", "sendPrompt", "closeTab"}, c.Action):
		return c.failure(invalid, "action is one of spawnTab, sendPrompt and closeTab"), nil
	case from == nil:
		return c.failure(invalid, fmt.Sprintf("from is %q, which is no agent id of this app; see %s", c.From, a.Manifest())), nil
	}
	if holder, err := a.options.Engine.Holder(key(id)); err != nil {
		return c.failure(invalid, err.Error()), nil
	} else if holder != "" {
		return a.repeat(c, from, holder)
	}
	switch {
	case c.Action == "spawnTab":
		return a.spawn(ctx, c, *from)
	case c.Target == "":
		return c.failure(invalid, "target is missing"), nil
	case c.Action == "sendPrompt" && strings.TrimSpace(c.Text) == "":
		return c.failure(invalid, "text is blank"), nil
	case target == nil || target.Parent != from.ID:
		return c.failure(notYourChild, fmt.Sprintf("%q is not a tab that %s opened", c.Target, c.From)), nil
	case target.Closed:
		return c.failure(notRunning, c.Target+" has been closed"), nil
	case c.Action == "sendPrompt":
		return a.prompt(c, *target)
	}
	if err := a.options.Engine.CloseTab(target.ID, key(id)); err != nil {
		return c.failure(invalid, err.Error()), nil
	}
	ctx, cancel := context.WithTimeout(ctx, closeWait)
	defer cancel()
	// A tab that is slow to end must not hold up the other commands.
	_ = a.options.Engine.AwaitRest(ctx, []string{target.ID})
	return answer{OK: true, Action: c.Action}, nil
}

// repeat answers a command whose id has been used, and runs nothing.
func (a *Adapter) repeat(c command, from *engine.View, holder string) (answer, *tab) {
	t, view := a.tabOf(holder)
	reply := answer{OK: true, Action: c.Action, Duplicate: true}
	switch {
	case view.Parent != from.ID || c.Action != "spawnTab" && c.Target != view.AgentID:
		return c.failure(invalid, "this id has been used for another command"), nil
	case c.Action == "spawnTab":
		reply.address, reply.PermissionMode = new(a.addressOf(view)), view.Settings.Mode
	case c.Action == "closeTab" && !view.Closed:
		return c.failure(invalid, "this id has been used for another command"), nil
	}
	if view.Closed {
		return reply, nil
	}
	return reply, t
}

func (a *Adapter) spawn(ctx context.Context, c command, parent engine.View) (answer, *tab) {
	switch {
	case parent.Tab != nil || parent.Tier != nil:
		return c.failure(invalid, "a tab or a tier cannot open tabs"), nil
	case strings.TrimSpace(c.Prompt) == "":
		return c.failure(invalid, "prompt is blank"), nil
	case c.PermissionMode != "" && !slices.Contains(tool.Modes(), c.PermissionMode):
		return c.failure(invalid, fmt.Sprintf("permissionMode is one of %v", tool.Modes())), nil
	}
	start := a.options.Describe(parent.Settings)
	if c.CLI != "" {
		if err := a.options.FindCLI(ctx, c.CLI); err != nil {
			return c.failure(unsupported, err.Error()), nil
		}
		start.Settings.Model, start.Settings.Effort, start.Note = c.CLI, "", say.Text{}
	}
	if a.placesWith(parent.ID) > tabLimit {
		return c.failure(limitReached, fmt.Sprintf("at most %d tabs are open at once, counting their parents; close one of those in %s with closeTab", tabLimit, a.Manifest())), nil
	}
	reply := answer{OK: true, Action: c.Action}
	reply.PermissionMode = strictest(cmp.Or(c.PermissionMode, tool.ModeBypass), parent.Settings.Mode, a.options.MostMode())
	if c.PermissionMode != "" && reply.PermissionMode != c.PermissionMode {
		reply.Message = fmt.Sprintf("permissionMode was lowered from %s to %s: a tab has no more than its parent, nor than Settings allow", c.PermissionMode, reply.PermissionMode)
	}
	start.Task, start.Settings.Mode = c.Prompt, reply.PermissionMode
	start.Key, start.Name = key(c.ID), text.Clip(text.OneLine(c.Name), nameLimit-1)
	id, err := a.options.Engine.OpenTab(parent.ID, start, c.CLI)
	if err != nil {
		return c.failure(invalid, err.Error()), nil
	}
	opened, view := a.tabOf(id)
	if opened == nil {
		return c.failure(notRunning, "the user has deleted the thread"), nil
	}
	reply.address = new(a.addressOf(view))
	return reply, opened
}

func strictest(modes ...tool.Mode) tool.Mode {
	return slices.MinFunc(modes, func(a, b tool.Mode) int { return slices.Index(tool.Modes(), a) - slices.Index(tool.Modes(), b) })
}

func (a *Adapter) prompt(c command, target engine.View) (answer, *tab) {
	reply := answer{OK: true, Action: c.Action}
	reply.Duplicate = tool.Hash([]byte(c.Text)) == target.Tab.Prompt && time.Since(time.UnixMilli(target.Tab.OpenedAt)) <= resendWindow
	if !reply.Duplicate {
		if err := a.options.Engine.PromptTab(target.ID, key(c.ID), c.Text); err != nil {
			return c.failure(invalid, err.Error()), nil
		}
	}
	prompted, _ := a.tabOf(target.ID)
	return reply, prompted
}
