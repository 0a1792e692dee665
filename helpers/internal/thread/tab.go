package thread

// Tab marks a helper that was started through a command file.
type Tab struct {
	// CLI names the outside agent that runs it, and is empty for the built-in one.
	CLI string `json:"cli,omitempty"`
	// Prompt is the hash of its first prompt, which came at the time OpenedAt.
	Prompt   string `json:"prompt"`
	OpenedAt int64  `json:"openedAt"`
}

// Closed frees a tab's place. Its history stays.
type Closed struct {
	Key string `json:"key"`
}

func (*Closed) Kind() string { return "closed" }

// Layer names the changes that a thread has made.
func (s Summary) Layer() string { return "s-" + s.ID[:8] }
