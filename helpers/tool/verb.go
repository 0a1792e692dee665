package tool

import "fanout/helpers/say"

// Verb is how a timeline tells of the calls whose Intent has its Name.
type Verb struct {
	Name string
	// Do labels a call, and Did one that has succeeded: "Edit", "Edited".
	Do, Did say.Text
	// Tally words several: "edited 3 files". If Distinct, calls on one subject count once.
	Tally    func(n int) say.Text
	Distinct bool
}

// Worded returns the tool with the verbs that its calls use.
func (t Tool) Worded(verbs ...Verb) Tool {
	t.Verbs = verbs
	return t
}

// The verbs that many tools share.
var (
	Reading = Verb{Name: "read", Do: say.F("Read"), Did: say.F("Read"), Distinct: true, Tally: func(n int) say.Text {
		return say.Count(n, "read %d file", "read %d files")
	}}
	Searching = Verb{Name: "search", Do: say.F("Search"), Did: say.F("Searched"), Tally: func(n int) say.Text {
		if n == 1 {
			return say.F("searched once")
		}
		return say.F("searched %d times", n)
	}}
	Editing = Verb{Name: "edit", Do: say.F("Edit"), Did: say.F("Edited"), Distinct: true, Tally: func(n int) say.Text {
		return say.Count(n, "edited %d file", "edited %d files")
	}}
	Creating = Verb{Name: "create", Do: say.F("Create"), Did: say.F("Created"), Distinct: true, Tally: func(n int) say.Text {
		return say.Count(n, "created %d file", "created %d files")
	}}
	Running = Verb{Name: "run", Do: say.F("Run"), Did: say.F("Ran"), Tally: func(n int) say.Text {
		return say.Count(n, "ran %d command", "ran %d commands")
	}}
	Fetching = Verb{Name: "fetch", Do: say.F("Fetch"), Did: say.F("Fetched"), Tally: func(n int) say.Text {
		return say.Count(n, "fetched %d page", "fetched %d pages")
	}}
)
