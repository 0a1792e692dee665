package cmdfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"time"

	"fanout/helpers/internal/engine"
	"fanout/helpers/internal/thread"
	"fanout/helpers/llm"
)

const (
	// A caller polls every 3 s, from when it has read the answer, and must see busy once.
	holdAfterRead = 3500 * time.Millisecond
	longestHold   = 30 * time.Second
	// recentThreads is how many top-level threads from before this start the manifest lists.
	recentThreads = 16
)

// tab is a thread with an agent id, and what has been exported of it.
type tab struct {
	agentID string
	view    engine.View
	// shown says that it has files. An old thread gets them when it is used again.
	shown  bool
	status string
	holds  []hold
	transcript
}

// hold keeps a tab's status busy for the caller of one command.
type hold struct {
	// answer is the response's path, until the caller has deleted it.
	answer string
	until  time.Time
}

// address is where a caller finds a tab.
type address struct {
	AgentID    string `json:"agentId"`
	SessionID  string `json:"sessionId"`
	Layer      string `json:"layer"`
	StatusFile string `json:"statusFile"`
	Transcript string `json:"transcript"`
}

type listing struct {
	address
	CLI    string  `json:"cli"`
	Parent *string `json:"parent"`
	Name   string  `json:"name"`
	// Runs counts the runs that have ended, and Outcome is how the last did.
	Runs    int            `json:"runs"`
	Outcome *thread.Status `json:"outcome"`
}

func (f folder) addressOf(view engine.View) address {
	return address{view.AgentID, view.ID, view.Layer(), f.status(view.AgentID), f.transcript(view.ID)}
}

// refresh needs the lock.
func (a *Adapter) refresh() {
	first := a.cursor == 0
	var views []engine.View
	views, a.cursor = a.options.Engine.Views(a.cursor)
	for _, view := range views {
		if view.AgentID == "" {
			continue
		}
		t := a.byAgent[view.AgentID]
		if view.Deleted {
			a.forget(view)
			continue
		} else if t == nil {
			t = &tab{agentID: view.AgentID}
			a.tabs, a.byAgent[view.AgentID] = append(a.tabs, t), t
		}
		t.view, t.shown = view, t.shown || !first
	}
	if !first {
		return
	}
	recent, parents := slices.Clone(a.tabs), a.parents()
	slices.SortFunc(recent, func(a, b *tab) int { return cmp.Compare(b.view.Last, a.view.Last) })
	threads := 0
	for _, t := range recent {
		if t.view.Tab == nil {
			threads++
		}
		t.shown = t.open() || t.view.Tab == nil && (threads <= recentThreads || parents[t.view.ID])
	}
}

func (a *Adapter) forget(deleted engine.View) {
	delete(a.byAgent, deleted.AgentID)
	a.tabs = slices.DeleteFunc(a.tabs, func(t *tab) bool { return t.agentID == deleted.AgentID })
	// It may never have had either.
	_, _ = os.Remove(a.status(deleted.AgentID)), os.Remove(a.transcript(deleted.ID))
}

func (t *tab) open() bool { return t.view.Tab != nil && !t.view.Closed }

// parents has the threads with open tabs.
func (a *Adapter) parents() map[string]bool {
	parents := map[string]bool{}
	for _, t := range a.tabs {
		if t.open() {
			parents[t.view.Parent] = true
		}
	}
	return parents
}

// placesWith counts the places that would be taken with one more tab of a parent.
func (a *Adapter) placesWith(parent string) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	parents := a.parents()
	parents[parent] = true
	places := len(parents) + 1
	for _, t := range a.tabs {
		if t.open() {
			places++
		}
	}
	return places
}

// lookUp returns the thread with an agent id as it is now, or nil.
func (a *Adapter) lookUp(agentID string) *engine.View {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.refresh(); a.byAgent[agentID] == nil {
		return nil
	}
	return new(a.byAgent[agentID].view)
}

// tabOf returns the tab of a thread, and the thread as it is now. It is nil if the user has just deleted the thread.
func (a *Adapter) tabOf(id string) (*tab, engine.View) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.refresh()
	if i := slices.IndexFunc(a.tabs, func(t *tab) bool { return t.view.ID == id }); i >= 0 {
		return a.tabs[i], a.tabs[i].view
	}
	return nil, engine.View{}
}

// Export brings the transcripts, the manifest and the status files up to date, in
// that order, so that whoever sees idle finds the rest. It says whether a status is being held.
func (a *Adapter) Export() (holding bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.export()
}

