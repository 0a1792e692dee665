package thread

// Tier is a thread's place in the run of a task tree.
type Tier struct {
	// Number counts from 1 at the top. Role is Manager or Worker.
	Number int    `json:"number"`
	Role   string `json:"role"`
	// Title is the name of the tree.
	Title string `json:"title"`
}

// LetterKind is the type of a message between tiers.
type LetterKind string

// The kinds of Letter. The first is the app's word to a new tier.
const (
	SessionProtocol  LetterKind = "SessionProtocol"
	TaskDelegation   LetterKind = "TaskDelegation"
	ProgressReport   LetterKind = "ProgressReport"
	CompletionNotice LetterKind = "CompletionNotice"
	ErrorReport      LetterKind = "ErrorReport"
)

// Letter makes a message a typed one.
type Letter struct {
	Kind LetterKind `json:"kind"`
	// Subject is, by kind: the session id, the task ids, the percentage, the session id, the kind of error.
	Subject string `json:"subject"`
}

// Heading is the first line of the message: "TaskDelegation: 1.1, 1.2".
func (l Letter) Heading() string { return string(l.Kind) + ": " + l.Subject }
