package api

import "fanout/helpers"

// The routes by which the user keeps threads and permissions in order.
var (
	Rename      = route[RenameRequest, Empty]("rename")
	Mark        = route[MarkRequest, Empty]("mark")
	Delete      = route[ThreadRequest, Empty]("delete")
	Revise      = route[ReviseRequest, Empty]("revise")
	Search      = route[Text, SearchResponse]("search")
	Markdown    = route[ThreadRequest, Text]("markdown")
	SaveThread  = route[ThreadRequest, Text]("saveThread")
	Permissions = route[Empty, PermissionsResponse]("permissions")
	Revoke      = route[helpers.Permission, Empty]("revoke")
)

// RenameRequest names a top-level thread.
type RenameRequest struct {
	ThreadRequest
	Name string `json:"name"`
}

// MarkRequest sets the marks that it gives.
type MarkRequest struct {
	ThreadRequest
	Archived *bool `json:"archived,omitempty"`
	Unread   *bool `json:"unread,omitempty"`
}

// ReviseRequest edits a queued message, named by its row's Seq. With no Text it is withdrawn.
type ReviseRequest struct {
	ThreadRequest
	Seq  int64  `json:"seq"`
	Text string `json:"text"`
}

// SearchResponse has the latest messages that match.
type SearchResponse struct {
	Hits []helpers.Hit `json:"hits"`
}

// PermissionsResponse lists the standing permissions.
type PermissionsResponse struct {
	Permissions []helpers.Permission `json:"permissions"`
}

func (s *Server) routeUpkeep() {
	onThread(s, Rename, func(p *helpers.Project, id string, in RenameRequest) (Empty, error) {
		return Empty{}, p.Rename(id, in.Name)
	})
	onThread(s, Mark, func(p *helpers.Project, id string, in MarkRequest) (Empty, error) {
		return Empty{}, p.Mark(id, in.Archived, in.Unread)
	})
	inProject(s, Delete, deleteThread)
	onThread(s, Revise, func(p *helpers.Project, id string, in ReviseRequest) (Empty, error) {
		return Empty{}, p.Revise(id, in.Seq, in.Text)
	})
	onThread(s, Markdown, func(p *helpers.Project, id string, _ ThreadRequest) (Text, error) {
		text, err := p.Markdown(id)
		return Text{text}, err
	})
	inProject(s, SaveThread, saveThread)
	inProject(s, Search, func(open *session, in Text) (SearchResponse, error) {
		hits, err := open.project.Search(in.Text)
		return SearchResponse{hits}, err
	})
	inProject(s, Permissions, func(open *session, _ Empty) (PermissionsResponse, error) {
		return PermissionsResponse{open.project.Permissions()}, nil
	})
	inProject(s, Revoke, func(open *session, in helpers.Permission) (Empty, error) {
		return Empty{}, open.project.Revoke(in)
	})
}

func deleteThread(open *session, in ThreadRequest) (Empty, error) {
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return Empty{}, err
	}
	attached, err := open.project.AttachedOnlyTo(found.ID)
	if err == nil {
		err = open.forgetting(func() error { return open.project.Delete(found.ID) })
	}
	if err == nil {
		open.discard(attached)
	}
	return Empty{}, err
}
