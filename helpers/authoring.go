package helpers

import "fanout/helpers/internal/catalog"

type (
	// HelperType is a kind of helper.
	HelperType = catalog.Type
	// ImportOptions settle a clash with a type that the project has.
	ImportOptions = catalog.ImportOptions
	// Imported is what became of one imported file.
	Imported = catalog.Imported
	// TypeDraft is a type's file while it is edited. It reviews and saves itself.
	TypeDraft = catalog.Draft
	// TypeReview is what the loader makes of a TypeDraft.
	TypeReview = catalog.Review
)

// ImportTypeFile turns the agent file at path into a type of the project in dir.
func ImportTypeFile(dir, path string, options ImportOptions) Imported {
	return catalog.ImportPath(dir, path, options)
}

// ImportType is ImportTypeFile for a file's name and content.
func ImportType(dir, file string, data []byte, options ImportOptions) Imported {
	return catalog.Import(dir, file, data, options)
}

// FixType repairs a file in .embedr/agents, keeping a copy of the original.
func FixType(dir, file string) Imported { return catalog.Fix(dir, file) }

// OpenType starts a draft from a file in .embedr/agents.
func OpenType(dir, file string) (TypeDraft, error) { return catalog.Open(dir, file) }

// OverrideType starts a draft from a built-in type.
func OverrideType(name string) (TypeDraft, error) { return catalog.Override(name) }

// RemoveType deletes a file in .embedr/agents.
func RemoveType(dir, file string) error { return catalog.Remove(dir, file) }