// export tries again, the next time, whatever it could not write.
func (a *Adapter) export() (holding bool) {
	if a.closed {
		return false
	}
	a.refresh()
	listings, agents := []listing{}, map[string]*string{}
	for _, t := range a.tabs {
		if !t.shown {
			continue
		}
		a.writeTranscript(t)
		if agents[t.view.ID] = &t.agentID; !t.view.Closed {
			listings = append(listings, a.list(t, agents[t.view.Parent]))
		}
	}
	// A tab that the manifest names must have a status file.
	a.writeStatuses(func(t *tab, status string) bool { return t.status == "" || status != "idle" })
	a.writeManifest(listings)
	a.writeStatuses(func(t *tab, _ string) bool { return t.through == t.view.Last })
	return slices.ContainsFunc(a.tabs, func(t *tab) bool { return len(t.holds) > 0 })
}

func (a *Adapter) list(t *tab, parent *string) listing {
	listed := listing{address: a.addressOf(t.view), CLI: "fanout", Parent: parent, Name: t.view.Name, Runs: t.view.Runs}
	if t.view.Tab != nil {
		listed.CLI = cmp.Or(t.view.Tab.CLI, listed.CLI)
	}
	if t.view.Ended != "" {
		listed.Outcome = new(t.view.Ended)
	}
	return listed
}

func (a *Adapter) writeManifest(listings []listing) {
	// Neither value has a type that JSON cannot hold.
	tabs, _ := json.Marshal(listings)
	if _, err := os.Stat(a.Manifest()); err == nil && string(tabs) == a.listed {
		return
	}
	manifest, _ := json.Marshal(map[string]any{"port": a.port, "updatedAt": time.Now().UTC().Format(time.RFC3339Nano), "tabs": json.RawMessage(tabs)})
	if replace(a.Manifest(), append(manifest, '\n')) == nil {
		a.listed = string(tabs)
	}
}

func (a *Adapter) writeStatuses(due func(t *tab, status string) bool) {
	for _, t := range a.tabs {
		if !t.shown {
			continue
		}
		if status := t.word(); status != t.status && due(t, status) && replace(a.status(t.agentID), []byte(status)) == nil {
			t.status = status
		}
	}
}

func (t *tab) word() string {
	t.holds = slices.DeleteFunc(t.holds, func(h hold) bool { return t.view.Closed || !time.Now().Before(h.until) })
	switch {
	case len(t.holds) > 0:
		return "busy"
	case t.view.Status == thread.Waiting:
		return "waiting"
	case t.view.Status.AtRest():
		return "idle"
	}
	return "busy"
}

// noteReadAnswers starts the last part of each hold whose answer has been deleted.
func (a *Adapter) noteReadAnswers() {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, t := range a.tabs {
		for i, h := range t.holds {
			if _, err := os.Lstat(h.answer); h.answer != "" && err != nil {
				t.holds[i] = hold{until: time.Now().Add(holdAfterRead)}
			}
		}
	}
}

// transcriptEvery is how far the transcript of a thread at work may lag.
const transcriptEvery = 500 * time.Millisecond

// transcript is how far a thread's file has been written, and when.
type transcript struct {
	through   int64
	writtenAt time.Time
}

type line struct {
	Type    llm.Role `json:"type"`
	Message struct {
		Role    llm.Role `json:"role"`
		Content []block  `json:"content"`
	} `json:"message"`
}

type block struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

func (a *Adapter) writeTranscript(t *tab) {
	if t.through == t.view.Last || !t.view.Status.AtRest() && time.Since(t.writtenAt) < transcriptEvery {
		return
	}
	path := a.transcript(t.view.ID)
	info, err := os.Stat(path)
	if err != nil {
		t.through = 0
	} else if t.writtenAt.IsZero() && t.view.Cause != thread.Interrupted && info.ModTime().UnixMilli() > t.view.UpdatedAt {
		// An earlier start left it complete.
		t.transcript = transcript{t.view.Last, info.ModTime()}
		return
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	err = a.options.Engine.Replay(t.view.ID, t.through, t.view.Last, func(event thread.Event) {
		if role, text := said(event); text != "" {
			entry := line{Type: role}
			entry.Message.Role, entry.Message.Content = role, []block{{"text", text}}
			_ = encoder.Encode(entry) // a buffer takes anything
		}
	})
	if err == nil && t.through == 0 {
		err = replace(path, lines.Bytes())
	} else if err == nil {
		err = appendTo(path, lines.Bytes())
	}
	if t.transcript = (transcript{t.view.Last, time.Now()}); err != nil {
		t.through = 0
	}
}

// said leaves out a reply that is only tool calls, so that the last assistant line is always the last answer.
func said(event thread.Event) (llm.Role, string) {
	switch body := event.Body.(type) {
	case *thread.Replied:
		return llm.Assistant, llm.Join(body.Reply.Parts, llm.KindText)
	case *thread.Input:
		if body.Source != thread.Notice && body.Source != thread.Report {
			return llm.User, body.Text
		}
	}
	return "", ""
}

func appendTo(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	if _, err = file.Write(data); err == nil {
		// The time says how much the file covers, also when nothing was added.
		err = os.Chtimes(path, time.Time{}, time.Now())
	}
	return errors.Join(err, file.Close())
}
