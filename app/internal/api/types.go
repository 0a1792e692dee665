package api

import "fanout/helpers"

// ImportTypeRequest carries an agent file as bytes, since it may be in any encoding.
type ImportTypeRequest struct {
	File string
	Data []byte
	helpers.ImportOptions
}

// typeFile names a file in .embedr/agents.
type typeFile = struct{ File string }

// The routes by which the user imports and edits helper types. Each write is
// announced, so that the next sync has it without waiting for the watcher.
var (
	_ = route("importType", inProject|announced, func(c *call, in ImportTypeRequest) (helpers.Imported, error) {
		return c.Core.Types.Import(in.File, in.Data, in.ImportOptions), nil
	})
	_ = route("fixType", inProject|announced, func(c *call, in typeFile) (helpers.Imported, error) { return c.Core.Types.Fix(in.File), nil })
	_ = route("openType", inProject, func(c *call, in typeFile) (helpers.TypeDraft, error) { return c.Core.Types.Open(in.File) })
	_ = route("overrideType", inProject, func(c *call, in named) (helpers.TypeDraft, error) { return c.Core.Types.Override(in.Name) })
	_ = route("reviewType", inProject, func(c *call, in helpers.TypeDraft) (helpers.TypeReview, error) { return c.Core.Types.Review(in), nil })
	_ = route("saveType", inProject|announced, func(c *call, in helpers.TypeDraft) (helpers.HelperType, error) { return c.Core.Types.Save(in) })
	_ = action("removeType", inProject|announced, func(c *call, in typeFile) error { return c.Core.Types.Remove(in.File) })
)
