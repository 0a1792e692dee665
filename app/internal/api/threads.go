package api

import (
	"cmp"
	"context"

	"fanout/helpers"
	"fanout/helpers/say"
)

var errNoProject = say.Refuse("no project is open")

// inProject serves a route that needs an open project.
func inProject[In, Out any](s *Server, route Route[In, Out], do func(*session, In) (Out, error)) {
	handle(s, route, atOwner(s, route, func(_ context.Context, open *session, in In) (out Out, err error) {
		if open.project == nil {
			return out, errNoProject
		}
		return do(open, in)
	}))
}

// onThread serves a route whose request names a thread, by its id or a helper's name.
func onThread[In interface{ thread() string }, Out any](s *Server, route Route[In, Out], do func(p *helpers.Project, id string, in In) (Out, error)) {
	inProject(s, route, func(open *session, in In) (out Out, err error) {
		found, err := open.project.Find(in.thread())
		if err != nil {
			return out, err
		}
		return do(open.project, found.ID, in)
	})
}

func (r ThreadRequest) thread() string { return r.Thread }
func (r RowsRequest) thread() string   { return r.Thread }
func (r DetailRequest) thread() string { return r.Thread }
func (r AnswerRequest) thread() string { return r.Thread }
func (r SpecRequest) thread() string   { return r.Thread }

func (s *Server) routeThreads() {
	inProject(s, New, s.newThread)
	inProject(s, Spec, func(open *session, in SpecRequest) (Text, error) {
		text, err := open.project.ReadSpec(in.Path)
		return Text{text}, err
	})
	handle(s, Configure, atOwner(s, Configure, s.configure))
	onThread(s, Find, func(p *helpers.Project, id string, _ ThreadRequest) (helpers.Thread, error) {
		return p.Find(id)
	})
	onThread(s, Rows, func(p *helpers.Project, id string, in RowsRequest) (RowsResponse, error) {
		rows, err := p.Rows(id, in.Before)
		return RowsResponse{rows}, err
	})
	onThread(s, Detail, func(p *helpers.Project, id string, in DetailRequest) (helpers.Detail, error) {
		return p.Detail(id, in.Call)
	})
	onThread(s, View, func(p *helpers.Project, id string, _ ThreadRequest) (Text, error) {
		text, err := p.Text(id)
		return Text{text}, err
	})
	inProject(s, Send, send)
	onThread(s, Answer, func(p *helpers.Project, id string, in AnswerRequest) (Empty, error) {
		return Empty{}, p.Answer(id, in.Request, in.Answer)
	})
	inProject(s, Stop, stop)
	onThread(s, Resume, func(p *helpers.Project, id string, _ ThreadRequest) (Empty, error) {
		return Empty{}, p.Resume(id)
	})
	onThread(s, Compact, func(p *helpers.Project, id string, _ ThreadRequest) (Empty, error) {
		return Empty{}, p.Compact(id)
	})
	onThread(s, Implement, func(p *helpers.Project, id string, in SpecRequest) (Empty, error) {
		return Empty{}, p.Implement(id, in.Key, in.Path)
	})
}

func (s *Server) newThread(open *session, in NewRequest) (helpers.Thread, error) {
	settings := s.startingSettings(open, in.Changes)
	if err := s.checkNew(open, settings); err != nil {
		return helpers.Thread{}, err
	}
	attachments, err := open.attachments(in.Attachments)
	if err != nil {
		return helpers.Thread{}, err
	}
	id, err := open.project.New(in.Key, settings, in.Text, attachments...)
	if err != nil {
		return helpers.Thread{}, err
	}
	return open.project.Find(id)
}

func send(open *session, in SendRequest) (Empty, error) {
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return Empty{}, err
	}
	attachments, err := open.attachments(in.Attachments)
	if err != nil {
		return Empty{}, err
	}
	// A budget that came with an earlier message ends with it.
	if found.Parent == nil && found.Tier == nil && (in.Budget != nil || found.Usage.Millis+int64(found.Usage.InputTokens) > 0) {
		if err := open.project.Configure(found.ID, func(settings *helpers.Settings) { settings.Budget = *cmp.Or(in.Budget, new(0.0)) }); err != nil {
			return Empty{}, err
		}
	}
	return Empty{}, open.project.Send(found.ID, in.Key, in.Text, attachments...)
}

// checkNew comes before anything that creates a thread.
func (s *Server) checkNew(open *session, settings helpers.Settings) error {
	if _, _, err := open.models.Open(settings.Model); err != nil {
		return err
	}
	return label(s.options.Config.Dirs(), open.dir)
}

func (s *Server) configure(_ context.Context, open *session, in ConfigureRequest) (Empty, error) {
	if open.project == nil {
		return Empty{}, errNoProject
	}
	if model := in.Changes.Model; model != nil {
		if _, _, err := open.models.Open(*model); err != nil {
			return Empty{}, err
		}
	}
	if in.Thread == "" {
		return Empty{}, s.changeDefaults(open, in.Changes)
	}
	found, err := open.project.Find(in.Thread)
	if err != nil {
		return Empty{}, err
	}
	return Empty{}, open.project.Configure(found.ID, in.Changes.apply)
}

func (c Changes) apply(settings *helpers.Settings) {
	set(&settings.Model, c.Model)
	set(&settings.Effort, c.Effort)
	set(&settings.Mode, c.Mode)
	set(&settings.Spec, c.Spec)
	set(&settings.Budget, c.Budget)
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
