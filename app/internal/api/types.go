package api

import (
	"encoding/base64"

	"fanout/helpers"
	"fanout/helpers/say"
)

// The routes by which the user imports and edits helper types.
var (
	ImportType   = route[ImportTypeRequest, helpers.Imported]("importType")
	FixType      = route[TypeFile, helpers.Imported]("fixType")
	OpenType     = route[TypeFile, helpers.TypeDraft]("openType")
	OverrideType = route[TypeName, helpers.TypeDraft]("overrideType")
	ReviewType   = route[helpers.TypeDraft, helpers.TypeReview]("reviewType")
	SaveType     = route[helpers.TypeDraft, helpers.HelperType]("saveType")
	RemoveType   = route[TypeFile, Empty]("removeType")
)

// ImportTypeRequest carries an agent file. Data is in base64, since the file may be in any encoding.
type ImportTypeRequest struct {
	File string `json:"file"`
	Data string `json:"data"`
	helpers.ImportOptions
}

// TypeFile names a file in .embedr/agents.
type TypeFile struct {
	File string `json:"file"`
}

// TypeName names a built-in type.
type TypeName struct {
	Name string `json:"name"`
}

func (s *Server) routeTypes() {
	// Each write is announced here, so that the next sync has it without waiting for the watcher.
	inProject(s, ImportType, func(open *session, in ImportTypeRequest) (helpers.Imported, error) {
		defer s.appChanged()
		data, err := base64.StdEncoding.DecodeString(in.Data)
		if err != nil {
			return helpers.Imported{}, say.Refuse("the file's data is not base64")
		}
		return helpers.ImportType(open.dir, in.File, data, in.ImportOptions), nil
	})
	inProject(s, FixType, func(open *session, in TypeFile) (helpers.Imported, error) {
		defer s.appChanged()
		return helpers.FixType(open.dir, in.File), nil
	})
	inProject(s, OpenType, func(open *session, in TypeFile) (helpers.TypeDraft, error) {
		return helpers.OpenType(open.dir, in.File)
	})
	inProject(s, OverrideType, func(_ *session, in TypeName) (helpers.TypeDraft, error) {
		return helpers.OverrideType(in.Name)
	})
	inProject(s, ReviewType, func(open *session, in helpers.TypeDraft) (helpers.TypeReview, error) {
		return in.Review(open.dir), nil
	})
	inProject(s, SaveType, func(open *session, in helpers.TypeDraft) (helpers.HelperType, error) {
		defer s.appChanged()
		return in.Save(open.dir)
	})
	inProject(s, RemoveType, func(open *session, in TypeFile) (Empty, error) {
		defer s.appChanged()
		return Empty{}, helpers.RemoveType(open.dir, in.File)
	})
}
