package tiers

import (
	"slices"
	"time"

	"fanout/helpers/internal/tiers/repo"
	"fanout/helpers/internal/tiers/tree"
	"fanout/helpers/say"
)

// record is one entry of a run's stream in the log, with one field set. Its JSON is a stored format.
type record struct {
	Began     *began      `json:"began,omitempty"`
	Delegated *handover   `json:"delegated,omitempty"`
	Released  *handover   `json:"released,omitempty"`
	Observed  *transition `json:"observed,omitempty"`
	// Handled is the Reactor's cursor on the Observed records, which are the EventBus.
	Handled  int64       `json:"handled,omitempty"`
	Checked  []result    `json:"checked,omitempty"`
	Accepted *acceptance `json:"accepted,omitempty"`
	Refused  *refusal    `json:"refused,omitempty"`
	Nudged   *nudge      `json:"nudged,omitempty"`
	// GaveUp names a session that has failed.
	GaveUp string  `json:"gaveUp,omitempty"`
	Waived *check  `json:"waived,omitempty"`
	Ended  *ending `json:"ended,omitempty"`
	// Publish says whether the user wants a pull request at the end.
	Publish *bool `json:"publish,omitempty"`
	// Opening is stored before gh is asked for a pull request, and Opened, its URL, after.
	Opening bool   `json:"opening,omitempty"`
	Opened  string `json:"opened,omitempty"`
}

// began starts a run, or continues it with the tree as it is now.
type began struct {
	File      string          `json:"file"`
	Tree      *tree.Tree      `json:"tree"`
	Protocols []tree.Protocol `json:"protocols"`
	// Threads has the thread of each protocol.
	Threads []string      `json:"threads"`
	Idle    time.Duration `json:"idle"`
	// Origin is nil for a run that works in place.
	Origin *repo.Origin `json:"origin,omitempty"`
	Branch string       `json:"branch,omitempty"`
}

// handover gives tasks to a session: from its Manager or, once they can start, to a Worker's model.
type handover struct {
	Session string   `json:"session"`
	Tasks   []string `json:"tasks"`
	Note    string   `json:"note,omitempty"`
}

// check names an acceptance command.
type check struct {
	Task    string `json:"task"`
	Command string `json:"command"`
}

// result is how a check went on a revision: a commit or, with no repository, a stand-in for one.
type result struct {
	check
	Passed   bool   `json:"passed"`
	Output   string `json:"output"`
	Revision string `json:"revision"`
}

type acceptance struct {
	Session  string   `json:"session"`
	Tasks    []string `json:"tasks"`
	Evidence string   `json:"evidence"`
	Revision string   `json:"revision"`
}

type refusal struct {
	Session  string `json:"session"`
	Evidence string `json:"evidence"`
	// Broken are the tasks under a Manager's failed checks, which may be delegated again.
	Broken []string `json:"broken,omitempty"`
}

type nudge struct {
	Session string `json:"session"`
	// Fruit is the session's count of progress at the time.
	Fruit int64 `json:"fruit"`
}

type ending struct {
	Status RunStatus   `json:"status"`
	Reason say.Text    `json:"reason,omitzero"`
	Route  *repo.Route `json:"route,omitempty"`
	// Kept are worktrees that hold work which is not on the run's branch.
	Kept []string `json:"kept,omitempty"`
}

// state is the fold of a run's records.
type state struct {
	began
	// sessions are in tier order.
	sessions []*session
	// bus holds the transitions that the Reactor has not handled.
	bus     []transition
	results map[check]result
	waived  map[check]bool
	// landed is the latest acceptance of a Worker's claim.
	landed    acceptance
	ending    ending
	publishes bool
	opening   bool
	opened    string
}

// session is one tier's thread with what it has been given and has done.
type session struct {
	tree.Protocol
	thread       string
	supervisor   *session
	subordinates []*session

	given map[string]bool
	// released has the seq at which each task was sent to a Worker's model.
	released map[string]int64
	// notes wait for the next release.
	notes []string
	done  map[string]*acceptance
	// last is its latest accepted claim, stored at acceptedAt.
	last       acceptance
	acceptedAt int64
	// refused is its latest claim, if that was refused.
	refused *refusal

	progress, nudgedAt         int64
	nudges, refusals, failures int

	// activity is in memory alone, and has its own lock.
	activity activity
}

