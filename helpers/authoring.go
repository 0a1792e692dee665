package helpers

import (
	"slices"

	"fanout/helpers/internal/catalog"
	"fanout/helpers/internal/delegate"
	"fanout/helpers/say"
)

type (
	// Types loads, watches, imports and edits a project's helper types.
	Types = catalog.Folder
	// HelperType is a kind of helper.
	HelperType = catalog.Type
	// ImportOptions settle a clash with a type that the project has.
	ImportOptions = catalog.ImportOptions
	// Imported is what became of one imported file.
	Imported = catalog.Imported
	// TypeDraft is a type's file while it is edited.
	TypeDraft = catalog.Draft
	// TypeReview is what the loader makes of a TypeDraft.
	TypeReview = catalog.Review
)

var generalPurpose = HelperType{
	Name: "general-purpose", Label: say.F("General-purpose"),
	Description:  say.F("A copy of the main agent with all its tools, for digging through logs, exploring code or trying another approach. It sees only its task, so give it the context it needs."),
	Instructions: "Do the task as the main agent would, and stay within it. Check your result before you report it, and keep what you saw apart from what you infer. Say what you ruled out, so that nobody repeats it.",
}

// Types returns the helper types of a project with these options, which need not be open.
func (o Options) Types() Types {
	return Types{
		Project: o.Dir, BuiltIn: append(slices.Clip(o.BuiltIn), generalPurpose), Encoding: o.Encoding,
		Tools: slices.Concat(o.Tools, o.Occasional, delegate.HelperTools(nil)),
	}
}
