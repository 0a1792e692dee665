package api

import (
	"fanout/app/internal/project"
	"fanout/helpers"
	"fanout/helpers/say"
	"fanout/helpers/tool"
)

// ThreadRequest names a thread.
type ThreadRequest struct{ Thread string }

// Text is a request or a response that is one text.
type Text struct {
	Text string `json:"text"`
}

func asText(text string, err error) (Text, error) { return Text{text}, err }

// NewRequest creates a top-level thread, with a first message if that has any text.
type NewRequest struct {
	project.Message
	Changes project.Changes `json:"changes"`
}

// SendRequest types into a thread. Budget, if given, replaces the usual one for this message.
type SendRequest struct {
	Thread string `json:"thread"`
	project.Message
	Budget *float64 `json:"budget,omitempty"`
}

// ConfigureRequest changes a thread's settings or, with no Thread, the defaults.
type ConfigureRequest struct {
	Thread  string          `json:"thread,omitempty"`
	Changes project.Changes `json:"changes"`
}

// AnswerRequest answers one of a thread's open requests.
type AnswerRequest struct {
	Thread, Request string
	Answer          helpers.Answer
}

// StopRequest stops a thread and, with All, its helpers. Force allows it to cut a flash command short.
type StopRequest struct {
	Thread string `json:"thread"`
	All    bool   `json:"all,omitempty"`
	Force  bool   `json:"force,omitempty"`
}

// threadAction declares a route that needs only a thread's id.
func threadAction(name string, do func(*helpers.Project, string) error) Route[ThreadRequest, Empty] {
	return action(name, onThread, func(c *call, _ ThreadRequest) error { return do(c.Core, c.thread.ID) })
}

// The routes that steer threads.
var (
	New       = route("new", inProject|repeats, func(c *call, in NewRequest) (helpers.Thread, error) { return c.NewThread(in.Message, in.Changes) })
	Send      = action("send", onThread|repeats, func(c *call, in SendRequest) error { return c.Send(c.thread, in.Message, in.Budget) })
	Configure = action("configure", inProject, func(c *call, in ConfigureRequest) error { return c.Configure(in.Thread, in.Changes) })
	Answer    = action("answer", onThread, func(c *call, in AnswerRequest) error { return c.Core.Answer(c.thread.ID, in.Request, in.Answer) })
	Resume    = threadAction("resume", (*helpers.Project).Resume)
	Compact   = threadAction("compact", (*helpers.Project).Compact)
	_         = action("runAgain", onThread, func(c *call, _ ThreadRequest) error { return c.RunAgain(c, c.thread.ID) })
	_         = threadAction("closeTab", (*helpers.Project).CloseTab)

	Stop = action("stop", onThread, func(c *call, in StopRequest) error {
		if err := c.SpareFlash(func(t helpers.Thread) bool { return t.ID == c.thread.ID }, in.All); err != nil && !in.Force {
			return err
		}
		return c.Core.Stop(c.thread.ID, in.All)
	})
	// implement ties a thread to a spec.
	_ = action("implement", onThread|repeats, func(c *call, in struct{ Thread, Key, Path string }) error {
		return c.Core.Implement(c.thread.ID, in.Key, in.Path)
	})
	// revise edits a queued message, named by its row's Seq. With no Text it is withdrawn.
	_ = action("revise", onThread, func(c *call, in struct {
		Thread, Text string
		Seq          int64
	}) error {
		return c.Core.Revise(c.thread.ID, in.Seq, in.Text)
	})
)

// The routes that read threads.
var (
	Find   = route("find", onThread|reads, func(c *call, _ ThreadRequest) (helpers.Thread, error) { return c.thread, nil })
	View   = route("view", onThread|reads, func(c *call, _ ThreadRequest) (Text, error) { return asText(c.Core.Text(c.thread.ID)) })
	Report = route("report", onThread|reads, func(c *call, _ ThreadRequest) (project.Report, error) { return c.Report(c, c.thread.ID) })
	_      = route("markdown", onThread, func(c *call, _ ThreadRequest) (Text, error) { return asText(c.Core.Markdown(c.thread.ID)) })
	_      = route("saveThread", onThread, func(c *call, _ ThreadRequest) (Text, error) { return asText(c.SaveThread(c.thread)) })
	_      = route("spec", inProject|reads, func(c *call, in Path) (Text, error) { return asText(c.Core.ReadSpec(in.Path)) })
	_      = route("search", inProject, func(c *call, in Text) ([]helpers.Hit, error) { return c.Core.Search(in.Text) })

	_ = route("detail", onThread|reads, func(c *call, in struct{ Thread, Call string }) (helpers.Detail, error) {
		return c.Core.Detail(c.thread.ID, in.Call)
	})
	// rows returns the page of rows before an index.
	_ = route("rows", onThread|reads, func(c *call, in struct {
		Thread string
		Before int
	}) ([]helpers.Row, error) {
		return c.Core.Rows(c.thread.ID, in.Before)
	})
)