func (s *state) apply(seq int64, r record) {
	switch {
	case r.Began != nil:
		s.begin(*r.Began)
	case r.Delegated != nil:
		to := s.session(r.Delegated.Session)
		for _, id := range r.Delegated.Tasks {
			if !to.given[id] && to.supervisor != nil {
				to.supervisor.progress++
			}
			to.given[id] = true
			delete(to.done, id)
			delete(to.released, id)
		}
		if r.Delegated.Note != "" {
			to.notes = append(to.notes, r.Delegated.Note)
		}
	case r.Released != nil:
		to := s.session(r.Released.Session)
		for _, id := range r.Released.Tasks {
			to.released[id] = seq
		}
		to.notes = nil
	case r.Observed != nil:
		observed := *r.Observed
		observed.seq = seq
		s.bus = append(s.bus, observed)
	case r.Handled > 0:
		s.bus = slices.DeleteFunc(s.bus, func(t transition) bool { return t.seq <= r.Handled })
	case r.Checked != nil:
		for _, result := range r.Checked {
			s.results[result.check] = result
		}
	case r.Accepted != nil:
		s.accept(seq, r.Accepted)
	case r.Refused != nil:
		by := s.session(r.Refused.Session)
		by.refused, by.refusals = r.Refused, by.refusals+1
	case r.Nudged != nil:
		to := s.session(r.Nudged.Session)
		to.nudges, to.nudgedAt = to.fruitless(r.Nudged.Fruit)+1, r.Nudged.Fruit
	case r.GaveUp != "":
		failed := s.session(r.GaveUp)
		failed.nudges, failed.refusals, failed.failures = 0, 0, failed.failures+1
	case r.Waived != nil:
		s.waived[*r.Waived] = true
	case r.Ended != nil:
		s.ending = *r.Ended
	case r.Publish != nil:
		s.publishes = *r.Publish
	case r.Opening:
		s.opening = true
	case r.Opened != "":
		s.opened = r.Opened
	}
}

func (s *state) begin(b began) {
	s.began, s.ending = b, ending{}
	if s.sessions == nil {
		s.results, s.waived = map[check]result{}, map[check]bool{}
		for i, protocol := range b.Protocols {
			next := &session{
				Protocol: protocol, thread: b.Threads[i],
				given: map[string]bool{}, released: map[string]int64{}, done: map[string]*acceptance{},
			}
			if protocol.Supervisor != nil {
				next.supervisor = s.session(*protocol.Supervisor)
				next.supervisor.subordinates = append(next.supervisor.subordinates, next)
			}
			s.sessions = append(s.sessions, next)
		}
	}
	for _, each := range s.sessions {
		each.nudges, each.refusals, each.failures = 0, 0, 0
	}
}

func (s *state) accept(seq int64, accepted *acceptance) {
	by := s.session(accepted.Session)
	for _, id := range accepted.Tasks {
		by.done[id] = accepted
	}
	by.last, by.acceptedAt, by.refused, by.refusals = *accepted, seq, nil, 0
	for above := by; above != nil && len(accepted.Tasks) > 0; above = above.supervisor {
		above.progress++
	}
	if by.isWorker() {
		s.landed = *accepted
	}
}

func (s *session) isWorker() bool { return s.Role == tree.Worker }

// fruitless counts the nudges since the session last got anywhere.
func (s *session) fruitless(fruit int64) int {
	if fruit != s.nudgedAt {
		return 0
	}
	return s.nudges
}

func (s *state) top() *session { return s.sessions[0] }

// begun says whether any tier has ever been set to work.
func (s *state) begun() bool { return len(s.top().given) > 0 }

func (s *state) session(id string) *session {
	return s.sessions[slices.IndexFunc(s.sessions, func(each *session) bool { return each.SessionID == id })]
}

func (s *state) workers() []*session {
	return s.sessions[slices.IndexFunc(s.sessions, (*session).isWorker):]
}

// left lists the tasks that a session answers for and has not completed.
func (s *state) left(of *session) []string {
	return where(of.Tasks, func(id string) bool { return of.done[id] == nil && !s.Tree.Task(id).Done })
}

// held lists those of them that its model has been sent.
func (s *state) held(by *session) []string {
	return where(s.left(by), func(id string) bool { return by.released[id] > 0 || by.given[id] && !by.isWorker() })
}

// merged says whether a leaf's work is on the run's branch.
func (s *state) merged(id string) bool {
	return s.Tree.Task(id).Done || slices.ContainsFunc(s.workers(), func(w *session) bool { return w.done[id] != nil })
}

func (s *state) blocked(id string) bool {
	return slices.ContainsFunc(s.Tree.Needs(id), func(need string) bool { return !s.merged(need) })
}

// ready lists the tasks that can be released to a Worker. It gets more only when it holds none,
// since its worktree must first take in what the others have merged.
func (s *state) ready(worker *session) []string {
	if len(s.held(worker)) > 0 {
		return nil
	}
	return where(s.left(worker), func(id string) bool { return worker.given[id] && !s.blocked(id) })
}

// pending says whether the Reactor has yet to handle a transition of the session.
func (s *state) pending(of *session) bool {
	return slices.ContainsFunc(s.bus, func(t transition) bool { return t.Session == of.SessionID })
}

// claiming returns the session's claim that is on the bus, if any.
func (s *state) claiming(of *session) *transition {
	if i := slices.IndexFunc(s.bus, func(t transition) bool { return t.Session == of.SessionID && t.Kind == completed }); i >= 0 {
		return &s.bus[i]
	}
	return nil
}

func where[T any](all []T, keep func(T) bool) (kept []T) {
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}
