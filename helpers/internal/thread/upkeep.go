package thread

import "fanout/helpers/tool"

// These events are the user's upkeep of a thread. None counts as activity.

// Revised replaces the text of a message that the model has not seen. With none, the message is withdrawn.
type Revised struct {
	Input int64  `json:"input"`
	Text  string `json:"text"`
	// Direct says that the new text has started a helper.
	Direct bool `json:"direct,omitempty"`
}

// Wakes says whether the message still deserves a step of its own.
func (r *Revised) Wakes() bool { return r.Text != "" && !r.Direct }

// Marked says whether a thread is archived, and whether its last run is unread.
type Marked struct {
	Archived bool `json:"archived,omitempty"`
	Unread   bool `json:"unread,omitempty"`
}

// Revoked takes a standing permission from a top-level thread or from the project.
type Revoked struct {
	Grant tool.Grant `json:"grant"`
}

// Deleted follows a blank Created, which is all that is left of the thread. It keeps later threads' agent ids as they are.
type Deleted struct{}

func (*Revised) Kind() string { return "revised" }
func (*Marked) Kind() string  { return "marked" }
func (*Revoked) Kind() string { return "revoked" }
func (*Deleted) Kind() string { return "deleted" }

// Without returns grants less one, in new memory.
func Without(grants []tool.Grant, revoked tool.Grant) (kept []tool.Grant) {
	for _, grant := range grants {
		if grant != revoked {
			kept = append(kept, grant)
		}
	}
	return kept
}