// The routes by which the user keeps threads and permissions in order.
var (
	_ = action("rename", onThread, func(c *call, in struct{ Thread, Name string }) error { return c.Core.Rename(c.thread.ID, in.Name) })
	_ = action("delete", onThread, func(c *call, _ ThreadRequest) error { return c.Delete(c.thread.ID) })
	_ = action("mark", onThread, func(c *call, in struct {
		Thread           string
		Archived, Unread *bool
	}) error {
		return c.Core.Mark(c.thread.ID, in.Archived, in.Unread)
	})
	_ = route("permissions", inProject, func(c *call, _ Empty) ([]helpers.Permission, error) { return c.Core.Permissions(), nil })
	_ = action("revoke", inProject, func(c *call, in helpers.Permission) error { return c.Core.Revoke(in) })
)

// ChangesResponse lists the files that a thread has changed, without those that have been undone.
type ChangesResponse struct {
	Files  []helpers.FileChange `json:"files"`
	Undone bool                 `json:"undone"`
	// Redoable says that there are undone changes to restore, as there can be after a redo that left some.
	Redoable bool `json:"redoable,omitempty"`
	// Incomplete says that commands may have changed other files unseen, and CutShort that the last undo or redo did not end.
	Incomplete bool `json:"incomplete,omitempty"`
	CutShort   bool `json:"cutShort,omitempty"`
}

// DiffRequest asks for the unified diff of a thread's own changes to one file.
type DiffRequest struct{ Thread, Path string }

// The routes of changes and undo.
var (
	ListChanges = route("changes", onThread|reads, func(c *call, _ ThreadRequest) (ChangesResponse, error) {
		ledger, err := c.Core.Ledger(c.thread.ID)
		return ChangesResponse{ledger.Files(), ledger.Undone, len(ledger.ToRevert(true)) > 0, ledger.Incomplete, ledger.CutShort}, err
	})
	Diff = route("diff", onThread|reads, func(c *call, in DiffRequest) (say.Text, error) { return c.Diff(c.thread, in.Path) })
	Undo = route("undo", onThread, func(c *call, in project.UndoRequest) (project.UndoResponse, error) { return c.Undo(c.thread, in) })

	// Electrical runs KiCad, so it is apart from the list.
	Electrical = route("electrical", onThread|reads, func(c *call, _ ThreadRequest) (project.Electrical, error) { return c.Electrical(c, c.thread) })
)

// The routes by which an earlier message, named by its row's Seq, is edited.
var (
	Branch = route("branch", onThread|repeats, func(c *call, in project.BranchRequest) (project.BranchResponse, error) { return c.Branch(c.thread, in) })
	_      = route("changedSince", onThread, func(c *call, in struct {
		Thread string
		Seq    int64
	}) (project.Later, error) {
		return c.ChangedSince(c.thread.ID, in.Seq)
	})
)

// StaleRequest names a report by its row in a thread. Path is one of its stale files, for the route that needs one.
type StaleRequest struct {
	Thread string `json:"thread"`
	Index  int    `json:"index"`
	Path   string `json:"path,omitempty"`
}

// The routes that say what has changed in a design since a report.
var (
	_ = route("since", onThread, func(c *call, in StaleRequest) ([]tool.Gist, error) {
		then, err := c.Core.Then(c.thread.ID, in.Index)
		if err != nil {
			return nil, err
		}
		return c.Since(c, then)
	})
	_ = route("diffSince", onThread, func(c *call, in StaleRequest) (none say.Text, err error) {
		then, err := c.Core.Then(c.thread.ID, in.Index)
		if err != nil {
			return none, err
		}
		return c.DiffSince(then, in.Path)
	})
)

// TreeRequest names a run by the id of any of its threads. With none, it means the latest.
type TreeRequest struct {
	Thread string `json:"thread,omitempty"`
}

// DownRequest stops the running task tree. Force allows it to cut a flash command short.
type DownRequest struct {
	Force bool `json:"force,omitempty"`
}

// WaiveRequest waives one acceptance command of a task or, with no Command, each that has failed.
type WaiveRequest struct {
	TreeRequest
	Task    string `json:"task"`
	Command string `json:"command,omitempty"`
}

// The routes of task trees. A run is nil if no tree has been run.
var (
	Tree  = route("tree", inProject|reads, func(c *call, in TreeRequest) (*helpers.TreeRun, error) { return c.Core.Tree(in.Thread) })
	Waive = action("waive", inProject, func(c *call, in WaiveRequest) error { return c.Core.Waive(in.Thread, in.Task, in.Command) })
	_     = route("treeFiles", inProject, func(c *call, _ Empty) ([]string, error) { return c.TreeFiles(), nil })
	_     = route("planTree", inProject, func(c *call, in project.UpRequest) (project.TreePlan, error) { return c.PlanTree(in) })
	Up    = route("up", inProject, func(c *call, in project.UpRequest) (*helpers.TreeRun, error) { return c.Up(in) })

	Down = route("down", inProject, func(c *call, in DownRequest) (*helpers.TreeRun, error) {
		if err := c.SpareFlash(func(t helpers.Thread) bool { return t.Tier != nil }, true); err != nil && !in.Force {
			return nil, err
		}
		return c.Core.Down()
	})
	Publish = route("publish", inProject, func(c *call, in TreeRequest) (*helpers.TreeRun, error) {
		// A push goes on if the page that asked for it is closed.
		if err := c.Core.Publish(c.Life, in.Thread); err != nil {
			return nil, err
		}
		return c.Core.Tree(in.Thread)
	})
)
